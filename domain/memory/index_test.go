package memory_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"sbox/adapters/inmem"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/recall"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var lesson = fake.Lesson

// correction says that velmite is orange.
func correction(id, of string) curriculum.Lesson {
	l := lesson(id, orange)
	l.Supersedes = of
	return l
}

func open(box ports.Box) *memory.Memory {
	return must(memory.Open(context.Background(), box, life.NewClock(life.Birth())))
}

func teach(m *memory.Memory, verified bool, lessons ...curriculum.Lesson) memory.Learned {
	return must(m.Teach(context.Background(), lessons, verified))
}

const green, orange = "The color of velmite is green.", "The color of velmite is orange."

func TestTheStoreOverrulesATrailingIndex(t *testing.T) {
	box := fake.NewBox()
	trailing := open(box)
	teach(trailing, true, lesson("a", green))
	ahead := open(indexed(box, inmem.NewIndex()))
	teach(ahead, true, correction("b", "a"))
	must(consolidate.Distil(t.Context(), ahead))
	if got := hits(t, trailing); strings.Contains(got, "green") {
		t.Errorf("got %s", got)
	}
}

// indexed returns a box with the same store and another text index.
func indexed(box *fake.Box, index ports.TextIndex) *fake.Box {
	other := *box
	other.Words = index
	return &other
}

// hits returns what a search finds, and what a question is told.
func hits(t *testing.T, m *memory.Memory) string {
	return fmt.Sprint(must(recall.Recaller{Memory: m}.Search(t.Context(), "velmite tin ice color", 20)), answer(m, "What is the color of velmite?"))
}

func answer(m *memory.Memory, question string) string {
	return must(recall.Recaller{Memory: m}.Answer(context.Background(), question, nil)).Text
}

func TestEveryIndexComesToTheSameHits(t *testing.T) {
	box := fake.NewBox()
	teach(open(box), true, lesson("a", green), lesson("b", "Tin bends. Tin is gray."))
	m := open(indexed(box, inmem.NewIndex()))
	before := hits(t, m)
	must(consolidate.Distil(t.Context(), m))
	teach(m, true, correction("c", "a"))
	teach(m, false, lesson("d", "Velmite hums."))
	want := hits(t, m)
	if want == before || !strings.Contains(want, orange) || strings.Contains(want, green) {
		t.Fatalf("got %s", want)
	}
	indexes := map[string]ports.TextIndex{"left behind": box.Words, "empty": inmem.NewIndex()}
	for name, n := range map[string]int{"of a shorter journal": 1, "of a longer journal": 30} {
		indexes[name] = inmem.NewIndex()
		other := open(indexed(fake.NewBox(), indexes[name]))
		for i := range n {
			teach(other, true, lesson(fmt.Sprint("x", i), "Velmite is tin."))
		}
	}
	for name, index := range indexes {
		if got := hits(t, open(indexed(box, index))); got != want {
			t.Errorf("the index %s gives %s, want %s", name, got, want)
		}
	}
}
