package experiment

import (
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/domain/score"
)

// A Pick is what a model made of a scene's endings, which it gives by their numbers.
type Pick struct {
	ID string `json:"id"`
	// Row counts from 1 in the file.
	Row   int `json:"row"`
	Right int `json:"gold"`
	// Likeliest has the highest log-probability, and Normed the highest for its length.
	Likeliest int       `json:"pick"`
	Normed    int       `json:"pick_norm"`
	LogProbs  []float64 `json:"logprobs"`
	// Cut is true if the start of the opening did not fit the model's context.
	Cut bool `json:"cut,omitempty"`
}

// Picked returns the samples of [ACC] and [ACCNorm].
func Picked(seed life.Seed, picks []Pick) (acc, normed score.Sample) {
	acc.Scale, normed.Scale = score.Share, score.Share
	for _, p := range picks {
		observe := func(into *score.Sample, ending int) {
			into.Observations = append(into.Observations, score.Observation{Seed: seed, Cluster: fmt.Sprint(p.Row), Value: count(ending == p.Right), Weight: 1})
		}
		observe(&acc, p.Likeliest)
		observe(&normed, p.Normed)
	}
	return acc, normed
}

// Departures says how the scoring of some scenes strayed from its convention.
func Departures(scenes []curriculum.Scene, convention curriculum.Convention, picks []Pick) (said []string) {
	if convention == curriculum.NanoGPT && slices.ContainsFunc(scenes, func(s curriculum.Scene) bool { return s.Context == "" }) {
		said = append(said, "the file has the harness's tidied texts, so build-nanogpt's figures, which are of the original texts, do not compare")
	}
	if cut := len(slices.DeleteFunc(slices.Clone(picks), func(p Pick) bool { return !p.Cut })); cut > 0 {
		said = append(said, fmt.Sprintf("%d of %d scenes lost the start of their opening, to fit the model's context", cut, len(picks)))
	}
	return said
}

// hellaSwagWarnings tells of scenes among the lessons, and of each exam's [Departures].
func (r Run) hellaSwagWarnings() (warnings []string) {
	spec := r.Manifest.Spec
	for _, recipe := range spec.Curricula {
		if slices.ContainsFunc(recipe.Lessons, func(l curriculum.Lesson) bool { return l.SourceURL == curriculum.HellaSwagURL }) {
			warnings = append(warnings, fmt.Sprintf("curriculum %s is HellaSwag, so an arm that is taught it has no zero-shot score on HellaSwag", recipe.Name))
		}
	}
	for _, arm := range spec.Arms {
		for phase, step := range arm.Steps() {
			e := step.Exam
			for _, trial := range r.Trials {
				at := slices.IndexFunc(trial.Sittings, func(s Sitting) bool { return s.Phase == phase && s.Exam == e.Name })
				if e.HellaSwag == "" || trial.Arm != arm.Name || at < 0 {
					continue
				}
				for _, said := range Departures(spec.Papers[e.HellaSwag].Scenes, e.Convention, trial.Sittings[at].Picks) {
					warnings = append(warnings, fmt.Sprintf("in exam %s of arm %s, %s", e.Name, arm.Name, said))
				}
			}
		}
	}
	return warnings
}
