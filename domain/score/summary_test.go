package score_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"sbox/domain/life"
	"sbox/domain/score"
)

// sample has a fact for each value, shared by the seeds, which count from 0.
func sample(scale score.Scale, bySeed ...[]float64) score.Sample {
	s := score.Sample{Scale: scale}
	for seed, values := range bySeed {
		for i, value := range values {
			s.Observations = append(s.Observations, score.Observation{Seed: life.Seed(seed), Cluster: strconv.Itoa(i), Value: value, Weight: 1})
		}
	}
	return s
}

func same(value float64, n int) []float64 { return slices.Repeat([]float64{value}, n) }

func TestWhatIsNotFiniteHasNoSummary(t *testing.T) {
	good, weightless := sample(score.Positive, same(1, 2)), sample(score.Positive, same(1, 2))
	weightless.Observations[0].Weight, weightless.Observations[1].Weight = 0, 0
	for _, bad := range []score.Sample{
		{}, weightless, sample(score.Positive, []float64{1, math.NaN()}), sample(score.Exponential, []float64{1, math.Inf(1)}),
	} {
		if s, ok := bad.Summarize(score.Level); ok {
			t.Errorf("%v gives %+v", bad, s)
		}
		if s, ok := good.Minus(bad, score.Level); ok {
			t.Errorf("less %v gives %+v", bad, s)
		}
	}
}

func TestADifferenceIsNoSurerThanItsSmallerSide(t *testing.T) {
	few, many := sample(score.Share, same(1, 2)), sample(score.Share, same(0, 100))
	for i := range many.Observations {
		many.Observations[i].Cluster += " other"
	}
	alone, _ := few.Summarize(score.Level)
	if d, _ := few.Minus(many, score.Level); d.Mean != 1 || d.Low > alone.Low+1e-9 {
		t.Errorf("the difference is %v, from %v, and its first term from %v", d.Mean, d.Low, alone.Low)
	}
}

func TestADifferenceOfChangesCanExceedOne(t *testing.T) {
	a, b := sample(score.Change, []float64{1, 0, 1, 0}), sample(score.Change, []float64{-1, -1, -1, 0})
	if d, _ := a.Minus(b, score.Level); d.Mean != 1.25 || d.High != 2 {
		t.Errorf("got %+v", d)
	}
}
