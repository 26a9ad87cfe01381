// Package curriculum holds teaching material: lessons, exam questions, and the
// recipes that read, invent, filter and split them.
package curriculum

import (
	"cmp"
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

// OutsideURL returns the source of what another program states: the one that it claims, or else its own. It cannot claim one of the box's, and so speak as the owner.
func OutsideURL(claimed, own string) string {
	if claimed = strings.TrimSpace(claimed); claimed == "" || strings.HasPrefix(strings.ToLower(claimed), "urn:sbox:") {
		return own
	}
	return claimed
}

const (
	// longestID keeps ids usable as keys in every store.
	longestID = 512
	// The time to read a sentence, or to link a list, grows faster than its length.
	longestLesson   = 1_000_000
	longestSentence = 100_000
	longestList     = 1000
)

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
	// Opening is a sentence up to its value. With the claim's subject and value, it can stand in for the summary.
	Opening string `json:"opening,omitempty"`
	// Multiple says that the claim's relation may have other values too.
	Multiple bool `json:"multiple,omitempty"`
	// Steps make the lesson a procedure, whose goal is its summary or else its title.
	Steps      []string  `json:"steps,omitempty"`
	Confidence *float64  `json:"confidence,omitempty"`
	ValidFrom  time.Time `json:"valid_from,omitzero"`
	// Supersedes is the id of the lesson that this one corrects.
	Supersedes string `json:"supersedes,omitempty"`
	// Tasks are its exercises in a life.
	Tasks []Task `json:"tasks,omitempty"`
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
	check(!has(l.Opening) || has(l.Subject) && has(l.Value) && !has(l.Summary) && len(l.Steps) == 0, `"opening" needs a "subject" and a "value", and takes the place of "summary" and "steps"`)
	check(has(l.Summary) || l.Structured() || has(l.Opening) || len(l.Steps) > 0 && has(l.Title), `"summary" is missing; give one, or all of "subject", "relation" and "value"`)
	check(has(l.SourceURL), `"source_url" is missing`)
	check(has(l.License), `"license" is missing`)
	check(l.Confidence == nil || *l.Confidence >= 0 && *l.Confidence <= 1, `"confidence" must be from 0 to 1`)
	check(l.Supersedes == "" || l.Supersedes != l.ID, "the lesson supersedes itself")
	return errors.Join(append(problems, l.checkSize())...)
}

func (l Lesson) checkSize() error {
	if max(len(l.Concepts), len(l.Prerequisites), len(l.Steps)) > longestList {
		return fmt.Errorf(`"concepts", "prerequisites" and "steps" may have %d items each; split the lesson`, longestList)
	}
	size := 0
	for _, texts := range [][]string{{l.Summary, l.Title, l.Question, l.Answer, l.Subject, l.Relation, l.Value, l.Opening}, l.Concepts, l.Prerequisites, l.Steps} {
		for _, text := range texts {
			size += len(text)
		}
	}
	long := func(text string) bool { return len(text) > longestSentence }
	switch {
	case size > longestLesson:
		return fmt.Errorf("the lesson has %d bytes of text, and the limit is %d; split it into several, or into paragraphs", size, longestLesson)
	case size > longestSentence && (long(l.Title) || long(l.Question) || slices.ContainsFunc(l.sentences(), long)):
		return fmt.Errorf("a sentence, title or question is longer than the limit of %d bytes; split it", longestSentence)
	}
	return nil
}

// Text returns what the learner is told.
func (l Lesson) Text() string {
	return strings.Join(l.sentences(), " ")
}

// sentences returns the summary's, and the claim as one more unless one of them
// gives its value. A procedure is one sentence, since its steps stand or fall together.
func (l Lesson) sentences() []string {
	if len(l.Steps) > 0 {
		parts := []string{l.goal() + ":"}
		for i, step := range l.Steps {
			parts = append(parts, fmt.Sprintf("%d. %s.", i+1, strings.TrimRight(step, ". ")))
		}
		return []string{strings.Join(strings.Fields(strings.Join(parts, " ")), " ")}
	}
	if l.Opening != "" {
		return []string{l.Opening + " " + strings.TrimSuffix(l.Value, ".") + "."}
	}
	sentences := words.Sentences(l.Summary)
	if l.Structured() && giving(sentences, l.Value) < 0 && l.claimed(sentences) < 0 {
		sentences = append(sentences, l.Sentence())
	}
	return sentences
}

func (l Lesson) goal() string {
	return strings.TrimRight(cmp.Or(strings.TrimSpace(l.Summary), strings.TrimSpace(l.Title), l.Subject), ".:? ")
}

// claimed returns the index of the sentence that states the claim, or -1.
func (l Lesson) claimed(sentences []string) int {
	if !l.Structured() || len(sentences) == 0 {
		return -1
	}
	own := l.Sentence()
	if i := slices.IndexFunc(sentences, func(s string) bool {
		return s == own || fact.Fact{Text: s, Claim: fact.Extract(s)}.Same(fact.Fact{Claim: l.Claim})
	}); i >= 0 {
		return i
	}
	if i := giving(sentences, l.Subject, l.Value); i >= 0 {
		return i
	}
	return giving(sentences, l.Value)
}

