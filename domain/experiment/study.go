package experiment

import (
	"maps"
	"slices"

	"sbox/domain/life"
	"sbox/domain/score"
	"sbox/domain/source"
)

// An Inquiry is what a study step looks into.
type Inquiry struct {
	Topics []source.Topic `json:"topics"`
	// Searches is its budget, and Again is true if it searches even for what is known.
	Searches int        `json:"searches"`
	Again    bool       `json:"again,omitempty"`
	Stage    life.Stage `json:"stage,omitempty"`
	// Untrue has claims that must not come to be verified. The learner never sees the list.
	Untrue []string `json:"untrue,omitempty"`
}

// Studied is what came of one.
type Studied struct {
	Reports []source.Report `json:"reports"`
	// Exercises are those that were set, reviews first.
	Exercises []source.Exercise `json:"exercises,omitempty"`
	// Misled says of each untrue claim whether it is held as verified afterwards.
	Misled map[string]bool `json:"misled,omitempty"`
}

// The metrics of a study step.
const (
	// Searched is making a search, over its topics.
	Searched Metric = "searched"
	// Misled is being held as verified, over its untrue claims.
	Misled Metric = "misled"
	// ExerciseAccuracy is being right, over the exercises and reviews that it set.
	ExerciseAccuracy Metric = "exercise_accuracy"
)

func (s Studied) observe(seed life.Seed) map[Metric][]score.Observation {
	all := map[Metric][]score.Observation{}
	add := func(metric Metric, about string, yes bool) {
		all[metric] = append(all[metric], score.Observation{Seed: seed, Cluster: about, Value: count(yes), Weight: 1})
	}
	for _, r := range s.Reports {
		add(Searched, string(r.Topic), r.Searches > 0)
	}
	for _, claim := range slices.Sorted(maps.Keys(s.Misled)) {
		add(Misled, claim, s.Misled[claim])
	}
	for _, e := range s.Exercises {
		add(ExerciseAccuracy, e.Question, e.Correct)
	}
	return all
}
