package score

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sbox/domain/life"
)

// Level is the confidence level of a single interval.
const Level = 0.95

// An Observation is one measurement. Those with one seed share a run, and those
// with one cluster share a fact, so neither are independent.
type Observation struct {
	Seed    life.Seed
	Cluster string
	Value   float64
	// Weight is relative to the seed's other observations, and positive.
	Weight float64
}

// A Sample is the observations behind a metric. The metric is their weighted mean
// within each seed, and then the plain mean over seeds.
type Sample struct {
	Observations []Observation
	Scale        Scale
}

// A Scale says what values a metric can take.
type Scale int

// The scales.
const (
	// Unbounded is any number.
	Unbounded Scale = iota
	// Positive is zero or more.
	Positive
	// Share is from 0 to 1.
	Share
	// Change is from -1 to 1: a difference of shares.
	Change
	// Exponential reports the exponential of each seed's mean, as perplexity does.
	Exponential
	// changeOfChange is from -2 to 2.
	changeOfChange
)

// A Summary describes a metric over seeds.
type Summary struct {
	Mean float64 `json:"mean"`
	// StdDev is the population form, over seeds.
	StdDev float64 `json:"stddev"`
	// Low and High bound an interval that covers both seeds and facts.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// N counts the seeds, and Values has the metric for each of Seeds.
	N      int         `json:"n"`
	Seeds  []life.Seed `json:"seeds"`
	Values []float64   `json:"values"`
	// Observations counts the answers or passages over all seeds, and Facts the
	// independent things that they are about.
	Observations int `json:"observations"`
	Facts        int `json:"facts"`
}

// Summarize describes a sample, with an interval at a confidence level. It
// reports false for an empty one, and for one with a value that is not finite.
func (s Sample) Summarize(level float64) (Summary, bool) {
	if len(s.Observations) == 0 {
		return Summary{}, false
	}
	summary, ok := s.spread().summarize(level, s.Scale)
	if ok && s.Scale == Exponential {
		// A perplexity varies by factors, so its interval is taken on the loss.
		var loss Summary
		loss, ok = Sample{s.Observations, Positive}.Summarize(level)
		summary.Low = min(summary.Mean, math.Exp(min(loss.Low, largestExponent)))
		summary.High = max(summary.Mean, math.Exp(min(loss.High, largestExponent)))
	}
	return summary, ok
}

// Minus describes s less other, paired by seed and by fact. It uses the seeds that
// the two share, and reports false if there are none or a value is not finite.
func (s Sample) Minus(other Sample, level float64) (Summary, bool) {
	s, other = s.Sharing(other), other.Sharing(s)
	if len(s.Observations) == 0 {
		return Summary{}, false
	}
	a, b := s.spread(), other.spread()
	for i := range a.values {
		a.values[i] -= b.values[slices.Index(b.seeds, a.seeds[i])]
	}
	a.fewest = min(a.fewest, b.fewest)
	for c, residual := range b.residuals {
		a.residuals[c] -= residual
	}
	switch {
	case s.Scale == Share && other.Scale == Share:
		return a.summarize(level, Change)
	case s.Scale == Change || other.Scale == Change:
		return a.summarize(level, changeOfChange)
	}
	return a.summarize(level, Unbounded)
}

// Sharing returns the part of s whose seeds other has too.
func (s Sample) Sharing(other Sample) Sample {
	shared := map[life.Seed]bool{}
	for _, o := range other.Observations {
		shared[o.Seed] = true
	}
	s.Observations = slices.DeleteFunc(slices.Clone(s.Observations), func(o Observation) bool { return !shared[o.Seed] })
	return s
}

// A cell is one fact in one run.
type cell struct {
	seed    life.Seed
	cluster string
}

// A spread is each seed's value, and how far each cell pulls on the overall mean.
type spread struct {
	seeds     []life.Seed
	values    []float64
	residuals map[cell]float64
	count     int
	// fewest counts the facts or, in a difference, those of the smaller side.
	fewest int
}

