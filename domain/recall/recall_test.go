package recall_test

import (
	"testing"

	"sbox/adapters/inmem"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/recall"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lesson(id, summary string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: summary, SourceURL: "urn:test:" + id, License: "CC0-1.0"}
}

func correction(id, summary, of string) curriculum.Lesson {
	l := lesson(id, summary)
	l.Supersedes = of
	return l
}

// knowing returns a memory that was taught the lessons, verified.
func knowing(t *testing.T, lessons ...curriculum.Lesson) *memory.Memory {
	m := must(memory.Open(t.Context(), inmem.NewStore(), inmem.NewIndex(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), lessons, true))
	return m
}

// finds checks which lesson answers the questions. An empty id means none.
func finds(t *testing.T, m *memory.Memory, id string, questions ...string) {
	t.Helper()
	for _, question := range questions {
		f, found, err := recall.Fact(t.Context(), m, question)
		if err != nil || found != (id != "") || f.Source.Lesson != id {
			t.Errorf("%q finds %q, %v; want lesson %q", question, f.Text, err, id)
		}
	}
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
