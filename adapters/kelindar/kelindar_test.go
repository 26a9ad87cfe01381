//go:build kelindar

package kelindar_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"sbox/adapters/flat"
	"sbox/adapters/kelindar"
	"sbox/ports"
	"sbox/ports/portstest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(dir string) (ports.VectorIndex, error) { return kelindar.Open(dir, kelindar.Options{}) }

func facts(chance *rand.Rand, count int) []ports.Vector {
	vectors := make([]ports.Vector, count)
	for i := range vectors {
		vectors[i] = ports.Vector{Shelf: "facts", ID: fmt.Sprint(chance.Int()), Values: make([]float32, 384)}
		for j := range vectors[i].Values {
			vectors[i].Values[j] = float32(chance.NormFloat64())
		}
	}
	return vectors
}

func TestIndex(t *testing.T) {
	portstest.VectorIndex(t, func(t *testing.T) ports.VectorIndex {
		index, err := open(t.TempDir())
		must(t, err)
		return index
	})
}

func TestLastingIndex(t *testing.T) { portstest.LastingVectorIndex(t, open) }

func TestBoxCanSwitchToFlatAndBack(t *testing.T) {
	dir, chance := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	openFlat := func(dir string) (ports.VectorIndex, error) { return flat.Open(dir, flat.Options{}) }
	query := ports.VectorQuery{Shelf: "facts", Values: facts(chance, 1)[0].Values, Limit: 20}
	var left []ports.Hit
	for turn, open := range []func(string) (ports.VectorIndex, error){open, openFlat, open} {
		index, err := open(dir)
		must(t, err)
		found, err := index.Search(t.Context(), query)
		must(t, err)
		if at, _, err := index.Position(); err != nil || at.Sequence != uint64(turn) || !slices.Equal(found, left) {
			t.Fatalf("turn %d opens at %v, %v and finds %v, want %v", turn, at, err, found, left)
		}
		must(t, index.Apply(t.Context(), facts(chance, 200), ports.Position{Sequence: uint64(turn + 1)}))
		if left, err = index.Search(t.Context(), query); err != nil || len(left) != query.Limit {
			t.Fatalf("turn %d finds %v, %v", turn, left, err)
		}
		must(t, index.Close())
	}
}

func BenchmarkSearchHundredThousand(b *testing.B) {
	chance := rand.New(rand.NewPCG(1, 2))
	index, err := open(b.TempDir())
	must(b, err)
	defer func() { must(b, index.Close()) }()
	must(b, index.Apply(b.Context(), facts(chance, 100_000), ports.Position{}))
	query := ports.VectorQuery{Shelf: "facts", Values: facts(chance, 1)[0].Values, Limit: 50}
	for b.Loop() {
		_, err := index.Search(b.Context(), query)
		must(b, err)
	}
}
