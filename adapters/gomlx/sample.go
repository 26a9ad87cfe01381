package gomlx

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"sbox/adapters/gomlx/internal/kernel"
)

// likeliest returns the index of the largest logit, and the first of a tie.
func likeliest(logits []float32) int { return slices.Index(logits, kernel.Max(logits)) }

// sample draws an index from the topK largest logits, or from all if topK is 0.
func sample(logits []float32, temperature float64, topK int, random *rand.Rand) int {
	candidates := largest(logits, topK)
	peak := float64(logits[likeliest(logits)])
	cumulative := make([]float64, len(candidates))
	var total float64
	for i, index := range candidates {
		total += math.Exp((float64(logits[index]) - peak) / temperature)
		cumulative[i] = total
	}
	// The draw is above 0, so it never lands on a candidate with no weight.
	chosen, _ := slices.BinarySearch(cumulative, (1-random.Float64())*total)
	return candidates[chosen]
}

// largest returns the indexes of the k largest logits, or all if k is 0. They
// are in ascending order, so rounding that swaps two ranks moves no draw.
func largest(logits []float32, k int) []int {
	if k == 0 || k > len(logits) {
		k = len(logits)
	}
	kept := make([]int, 0, min(2*k, len(logits)))
	floor := float32(math.Inf(-1))
	trim := func() {
		slices.SortFunc(kept, func(a, b int) int { return cmp.Or(cmp.Compare(logits[b], logits[a]), a-b) })
		kept = kept[:k]
		floor = logits[kept[k-1]]
	}
	for i, logit := range logits {
		if logit < floor {
			continue
		}
		if kept = append(kept, i); len(kept) == 2*k {
			trim()
		}
	}
	if len(kept) > k {
		trim()
	}
	slices.Sort(kept)
	return kept
}
