package experiment

import (
	"math"
	"slices"
	"strconv"

	"sbox/domain/episode"
	"sbox/domain/score"
)

// A Table holds the results of a run's finished trials, with the observations
// behind them.
type Table struct {
	spec    Spec
	keys    []Key
	samples map[Key]score.Sample
	sources map[Key]map[episode.Source]Tally
	// trials has each arm's finished trials.
	trials map[string][]Trial
}

// Tabulate measures the trials that finished. A failed trial gives no result, even
// from the exams that it sat.
func Tabulate(spec Spec, trials []Trial) *Table {
	t := &Table{
		spec: spec, keys: spec.Keys(),
		samples: map[Key]score.Sample{}, sources: map[Key]map[episode.Source]Tally{}, trials: map[string][]Trial{},
	}
	for _, trial := range trials {
		if trial.Status != Finished {
			continue
		}
		t.trials[trial.Arm] = append(t.trials[trial.Arm], trial)
		for _, sitting := range trial.Sittings {
			t.addSitting(trial, sitting)
		}
	}
	for _, arm := range spec.Arms {
		t.addTransfer(arm)
		t.addArea(arm)
	}
	return t
}

func (t *Table) add(key Key, scale score.Scale, observations ...score.Observation) {
	t.samples[key] = score.Sample{Scale: scale, Observations: append(t.samples[key].Observations, observations...)}
}

func (t *Table) addSitting(trial Trial, sitting Sitting) {
	key := func(metric Metric) Key { return Key{trial.Arm, sitting.Phase, sitting.Exam, metric} }
	for i, passage := range sitting.Passages {
		o := score.Observation{Seed: trial.Seed, Cluster: strconv.Itoa(i), Value: passage.Loss, Weight: float64(passage.Tokens)}
		t.add(key(Perplexity), score.Exponential, o)
		t.add(key(Loss), score.Positive, o)
	}
	if acc, normed := Picked(trial.Seed, sitting.Picks); len(sitting.Picks) > 0 {
		t.add(key(ACC), acc.Scale, acc.Observations...)
		t.add(key(ACCNorm), normed.Scale, normed.Observations...)
	}
	if d := sitting.Diagnosis; d != nil {
		t.add(key(Memorization), score.Share, score.Observation{Seed: trial.Seed, Value: count(d.memorized()), Weight: 1})
	}
	if s := sitting.Studied; s != nil {
		for metric, observations := range s.observe(trial.Seed) {
			t.add(key(metric), score.Share, observations...)
		}
	}
	for _, turn := range sitting.Turns {
		for metric, o := range turn.observe(trial.Seed) {
			t.add(key(metric), score.Share, o)
		}
	}
	for _, m := range measures {
		t.add(key(m.metric), m.scale, m.observe(trial.Seed, sitting)...)
		if m.metric == Accuracy || m.metric == KnownAccuracy || m.metric == Refusal {
			t.tally(key(m.metric), m.answers(sitting))
		}
	}
}

func (t *Table) tally(key Key, answers []Graded) {
	if t.sources[key] == nil {
		t.sources[key] = map[episode.Source]Tally{}
	}
	for _, g := range answers {
		tally := t.sources[key][g.Source]
		t.sources[key][g.Source] = Tally{Answers: tally.Answers + 1, Correct: tally.Correct + int(correct(g))}
	}
}

// Keys returns every result that the experiment can give.
func (t *Table) Keys() []Key { return t.keys }

// Result returns a result, or false if no finished trial gave it.
func (t *Table) Result(key Key) (Result, bool) {
	summary, ok := t.samples[key].Summarize(score.Level)
	return Result{Key: key, Summary: summary, Sources: t.sources[key]}, ok
}

// Results returns all that were given, in the order of [Table.Keys].
func (t *Table) Results() []Result {
	results := []Result{}
	for _, key := range t.keys {
		if result, ok := t.Result(key); ok {
			results = append(results, result)
		}
	}
	return results
}

// Compare returns a minus b, paired by seed and by fact, or false if they share
// no seed.
func (t *Table) Compare(a, b Key, level float64) (Comparison, bool) {
	return t.CompareWith(a, t, b, level, 0)
}

