package portstest

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// VectorIndex checks the contract of [ports.VectorIndex]. create returns an empty
// index, which the suite closes.
func VectorIndex(t *testing.T, create func(t *testing.T) ports.VectorIndex) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, ports.VectorIndex)
	}{
		{"scores by cosine", vectorsScoreByCosine},
		{"breaks ties by id", vectorsBreakTiesByID},
		{"refuses a bad batch whole", vectorsRefuseBadBatches},
		{"keeps to one space", vectorsKeepToOneSpace},
		{"shares no values with its caller", vectorsCopyValues},
		{"agrees with brute force", vectorsAgreeWithBruteForce},
		{"forgets its history", vectorsForgetHistory},
		{"shows searches whole changes", vectorsIsolateSearches},
	} {
		t.Run(check.name, func(t *testing.T) {
			index := create(t)
			check.run(t, index)
			mustSucceed(t, index.Close())
			_, err := index.Search(t.Context(), ports.VectorQuery{Shelf: "facts", Values: []float32{1, 0}, Limit: 1})
			if err == nil || index.Apply(t.Context(), nil, ports.Position{}) == nil || index.Reset(t.Context(), "") == nil {
				t.Error("a closed index still works")
			}
		})
	}
}

// LastingVectorIndex checks what a [ports.VectorIndex] that lives in a folder adds to
// the contract: it is there when opened again, has one opener at a time, and keeps
// nothing of a vector that has gone.
func LastingVectorIndex(t *testing.T, open func(dir string) (ports.VectorIndex, error)) {
	dir := t.TempDir() + "/not/yet"
	index, err := open(dir)
	mustSucceed(t, err)
	defer func() { mustSucceed(t, index.Close()) }()
	_, err = open(dir)
	mustFailWith(t, err, ports.ErrLocked)
	reopen := func() {
		mustSucceed(t, index.Close())
		index, err = open(dir)
		mustSucceed(t, err)
	}
	mustSucceed(t, index.Reset(t.Context(), "a space"))
	reopen()
	expectPosition(t, index, ports.Position{}, "a space")

	stored := func(a, b float32) string {
		data, _ := binary.Append(nil, binary.LittleEndian, []float32{a, b})
		return string(data)
	}
	place(t, index, fact("kept \x00\xff", 1, 0), fact("removed", 0.6, 0.8), fact("changed", 0.28, 0.96))
	place(t, index, fact("fleeting", -0.6, 0.8), fact("fleeting"), fact("unknown"))
	expectBytes(t, dir, true, "removed", stored(0.6, 0.8), stored(0.28, 0.96))
	expectBytes(t, dir, false, "fleeting", "unknown", stored(-0.6, 0.8))
	place(t, index, fact("removed"))
	expectBytes(t, dir, false, "removed", stored(0.6, 0.8))
	place(t, index, fact("changed", 0, 1))
	expectBytes(t, dir, false, stored(0.28, 0.96))
	latest := ports.Position{Sequence: math.MaxUint64, Hash: "beef"}
	mustSucceed(t, index.Apply(t.Context(), []ports.Vector{fact("late", -1, 0)}, latest))
	reopen()
	expectPosition(t, index, latest, "a space")
	expectNearest(t, index, []float32{1, 0}, 9, "kept \x00\xff", "changed", "late")

	mustSucceed(t, index.Reset(t.Context(), "another"))
	expectBytes(t, dir, false, "kept", "late")
	place(t, index, fact("wider", 1, 2, 3), fact("wider"))
	reopen()
	if index.Apply(t.Context(), []ports.Vector{fact("a", 1, 0)}, latest) == nil {
		t.Error("reopening lost the dimensions")
	}
}

func fact(id string, values ...float32) ports.Vector {
	return ports.Vector{Shelf: "facts", ID: id, Values: values}
}

func place(t *testing.T, index ports.VectorIndex, changes ...ports.Vector) {
	t.Helper()
	mustSucceed(t, index.Apply(t.Context(), changes, ports.Position{Sequence: 1}))
}

func nearest(t *testing.T, index ports.VectorIndex, query []float32, limit int) []ports.Hit {
	t.Helper()
	hits, err := index.Search(t.Context(), ports.VectorQuery{Shelf: "facts", Values: query, Limit: limit})
	mustSucceed(t, err)
	return hits
}

func expectNearest(t *testing.T, index ports.VectorIndex, query []float32, limit int, want ...string) {
	t.Helper()
	if got := nearest(t, index, query, limit); !slices.EqualFunc(got, want, func(hit ports.Hit, id string) bool { return hit.ID == id }) {
		t.Errorf("%v with a limit of %d finds %v, want %q", query, limit, got, want)
	}
}

