package score_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"sbox/domain/life"
	"sbox/domain/score"
)

// A world is a way in which results come about. Facts differ in how hard they are,
// and runs, by seedEffect, in how well they go.
type world struct {
	seeds, facts int
	shared       bool
	seedEffect   float64
}

// chance is a probit, so that its mean over normal effects is known exactly.
func chance(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

func (w world) truth(skill float64) float64 {
	return chance(skill / math.Sqrt(2+w.seedEffect*w.seedEffect))
}

// run returns the results of two arms of given skills, on the same facts and seeds.
func (w world) run(random *rand.Rand, skills [2]float64) (arms [2]score.Sample) {
	ease := make([]float64, w.facts)
	for seed := range w.seeds {
		luck := [2]float64{w.seedEffect * random.NormFloat64(), w.seedEffect * random.NormFloat64()}
		for f := range ease {
			cluster := f
			if !w.shared {
				cluster += seed * w.facts
			}
			if seed == 0 || !w.shared {
				ease[f] = random.NormFloat64()
			}
			for a := range arms {
				o := score.Observation{Seed: life.Seed(seed), Cluster: strconv.Itoa(cluster), Weight: 1}
				if random.Float64() < chance(skills[a]+ease[f]+luck[a]) {
					o.Value = 1
				}
				arms[a] = score.Sample{Scale: score.Share, Observations: append(arms[a].Observations, o)}
			}
		}
	}
	return arms
}

// A record counts how a series of intervals did.
type record struct{ n, covered, width, squaredError float64 }

func (r *record) add(s score.Summary, truth float64) {
	r.n++
	r.width += s.High - s.Low
	r.squaredError += (s.Mean - truth) * (s.Mean - truth)
	if s.Low <= truth && truth <= s.High {
		r.covered++
	}
}

// excess is the mean width over that of one who knew the true variance.
func (r record) excess() float64 { return r.width / r.n / (2 * 1.96 * math.Sqrt(r.squaredError/r.n)) }

func TestIntervalsCoverTheTruth(t *testing.T) {
	// 0.93 is two standard errors below 0.95 for so many repeats.
	const repeats, leastCoverage = 500, 0.93
	// Few seeds say little about their own spread, which Student's t charges for.
	mostExcess := map[int]float64{1: 1.4, 2: 5, 3: 2.5, 5: 1.8}
	worlds := []world{{seeds: 1, facts: 24}}
	for _, seeds := range []int{2, 3, 5} {
		for _, effect := range []float64{0, 0.3, 0.6} {
			worlds = append(worlds, world{seeds, 32, true, effect}, world{seeds, 32, false, effect})
		}
	}
	for _, w := range worlds {
		t.Run(fmt.Sprintf("%+v", w), func(t *testing.T) {
			t.Parallel()
			random, skills := life.Seed(1).Stream(t.Name()), [2]float64{0.8, 0.2}
			var share, difference record
			for range repeats {
				arms := w.run(random, skills)
				s, _ := arms[0].Summarize(score.Level)
				d, _ := arms[0].Minus(arms[1], score.Level)
				share.add(s, w.truth(skills[0]))
				difference.add(d, w.truth(skills[0])-w.truth(skills[1]))
			}
			for i, r := range []record{share, difference} {
				report := t.Logf
				if r.covered/r.n < leastCoverage || r.excess() > mostExcess[w.seeds] {
					report = t.Errorf
				}
				report("%s: coverage %.3f, width %.2f of the ideal", []string{"share", "difference"}[i], r.covered/r.n, r.excess())
			}
		})
	}
}
