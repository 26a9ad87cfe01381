package experiment

import (
	"slices"

	"sbox/domain/score"
)

// A Curve is an arm's accuracy on one exam, against what it had spent on learning.
type Curve struct {
	Arm    string  `json:"arm"`
	Exam   string  `json:"exam"`
	Points []Point `json:"points"`
}

// A Point is one sitting. Its FLOPs are the mean over seeds, to the end of the phase.
type Point struct {
	Phase string  `json:"phase"`
	FLOPs float64 `json:"flops"`
	score.Summary
}

// checkpoints returns the key of each accuracy on the exam that the experiment's curve names.
func (s Spec) checkpoints(arm Arm) (keys []Key) {
	for phase, step := range arm.Steps() {
		if step.Kind == Examine && step.Exam.Name == s.Curve && slices.Contains(step.Exam.metrics(), Accuracy) {
			keys = append(keys, Key{arm.Name, phase, s.Curve, Accuracy})
		}
	}
	return keys
}

// addArea adds an arm's [MeanAccuracy].
func (t *Table) addArea(arm Arm) {
	for _, trial := range t.trials[arm.Name] {
		for _, key := range t.spec.checkpoints(arm) {
			t.add(Key{arm.Name, Overall, key.Exam, MeanAccuracy}, score.Share, t.cell(key, trial.Seed)...)
		}
	}
}

// Curves returns that of each arm that has one.
func (t *Table) Curves() (curves []Curve) {
	for _, arm := range t.spec.Arms {
		curve := Curve{Arm: arm.Name, Exam: t.spec.Curve}
		for _, key := range t.spec.checkpoints(arm) {
			if result, ok := t.Result(key); ok {
				curve.Points = append(curve.Points, Point{key.Phase, t.learningBefore(key), result.Summary})
			}
		}
		if curve.Points != nil {
			curves = append(curves, curve)
		}
	}
	return curves
}
