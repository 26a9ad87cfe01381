package material

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/ports"
)

// lessonKeys has no alias that is a likely column to filter or split by, such as
// "topic", "level" or "date", since those must reach [curriculum.Lesson.Columns].
var lessonKeys = [][]string{
	{"id", "lesson_id", "fact_id", "uid", "uuid", "identifier", "tag"},
	{"summary", "text", "content", "body", "fact", "statement", "sentence", "description"},
	{"source_url", "url", "source_link", "link", "source"},
	{"license", "licence"},
	{"title", "heading"},
	{"concepts", "concept", "tags", "keywords"},
	{"prerequisites", "prerequisite", "prereqs", "requires"},
	{"stage"},
	{"question"},
	{"answer"},
	{"subject", "entity"},
	{"relation", "predicate", "attribute", "property"},
	{"value", "object"},
	{"opening"},
	{"multiple"},
	{"steps"},
	{"confidence", "certainty"},
	{"valid_from", "valid_since", "effective_from", "effective_date"},
	{"supersedes", "supercedes", "replaces", "corrects"},
}

const (
	sourceRemedy  = "add it, or give one for the whole file with --source or the curriculum's source_url"
	licenseRemedy = "add it, or give one for the whole file with --license or the curriculum's license"
)

// Lessons implements [ports.MaterialReader]. A row that repeats another in every
// value is dropped.
func (Reader) Lessons(name string, data []byte, options ports.LessonOptions) ([]curriculum.Lesson, error) {
	found := &problems{file: name}
	options.SourceURL, options.License = tidy(options.SourceURL), tidy(options.License)
	keys := lessonSchema(options.Map, found)
	text := decode(data, found)
	if !found.none() {
		return nil, found.err()
	}
	var lessons []curriculum.Lesson
	if form := formatOf(name, text, keys); !options.HellaSwag && (form == markdownFormat || form == plainFormat) {
		lessons = proseLessons(text, form, options, found)
	} else if rows := records(text, form, keys, found); options.HellaSwag || slices.ContainsFunc(rows, isScene) {
		lessons = sceneLessons(rows, options.HellaSwag, found)
	} else if !isExam(rows, keys, found) && hasMapped(rows, keys, found) {
		lessons = keyedLessons(rows, keys, options, found)
	}
	if !found.none() {
		return nil, found.err()
	}
	return lessons, nil
}

// lessonSchema notes each entry of mapped that is not for a key of lessons.
func lessonSchema(mapped map[string]string, found *problems) *schema {
	plain := &schema{keys: lessonKeys}
	keys := &schema{keys: lessonKeys, needs: `"id", "summary", "source_url" and "license"`, mapped: map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(mapped)) {
		if meanings := plain.meanings(key); len(meanings) > 0 {
			keys.mapped[lessonKeys[meanings[0].key][0]] = mapped[key]
			continue
		}
		var all []string
		hint := ""
		for _, names := range lessonKeys {
			if all = append(all, names[0]); alike(key, names[0]) {
				hint = ` (did you mean "` + names[0] + `"?)`
			}
		}
		found.add(0, "the map names %s, which is not a lesson's key%s; map KEY=COLUMN, where KEY is one of %s",
			excerpt(key), hint, strings.Join(all, ", "))
	}
	return keys
}

// hasMapped notes each mapped name that no row has.
func hasMapped(rows []record, keys *schema, found *problems) bool {
	all := true
	for _, key := range slices.Sorted(maps.Keys(keys.mapped)) {
		own := fold(keys.mapped[key])
		has := func(row record) bool {
			return slices.ContainsFunc(row.fields, func(f field) bool { return fold(f.name) == own })
		}
		if len(rows) == 0 || slices.ContainsFunc(rows, has) {
			continue
		}
		var names []string
		for _, f := range rows[0].fields {
			names = append(names, excerpt(f.name))
		}
		found.add(0, "the map takes %q from %s, which the file does not have; choose from %s",
			key, excerpt(keys.mapped[key]), strings.Join(names, ", "))
		all = false
	}
	return all
}

