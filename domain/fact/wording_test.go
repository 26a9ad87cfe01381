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
		{Subject: "pH", Relation: "is", Value: "a scale"}:          "pH is a scale.",
		{Subject: "{value}", Relation: "the size", Value: "small"}: "The size of {value} is small.",
	} {
		if got := claim.Sentence(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAClaimThatWasReadIsStatedAndAskedGrammatically(t *testing.T) {
	for text, want := range map[string][3]string{
		"Oda now works at Acme.":         {"Oda works at Acme.", "About Oda: Oda works at what?", "Tell me what Oda works at."},
		"I'm allergic to nuts.":          {"I am allergic to nuts.", "About me: I am allergic to what?", "Tell me what I am allergic to."},
		"We sell kilns.":                 {"We sell kilns.", "About us: we sell what?", "Tell me what we sell."},
		"The panels convert light.":      {"The panels convert light.", "About the panels: the panels convert what?", "Tell me what the panels convert."},
		"A sonnet consists of 14 lines.": {"A sonnet consists of 14 lines.", "About a sonnet: a sonnet consists of what?", "Tell me what a sonnet consists of."},
		"In winter the shop opens at 9.": {
			"In winter, the shop opens at 9.", "In winter, about the shop: the shop opens at what?", "In winter, tell me what the shop opens at.",
		},
		"My car is red.":    {"The color of my car is red.", "About my car: what is its color?", "Tell me what color goes with my car."},
		"Tin has two forms": {"Tin has two forms.", "Complete this: Tin has ...", "How does this statement end? Tin has ..."},
	} {
		f := last(text)
		trained, _ := f.Ask(fact.Trained)
		heldOut, _ := f.Ask(fact.HeldOut)
		if f.Sentence() != want[0] || !slices.Contains(trained, want[1]) || !slices.Contains(heldOut, want[2]) {
			t.Errorf("%q gives %q, %q and %q", text, f.Sentence(), trained, heldOut)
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
		want = append(want, fact.Drill{Form: fact.Questions, Question: question, Answer: "green"})
	}
	if got := f.Drills(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
