package episode

import (
	"slices"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A Mode says what an answer may rest on.
type Mode string

// The answer modes.
const (
	// Model gives the model's own words.
	Model Mode = "model"
	// Hybrid gives the model's words unless a verified fact says otherwise.
	Hybrid Mode = "hybrid"
	// Safe gives a verified fact, a procedure's result or the [Refusal], and never runs the model.
	Safe Mode = "safe"
)

// Modes returns the answer modes.
func Modes() []Mode { return []Mode{Model, Hybrid, Safe} }

// A Source says what produced an answer.
type Source string

// The sources of answers.
const (
	// Weights is the model, with nothing retrieved.
	Weights Source = "weights"
	// Context is the model, reading retrieved text.
	Context Source = "context"
	// Memory is a verified fact, quoted.
	Memory Source = "memory"
	// Tool is a procedure's result.
	Tool Source = "tool"
	// None is the [Refusal], given without the model.
	None Source = "none"
)

// Sources returns the sources in the order in which reports show them.
func Sources() []Source { return []Source{Weights, Context, Memory, Tool, None} }

// Refusal is what a learner says when it has no grounds for an answer.
const Refusal = "I do not know."

// An Answer is what a learner said, and on what grounds.
type Answer struct {
	Text   string `json:"answer"`
	Source Source `json:"source"`
	// Value and Unit are a tool's: a float64 with its unit, which may be "", or the text of what is no number.
	Value any     `json:"value,omitempty"`
	Unit  *string `json:"unit,omitempty"`
	// Abstained is true for any refusal, the model's own included.
	Abstained bool `json:"abstained"`
	// RawModel is what the model wrote, used or not, and nil if it did not run.
	RawModel *string `json:"raw_model"`
	// Confidence is a quoted fact's, or the model's probability of its whole
	// answer. It is nil where there is neither.
	Confidence *float64 `json:"confidence"`
	// Evidence has the supporting fact, if any, then what the model read.
	Evidence []Evidence `json:"evidence"`
}

// Evidence is a fact or an episode that an answer drew on.
type Evidence struct {
	Fact      string `json:"fact,omitempty"`
	Episode   string `json:"episode,omitempty"`
	Lesson    string `json:"lesson"`
	Text      string `json:"text"`
	SourceURL string `json:"source_url"`
	// Repeats are the other lessons that stated the same fact.
	Repeats []string `json:"repeats,omitempty"`
	// Supports is true for a verified fact that says what the answer says.
	Supports bool `json:"supports"`
}

// Cite returns a fact as evidence.
func Cite(f fact.Fact) Evidence {
	evidence := Evidence{Fact: f.ID, Episode: f.Episode, Lesson: f.Source.Lesson, Text: f.Quote(), SourceURL: f.Source.URL}
	for _, repeat := range f.Repeats {
		evidence.Repeats = append(evidence.Repeats, repeat.Lesson)
	}
	return evidence
}

// Cites reports whether the evidence comes from a lesson.
func (e Evidence) Cites(lesson string) bool {
	return e.Lesson == lesson || slices.Contains(e.Repeats, lesson)
}

var refusals = []string{
	"I do not know", "I do not remember", "I do not recall", "I am not sure", "I'm not sure", "I have no idea",
	"I cannot say", "I cannot tell", "I cannot answer", "I cannot remember", "I cannot recall",
}

// Refuses reports whether a reply opens by saying that the answer is not known.
func Refuses(reply string) bool {
	said := words.Of(reply)
	return slices.ContainsFunc(refusals, func(refusal string) bool { return words.Index(said, words.Of(refusal)) == 0 })
}