func expectPosition(t *testing.T, index ports.VectorIndex, want ports.Position, wantSpace string) {
	t.Helper()
	if got, space, err := index.Position(); err != nil || got != want || space != wantSpace {
		t.Fatalf("the index is at %v in %q, with the error %v; want %v in %q", got, space, err, want, wantSpace)
	}
}

// alike allows for vectors being kept as float32.
func alike(a, b ports.Hit) bool {
	return a.ID == b.ID && math.Abs(a.Score-b.Score) < 3e-7
}

func vectorsScoreByCosine(t *testing.T, index ports.VectorIndex) {
	expectNearest(t, index, []float32{1, 2, 3}, 5)
	place(t, index,
		fact("huge", 3e37, 4e37), fact("tiny", math.SmallestNonzeroFloat32, 0), fact("across", 0, 5), fact("against", -2, 0),
		fact("gone", 1, 0), fact("gone"), fact("moved", 1, 0), fact("moved", -3, 4),
		ports.Vector{Shelf: "episodes", ID: "across", Values: []float32{1, 0}})
	want := []ports.Hit{{ID: "tiny", Score: 1}, {ID: "huge", Score: 0.6}, {ID: "across"}, {ID: "moved", Score: -0.6}, {ID: "against", Score: -1}}
	if got := nearest(t, index, []float32{7, 0}, 9); !slices.EqualFunc(got, want, alike) {
		t.Errorf("got %v, want %v", got, want)
	}
	if hits, err := index.Search(t.Context(), ports.VectorQuery{Shelf: "other", Values: []float32{1, 0}, Limit: 5}); err != nil || len(hits) > 0 {
		t.Errorf("an empty shelf gives %v, %v", hits, err)
	}
}

func vectorsBreakTiesByID(t *testing.T, index ports.VectorIndex) {
	all := []string{"z"}
	for i := range 100 {
		place(t, index, fact(fmt.Sprintf("%02d", i*37%100), 1, 1))
		all = append(all, fmt.Sprintf("%02d", i))
	}
	place(t, index, fact("z", 1, 0))
	for _, limit := range []int{-1, 0, 1, 2, 3, 50, 101, 102, math.MaxInt} {
		expectNearest(t, index, []float32{1, 0}, limit, all[:max(0, min(limit, len(all)))]...)
	}
}

func vectorsRefuseBadBatches(t *testing.T, index ports.VectorIndex) {
	place(t, index, fact("a", 1, 0))
	good := []ports.Vector{fact("a"), fact("b", 1, 0)}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	mustFailWith(t, index.Apply(cancelled, good, ports.Position{}), context.Canceled)
	for _, bad := range []ports.Vector{
		fact("c", 0, 0), fact("c", 1, float32(math.NaN())), fact("c", float32(math.Inf(-1)), 1), fact("c", 1), fact("c", 1, 2, 3),
		{Shelf: "Facts", ID: "c", Values: []float32{1, 0}}, {ID: "c", Values: []float32{1, 0}},
	} {
		if index.Apply(t.Context(), append(good, bad, fact("c")), ports.Position{}) == nil {
			t.Errorf("Apply accepted %+v", bad)
		}
		if _, err := index.Search(t.Context(), ports.VectorQuery{Shelf: bad.Shelf, Values: bad.Values, Limit: 1}); err == nil {
			t.Errorf("Search accepted %+v", bad)
		}
	}
	if index.Apply(t.Context(), append(good, fact("", 1, 0)), ports.Position{}) == nil {
		t.Error("Apply accepted a vector without an id")
	}
	expectPosition(t, index, ports.Position{Sequence: 1}, "")
	expectNearest(t, index, []float32{1, 0}, 5, "a")
}

func vectorsKeepToOneSpace(t *testing.T, index ports.VectorIndex) {
	expectPosition(t, index, ports.Position{}, "")
	if index.Apply(t.Context(), []ports.Vector{fact("a", 1, 2, 3), fact("b", 1, 2)}, ports.Position{}) == nil {
		t.Error("Apply accepted vectors of two sizes")
	}
	place(t, index, fact("a", 1, 0))
	place(t, index, fact("a"))
	expectNearest(t, index, []float32{1, 0}, 5)
	if index.Apply(t.Context(), []ports.Vector{{Shelf: "episodes", ID: "b", Values: []float32{1, 2, 3}}}, ports.Position{}) == nil {
		t.Error("the dimensions changed without Reset")
	}
	place(t, index, fact("a", 1, 0))
	mustSucceed(t, index.Reset(t.Context(), "wider"))
	expectPosition(t, index, ports.Position{}, "wider")
	expectNearest(t, index, []float32{1, 0}, 5)
	place(t, index, fact("b", 1, 2, 3))
	latest := ports.Position{Sequence: 9, Hash: "beef"}
	mustSucceed(t, index.Apply(t.Context(), nil, latest))
	expectPosition(t, index, latest, "wider")
	expectNearest(t, index, []float32{1, 0, 0}, 5, "b")
}