// isExam notes if every row is an exam's: a question and its answers, and nothing
// that it teaches. No map makes lessons of those, except that a "question" and an
// "answer" are also what a flash card has.
func isExam(rows []record, keys *schema, found *problems) bool {
	asLesson, asQuestion, unheard := &schema{keys: lessonKeys}, questionSchema(), &problems{}
	for _, row := range rows {
		lesson, question := asLesson.read(row, unheard), asQuestion.read(row, unheard)
		has := func(e entry, key string) bool { return e.field(key).kind != absent }
		teaches := has(lesson, "summary") || has(lesson, "opening") || has(lesson, "subject") && has(lesson, "relation") && has(lesson, "value")
		card := keys.mapped["summary"]+keys.mapped["opening"] != "" && fold(question.field("answers").name) != "answers" && !has(question, "lesson")
		if teaches || card || !has(question, "question") || !has(question, "answers") && !has(question, "lesson") {
			return false
		}
	}
	if len(rows) > 0 {
		found.add(0, `this is an exam file, with questions and no "summary", and an exam is never taught; give a file of lessons`)
	}
	return len(rows) > 0
}

func keyedLessons(rows []record, keys *schema, options ports.LessonOptions, found *problems) []curriculum.Lesson {
	var missing gaps
	lessons := newDistinct[curriculum.Lesson](len(rows))
	for _, row := range rows {
		e := keys.read(row, found)
		lesson, complete := lessonOf(e, options), true
		// A graph of prerequisites often has nodes that are yet to be written, and that others need.
		if lesson.Text() == "" && e.field("prerequisites").kind == list && e.field("summary").kind != absent {
			lesson.Summary = lesson.Title
		}
		need := func(has bool, key, remedy string) {
			if complete = complete && has; !has {
				missing.add(row, key, remedy)
			}
		}
		need(lesson.ID != "", "id", "give each lesson its own, or name the column that has it with --map id=COLUMN")
		need(lesson.Summary != "" || lesson.Structured() || lesson.Opening != "" || len(lesson.Steps) > 0 && lesson.Title != "", "summary",
			`give one, or all of "subject", "relation" and "value", or name their columns with --map summary=COLUMN, --map subject=COLUMN and so on`)
		need(lesson.SourceURL != "", "source_url", sourceRemedy)
		need(lesson.License != "", "license", licenseRemedy)
		noteSlips(lesson, row, keys, found)
		if err := lesson.Validate(); complete && err != nil {
			found.add(row.line, "%s", strings.ReplaceAll(err.Error(), "\n", "; "))
		}
		lessons.add(lesson.ID, lesson, row.line, found)
	}
	missing.report(len(rows), keys, found)
	return lessons.values
}

// spreadsheetErrors are what a formula leaves in a cell when it fails.
var spreadsheetErrors = []string{"#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"}

// noteSlips notes what would otherwise be taught wrongly without a word.
func noteSlips(lesson curriculum.Lesson, row record, keys *schema, found *problems) {
	for _, text := range []string{lesson.Summary, lesson.Subject, lesson.Relation, lesson.Value, lesson.Answer} {
		if slices.Contains(spreadsheetErrors, text) {
			found.add(row.line, "%s is a spreadsheet's error and not a value; mend the cell, or remove the row", text)
		}
	}
	// These keys decide which fact holds, and a misspelt one would pass for another column.
	for _, name := range slices.Sorted(maps.Keys(lesson.Columns)) {
		for _, key := range []string{"supersedes", "confidence", "valid_from"} {
			if alike(name, key) && len(keys.meanings(name)) == 0 {
				found.add(row.line, "%s is not a lesson's key; did you mean %q? If not, name the column less like it", excerpt(name), key)
			}
		}
	}
}

func lessonOf(e entry, options ports.LessonOptions) curriculum.Lesson {
	return curriculum.Lesson{
		ID: e.text("id"), Summary: e.text("summary"),
		SourceURL: cmp.Or(e.text("source_url"), options.SourceURL), License: cmp.Or(e.text("license"), options.License),
		Title: e.text("title"), Concepts: e.list("concepts", true), Prerequisites: e.list("prerequisites", true),
		Stage: e.text("stage"), Question: e.text("question"), Answer: e.text("answer"),
		Claim:   fact.Claim{Subject: e.text("subject"), Relation: e.text("relation"), Value: e.text("value")},
		Opening: e.text("opening"), Multiple: e.flag("multiple"), Steps: e.list("steps", true),
		Confidence: e.share("confidence"), ValidFrom: e.time("valid_from"), Supersedes: e.text("supersedes"),
		Columns: e.others(),
	}
}
