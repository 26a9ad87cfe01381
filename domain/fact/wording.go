package fact

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/internal/words"
)

// A Wording is one of three sets of question templates, which share none.
type Wording string

// The wordings. Tune on Development, so that HeldOut stays a fair test.
const (
	Trained     Wording = "trained"
	Development Wording = "development"
	HeldOut     Wording = "held_out"
)

// nounTemplates ask about a relation such as "color". Results depend on every
// template, and on its set.
var nounTemplates = map[Wording][]string{
	Trained: {
		"What is the {relation} of {subject}?",
		"What is {subject}'s {relation}?",
		"Which {relation} does {subject} have?",
		"Name the {relation} of {subject}.",
		"{subject} has which {relation}?",
		"Do you know the {relation} of {subject}?",
		"Give the {relation} for {subject}.",
		"About {subject}: what is its {relation}?",
		"I am asking about {subject}. What {relation} is it known for?",
		"State {subject}'s {relation}, please.",
	},
	Development: {
		"Can you recall which {relation} belongs to {subject}?",
		"For {subject}, the {relation} would be what?",
	},
	HeldOut: {
		"Tell me what {relation} goes with {subject}.",
		"If someone asked for {subject}'s {relation}, what would you say?",
		"Regarding {subject}, which {relation} is on record?",
	},
}

// verbTemplates ask about a relation such as "is made of".
var verbTemplates = map[Wording][]string{
	Trained: {
		"{subject} {relation} what?",
		"Complete this: {subject} {relation} ...",
		"Name what {subject} {relation}.",
		"Do you know what {subject} {relation}?",
		"About {subject}: it {relation} what?",
		"State what {subject} {relation}, please.",
	},
	Development: {
		"Can you recall what {subject} {relation}?",
		"Finish the sentence: {subject} {relation} ...",
	},
	HeldOut: {
		"Tell me what {subject} {relation}.",
		"If someone asked what {subject} {relation}, what would you say?",
		"Regarding {subject}, what is it that it {relation}?",
	},
}

// Questions returns the ways of asking for the claim's value in a wording.
func (c Claim) Questions(wording Wording) []string {
	templates := nounTemplates[wording]
	if c.verbal() {
		templates = verbTemplates[wording]
	}
	questions := make([]string, len(templates))
	for i, template := range templates {
		questions[i] = c.fill(template)
	}
	return questions
}

// Sentence states the claim.
func (c Claim) Sentence() string {
	template := "The {relation} of {subject} is {value}"
	if c.verbal() {
		template = "{subject} {relation} {value}"
	}
	sentence := c.fill(template)
	first, size := utf8.DecodeRuneInString(sentence)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(sentence[size:], ".") + "."
}

func (c Claim) fill(template string) string {
	relation := strings.TrimPrefix(strings.ReplaceAll(c.Relation, "_", " "), "the ")
	return strings.NewReplacer("{subject}", c.Subject, "{relation}", relation, "{value}", c.Value).Replace(template)
}

// verbal reports whether the relation shows itself to be a verb phrase, by
// starting with an auxiliary or ending with a preposition.
func (c Claim) verbal() bool {
	all := words.Of(c.Relation)
	return len(all) > 0 && (words.IsAuxiliary(all[0]) || words.IsPreposition(all[len(all)-1]))
}
