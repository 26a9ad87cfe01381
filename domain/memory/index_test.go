package memory_test

import (
	"context"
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

func correction(id, summary, of string) curriculum.Lesson {
	l := lesson(id, summary)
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
	teach(ahead, true, correction("b", orange, "a"))
	must(consolidate.Distil(t.Context(), ahead))
	if facts, read := must(trailing.Trusted(t.Context(), "velmite", 5)), must(trailing.Reading(t.Context(), "velmite", 5)); len(facts)+len(read) > 0 {
		t.Errorf("got %v and %v", facts, read)
	}
}
