package material_test

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"sbox/adapters/material"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/ports"
)

var sourced = ports.LessonOptions{SourceURL: "u", License: "MIT"}

func lessons(t *testing.T, name, text string, options ports.LessonOptions) []curriculum.Lesson {
	t.Helper()
	got, err := material.Reader{}.Lessons(name, []byte(text), options)
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func equal[T any](t rapid.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// refused checks that an error has one line for each of want, which holds it.
func refused[T any](t *testing.T, got []T, err error, want ...string) {
	t.Helper()
	if got != nil || !errors.Is(err, ports.ErrInvalid) {
		t.Fatalf("got %v and %v, want nothing and ErrInvalid", got, err)
	}
	lines := strings.Split(err.Error(), "\n")
	if len(lines) != len(want) {
		t.Fatalf("got %d problems, want %d:\n%v", len(lines), len(want), err)
	}
	for i, line := range lines {
		if !strings.Contains(line, want[i]) {
			t.Errorf("%q lacks %q", line, want[i])
		}
	}
}

func encoded(t *testing.T, to encoding.Encoding, text string) string {
	t.Helper()
	text, err := to.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestEveryWayOfSavingGivesTheSameLessons(t *testing.T) {
	want := []curriculum.Lesson{
		{
			ID: "1", Summary: "Velmite is “café”, not orange.", SourceURL: "u", License: "MIT", Concepts: []string{"rock", "hue"},
			Confidence: new(0.75), Columns: map[string]string{"week": "2"},
		},
		{ID: "2", Summary: "Zorn is long.", SourceURL: "u", License: "MIT"},
	}
	const (
		header = "id,summary,source_url,license,concepts,confidence,week\n"
		rows   = "1,\"Velmite is “café”, not orange.\",u,MIT,rock|hue,0.75,2\n2,Zorn is long.,u,MIT,,,\n"
		first  = `{"id":1,"summary":"Velmite is “café”, not orange.","source_url":"u","license":"MIT","concepts":["rock","hue"],"confidence":0.75,"week":2}`
		second = `{"id":"2","summary":"Zorn is long.","source_url":"u","license":"MIT","title":null}`
		jsonl  = first + "\n" + second + "\n"
		tabs   = "id\tsummary\tsource_url\tlicense\tconcepts\tconfidence\tweek\n1\tVelmite is “café”, not orange.\tu\tMIT\trock; hue\t75%\t2\n2\tZorn is long.\tu\tMIT\n"
		semis  = "id;summary;source_url;license;concepts;confidence;week\n1;Velmite is “café”, not orange.;u;MIT;\"rock;hue\";0,75;2\n2;Zorn is long.;u;MIT;;;\n"
	)
	for name, text := range map[string]string{
		"clean.jsonl":      jsonl,
		"joined.jsonl":     "\ufeff" + first + "\r\n\r\n\ufeff" + second,
		"repeated.jsonl":   jsonl + first,
		"fenced.jsonl":     "```json\n" + jsonl + "```\n",
		"comment.jsonl":    "// rocks\n" + jsonl,
		"array.json":       "[\n" + first + ",\n" + second + "\n]",
		"spread.json":      strings.ReplaceAll("["+first+","+second+"]", `,"`, ",\n  \""),
		"wrapped.json":     `{"version":1,"lessons":[` + first + "," + second + "]}",
		"renamed.txt":      jsonl,
		"clean.csv":        header + rows,
		"capitals.CSV":     "\ufeff ID ,Summary,Source URL,LICENSE,Concepts,Confidence,Week\n" + rows,
		"aliases.csv":      "lesson_id,text,url,licence,tags,certainty,week\n" + rows,
		"mac.csv":          strings.ReplaceAll(header+rows, "\n", "\r"),
		"titled.csv":       "My lessons,,,\nSource,the library\n,,,\n" + header + "\n" + rows + ",,,,,,\n",
		"joined.csv":       header + rows + header + rows,
		"trailing.csv":     header + strings.ReplaceAll(rows, "\n", ",\n"),
		"numbered.csv":     "," + header + "0," + strings.Replace(rows, "\n", "\n1,", 1),
		"bracketed.csv":    header + strings.Replace(rows, "rock|hue", `"['rock', 'hue']"`, 1),
		"decomposed.csv":   header + strings.NewReplacer("é", "e\u0301", " is ", "\u00a0is ").Replace(rows),
		"semicolons.csv":   semis,
		"declared.csv":     "sep=;\r\n" + semis,
		"windows-1252.csv": encoded(t, charmap.Windows1252, semis),
		"tabs.tsv":         tabs,
		"unicode.txt":      encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), tabs),
		"unmarked.jsonl":   encoded(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), jsonl),
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, lessons(t, name, text, ports.LessonOptions{}), want)
			equal(t, lessons(t, "-", text, ports.LessonOptions{}), want)
		})
	}
}

