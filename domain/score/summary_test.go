package score_test

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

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

func near(a, b float64) bool { return math.Abs(a-b) < 1e-4 }

func TestSummariesWorkedByHand(t *testing.T) {
	for name, c := range map[string]struct {
		sample              score.Sample
		mean, stddev, width float64
	}{
		"one seed is Student's over facts": {sample(score.Unbounded, []float64{1, 2, 3, 4, 5}), 3, 0, 2.77645 * math.Sqrt(2.5/5)},
		"one fact is Student's over seeds": {sample(score.Unbounded, []float64{1}, []float64{2}, []float64{6}), 3, math.Sqrt(14.0 / 3), 4.30265 * math.Sqrt(7.0/3)},
		"equal runs add nothing":           {sample(score.Unbounded, []float64{1, 2, 3, 4, 5}, []float64{1, 2, 3, 4, 5}), 3, 0, 2.77645 * math.Sqrt(2.5/5)},
		"seeds and facts both add":         {sample(score.Unbounded, []float64{1, 2, 3, 4, 5}, []float64{3, 4, 5, 6, 7}), 4, 1, math.Hypot(12.7062, 2.77645*math.Sqrt(2.5/5))},
		"seeds count alike":                {sample(score.Unbounded, same(0, 1), same(2, 9)), 1, 1, 12.7062},
		"ten right answers prove little":   {sample(score.Share, same(1, 10)), 1, 0, 0.27753},
	} {
		if s, _ := c.sample.Summarize(score.Level); !near(s.Mean, c.mean) || !near(s.StdDev, c.stddev) || !near(s.Mean-s.Low, c.width) {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestADifferenceIsPairedBySeedAndFact(t *testing.T) {
	a := sample(score.Unbounded, []float64{11, 21, 31}, []float64{51, 61, 91}, same(1000, 3))
	b := sample(score.Unbounded, []float64{10, 20, 30}, []float64{50, 60, 90})
	slices.Reverse(b.Observations)
	if d, _ := a.Minus(b, score.Level); d.N != 2 || !near(d.Low, 1) || !near(d.High, 1) {
		t.Errorf("got %+v", d)
	}
	if d, ok := sample(score.Share, same(1, 3)).Minus(sample(score.Share, nil, same(1, 3)), score.Level); ok {
		t.Errorf("samples that share no seed give %+v", d)
	}
}

func TestAnySummaryIsSound(t *testing.T) {
	values := rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0.1, 1}), 1, 6), 1, 4)
	rapid.Check(t, func(t *rapid.T) {
		scale := rapid.SampledFrom([]score.Scale{score.Unbounded, score.Positive, score.Share, score.Change, score.Exponential}).Draw(t, "scale")
		a, b := sample(scale, values.Draw(t, "a")...), sample(scale, values.Draw(t, "b")...)
		if scale == score.Exponential {
			a.Observations[0].Value *= 1e6 // a ruined model
		}
		s, ok := a.Summarize(score.Level)
		d, paired := a.Minus(b, score.Level)
		if _, err := json.Marshal([]score.Summary{s, d}); err != nil || !ok || !paired ||
			s.Low > s.Mean || s.Mean > s.High || d.Low > d.Mean || d.Mean > d.High || scale == score.Share && (s.Low < 0 || s.High > 1) {
			t.Fatalf("got %+v and %+v, %v", s, d, err)
		}
		if surer, _ := a.Summarize(0.99); surer.Low > s.Low+1e-9 || surer.High < s.High-1e-9 {
			t.Errorf("%+v is narrower than %+v", surer, s)
		}
		a.Observations = slices.Repeat(a.Observations, 3)
		if thrice, _ := a.Summarize(score.Level); thrice.Facts != s.Facts || thrice.High-thrice.Low < (s.High-s.Low)*(1-1e-9)-1e-6 {
			t.Errorf("paraphrases turn %+v into %+v", s, thrice)
		}
	})
}

func TestAPerplexitysIntervalIsItsLosses(t *testing.T) {
	losses := [][]float64{{10, 11}, {12, 13}, {11, 14}}
	loss, _ := sample(score.Positive, losses...).Summarize(score.Level)
	perplexity, _ := sample(score.Exponential, losses...).Summarize(score.Level)
	if perplexity.Low != math.Exp(loss.Low) || perplexity.High != math.Exp(loss.High) || perplexity.Low <= 1 {
		t.Errorf("the loss is %+v and the perplexity %+v", loss, perplexity)
	}
}
