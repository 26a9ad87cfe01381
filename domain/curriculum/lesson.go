// Package curriculum holds teaching material: lessons, exam questions, and the
// recipes that read, invent, filter and split them.
package curriculum

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// defaultConfidence leaves room for a lesson to be surer than one that is silent.
const defaultConfidence = 0.9

// OperatorURL is the source of what the operator states without a file.
const OperatorURL = "urn:sbox:operator"

// longestID keeps ids usable as keys in every store.
const longestID = 512

// A Lesson is one record of a curriculum. A lesson cannot verify itself: that is
// for whoever teaches it.
type Lesson struct {
	ID string `json:"id"`
	// Summary is one or more sentences. A structured Claim can stand in for it.
	Summary       string   `json:"summary,omitempty"`
	SourceURL     string   `json:"source_url"`
	License       string   `json:"license"`
	Title         string   `json:"title,omitempty"`
	Concepts      []string `json:"concepts,omitempty"`
	Prerequisites []string `json:"prerequisites,omitempty"`
	Stage         string   `json:"stage,omitempty"`
	// Question and Answer are practice material, which may be trained on.
	Question string `json:"question,omitempty"`
	Answer   string `json:"answer,omitempty"`
	fact.Claim
	Confidence *float64  `json:"confidence,omitempty"`
	ValidFrom  time.Time `json:"valid_from,omitzero"`
	// Supersedes is the id of the lesson that this one corrects.
	Supersedes string `json:"supersedes,omitempty"`
	// Columns holds a file's other columns, by lower-case name, to filter and
	// split by.
	Columns map[string]string `json:"columns,omitempty"`
}

// Validate returns all that is wrong with the lesson, joined, or nil.
func (l Lesson) Validate() error {
	var problems []error
	check := func(ok bool, problem string) {
		if !ok {
			problems = append(problems, errors.New(problem))
		}
	}
	has := func(text string) bool { return strings.TrimSpace(text) != "" }
	check(has(l.ID), `"id" is missing`)
	check(len(l.ID) <= longestID, fmt.Sprintf(`"id" is longer than %d bytes`, longestID))
	check(has(l.Summary) || l.Structured(), `"summary" is missing; give one, or all of "subject", "relation" and "value"`)
	check(has(l.SourceURL), `"source_url" is missing`)
	check(has(l.License), `"license" is missing`)
	check(l.Confidence == nil || *l.Confidence >= 0 && *l.Confidence <= 1, `"confidence" must be from 0 to 1`)
	check(l.Supersedes == "" || l.Supersedes != l.ID, "the lesson supersedes itself")
	return errors.Join(problems...)
}

// Text returns what the learner is told.
func (l Lesson) Text() string {
	return strings.Join(l.sentences(), " ")
}

// sentences returns the summary's, and the claim as one more unless one of them
// gives its value.
func (l Lesson) sentences() []string {
	sentences := words.Sentences(l.Summary)
	if l.Structured() && l.claimed(sentences) < 0 {
		sentences = append(sentences, l.Sentence())
	}
	return sentences
}

// claimed returns the index of the sentence that states the claim, or -1.
func (l Lesson) claimed(sentences []string) int {
	if !l.Structured() {
		return -1
	}
	gives := func(sentence string, parts ...string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool {
			return !words.Contains(words.Of(sentence), words.Phrase(part))
		})
	}
	if i := slices.IndexFunc(sentences, func(s string) bool {
		return s == l.Sentence() || fact.Fact{Text: s, Claim: fact.Extract(s)}.Same(fact.Fact{Claim: l.Claim})
	}); i >= 0 {
		return i
	}
	if i := slices.IndexFunc(sentences, func(s string) bool { return gives(s, l.Subject, l.Value) }); i >= 0 {
		return i
	}
	return slices.IndexFunc(sentences, func(s string) bool { return gives(s, l.Value) })
}