func TestKeysAndValues(t *testing.T) {
	for _, test := range []struct {
		name, text string
		mapped     map[string]string
		want       curriculum.Lesson
	}{
		{"numbers keep their form", `{"id":1.50,"subject":"Ob","relation":"length","value":12345678901234567890.0}`, nil,
			curriculum.Lesson{ID: "1.50", Claim: fact.Claim{Subject: "Ob", Relation: "length", Value: "12345678901234567890.0"}}},
		{"a key beats its alias", "id,text,summary\n007,other,S.", nil,
			curriculum.Lesson{ID: "007", Summary: "S.", Columns: map[string]string{"text": "other"}}},
		{"a map beats a key", "Key,summary,My Note\na,other,S.", map[string]string{"id": "key", "summary": "my note"},
			curriculum.Lesson{ID: "a", Summary: "S.", Columns: map[string]string{"summary": "other"}}},
		{"flash cards", "id,question,answer\na,Q?,S.", map[string]string{"summary": "answer"},
			curriculum.Lesson{ID: "a", Summary: "S.", Question: "Q?", Answer: "S."}},
		{"inches", "id,summary\na,It is 5\" long.", nil, curriculum.Lesson{ID: "a", Summary: `It is 5" long.`}},
		{"quotation between tabs", "id\tsummary\na\t\"Go\" is a verb.", nil, curriculum.Lesson{ID: "a", Summary: `"Go" is a verb.`}},
		{"several values", `{"id":"a","summary":"S.","multiple":true}`, nil, curriculum.Lesson{ID: "a", Summary: "S.", Multiple: true}},
		{"a spreadsheet's yes", "id,summary,Multiple\na,S.,YES", nil, curriculum.Lesson{ID: "a", Summary: "S.", Multiple: true}},
		{"a spreadsheet's no", "id,summary,multiple\na,S.,FALSE", nil, curriculum.Lesson{ID: "a", Summary: "S."}},
		{"steps under a title", `{"id":"a","title":"T","steps":["One; two","Three"]}`, nil,
			curriculum.Lesson{ID: "a", Title: "T", Steps: []string{"One; two", "Three"}}},
		{"steps in a cell", "id,summary,steps\na,S.,One; two|Three", nil, curriculum.Lesson{ID: "a", Summary: "S.", Steps: []string{"One; two", "Three"}}},
		{"nested column", `{"id":"a","summary":"S.","Meta":{"k": [1]}}`, nil,
			curriculum.Lesson{ID: "a", Summary: "S.", Columns: map[string]string{"meta": `{"k":[1]}`}}},
	} {
		t.Run(test.name, func(t *testing.T) {
			options := sourced
			options.Map, test.want.SourceURL, test.want.License = test.mapped, "u", "MIT"
			equal(t, lessons(t, "-", test.text, options), []curriculum.Lesson{test.want})
		})
	}
}

func TestALessonsOwnSourceBeatsTheOptions(t *testing.T) {
	got := lessons(t, "a.csv", "id,summary,source_url\na,S.,own\nb,T.,", sourced)
	equal(t, []string{got[0].SourceURL, got[1].SourceURL}, []string{"own", "u"})
}

func TestValidFrom(t *testing.T) {
	for written, want := range map[string]string{
		`1999`: "1999-01-01T00:00:00Z", `"2024-02"`: "2024-02-01T00:00:00Z", `"2024-02-01"`: "2024-02-01T00:00:00Z",
		`"1 Feb 2024"`: "2024-02-01T00:00:00Z", `"2024-02-01 09:30"`: "2024-02-01T09:30:00Z",
		`"2024-02-01T09:30:00.5+02:00"`: "2024-02-01T07:30:00.5Z",
	} {
		got := lessons(t, "a.jsonl", `{"id":"a","summary":"S.","valid_from":`+written+`}`, sourced)
		equal(t, got[0].ValidFrom.Format(time.RFC3339Nano), want)
	}
}