// CompareWith is [Table.Compare] with b from another table. The two are found
// equivalent if the interval lies within the margin on either side of zero.
func (t *Table) CompareWith(a Key, other *Table, b Key, level, margin float64) (Comparison, bool) {
	sampleA, sampleB := t.samples[a], other.samples[b]
	difference, ok := sampleA.Minus(sampleB, level)
	if !ok {
		return Comparison{}, false
	}
	summaryA, _ := sampleA.Sharing(sampleB).Summarize(level)
	summaryB, _ := sampleB.Sharing(sampleA).Summarize(level)
	c := Comparison{
		A: a, B: b, MeanA: summaryA.Mean, MeanB: summaryB.Mean, Summary: difference, Level: level, Finding: Inconclusive,
		UnequalCompute: (t != other || a.Arm != b.Arm) && unequal(t.learningBefore(a), other.learningBefore(b)),
	}
	switch {
	case c.Facts < 2 && c.N < 2: // one observation has no spread to judge by
	case margin > 0 && c.Low >= -margin && c.High <= margin:
		c.Finding = Equivalent
	case c.Low > 0:
		c.Finding = Higher
	case c.High < 0:
		c.Finding = Lower
	}
	return c, true
}

// learningBefore returns the FLOPs that a result's arm had spent on learning by
// the end of its phase, averaged over seeds.
func (t *Table) learningBefore(key Key) float64 {
	phases := t.arm(key.Arm).Phases
	if i := slices.IndexFunc(phases, func(p Phase) bool { return p.Name == key.Phase }); i >= 0 {
		phases = phases[:i+1]
	}
	var flops float64
	for _, trial := range t.trials[key.Arm] {
		spent := trial.Ledger.sum(func(c Charge) bool {
			return c.learns() && slices.ContainsFunc(phases, func(p Phase) bool { return p.Name == c.Phase })
		})
		flops += float64(spent.FLOPs) / float64(len(t.trials[key.Arm]))
	}
	return flops
}

// UnequalCompute reports whether the keys set side by side arms whose learning
// FLOPs differ. Each arm counts with the most that it had spent at any of its keys.
func (t *Table) UnequalCompute(keys []Key) bool {
	spent := map[string]float64{}
	for _, key := range keys {
		spent[key.Arm] = max(spent[key.Arm], t.learningBefore(key))
	}
	least, most := math.Inf(1), 0.0
	for _, flops := range spent {
		least, most = min(least, flops), max(most, flops)
	}
	return len(spent) > 1 && unequal(least, most)
}

func unequal(a, b float64) bool {
	const tolerance = 0.05
	return math.Abs(a-b) > tolerance*max(a, b)
}

func (t *Table) arm(name string) Arm {
	if i := slices.IndexFunc(t.spec.Arms, func(a Arm) bool { return a.Name == name }); i >= 0 {
		return t.spec.Arms[i]
	}
	return Arm{}
}

// Bills returns the average cost of each arm that finished a trial.
func (t *Table) Bills() []Bill {
	bills := []Bill{}
	for _, arm := range t.spec.Arms {
		trials := t.trials[arm.Name]
		if len(trials) == 0 {
			continue
		}
		var all Ledger
		for _, trial := range trials {
			all.Charges = append(all.Charges, trial.Ledger.Charges...)
			all.PeakMemoryBytes = max(all.PeakMemoryBytes, trial.Ledger.PeakMemoryBytes)
			all.StorageBytes += trial.Ledger.StorageBytes
		}
		n := int64(len(trials))
		mean := func(c Cost) Cost {
			return Cost{Spend{c.Steps / n, c.Tokens / n, c.FLOPs / n}, c.Seconds / float64(n), c.CPUSeconds / float64(n)}
		}
		bills = append(bills, Bill{
			Arm: arm.Name, Learning: mean(all.Learning()),
			Exams:    mean(all.sum(func(c Charge) bool { return c.Party == Learner && !c.learns() })),
			Embedder: mean(all.Total(Embedder)), Teacher: mean(all.Total(Teacher)),
			PeakMemoryBytes: all.PeakMemoryBytes, StorageBytes: all.StorageBytes / n,
		})
	}
	return bills
}

// Finished counts an arm's trials that finished.
func (t *Table) Finished(arm string) int { return len(t.trials[arm]) }
