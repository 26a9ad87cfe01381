package material_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"sbox/adapters/material"
	"sbox/ports"
)

// Any file gives sound records, or else a refusal that blames the file.
func FuzzFiles(f *testing.F) {
	names := []string{"a.jsonl", "a.json", "a.csv", "a.tsv", "a.md", "a.txt", "-"}
	for i, text := range []string{
		`{"id":"a","summary":"Velmite is green.","concepts":["x"],"valid_from":"2031-05","question":"Why?","answers":["a"],"say":"Hi","lesson":"a"}`,
		`{"lessons":[{"id":1,"subject":"A","relation":"b","value":2,"confidence":"90%","steps":["x"]}]}`,
		"sep=;\nid;summary;question;answer;say\r\na;\"One \"\"x\"\".\";Why?;b|c;Hi\n",
		"\xff\xfei\x00d\x00\t\x00t\x00e\x00x\x00t\x00\n\x001\x00\t\x00A\x00",
		"---\na: b\n---\n# Title\n\n- One [link](x) &amp; *two*.\n\n| a | b |\n|---|---|\n| c | d |\n<!-- x -->\n```\ncode\n```\n",
		"Caf\xe9 is open.\n\nIt is red.",
		"```json\n{\"say\":\"Hi\",\"repeat\":2,\"expect\":[\"moved\"]}\n```",
	} {
		f.Add(uint8(i), []byte(text))
	}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		name, reader := names[int(kind)%len(names)], material.Reader{}
		check := func(count int, err error) {
			t.Helper()
			if (err == nil) != (count > 0) || err != nil && (!errors.Is(err, ports.ErrInvalid) || !strings.HasPrefix(err.Error(), name+":")) {
				t.Fatalf("%s gives %d records and %v", name, count, err)
			}
		}
		lessons, err := reader.Lessons(name, data, ports.LessonOptions{SourceURL: "urn:test", License: "CC0-1.0"})
		check(len(lessons), err)
		seen := map[string]bool{}
		for _, lesson := range lessons {
			if err := lesson.Validate(); err != nil || seen[lesson.ID] || !utf8.ValidString(lesson.Text()) {
				t.Fatalf("%+v is repeated or unsound: %v", lesson, err)
			}
			seen[lesson.ID] = true
		}
		questions, err := reader.Questions(name, data)
		check(len(questions), err)
		lines, err := reader.Script(name, data)
		check(len(lines), err)
		tasks, err := reader.Tasks(name, data)
		check(len(tasks), err)
		rows, err := material.Rows(name, data, "question")
		check(len(rows), err)
		if text, err := reader.Text(name, data); err == nil && (!utf8.ValidString(text) || strings.Contains(text, "\r")) {
			t.Fatalf("the text is %q", text)
		}
	})
}