func TestBadFilesNameEveryProblem(t *testing.T) {
	const good = `{"id":"a","summary":"S."}` + "\n"
	for _, test := range []struct {
		name, text string
		options    ports.LessonOptions
		want       []string
	}{
		{"a.jsonl", good + `{"id":"b","summary":` + "\n" + `{"id":"c","summry":"S."}` + "\nhello\n" + `{"id":"a","summary":"T."}` + "\n" +
			`{"id":"d","summary":"S.",}` + "\n" + `{"id":"e","summary":{"x":1}}` + "\n" + `{"id":"f","summary":"S.","supersedes":"f"}` + "\n" +
			`{"id":"g","ID":"h","summary":"S."}` + "\n" + `{"id":"i","summ`, sourced, []string{
			"a.jsonl:2: this is not valid JSON (the row ends too soon)", `(did you mean "summary" for "summry"?)`,
			`a.jsonl:4: "hello" is not a JSON object`, `a.jsonl:5: the id "a" is on line 1 too`, "a comma follows the last value",
			`a.jsonl:7: "summary" holds`, "a.jsonl:8: the lesson supersedes itself", `a.jsonl:9: "id" is given twice`, "a.jsonl:10: this is not valid JSON",
		}},
		{"spread.json", "[\n {\n  \"id\": \"a\"\n  \"summary\": \"S.\"\n },\n {\n  \"id\": \"b\"\n },\n" + good + "]", sourced,
			[]string{":4: this is not valid JSON", `:6: "summary" is missing`}},
		{"cut.json", "[" + good, sourced, []string{":1: the array is never closed"}},
		{"wrapped.json", "{\"lessons\": [\n" + good + ",{\"id\":\"b\"}]}", sourced, []string{`:3: "summary" is missing`}},
		{"a.csv", "id,summary,confidence,valid_from\na,\"Two\nlines.\",,\nb,S.,80,\nc,S.,,01/02/2024\nd,One, two.,,\ne,\"Open.,,\nf,\"S.\",NaN,\n", sourced,
			[]string{`:4: "confidence" is "80"`, `:5: "valid_from" is "01/02/2024"`, ":6: the row has a cell", ":7: a quoted cell", `:8: "confidence" is "NaN"`}},
		{"columns.csv", "id,summary,licnse\n" + strings.Repeat("a,S.,MIT\n", 1000), ports.LessonOptions{},
			[]string{`"source_url" is missing from all 1000 rows; add it, or give one for the whole file with --source`, `--license or the curriculum's license (did you mean`}},
		{"-", "Name,Remark\nVelmite,It is orange.\n", sourced, []string{`"id" is missing`, "--map summary=COLUMN"}},
		{"map.csv", "id,note\na,S.", ports.LessonOptions{Map: map[string]string{"summary": "notes"}}, []string{`choose from "id", "note"`}},
		{"key.csv", "id,note\na,S.", ports.LessonOptions{Map: map[string]string{"summry": "note"}}, []string{`did you mean "summary"?`}},
		{"exam.md", `{"id":"q","question":"Q?","lesson":null}`, sourced, []string{"this is an exam file"}},
		{"exam.txt", "id,question,answer\nq,Q?,A", sourced, []string{"this is an exam file"}},
		{"mapped.csv", "id,question,answers\nq,Q?,A", ports.LessonOptions{Map: map[string]string{"summary": "answers"}}, []string{"this is an exam file"}},
		{"empty.csv", "\ufeff \n", sourced, []string{"empty.csv: the file is empty"}},
		{"header.csv", "id,summary\n", sourced, []string{"the file has no rows"}},
		{"none.json", "[]", sourced, []string{"the file has no rows"}},
		{"book.xlsx", "PK\x03\x04\x14\x00", sourced, []string{"save it as CSV"}},
		{"image.png", "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01", sourced, []string{"not a text file"}},
		{"mixed.csv", "id,summary\na,café\nb,caf\xe9\n", sourced, []string{":3: the text is in an encoding"}},
		{"cyrillic.csv", encoded(t, charmap.Windows1251, "id,summary\na,Привет"), sourced, []string{":2: the text is in an encoding"}},
		{"slips.csv", "id,subject,relation,value,superseeds\na,Oda,age,#N/A,\nb,Oda,age,7,a\n", sourced, []string{
			"slips.csv:2: #N/A is a spreadsheet's error", `slips.csv:3: "superseeds" is not a lesson's key; did you mean "supersedes"?`,
		}},
		{"kinds.csv", "id,summary,multiple,steps\na,S.,maybe,\nb,,,One|Two\n", sourced, []string{`:2: "multiple" is "maybe"`, `:3: "summary" is missing`}},
		{"half.csv", "\xff\xfei\x00d", sourced, []string{"in the middle of a character"}},
		{"notes.md", "A fact.", ports.LessonOptions{}, []string{"--source", "--license"}},
		{"headings.md", "# One\n## Two\n", sourced, []string{"no paragraph"}},
		{"fence.md", "A fact.\n\n```\ncode\n\nAnother.", sourced, []string{":3: what opens here is never closed"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := material.Reader{}.Lessons(test.name, []byte(test.text), test.options)
			refused(t, got, err, test.want...)
		})
	}
}

