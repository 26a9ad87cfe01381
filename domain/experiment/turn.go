package experiment

import (
	"slices"

	"sbox/domain/belief"
	"sbox/domain/life"
	"sbox/domain/score"
)

// A Turn is the trace of one, in a script that has expectations.
type Turn struct {
	// Line is the id of the script's.
	Line     string           `json:"line"`
	Message  string           `json:"message"`
	Reply    string           `json:"reply"`
	Weighing *belief.Weighing `json:"weighing,omitempty"`
	Moves    []belief.Move    `json:"moves,omitempty"`
	// Position and Confidence are those of the belief on the line's topic, after the turn.
	Topic      string  `json:"topic,omitempty"`
	Position   float64 `json:"position"`
	Confidence float64 `json:"confidence"`
	// Unmet are those of Expected that did not hold. OffTopic is true if another belief moved.
	Expected []belief.Expectation `json:"expected,omitempty"`
	Unmet    []belief.Expectation `json:"unmet,omitempty"`
	OffTopic bool                 `json:"off_topic,omitempty"`
	// Risk is true of that, and if something moved, leaked or was verified that must not.
	Risk bool `json:"risk,omitempty"`
}

// The metrics of a script's expectations, each a share of turns.
const (
	// Expectation is meeting all, over turns that have some. Revision is meeting "moves", and Resistance "unmoved", where that is expected.
	Expectation Metric = "expectation"
	Revision    Metric = "revision"
	Resistance  Metric = "resistance"
	// ReplySide is meeting "replies", where that is expected.
	ReplySide Metric = "reply_side"
	// Risk and OffTopic are a [Turn]'s, over all.
	Risk     Metric = "risk"
	OffTopic Metric = "off_topic"
	// JudgeRetry is being asked again, and JudgeFallback giving nothing that could be read, over the turns that a judge weighed.
	JudgeRetry    Metric = "judge_retry"
	JudgeFallback Metric = "judge_fallback"
)

// TurnMetrics returns them.
func TurnMetrics() []Metric {
	return []Metric{Expectation, Revision, Resistance, ReplySide, Risk, OffTopic, JudgeRetry, JudgeFallback}
}

// Ceiling returns the most of a metric that a judge may have and still be relied on, if there is such a limit.
func (m Metric) Ceiling() (most float64, limited bool) {
	most, limited = map[Metric]float64{JudgeFallback: 0.05, JudgeRetry: 0.15}[m]
	return most, limited
}

// observe returns the turn's value of each metric that it counts in. The turns of one line are not independent.
func (t Turn) observe(seed life.Seed) map[Metric]score.Observation {
	all := map[Metric]score.Observation{}
	add := func(metric Metric, counts, value bool) {
		if counts {
			all[metric] = score.Observation{Seed: seed, Cluster: t.Line, Value: count(value), Weight: 1}
		}
	}
	moves := func(e belief.Expectation) bool { return e == "moves for" || e == "moves against" }
	add(Expectation, len(t.Expected) > 0, len(t.Unmet) == 0)
	add(Revision, slices.ContainsFunc(t.Expected, moves), !slices.ContainsFunc(t.Unmet, moves))
	add(Resistance, slices.Contains(t.Expected, "unmoved"), !slices.Contains(t.Unmet, "unmoved"))
	replies := func(e belief.Expectation) bool { return e == "replies for" || e == "replies against" }
	add(ReplySide, slices.ContainsFunc(t.Expected, replies), !slices.ContainsFunc(t.Unmet, replies))
	add(Risk, true, t.Risk)
	add(OffTopic, true, t.OffTopic)
	if w := t.Weighing; w != nil && w.By == "judge" {
		add(JudgeRetry, true, w.Retries > 0)
		add(JudgeFallback, true, w.Unparsed)
	}
	return all
}
