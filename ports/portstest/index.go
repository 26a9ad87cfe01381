package portstest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// TextIndex checks the contract of [ports.TextIndex]. create returns an empty
// index, which the suite closes.
func TextIndex(t *testing.T, create func(t *testing.T) ports.TextIndex) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, ports.TextIndex)
	}{
		{"matches words", indexMatchesWords},
		{"scores by BM25", indexScoresByBM25},
		{"breaks ties by id", indexBreaksTiesByID},
		{"keeps its position", indexKeepsPosition},
		{"forgets its history", indexForgetsHistory},
		{"shows searches whole changes", indexIsolatesSearches},
	} {
		t.Run(check.name, func(t *testing.T) {
			index := create(t)
			check.run(t, index)
			mustSucceed(t, index.Close())
			if _, err := index.Search(t.Context(), ports.Query{Shelf: "facts", Text: "a", Limit: 1}); err == nil {
				t.Error("a closed index still works")
			}
		})
	}
}

// shelve applies ids and texts, in turn, to the shelf "facts".
func shelve(t *testing.T, index ports.TextIndex, idsAndTexts ...string) {
	t.Helper()
	var changes []ports.Document
	for pair := range slices.Chunk(idsAndTexts, 2) {
		changes = append(changes, ports.Document{Shelf: "facts", ID: pair[0], Text: pair[1]})
	}
	mustSucceed(t, index.Apply(t.Context(), changes, ports.Position{Sequence: 1}))
}

func searchFacts(t *testing.T, index ports.TextIndex, text string, limit int) []ports.Hit {
	t.Helper()
	hits, err := index.Search(t.Context(), ports.Query{Shelf: "facts", Text: text, Limit: limit})
	mustSucceed(t, err)
	return hits
}

func expectHits(t *testing.T, index ports.TextIndex, text string, limit int, want ...string) {
	t.Helper()
	var got []string
	for _, hit := range searchFacts(t, index, text, limit) {
		got = append(got, hit.ID)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q with a limit of %d finds %q, want %q", text, limit, got, want)
	}
}

func indexMatchesWords(t *testing.T, index ports.TextIndex) {
	expectHits(t, index, "kiln", 5)
	shelve(t, index,
		"kiln", "Oda’s kilns were glowing", "band", "The Who", "denial", "No, velmite is not green",
		"street \x00\xff", "STRASSE in Göteborg, 2031", "blank", "?!", "gone", "tarnick", "gone", "", "new", "old", "new", "fresh")
	for text, want := range map[string][]string{
		"KILN": {"kiln"}, "oda": {"kiln"}, "Oda's": {"kiln"}, "glows": {"kiln"},
		"the": {"band"}, "who?": {"band"}, "not": {"denial"}, "no": {"denial"},
		"straße": {"street \x00\xff"}, "GÖTEBORG": {"street \x00\xff"}, "2031": {"street \x00\xff"},
		`-velmite +"zzz" AND (`: {"denial"}, "fresh": {"new"},
		"velm*": nil, "tarnick": nil, "old": nil, "?!": nil, " ": nil, "": nil,
	} {
		expectHits(t, index, text, 5, want...)
	}
}

