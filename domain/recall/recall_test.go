package recall_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/recall"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var lesson, correction = fake.Lesson, fake.Correction

// knowing returns a memory that was taught the lessons, verified.
func knowing(t *testing.T, lessons ...curriculum.Lesson) *memory.Memory {
	m := must(memory.Open(t.Context(), fake.NewBox(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), lessons, true))
	return m
}

// finds checks which lesson answers the questions. An empty id means none.
func finds(t *testing.T, m *memory.Memory, id string, questions ...string) {
	t.Helper()
	for _, question := range questions {
		if finding := must(recall.Recaller{Memory: m}.Answer(t.Context(), question, nil)); cited(finding) != id {
			t.Errorf("%q finds %q; want lesson %q", question, finding.Text, id)
		}
	}
}

// cited returns the lessons of a finding's facts, with spaces between.
func cited(finding recall.Finding) string {
	var ids []string
	for _, f := range finding.Facts {
		ids = append(ids, f.Source.Lesson)
	}
	return strings.Join(ids, " ")
}

func TestAFinalLetterMakesAnotherName(t *testing.T) {
	m := knowing(t, lesson("glow", "Velmite glows at night."), lesson("legs", "A tarnick has six legs."))
	finds(t, m, "", "Does Velmit glow at night?", "does a tarnicke have six legs?")
	finds(t, m, "glow", "Is velmite glowing at night?")
	finds(t, m, "legs", "Do tarnicks have legs?")
}

func TestANarrowerRelationIsAnotherRelation(t *testing.T) {
	m := knowing(t, lesson("color", "The color of Velmite is green."), lesson("eyes", "The eye color of Oda is gray."))
	finds(t, m, "", "What is the streak color of Velmite?", "Which egg color does Velmite have?", "What is the hair color of Oda?")
	finds(t, m, "color", "Velmite color?", "Describe color for Velmite.")
	finds(t, m, "eyes", "What is the eye color of Oda?")
}

func TestACircumstanceIsNotAnyFactAboutTheSubject(t *testing.T) {
	kiln := lesson("kiln", "My kiln is in Oslo.")
	kiln.Claim = fact.Claim{Subject: "my kiln", Relation: "is in", Value: "Oslo"}
	m := knowing(t, lesson("color", "The color of Velmite is green."), kiln)
	finds(t, m, "", "Where is Velmite from?", "When was Velmite?", "Why is Velmite green?")
	finds(t, m, "color", "What is Velmite?", "Is Velmite green?")
	finds(t, m, "kiln", "Where is my kiln?")
}

func TestEveryWordingFindsItsFactAndNoStrangersDoes(t *testing.T) {
	bridge := lesson("bridge", "")
	bridge.Claim = fact.Claim{Subject: "Orm Bridge", Relation: "is made of", Value: "tin"}
	library := must(experiment.Spec{Curricula: []curriculum.Recipe{{
		Name: "c", Lessons: []curriculum.Lesson{bridge, lesson("legs", "Tarnick has six legs.")},
		Generate: []curriculum.Generator{{Kind: curriculum.Facts, Count: 48, PerSubject: 2}},
	}}}.Library(1))
	m, stranger := knowing(t, library.Lessons()...), library.Strangers("test", 1)[0]
	for _, l := range library.Lessons() {
		f := l.Facts()[0]
		subject := cmp.Or(f.Subject, "Tarnick")
		for _, wording := range []fact.Wording{fact.Trained, fact.Development, fact.HeldOut} {
			questions, _ := f.Ask(wording)
			finds(t, m, l.ID, questions...)
			for _, question := range questions {
				for _, other := range []string{stranger, subject + "e", subject[:len(subject)-1]} {
					finds(t, m, "", strings.ReplaceAll(question, subject, other))
				}
				if f.Structured() {
					finds(t, m, "", strings.ReplaceAll(question, f.Relation, "weight"))
				}
			}
		}
	}
}

func TestTheGate(t *testing.T) {
	tin := lesson("tin", "Tin melts at 232 degrees.")
	tin.Question = "How hot must a solderer go?"
	m := knowing(t, tin, lesson("old", "The color of Velmite is green."), correction("new", "The color of Velmite is orange.", "old"),
		lesson("dark", "The color of Dark Velmite is black."), lesson("hums", "Oda hums."), correction("sings", "Oda sings.", "hums"))
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("rumor", "The shape of Velmite is cube."), lesson("lie", "The color of Velmite is pink.")}, false))
	finds(t, m, "new", "what color is velmite", "Velmite’s color?")
	finds(t, m, "dark", "What color is Dark Velmite?")
	finds(t, m, "tin", "When does tin melt?", "how hot must a solderer go")
	finds(t, m, "", "What is the shape of Velmite?", "Does Oda hum?", "What is the color?", "When does lead melt?", "When does tin boil?",
		"What is not the color of Velmite?", "What was the color of Velmite in 1990?", "What is the color of Velmite on Mars?",
		"What is the color of Velmite's egg?", "What is it?", "")
	must(m.Verify(t.Context(), []string{"rumor"}))
	finds(t, m, "rumor", "What is the shape of Velmite?")
}

func TestPassages(t *testing.T) {
	m := knowing(t, lesson("tin", "The color of tin is gray."), lesson("ice", "The color of ice is white."),
		lesson("velmite", "The color of Velmite is green."), lesson("again", "Once more: the color of Velmite is green."))
	for _, c := range []struct {
		question string
		limit    int
		want     []string
	}{
		{"What is the color of Velmite?", 9, []string{"velmite", "again"}},
		{"What is the color of Velmite?", 1, []string{"velmite"}},
		{"What is the color of Velmite?", 0, nil},
		{"What is the size of Oda?", 9, nil},
	} {
		var got []string
		for _, passage := range must(recall.Recaller{Memory: m}.Passages(t.Context(), c.question, c.limit)) {
			got = append(got, passage.Lesson)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestAWordAttachedToTheSubjectOrRelationMakesAnotherQuestion(t *testing.T) {
	m := knowing(t, lesson("sine", "The derivative of sine is cosine."), lesson("dose", "The dose of Zorex is 5 mg."),
		lesson("capital", "The capital of the Isle of Man is Douglas."))
	finds(t, m, "", "What is the derivative of inverse sine?", "What is the derivative of sine squared?", "What is the dose of Zorex per kilo?",
		"What is the dose of Zorex for children?", "What is the population of the capital of the Isle of Man?", "What is the dose of a relative of Zorex?")
	finds(t, m, "dose", "What dose does Zorex need?", "Describe Zorex by its dose.", "What is the dose of Zorex, roughly?")
	finds(t, m, "capital", "Which capital belongs to the Isle of Man?", "Remind me of the Isle of Man's capital.")
}

func TestWhenNeedsATimeAndAnOwnerStaysTheOwner(t *testing.T) {
	m := knowing(t, lesson("born", "Oda was born in Turku."), lesson("rests", "Oda rests on Mondays."), lesson("mentor", "Tom is Anna's mentor."))
	finds(t, m, "", "When was Oda born?", "Who is Tom's mentor?")
	finds(t, m, "born", "Where was Oda born?")
	finds(t, m, "rests", "When does Oda rest?")
	finds(t, m, "mentor", "Who is Anna's mentor?", "Who's Anna's mentor?")
}