// giving returns the index of the first sentence that has all of some phrases, or -1.
func giving(sentences []string, phrases ...string) int {
	return slices.IndexFunc(sentences, func(sentence string) bool {
		all := words.Of(sentence)
		return !slices.ContainsFunc(phrases, func(phrase string) bool { return !words.Contains(all, words.Phrase(phrase)) })
	})
}

// Facts returns a fact for each sentence, structured where the lesson or
// [fact.Read] gives the structure. They are unverified and not yet settled.
func (l Lesson) Facts() []fact.Fact {
	sentences := l.sentences()
	facts := fact.Read(sentences, l.Title)
	for i := range facts {
		f := &facts[i]
		f.ID, f.Source = fact.ID(l.ID, i), fact.Source{Lesson: l.ID, URL: l.SourceURL, License: l.License}
		f.Tags, f.Multiple, f.Confidence, f.ValidFrom = slices.Clone(l.Concepts), f.Multiple || l.Multiple, defaultConfidence, cmp.Or(l.ValidFrom, f.ValidFrom)
		if l.Title != "" {
			f.Tags = append(f.Tags, l.Title)
		}
		if l.Confidence != nil {
			f.Confidence = *l.Confidence
		}
	}
	claimed := -1
	switch {
	case len(l.Steps) > 0:
		// There may be several ways to one goal, and many a procedure is titled "Setup".
		facts[0].Steps, facts[0].Multiple = slices.Clone(l.Steps), true
		facts[0].Claim = fact.Claim{Subject: l.goal(), Relation: "procedure", Value: strings.Join(l.Steps, "; ")}
	case l.Opening != "":
		if f := &facts[0]; l.Structured() || f.Subject != l.Subject || f.Value != l.Value {
			f.Claim = l.Claim
		}
		facts[0].Opening = l.Opening
	case l.Structured():
		if claimed = 0; len(sentences) > 1 {
			claimed = l.claimed(sentences)
		}
		facts[claimed].Claim, facts[claimed].Multiple = l.Claim, l.Multiple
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

// correctedTo returns a lesson that supersedes l, with a new value for its claim
// or, if value is empty, a new summary. The source is the operator.
func (l Lesson) correctedTo(value, summary string) (Lesson, error) {
	correction := Lesson{
		ID: l.ID + "~" + fact.ID(value+"\n"+summary, 0)[:6], Summary: summary, Supersedes: l.ID,
		SourceURL: OperatorURL, License: l.License, Title: l.Title, Concepts: l.Concepts, ValidFrom: l.ValidFrom, Multiple: l.Multiple,
	}
	if value == "" {
		return correction, nil
	}
	if l.Opening != "" {
		correction.Opening, correction.Claim = l.Opening, l.Claim
		correction.Value = value
		return correction, nil
	}
	facts := l.Facts()
	claims := slices.DeleteFunc(slices.Clone(facts), func(f fact.Fact) bool {
		return !f.Structured() || l.Structured() && f.Claim != l.Claim
	})
	if len(claims) != 1 || len(l.Steps) > 0 {
		return Lesson{}, fmt.Errorf("lesson %q has no single value to correct; give a new summary", l.ID)
	}
	old := claims[0]
	correction.Claim, correction.Multiple = old.Claim, old.Multiple
	correction.Value = value
	if len(facts) == 1 {
		correction.ValidFrom = old.ValidFrom
	}
	// The lesson's other sentences still hold, so the correction keeps them.
	sentences := make([]string, len(facts))
	for i, f := range facts {
		sentences[i] = f.Text
		if f.ID == old.ID {
			sentences[i] = correction.Sentence()
		}
	}
	correction.Summary = strings.Join(sentences, " ")
	return correction, nil
}

// Continues reports whether the lesson goes on from the one before it: as the next turn
// of a talk, or under the same title.
func (l Lesson) Continues(previous Lesson) bool {
	speaker, before := fact.Speaker(l.Summary), fact.Speaker(previous.Summary)
	return l.SourceURL == previous.SourceURL && (speaker != "" && before != "" && speaker != before || l.Title != "" && l.Title == previous.Title)
}

// Reduced returns the lesson with a new summary, and nothing else that its facts lack.
func (l Lesson) Reduced(summary string) Lesson {
	return Lesson{ID: l.ID, Summary: summary, SourceURL: l.SourceURL, License: l.License, Title: l.Title, Concepts: l.Concepts, Confidence: l.Confidence, ValidFrom: l.ValidFrom}
}

// SameAs reports whether two lessons with one id teach the same thing.
func (l Lesson) SameAs(other Lesson) bool {
	return l.Text() == other.Text() && l.Claim == other.Claim && l.Supersedes == other.Supersedes
}

// Column returns the values that filters, splits and exams see under a name.
func (l Lesson) Column(name string) []string {
	name = strings.ToLower(name)
	if name == "concepts" {
		return l.Concepts
	}
	value, ok := map[string]string{
		"id": l.ID, "title": l.Title, "stage": l.Stage, "source_url": l.SourceURL, "license": l.License,
		"subject": l.Subject, "relation": l.Relation, "value": l.Value, "supersedes": l.Supersedes,
		"opening": l.Opening, "question": l.Question, "answer": l.Answer,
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
