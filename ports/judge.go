package ports

import "sbox/domain/experiment"

// A Judge evaluates the conditions of criteria.
type Judge interface {
	// Judge fails if the condition cannot be evaluated for a reason other than a
	// missing result, such as a division of zero by zero.
	Judge(criterion experiment.Criterion, results Results) (Judgement, error)
}

// Results are the figures that a condition can refer to.
type Results interface {
	// Keys returns every result that the experiment can give.
	Keys() []experiment.Key
	// Result reports false for one that it did not give.
	Result(key experiment.Key) (experiment.Result, bool)
	// Compare returns a minus b, paired, with an interval at a confidence level.
	// It reports false if either is missing, or if they cannot be compared.
	Compare(a, b experiment.Key, level float64) (experiment.Comparison, bool)
}

// A Judgement is the value of a condition.
type Judgement struct {
	// Known is false if a result or a comparison that the condition refers to is
	// missing, even where the rest would decide it. Holds is then false.
	Known, Holds bool
	// Used has the results that it refers to, missing or not, in the order of Keys.
	Used []experiment.Key
	// Differences has the comparisons that it made, each once.
	Differences []experiment.Comparison
}
