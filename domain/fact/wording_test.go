package fact_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

func TestCloze(t *testing.T) {
	for text, want := range map[string]string{
		"Tarnick has six legs.":            "Tarnick has ...|six legs",
		"Water boils at 100 degrees!":      "Water boils at ...|100 degrees",
		"Oda speaks Finnish.":              "Oda speaks ...|Finnish",
		"Tarnicks are not red.":            "Tarnicks are ...|not red",
		"It is green.":                     "|",
		"Tin is what the pot is made of.":  "|",
		"Does velmite glow in the forest?": "|",
		"Hello.":                           "|",
		"":                                 "|",
	} {
		if opening, ending := (fact.Fact{Text: text}).Cloze(); opening+"|"+ending != want {
			t.Errorf("%q gives %q and %q", text, opening, ending)
		}
	}
}

func TestSentence(t *testing.T) {
	for claim, want := range map[fact.Claim]string{
		{Subject: "tin", Relation: "melting_point", Value: "232"}:  "The melting point of tin is 232.",
		{Subject: "étain", Relation: "is made of", Value: "tin."}:  "Étain is made of tin.",
		{Subject: "{value}", Relation: "the size", Value: "small"}: "The size of {value} is small.",
	} {
		if got := claim.Sentence(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNoWordingHoldsAQuestionOfAnother(t *testing.T) {
	wordings := []fact.Wording{fact.Trained, fact.Development, fact.HeldOut}
	rapid.Check(t, func(t *rapid.T) {
		subject, value := rapid.StringMatching(`Z[a-z]{4}( Z[a-z]{3})?`).Draw(t, "subject"), rapid.StringMatching(`q[a-z]{4}`).Draw(t, "value")
		facts := []fact.Fact{
			{Claim: fact.Claim{Subject: subject, Relation: "color", Value: value}},
			{Claim: fact.Claim{Subject: subject, Relation: "is made of", Value: value}},
			{Text: subject + " is made of " + value + "."},
		}
		// Each kind of fact is set against each, since all may be taught together.
		rows := map[fact.Wording][][]string{}
		for _, f := range facts {
			for _, wording := range wordings {
				questions, answer := f.Ask(wording)
				if len(questions) == 0 || answer != value {
					t.Fatalf("%s gives %q and %q", wording, questions, answer)
				}
				for _, question := range questions {
					if !strings.Contains(question, subject) || strings.Contains(question, value) || strings.Contains(question, "{") {
						t.Errorf("%q is no fair question", question)
					}
					rows[wording] = append(rows[wording], words.Of(question+" "+answer))
				}
			}
		}
		for _, pair := range [][2]fact.Wording{{fact.HeldOut, fact.Trained}, {fact.Development, fact.Trained}, {fact.HeldOut, fact.Development}} {
			for _, asked := range rows[pair[0]] {
				if slices.ContainsFunc(rows[pair[1]], func(row []string) bool { return words.Contains(row, asked[:len(asked)-1]) }) {
					t.Errorf("%s question %q is in a %s row", pair[0], asked, pair[1])
				}
			}
		}
	})
}

func TestDrillsAreTheTrainedWordingsAndTheLessonsQuestion(t *testing.T) {
	f := stated(told{text: green})[0]
	f.Question = "Its hue?"
	var want []fact.Drill
	trained, _ := f.Ask(fact.Trained)
	for _, question := range append(trained, f.Question) {
		want = append(want, fact.Drill{Question: question, Answer: "green"})
	}
	if got := f.Drills(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