// Facts returns a fact for each sentence, structured where the lesson or
// [fact.Extract] gives the structure. They are unverified and not yet settled.
func (l Lesson) Facts() []fact.Fact {
	sentences := l.sentences()
	facts := make([]fact.Fact, len(sentences))
	for i, sentence := range sentences {
		facts[i] = fact.Fact{
			ID: fact.ID(l.ID, i), Text: sentence, Claim: fact.Extract(sentence),
			Source:     fact.Source{Lesson: l.ID, URL: l.SourceURL, License: l.License},
			Tags:       slices.Clone(l.Concepts),
			Confidence: defaultConfidence, ValidFrom: l.ValidFrom,
		}
		if l.Title != "" {
			facts[i].Tags = append(facts[i].Tags, l.Title)
		}
		if l.Confidence != nil {
			facts[i].Confidence = *l.Confidence
		}
	}
	claimed := l.claimed(sentences)
	if claimed >= 0 {
		facts[claimed].Claim = l.Claim
	}
	if l.Question != "" && len(facts) > 0 {
		// The question goes with the claim, unless only another sentence answers it.
		answers := func(s string) bool { return words.Contains(words.Of(s), words.Phrase(l.Answer)) }
		i := max(0, claimed)
		if other := slices.IndexFunc(sentences, answers); other >= 0 && !answers(sentences[i]) {
			i = other
		}
		facts[i].Question, facts[i].Answer = l.Question, l.Answer
	}
	return facts
}

// CorrectedTo returns a lesson that supersedes l, with a new value for its claim
// or, if value is empty, a new summary. The source is the operator.
func (l Lesson) CorrectedTo(value, summary string) (Lesson, error) {
	correction := Lesson{
		ID: l.ID + "~" + fact.ID(value+"\n"+summary, 0)[:6], Summary: summary, Supersedes: l.ID,
		SourceURL: OperatorURL, License: l.License, Title: l.Title, Concepts: l.Concepts, ValidFrom: l.ValidFrom,
	}
	if value == "" {
		return correction, nil
	}
	facts := l.Facts()
	claims := slices.DeleteFunc(slices.Clone(facts), func(f fact.Fact) bool {
		return !f.Structured() || l.Structured() && f.Claim != l.Claim
	})
	if len(claims) != 1 {
		return Lesson{}, fmt.Errorf("lesson %q has no single value to correct; give a new summary", l.ID)
	}
	correction.Claim = claims[0].Claim
	correction.Value = value
	// The lesson's other sentences still hold, so the correction keeps them.
	sentences := make([]string, len(facts))
	for i, f := range facts {
		sentences[i] = f.Text
		if f.ID == claims[0].ID {
			sentences[i] = correction.Sentence()
		}
	}
	correction.Summary = strings.Join(sentences, " ")
	return correction, nil
}

// SameAs reports whether two lessons with one id teach the same thing.
func (l Lesson) SameAs(other Lesson) bool {
	return l.Text() == other.Text() && l.Claim == other.Claim && l.Supersedes == other.Supersedes
}

// column returns the values that filters and splits see under a name.
func (l Lesson) column(name string) []string {
	name = strings.ToLower(name)
	if name == "concepts" {
		return l.Concepts
	}
	value, ok := map[string]string{
		"id": l.ID, "title": l.Title, "stage": l.Stage, "source_url": l.SourceURL, "license": l.License,
		"subject": l.Subject, "relation": l.Relation, "value": l.Value, "supersedes": l.Supersedes,
	}[name]
	if name == "valid_from" && !l.ValidFrom.IsZero() {
		value = l.ValidFrom.Format(time.DateOnly)
	} else if !ok {
		value = l.Columns[name]
	}
	if value == "" {
		return nil
	}
	return []string{value}
}

// InTeachingOrder returns the lessons as they are, except that a correction
// waits for the lesson that it supersedes. It fails if corrections form a circle.
func InTeachingOrder(lessons []Lesson) ([]Lesson, error) {
	pending := map[string]bool{}
	for _, l := range lessons {
		pending[l.ID] = true
	}
	ordered := make([]Lesson, 0, len(lessons))
	waiting := map[string][]Lesson{}
	for _, l := range lessons {
		if l.Supersedes != "" && pending[l.Supersedes] {
			waiting[l.Supersedes] = append(waiting[l.Supersedes], l)
			continue
		}
		for ready := []Lesson{l}; len(ready) > 0; ready = ready[1:] {
			id := ready[0].ID
			ordered = append(ordered, ready[0])
			ready = append(ready, waiting[id]...)
			delete(waiting, id)
			delete(pending, id)
		}
	}
	if i := slices.IndexFunc(lessons, func(l Lesson) bool { return pending[l.ID] }); i >= 0 {
		return nil, fmt.Errorf("lesson %q leads to lessons that supersede one another in a circle", lessons[i].ID)
	}
	return ordered, nil
}
