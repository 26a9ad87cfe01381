package life_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/life"
)

func TestAStreamDependsOnItsSeedAndPurposeAlone(t *testing.T) {
	first := func(seed life.Seed, purpose ...string) uint64 { return seed.Stream(purpose...).Uint64() }
	want := first(1, "a", "b")
	others := []uint64{first(2, "a", "b"), first(1, "ab"), first(1, "a b"), first(1, "b", "a"), first(1)}
	if slices.Contains(others, want) || first(1, "a", "b") != want {
		t.Errorf("%d against %d", want, others)
	}
}

func TestDealIsEven(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts, n := make([]int, rapid.IntRange(1, 20).Draw(t, "size")), rapid.IntRange(0, 99).Draw(t, "n")
		dealt := life.Deal(life.Seed(n).Stream(), len(counts), n)
		for _, i := range dealt {
			counts[i]++
		}
		if len(dealt) != n || slices.Max(counts)-slices.Min(counts) > 1 {
			t.Errorf("got %v", counts)
		}
	})
}
