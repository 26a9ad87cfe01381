package experiment

import (
	"fmt"
	"slices"
	"strings"
)

// Decide returns the decision that follows from a report's status, criteria and
// warnings.
func (r Report) Decide() Decision {
	decision := Pass
	if len(r.Warnings) > 0 {
		decision = PassWithWarnings
	}
	for _, verdict := range r.Criteria {
		switch {
		case verdict.Outcome == Met:
		case verdict.Soft || verdict.Outcome == NotRun:
			decision = PassWithWarnings
		default:
			return Fail
		}
	}
	if r.Status != Finished {
		return Fail
	}
	return decision
}

// Remarks returns what limits the run's results: warnings, where they cover less
// than the experiment declares, and notes.
func (r Run) Remarks() (warnings, notes []string) {
	manifest, spec := r.Manifest, r.Manifest.Spec
	if len(manifest.Arms) < len(spec.Arms) {
		warnings = append(warnings, fmt.Sprintf("only %d of the experiment's %d arms were run", len(manifest.Arms), len(spec.Arms)))
	}
	if !slices.Equal(slices.Sorted(slices.Values(manifest.Seeds)), slices.Sorted(slices.Values(spec.Seeds))) {
		warnings = append(warnings, fmt.Sprintf("the seeds were %v, and not the experiment's %v", manifest.Seeds, spec.Seeds))
	}
	for _, trial := range r.Trials {
		warnings = append(warnings, trial.gaps()...)
	}
	warnings = slices.Concat(warnings, r.hellaSwagWarnings(), r.replyWarnings())
	if len(spec.Criteria) == 0 {
		notes = append(notes, "the experiment has no criterion, so passing means only that it ran")
	}
	if len(manifest.EditedCriteria) > 0 {
		notes = append(notes, "these criteria were added, changed or removed after the run began: "+strings.Join(manifest.EditedCriteria, ", "))
	}
	if spec.Matrix != "" && slices.ContainsFunc(r.Trials, func(t Trial) bool { return t.corrects(spec.Matrix) }) {
		notes = append(notes, "a corrected fact counts, at its new value, in each part that states it, so an early part's retention includes facts learned since")
	}
	for _, trial := range r.Trials {
		for _, sitting := range trial.Sittings {
			if d := sitting.Diagnosis; d != nil && d.memorized() {
				notes = append(notes, fmt.Sprintf("memorization in arm %s, seed %d, exam %s: on unseen numbers the teacher-forced score rose from %.2f to %.2f, and free answers went from %.2f to %.2f",
					trial.Arm, trial.Seed, sitting.Exam, d.BaseForced, d.Forced, d.BaseFree, d.Free))
			}
		}
	}
	notes = append(notes, r.fleetNotes()...)
	if len(manifest.Seeds) == 1 {
		notes = append(notes, "with one seed, intervals cover the choice of facts but not the chance in a run")
	}
	if manifest.MixesTokenizers() {
		notes = append(notes, "the models have different tokenizers, so their losses and perplexities do not compare")
	}
	if slices.ContainsFunc(manifest.Models, func(m ModelRecord) bool { return Served(m.Source) }) {
		notes = append(notes, "a server's model is known only by its name, so the lock file cannot pin its weights, and its FLOPs are not counted")
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(warnings, func(w string) bool {
		repeated := seen[w]
		seen[w] = true
		return repeated
	}), notes
}

// corrects reports whether a matrix's exams asked about a fact that was superseded.
func (t Trial) corrects(matrix string) bool {
	return slices.ContainsFunc(t.Sittings, func(s Sitting) bool {
		return Names(matrix, s.Exam) && slices.ContainsFunc(s.Answers, func(g Graded) bool { return len(g.Outdated) > 0 })
	})
}

// gaps describes what a trial could not examine, grade or train on.
func (t Trial) gaps() []string {
	var gaps []string
	if t.CutPrompts > 0 {
		gaps = append(gaps, fmt.Sprintf("the server of arm %s cut %d prompts short; give it a longer context", t.Arm, t.CutPrompts))
	}
	for _, sitting := range t.Sittings {
		if n := len(sitting.Unexamined); n > 0 {
			const mostNamed = 5
			gaps = append(gaps, fmt.Sprintf("exam %s could make no question about %d of its lessons, such as %s",
				sitting.Exam, n, strings.Join(sitting.Unexamined[:min(n, mostNamed)], ", ")))
		}
		unscored := slices.DeleteFunc(slices.Clone(sitting.Answers), func(g Graded) bool { return !g.Unscored })
		if len(unscored) > 0 {
			gaps = append(gaps, fmt.Sprintf("exam %s leaves %d answers of arm %s unscored: %s", sitting.Exam, len(unscored), t.Arm, unscored[0].Reason))
		}
	}
	for _, lived := range t.Lives {
		if lived.Stalled {
			gaps = append(gaps, fmt.Sprintf("the life of arm %s stalled in %s, with too little of it mastered", t.Arm, lived.Stage))
		}
	}
	for _, training := range t.Trainings {
		if check := training.Check; check != nil && !check.Kept {
			gaps = append(gaps, fmt.Sprintf("in phase %s, the sleep of arm %s did not keep its adapter: %s", training.Phase, t.Arm, check.Failures[0]))
		}
		if training.Unreached > 0 {
			gaps = append(gaps, fmt.Sprintf("in phase %s, arm %s had too few steps to train on %d of its new facts", training.Phase, t.Arm, training.Unreached))
		}
	}
	return gaps
}
