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
	"sbox/ports"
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

// correction says that velmite is orange.
func correction(id, of string) curriculum.Lesson {
	l := lesson(id, orange)
	l.Supersedes = of
	return l
}

func open(store ports.Store, index ports.TextIndex) *memory.Memory {
	return must(memory.Open(context.Background(), store, index, life.NewClock(life.Birth())))
}

func teach(m *memory.Memory, verified bool, lessons ...curriculum.Lesson) memory.Learned {
	return must(m.Teach(context.Background(), lessons, verified))
}

const green, orange = "The color of velmite is green.", "The color of velmite is orange."

func TestTheStoreOverrulesATrailingIndex(t *testing.T) {
	store := inmem.NewStore()
	trailing := open(store, inmem.NewIndex())
	teach(trailing, true, lesson("a", green))
	ahead := open(store, inmem.NewIndex())
	teach(ahead, true, correction("b", "a"))
	must(consolidate.Distil(t.Context(), ahead))
	if facts, read := must(trailing.Trusted(t.Context(), "velmite", 5)), must(trailing.Reading(t.Context(), "velmite", 5)); len(facts)+len(read) > 0 {
		t.Errorf("got %v and %v", facts, read)
	}
}

// hits returns what a search finds on both shelves.
func hits(t *testing.T, m *memory.Memory) string {
	const query = "velmite tin color"
	return fmt.Sprint(must(m.Trusted(t.Context(), query, 9)), must(m.Reading(t.Context(), query, 9)))
}

func TestEveryIndexComesToTheSameHits(t *testing.T) {
	store, left := inmem.NewStore(), inmem.NewIndex()
	teach(open(store, left), true, lesson("a", green), lesson("b", "Tin bends. Tin is gray."))
	m := open(store, inmem.NewIndex())
	before := hits(t, m)
	must(consolidate.Distil(t.Context(), m))
	teach(m, true, correction("c", "a"))
	teach(m, false, lesson("d", "Velmite hums."))
	want := hits(t, m)
	if want == before || !strings.Contains(want, orange) || strings.Contains(want, green) {
		t.Fatalf("got %s", want)
	}
	indexes := map[string]*inmem.Index{"left behind": left, "empty": inmem.NewIndex()}
	for name, n := range map[string]int{"of a shorter journal": 1, "of a longer journal": 30} {
		indexes[name] = inmem.NewIndex()
		other := open(inmem.NewStore(), indexes[name])
		for i := range n {
			teach(other, true, lesson(fmt.Sprint("x", i), "Velmite is tin."))
		}
	}
	for name, index := range indexes {
		if got := hits(t, open(store, index)); got != want {
			t.Errorf("the index %s gives %s, want %s", name, got, want)
		}
	}
}
