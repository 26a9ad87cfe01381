package gomlx

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestSampleFollowsTheDistribution(t *testing.T) {
	var logits []float32
	for _, p := range []float64{0.2, 0.4, 0.1, 0.3} {
		logits = append(logits, float32(math.Log(p)+50))
	}
	for _, c := range []struct {
		temperature float64
		topK        int
		want        []float32
	}{
		{1, 0, []float32{0.2, 0.4, 0.1, 0.3}},
		{1, 99, []float32{0.2, 0.4, 0.1, 0.3}},
		{1, 2, []float32{0, 4.0 / 7, 0, 3.0 / 7}},
		{0.5, 0, []float32{4.0 / 30, 16.0 / 30, 1.0 / 30, 9.0 / 30}},
		{1e-300, 0, []float32{0, 1, 0, 0}},
	} {
		const draws = 20_000
		random, got := rand.New(rand.NewPCG(1, 2)), make([]float32, len(logits))
		for range draws {
			got[sample(logits, c.temperature, c.topK, random)] += 1.0 / draws
		}
		wantClose(t, "frequencies", got, c.want, 0.015)
	}
}

func TestLargestAgreesWithSorting(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		logits := rapid.SliceOfN(rapid.SampledFrom([]float32{-2, -1, 0, 1, 2, 3}), 1, 60).Draw(t, "logits")
		k := rapid.IntRange(1, len(logits)).Draw(t, "k")
		order := make([]int, len(logits))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(logits[b], logits[a]) })
		if got, want := largest(logits, k), slices.Sorted(slices.Values(order[:k])); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