func vectorsCopyValues(t *testing.T, index ports.VectorIndex) {
	values := []float32{3, 4}
	place(t, index, fact("a", values...))
	want := nearest(t, index, values, 1)
	if !slices.Equal(values, []float32{3, 4}) {
		t.Errorf("the caller's values are now %v", values)
	}
	clear(values)
	if got := nearest(t, index, []float32{3, 4}, 1); len(got) != 1 || !slices.Equal(got, want) {
		t.Errorf("once the caller cleared its values, %v became %v", want, got)
	}
}

func randomValues(chance *rand.Rand, dimensions int) []float32 {
	values := make([]float32, dimensions)
	for i := range values {
		values[i] = float32(chance.NormFloat64())
	}
	return values
}

func bruteForce(vectors []ports.Vector, query []float32) (hits []ports.Hit) {
	for _, vector := range vectors {
		var both, left, right float64
		for i, value := range vector.Values {
			a, b := float64(value), float64(query[i])
			both, left, right = both+a*b, left+a*a, right+b*b
		}
		hits = append(hits, ports.Hit{ID: vector.ID, Score: both / math.Sqrt(left*right)})
	}
	slices.SortFunc(hits, func(a, b ports.Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID)) })
	return hits
}

// vectorsAgreeWithBruteForce has sizes on both sides of every register's width.
func vectorsAgreeWithBruteForce(t *testing.T, index ports.VectorIndex) {
	chance := rand.New(rand.NewPCG(7, 8))
	for _, size := range [][2]int{{1, 9}, {7, 50}, {8, 51}, {15, 52}, {17, 5003}, {33, 201}, {100, 202}, {384, 999}} {
		dimensions, all := size[0], make([]ports.Vector, size[1])
		for i := range all {
			all[i] = fact(fmt.Sprint(i), randomValues(chance, dimensions)...)
		}
		mustSucceed(t, index.Reset(t.Context(), ""))
		place(t, index, all...)
		for _, limit := range []int{1, 2, 5, 10, 40} {
			query := randomValues(chance, dimensions)
			got, want := nearest(t, index, query, limit), bruteForce(all, query)[:min(limit, len(all))]
			if !slices.EqualFunc(got, want, alike) {
				t.Errorf("in %d dimensions, got %v, want %v", dimensions, got, want)
			}
		}
	}
}

// vectorsForgetHistory compares an index that has seen many seeded changes, on two
// shelves, with one that got only the outcome, on one. The vectors differ by little
// more than rounding, so that rounding would decide the order if it could.
func vectorsForgetHistory(t *testing.T, index ports.VectorIndex) {
	const dimensions = 70
	chance := rand.New(rand.NewPCG(9, 10))
	centre, query := randomValues(chance, dimensions), randomValues(chance, dimensions)
	final := map[string][]float32{}
	for range 30 {
		changes := make([]ports.Vector, chance.IntN(40))
		for i := range changes {
			changes[i] = ports.Vector{Shelf: "episodes", ID: fmt.Sprint(chance.IntN(200))}
			if chance.IntN(4) > 0 {
				changes[i].Values = slices.Clone(centre)
				changes[i].Values[chance.IntN(dimensions)] += 1e-6 * chance.Float32()
			}
			if chance.IntN(3) > 0 {
				changes[i].Shelf, final[changes[i].ID] = "facts", changes[i].Values
			}
		}
		place(t, index, changes...)
	}
	lived := nearest(t, index, query, 200)
	mustSucceed(t, index.Reset(t.Context(), ""))
	var outcome []ports.Vector
	for id, values := range final {
		outcome = append(outcome, fact(id, values...))
	}
	place(t, index, outcome...)
	for _, limit := range []int{1, 3, 20, 200} {
		if fresh := nearest(t, index, query, limit); len(fresh) == 0 || !slices.Equal(fresh, lived[:min(limit, len(lived))]) {
			t.Errorf("the first %d are %v in a new index, and after many changes all are %v", limit, fresh, lived)
		}
	}
}

func vectorsIsolateSearches(t *testing.T, index ports.VectorIndex) {
	place(t, index, fact("0", 1, 0))
	ctx, stop := context.WithCancel(t.Context())
	var searchers sync.WaitGroup
	defer searchers.Wait()
	defer stop()
	query := ports.VectorQuery{Shelf: "facts", Values: []float32{2, 0}, Limit: 5}
	for range 2 {
		searchers.Go(func() {
			for ctx.Err() == nil {
				if hits, err := index.Search(t.Context(), query); err != nil || len(hits) != 1 || hits[0].Score != 1 {
					t.Errorf("while a vector moved, a search gave %v, %v; want one hit scoring 1", hits, err)
					return
				}
			}
		})
	}
	for i := range 20 {
		place(t, index, fact(fmt.Sprint(i)), fact(fmt.Sprint(i+1), 1, 0))
	}
}
