package hcl

import (
	"cmp"
	"strings"
	"time"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/ports"
)

var lessonShape = schema.Shape{Kind: "lesson", Label: schema.ID, Many: true, Attributes: []string{
	"summary", "source_url", "license", "title", "concepts", "prerequisites", "stage", "question", "answer",
	"subject", "relation", "value", "opening", "multiple", "steps", "confidence", "valid_from", "supersedes",
}}

// readLesson blames nothing that is missing if the options are in doubt.
func readLesson(id string, f *fields, options ports.LessonOptions, doubtful bool) curriculum.Lesson {
	text := func(name string) string { return strings.TrimSpace(f.text(name)) }
	lesson := curriculum.Lesson{
		ID: id, Summary: text("summary"), Title: text("title"), Stage: text("stage"),
		SourceURL: cmp.Or(text("source_url"), options.SourceURL), License: cmp.Or(text("license"), options.License),
		Concepts: f.texts("concepts"), Prerequisites: f.texts("prerequisites"),
		Question: text("question"), Answer: text("answer"),
		Claim:   fact.Claim{Subject: text("subject"), Relation: text("relation"), Value: text("value")},
		Opening: text("opening"), Multiple: f.flag("multiple", false), Steps: f.texts("steps"),
		ValidFrom: f.date("valid_from", time.Time{}), Supersedes: text("supersedes"),
	}
	confidence := f.number("confidence", 0, 1)
	if f.failed || doubtful {
		return lesson
	}
	if err := lesson.Validate(); err != nil {
		remedy := "Mend the lesson."
		if lesson.SourceURL == "" || lesson.License == "" {
			remedy = `Set "source_url" and "license" here, or on the curriculum for all its lessons.`
		}
		f.report("", "Invalid lesson", "In lesson %q, %s. %s", id, strings.ReplaceAll(err.Error(), "\n", ", and "), remedy)
	}
	// The default confidence is left out, so that writing it changes no hash.
	if facts := lesson.Facts(); f.has("confidence") && len(facts) > 0 && facts[0].Confidence != confidence {
		lesson.Confidence = &confidence
	}
	return lesson
}
