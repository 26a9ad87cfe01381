package material

import (
	"cmp"
	"strconv"

	"sbox/domain/belief"
	"sbox/domain/curriculum"
)

// Script implements [ports.MaterialReader].
func (Reader) Script(name string, data []byte) ([]curriculum.Line, error) {
	optional := []string{"outdated", "about", "correction", "conversation", "public", "file", "text", "or", "repeat", "days", "expect", "topic"}
	found, keys := &problems{file: name}, &schema{needs: `"say"`, keys: [][]string{idNames, {"say", "message"}, {"answers", "answer", "expected"}}}
	for _, key := range optional {
		keys.keys = append(keys.keys, []string{key})
	}
	text := decode(data, found)
	if !found.none() {
		return nil, found.err()
	}
	rows := records(text, formatOf(name, text, keys), keys, found)
	var missing gaps
	lines := newDistinct[curriculum.Line](len(rows))
	for i, row := range rows {
		e := keys.read(row, found)
		line := curriculum.Line{
			ID: cmp.Or(e.text("id"), strconv.Itoa(i+1)), Say: e.text("say"), Conversation: e.text("conversation"), Answers: e.list("answers", false), Outdated: e.list("outdated", false),
			About: e.text("about"), Correction: e.text("correction"), Public: e.flag("public"), File: e.text("file"), Text: e.text("text"),
			Or: e.list("or", false), Repeat: e.whole("repeat", 1000), Days: e.whole("days", 36500), Topic: e.text("topic"),
		}
		for _, check := range e.list("expect", false) {
			line.Expect = append(line.Expect, belief.Expectation(check))
			if _, err := belief.Expectation(check).Holds(belief.Outcome{Topic: line.Topic}); err != nil {
				found.add(row.line, "%v", err)
			}
		}
		if line.Graded = len(line.Answers) > 0 || e.field("answers").kind == list; line.Say == "" {
			missing.add(row, "say", "give the owner's words")
		}
		for _, key := range append(optional, "answers") {
			if hint := keys.misspelling(row, key); hint != "" && e.field(key).kind == absent {
				found.add(row.line, "%q is missing%s", key, hint)
			}
		}
		if !line.Graded && (line.Correction != "" || len(line.Outdated) > 0) {
			found.add(row.line, `"correction" and "outdated" need "answers", by which the reply is marked`)
		}
		found.checkLength(row.line, append([]string{line.Say, line.Correction}, line.Or...)...)
		lines.add(line.ID, line, row.line, found)
	}
	missing.report(len(rows), keys, found)
	if !found.none() {
		return nil, found.err()
	}
	return lines.values, nil
}
