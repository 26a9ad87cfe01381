package bleve_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/bleve"
	"sbox/adapters/inmem"
	"sbox/ports"
	"sbox/ports/portstest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, options bleve.Options) *bleve.Index {
	t.Helper()
	index, err := bleve.Open(dir, options)
	must(t, err)
	t.Cleanup(func() { must(t, index.Close()) })
	return index
}

func search(t testing.TB, index ports.TextIndex, query ports.Query) []ports.Hit {
	t.Helper()
	hits, err := index.Search(t.Context(), query)
	must(t, err)
	return hits
}

func position(t testing.TB, index ports.TextIndex) ports.Position {
	t.Helper()
	position, err := index.Position()
	must(t, err)
	return position
}

// facts returns documents in which a few words are everywhere and most are rare.
func facts(count int) []ports.Document {
	documents := make([]ports.Document, count)
	for i := range documents {
		text := fmt.Sprintf("The colour%d of the mineral m%d is shade%d, as the survey s%d found.", i%20, i/3, i%97, i%1009)
		documents[i] = ports.Document{Shelf: "facts", ID: fmt.Sprintf("fact-%016x", i), Text: text}
	}
	return documents
}

func TestIndex(t *testing.T) {
	portstest.TextIndex(t, func(t *testing.T) ports.TextIndex { return open(t, t.TempDir(), bleve.Options{}) })
}

// Enough small batches come between reopenings for bleve to merge segments.
func TestScoresAreThoseOfTheIndexInMemory(t *testing.T) {
	words := strings.Fields("the the the of not no kiln Kilns Oda's oda glow glowing red green Straße 東京 3.5 mayor pell rusk ?!")
	shelves := []string{"fact", "facts", "_id"}
	for seed := range uint64(3) {
		chance := rand.New(rand.NewPCG(seed, 0))
		text := func(count int) string {
			var text strings.Builder
			for range count {
				text.WriteString(words[chance.IntN(1+chance.IntN(len(words)))] + " ") // Later words are rarer.
			}
			return text.String()
		}
		dir := t.TempDir()
		onDisk, inMemory := open(t, dir, bleve.Options{}), inmem.NewIndex()
		compared := 0
		for step := range uint64(120) {
			changes := make([]ports.Document, []int{0, 1, 1, 1, 5, 80}[chance.IntN(6)])
			for i := range changes {
				length := []int{0, 0, 1, 3, 3, 8, 20, chance.IntN(300)}[chance.IntN(8)]
				changes[i] = ports.Document{Shelf: shelves[chance.IntN(3)], ID: fmt.Sprint(chance.IntN(100)), Text: text(length)}
			}
			at := ports.Position{Sequence: step + 1, Hash: fmt.Sprint(chance.Int())}
			must(t, onDisk.Apply(t.Context(), changes, at))
			must(t, inMemory.Apply(t.Context(), changes, at))
			if chance.IntN(20) == 0 {
				must(t, onDisk.Close())
				onDisk = open(t, dir, bleve.Options{})
			}
			query := ports.Query{Shelf: shelves[chance.IntN(3)], Text: text(1 + chance.IntN(40)), Limit: []int{1, 3, 10, 100}[chance.IntN(4)]}
			got, want := search(t, onDisk, query), search(t, inMemory, query)
			if !slices.Equal(got, want) || position(t, onDisk) != at {
				t.Fatalf("seed %d, step %d, at %v: %+v finds %v, and in memory %v", seed, step, position(t, onDisk), query, got, want)
			}
			compared += len(got)
		}
		if compared == 0 {
			t.Errorf("seed %d compared no hit", seed)
		}
	}
}

func TestLongDocumentKeepsItsExactLength(t *testing.T) {
	documents := []ports.Document{{Shelf: "facts", ID: "a", Text: strings.Repeat("a b c ", 33_333)}, {Shelf: "facts", ID: "b", Text: "a"}}
	onDisk, inMemory := open(t, t.TempDir(), bleve.Options{}), inmem.NewIndex()
	must(t, onDisk.Apply(t.Context(), documents, ports.Position{}))
	must(t, inMemory.Apply(t.Context(), documents, ports.Position{}))
	query := ports.Query{Shelf: "facts", Text: "a", Limit: 2}
	if got, want := search(t, onDisk, query), search(t, inMemory, query); len(got) != 2 || !slices.Equal(got, want) {
		t.Errorf("got %v, and in memory %v", got, want)
	}
}

// fill applies documents in the batches of teaching, and closes the index.
func fill(b *testing.B, index *bleve.Index, documents []ports.Document) {
	for batch := range slices.Chunk(documents, 8000) {
		must(b, index.Apply(b.Context(), batch, ports.Position{Sequence: 1}))
	}
	must(b, index.Close())
}

func BenchmarkHundredThousandFacts(b *testing.B) {
	documents, dir := facts(100_000), b.TempDir()
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			index := open(b, dir, bleve.Options{})
			must(b, index.Reset(b.Context()))
			fill(b, index, documents)
		}
	})
	b.Run("open and close", func(b *testing.B) {
		for b.Loop() {
			must(b, open(b, dir, bleve.Options{}).Close())
		}
	})
	b.Run("add as many", func(b *testing.B) {
		more := facts(200_000)[100_000:]
		for b.Loop() {
			b.StopTimer()
			copied := b.TempDir()
			must(b, os.CopyFS(copied, os.DirFS(dir)))
			b.StartTimer()
			fill(b, open(b, copied, bleve.Options{}), more)
		}
	})
	b.Run("open, move on and close", func(b *testing.B) {
		for b.Loop() {
			index := open(b, dir, bleve.Options{})
			must(b, index.Apply(b.Context(), nil, ports.Position{Sequence: 2}))
			must(b, index.Close())
		}
	})
	index := open(b, dir, bleve.Options{})
	b.Run("move on", func(b *testing.B) {
		for b.Loop() {
			must(b, index.Apply(b.Context(), nil, ports.Position{Sequence: 2}))
		}
	})
	for name, text := range map[string]string{"question": "What is the colour7 of the mineral m709?", "all tied": "mineral"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				search(b, index, ports.Query{Shelf: "facts", Text: text, Limit: 10})
			}
		})
	}
	b.Run("change one", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			must(b, index.Apply(b.Context(), documents[i%len(documents):][:1], ports.Position{Sequence: 2}))
		}
	})
}