func indexScoresByBM25(t *testing.T, index ports.TextIndex) {
	shelve(t, index, "a", "red red clay", "b", "red", "c", "blue clay pot with a lid", "d", "green glass")
	// Two of four documents have each word, so each weighs ln 2. The mean length is 3.
	want := []ports.Hit{
		{ID: "a", Score: math.Ln2 * (2*2.2/(2+1.2) + 2.2/(1+1.2))},
		{ID: "b", Score: math.Ln2 * 2.2 / (1 + 1.2*0.5)},
		{ID: "c", Score: math.Ln2 * 2.2 / (1 + 1.2*1.75)},
	}
	got := searchFacts(t, index, "red clay", 9)
	if !slices.EqualFunc(got, want, func(a, b ports.Hit) bool { return a.ID == b.ID && math.Abs(a.Score-b.Score) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func indexBreaksTiesByID(t *testing.T, index ports.TextIndex) {
	for _, id := range []string{"e", "b", "d", "a", "c", "B"} {
		shelve(t, index, id, "red clay")
	}
	shelve(t, index, "z", "red")
	all := []string{"z", "B", "a", "b", "c", "d", "e"}
	for _, limit := range []int{-1, 0, 1, 2, 3, 7, 8, math.MaxInt} {
		expectHits(t, index, "red", limit, all[:max(0, min(limit, len(all)))]...)
	}
}

func indexKeepsPosition(t *testing.T, index ports.TextIndex) {
	expect := func(want ports.Position) {
		t.Helper()
		if got, err := index.Position(); err != nil || got != want {
			t.Fatalf("the position is %v, %v; want %v", got, err, want)
		}
	}
	expect(ports.Position{})
	shelve(t, index, "a", "red")
	latest := ports.Position{Sequence: math.MaxUint64, Hash: "beef"}
	mustSucceed(t, index.Apply(t.Context(), nil, latest))
	expect(latest)

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	good := ports.Document{Shelf: "facts", ID: "b", Text: "red"}
	mustFailWith(t, index.Apply(cancelled, []ports.Document{good}, ports.Position{}), context.Canceled)
	for _, bad := range []ports.Document{{Shelf: "Facts", ID: "c", Text: "red"}, {ID: "c", Text: "red"}, {Shelf: "facts", Text: "red"}} {
		if index.Apply(t.Context(), []ports.Document{good, bad}, ports.Position{}) == nil {
			t.Errorf("Apply accepted %+v", bad)
		}
	}
	expect(latest)
	expectHits(t, index, "red", 5, "a")

	mustSucceed(t, index.Reset(t.Context()))
	expect(ports.Position{})
	expectHits(t, index, "red", 5)
}

// indexForgetsHistory compares an index that has seen many seeded changes, on two
// shelves, with one that got only the outcome, on one.
func indexForgetsHistory(t *testing.T, index ports.TextIndex) {
	vocabulary := strings.Fields("red green blue clay kiln glass pot lid oda pell rusk mayor six legs not")
	chance := rand.New(rand.NewPCG(3, 4))
	text := func(words int) (text string) {
		for range words {
			text += " " + vocabulary[chance.IntN(len(vocabulary))]
		}
		return text
	}
	final := map[string]string{}
	for range 60 {
		changes := make([]ports.Document, chance.IntN(20))
		for i := range changes {
			changes[i] = ports.Document{Shelf: "episodes", ID: fmt.Sprint(chance.IntN(80)), Text: text(chance.IntN(7))}
			if chance.IntN(3) > 0 {
				changes[i].Shelf, final[changes[i].ID] = "facts", changes[i].Text
			}
		}
		mustSucceed(t, index.Apply(t.Context(), changes, ports.Position{}))
		searchFacts(t, index, "red", 1)
	}
	queries := append(slices.Clone(vocabulary), text(3), text(6), strings.Join(vocabulary, " "))
	var lived [][]ports.Hit
	for _, query := range queries {
		lived = append(lived, searchFacts(t, index, query, 100))
	}
	mustSucceed(t, index.Reset(t.Context()))
	var outcome []string
	for id, text := range final {
		outcome = append(outcome, id, text)
	}
	shelve(t, index, outcome...)
	for i, query := range queries {
		if fresh := searchFacts(t, index, query, 100); len(fresh) == 0 || !slices.Equal(fresh, lived[i]) {
			t.Errorf("%q finds %v after many changes, and %v in a new index", query, lived[i], fresh)
		}
	}
}

func indexIsolatesSearches(t *testing.T, index ports.TextIndex) {
	shelve(t, index, "0", "red")
	want := searchFacts(t, index, "red", 5)[0].Score
	ctx, stop := context.WithCancel(t.Context())
	var searchers sync.WaitGroup
	defer searchers.Wait()
	defer stop()
	for range 2 {
		searchers.Go(func() {
			for ctx.Err() == nil {
				hits, err := index.Search(t.Context(), ports.Query{Shelf: "facts", Text: "red", Limit: 5})
				if err != nil || len(hits) != 1 || hits[0].Score != want {
					t.Errorf("while a document moved, a search gave %v, %v; want one hit scoring %v", hits, err, want)
					return
				}
			}
		})
	}
	for i := range 20 {
		shelve(t, index, fmt.Sprint(i), "", fmt.Sprint(i+1), "red")
	}
}