func TestProblemsAreCapped(t *testing.T) {
	got, err := material.Reader{}.Lessons("a.jsonl", []byte(strings.Repeat("x\n", 100)), sourced)
	var want []string
	for line := range 25 {
		want = append(want, fmt.Sprintf("a.jsonl:%d: ", line+1))
	}
	refused(t, got, err, append(want, "and 75 more, from line 26 on")...)
}

func TestWrittenLessonsAreReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		summaries := rapid.SliceOfN(rapid.StringMatching(`[A-Z"{]([a-zé漢,;|"'\\\t\n ]{0,20})[."]`), 1, 5).Draw(t, "summaries")
		var want []curriculum.Lesson
		var jsonl, table strings.Builder
		writer := csv.NewWriter(&table)
		writer.Comma, writer.UseCRLF = rapid.SampledFrom([]rune(",;\t")).Draw(t, "separator"), rapid.Bool().Draw(t, "crlf")
		rows := [][]string{{"id", "summary"}}
		for i, summary := range summaries {
			want = append(want, curriculum.Lesson{ID: fmt.Sprint(i), Summary: summary, SourceURL: "u", License: "MIT"})
			rows = append(rows, []string{want[i].ID, summary})
			equal(t, json.NewEncoder(&jsonl).Encode(want[i]), nil)
		}
		equal(t, writer.WriteAll(rows), nil)
		for _, text := range []string{jsonl.String(), table.String()} {
			got, err := material.Reader{}.Lessons("-", []byte(text), sourced)
			equal(t, err, nil)
			equal(t, got, want)
		}
	})
}

func TestAnyFileGivesValidLessonsOrNothing(t *testing.T) {
	pieces := []string{
		"{", "}", "[", "]", `"`, ",", ";", ":", "\t", "\n", "\n", " ", "id", "summary", `"id":"a"`, `"summary":"S."`, `{"lessons":[`,
		"id,summary\n", "a,S.\n", "sep=", "```", "# ", "- ", "|", "---", "<!--", "*", "\xff", "\xfe", "\x00", "é", "\r",
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 30).Draw(t, "text"), "")
		for _, name := range []string{"-", "a.json", "a.csv", "a.md", "a.txt"} {
			got, err := material.Reader{}.Lessons(name, []byte(text), sourced)
			equal(t, errors.Is(err, ports.ErrInvalid), len(got) == 0)
			seen := map[string]bool{}
			for _, lesson := range got {
				equal(t, lesson.Validate(), nil)
				seen[lesson.ID] = true
			}
			equal(t, len(seen), len(got))
		}
	})
}

func BenchmarkLessons(b *testing.B) {
	for _, file := range []struct{ name, header, row string }{
		{"a.jsonl", "", `{"id":"f%d","summary":"Mineral %[1]d is orange, and is mined in the north.","source_url":"https://example.org/a","license":"MIT","concepts":["a","b"],"confidence":0.7,"valid_from":"2024-01-02","week":3}`},
		{"a.csv", "id,summary,source_url,license,concepts,confidence,valid_from,week\n", `f%d,"Mineral %[1]d is orange, and is mined in the north.",https://example.org/a,MIT,a|b,0.7,2024-01-02,3`},
		{"a.md", "# Minerals\n", "- Mineral %d is orange, and is mined in the north."},
	} {
		data := []byte(file.header)
		for i := range 100_000 {
			data = fmt.Appendf(data, file.row+"\n", i)
		}
		b.Run(file.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := (material.Reader{}).Lessons(file.name, data, sourced); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