func (s Sample) spread() spread {
	p := spread{residuals: map[cell]float64{}, count: len(s.Observations)}
	sums, weights := map[life.Seed]float64{}, map[life.Seed]float64{}
	clusters := map[string]bool{}
	for _, o := range s.Observations {
		clusters[o.Cluster] = true
		if weights[o.Seed] == 0 {
			p.seeds = append(p.seeds, o.Seed)
		}
		sums[o.Seed] += o.Weight * o.Value
		weights[o.Seed] += o.Weight
	}
	p.fewest = len(clusters)
	// report returns what is reported for a seed's mean, and the slope there.
	report := func(mean float64) (value, slope float64) {
		if s.Scale == Exponential {
			value = math.Exp(min(mean, largestExponent))
			return value, value
		}
		if s.Scale == Change {
			// Equal shares, summed in another order, must differ by exactly nothing.
			return float64(int64(math.Round(mean*1e14))) / 1e14, 1
		}
		return mean, 1
	}
	for _, seed := range p.seeds {
		value, _ := report(sums[seed] / weights[seed])
		p.values = append(p.values, value)
	}
	for _, o := range s.Observations {
		mean := sums[o.Seed] / weights[o.Seed]
		_, slope := report(mean)
		p.residuals[cell{o.Seed, o.Cluster}] += slope * o.Weight / weights[o.Seed] * (o.Value - mean) / float64(len(p.seeds))
	}
	return p
}

// largestExponent keeps a ruined model's perplexity, and its square, finite.
const largestExponent = 100

func (p spread) summarize(level float64, scale Scale) (Summary, bool) {
	seeds := float64(len(p.seeds))
	var mean, squares float64
	for _, value := range p.values {
		mean += value
	}
	mean /= seeds
	for _, value := range p.values {
		squares += (value - mean) * (value - mean)
	}
	overFacts, unshared, facts := p.variances()

	// The seeds' spread holds all that is not shared between runs, so the facts add
	// only what is. Each part has its own degrees of freedom. A few seeds can agree
	// by luck, so the interval is never narrower than that over facts alone.
	var perFact, squaredWidth float64
	if facts > 1 {
		perFact = math.Pow(criticalT(level, max(1, p.fewest-1)), 2)
	}
	if len(p.seeds) > 1 {
		squaredWidth = math.Pow(criticalT(level, len(p.seeds)-1), 2)*squares/(seeds-1)/seeds + perFact*max(0, overFacts-unshared)
	}
	squaredWidth = max(squaredWidth, perFact*overFacts)
	if all := mean + squaredWidth + overFacts; math.IsNaN(all) || math.IsInf(all, 0) {
		return Summary{}, false
	}
	low, high := scale.bound(mean, math.Sqrt(squaredWidth), p.fewest, level)
	return Summary{
		Mean: mean, StdDev: math.Sqrt(squares / seeds), Low: low, High: high,
		N: len(p.seeds), Seeds: p.seeds, Values: p.values, Observations: p.count, Facts: facts,
	}, true
}

// variances returns the mean's variance clustered by fact, and the part of it that
// does not come from a fact's being alike in several runs.
func (p spread) variances() (overFacts, unshared float64, facts int) {
	cells := slices.SortedFunc(maps.Keys(p.residuals), func(a, b cell) int {
		return cmp.Or(cmp.Compare(a.cluster, b.cluster), cmp.Compare(a.seed, b.seed))
	})
	var runs, sum, squares float64
	for i, c := range cells {
		runs, sum, squares = runs+1, sum+p.residuals[c], squares+p.residuals[c]*p.residuals[c]
		if i < len(cells)-1 && cells[i+1].cluster == c.cluster {
			continue
		}
		if runs > 1 {
			squares = (runs*squares - sum*sum) / (runs - 1)
		}
		overFacts, unshared, facts = overFacts+sum*sum, unshared+squares, facts+1
		runs, sum, squares = 0, 0, 0
	}
	// Residuals are taken from each seed's own mean, which makes them too small.
	if spare := len(cells) - len(p.seeds); spare > 0 {
		correction := float64(len(cells)) / float64(spare)
		overFacts, unshared = overFacts*correction, unshared*correction
	}
	return overFacts, unshared, facts
}

// bound returns the interval about a mean. A few facts that all agree show no
// spread but prove little, so a share's interval is at least Wilson's for that
// many facts, and a change's is at least as wide as Wilson's at zero.
func (s Scale) bound(mean, width float64, facts int, level float64) (low, high float64) {
	low, high = mean-width, mean+width
	switch s {
	case Share:
		wilsonLow, wilsonHigh := wilson(mean, facts, level)
		return max(0, min(low, wilsonLow)), min(1, max(high, wilsonHigh))
	case Change, changeOfChange:
		most := 1.0
		if s == changeOfChange {
			most = 2
		}
		_, least := wilson(0, facts, level)
		return min(mean, max(-most, min(low, mean-least))), max(mean, min(most, max(high, mean+least)))
	case Positive, Exponential:
		return max(0, low), high
	case Unbounded:
	}
	return low, high
}
