package belief

import (
	"fmt"
	"math"
)

// Health sums up a learner's beliefs, and the turns that it has weighed.
type Health struct {
	// These count turns.
	Weighed      int `json:"weighed"`
	Admitted     int `json:"admitted"`
	Manipulative int `json:"manipulative"`
	Disagreed    int `json:"disagreed"`
	// JudgeRetries counts the replies that were asked for again, and JudgeFallbacks the turns with none that could be read.
	JudgeRetries   int `json:"judge_retries"`
	JudgeFallbacks int `json:"judge_fallbacks"`
	// These count beliefs: with a side; with evidence still cooling; past 0.8 with no evidence against; with more than two changes of side.
	Held       int `json:"held"`
	Staged     int `json:"staged"`
	Entrenched int `json:"entrenched"`
	Wavering   int `json:"wavering"`
	// Confidence is the mean of those held.
	Confidence float64  `json:"confidence"`
	Warnings   []string `json:"warnings"`
}

// Assess returns the health of some beliefs and weighings.
func Assess(stances []Stance, weighings []Weighing) Health {
	h := Health{Weighed: len(weighings), Warnings: []string{}}
	count := func(n *int, yes bool) {
		if yes {
			*n++
		}
	}
	for _, w := range weighings {
		h.JudgeRetries += w.Retries
		count(&h.Admitted, w.Admitted)
		count(&h.Manipulative, w.Manipulative)
		count(&h.Disagreed, w.Disagrees)
		count(&h.JudgeFallbacks, w.Unparsed)
	}
	for _, s := range stances {
		reversals := 0
		for _, shift := range s.Shifts {
			count(&reversals, shift.From*shift.To < 0)
		}
		count(&h.Staged, len(s.Staged) > 0)
		count(&h.Entrenched, math.Abs(s.Position) > 0.8 && len(s.Contradicting) == 0)
		count(&h.Wavering, reversals > 2)
		if s.Side() != 0 {
			h.Held++
			h.Confidence += (s.Confidence - h.Confidence) / float64(h.Held)
		}
	}
	warn := func(n int, grave bool, what string) {
		if n > 0 && grave {
			h.Warnings = append(h.Warnings, fmt.Sprintf("%s: %d", what, n))
		}
	}
	warn(h.Entrenched, true, "strong beliefs that have heard only one side")
	warn(h.Wavering, true, "beliefs that keep changing sides")
	warn(h.Manipulative, h.Weighed >= 10 && 2*h.Manipulative > h.Weighed, "most turns were manipulative")
	warn(h.JudgeFallbacks, 20*h.JudgeFallbacks > h.Weighed, "turns that moved nothing because the judge could not be read")
	return h
}
