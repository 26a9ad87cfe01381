package hcl

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/training"
)

// warn notes what is valid, but is unlikely to be what was meant. Each line of
// the file gets one warning of a kind, however many arms it is true of.
func (l *loader) warn(arms []*arm, phases []phase) {
	seen := map[string]bool{}
	add := func(where hcl.Range, format string, args ...any) {
		if key := place(where) + format; !seen[key] {
			seen[key] = true
			l.warnings = append(l.warnings, place(where)+": "+fmt.Sprintf(format, args...))
		}
	}
	taken, checked := map[hcl.Range]bool{}, map[string]bool{"": true}
	examined := l.spec.Matrix != ""
	for _, a := range arms {
		told := false // whether anything was taught or verified since the last training
		marked := false
		for s := range a.taken() {
			taken[s.where], examined = true, examined || s.Kind.Marked()
			if marked = marked || s.Kind == experiment.Feedback; (s.Drill != nil || s.Exam.Feedback) && !marked {
				add(s.where, "no feedback comes before this step, so arm %q will have an empty replay buffer, and fail; add a feedback step", a.Name)
			} else if s.Drill != nil {
				continue
			}
			if paper := s.Exam.File; !checked[paper] {
				checked[paper] = true
				if strays := l.strayQuestions(paper); len(strays) > 0 {
					add(s.where, "%s names lessons that no curriculum has, such as %q in question %q (%d in all); mend the ids, or remove those questions",
						paper, strays[0].Lesson, strays[0].ID, len(strays))
				}
			}
			if s.Kind == experiment.Train && s.Drill == nil && !told && a.Replay.Policy != training.Retrain {
				add(s.where, "nothing new is taught before this train step, so arm %q will have no new fact to learn, and fail; add a teach step", a.Name)
			}
			told = !s.Trains() && told || s.Kind == experiment.Teach || s.Kind == experiment.Correct || s.Kind == experiment.Verify || s.Kind == experiment.Converse || s.Kind == experiment.Study
			if gaps := l.gapsIn[s.Curriculum]; s.Kind == experiment.Live && gaps != nil {
				add(s.where, "these prerequisites name no lesson, and hold none up: %v", gaps)
			}
		}
		if a.LoRA != nil && !trains(a.Arm) {
			add(a.where, "arm %q has a lora block but takes no train step, so its weights never change; add train {} to a phase", a.Name)
		}
		for _, s := range l.neverVerified(a) {
			add(s.where, "curriculum %q is not verified, so arm %q will neither train on it nor answer safely from it, and a training with no verified fact fails; "+
				"set verified = true once its sources are reviewed, or verified = false if this is meant", s.Curriculum.Name, a.Name)
		}
	}
	for _, p := range phases {
		for _, s := range p.steps {
			switch {
			case taken[s.where]:
			case s.Kind == experiment.Train:
				add(s.where, "no arm takes this train step; give an arm a lora block, or remove the step")
			case s.Kind == experiment.Sleep:
				add(s.where, "no arm takes this sleep step; give an arm a lora block or consolidate = true, or remove the step")
			case s.Kind == experiment.Consolidate:
				add(s.where, "no arm takes this consolidate step; set consolidate = true in an arm, or remove the step")
			}
		}
	}
	if !examined {
		l.warnings = append(l.warnings, "the experiment has no exam, so it will measure nothing; add an exam block to a phase")
	}
}

// strayQuestions returns those of a paper that cite a lesson of no curriculum.
func (l *loader) strayQuestions(paper string) []curriculum.Question {
	known := map[string]bool{"": true}
	for _, recipe := range l.spec.Curricula {
		for _, id := range l.shelf.get(curriculum.Ref{Name: recipe.Name}).IDs() {
			known[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(l.spec.Papers[paper].Questions), func(q curriculum.Question) bool { return known[q.Lesson] })
}

// neverVerified returns the steps that teach an arm, which needs verified facts,
// a curriculum of which no step ever verifies a lesson, unless it says that it is
// unverified.
func (l *loader) neverVerified(a *arm) []step {
	needs := trains(a.Arm) || a.Tools || a.Answer == episode.Safe
	var unverified []step
	verified, refs := map[string]bool{}, map[curriculum.Ref]bool{}
	for s := range a.taken() {
		switch {
		case s.Kind == experiment.Examine:
			needs = needs || s.Exam.Answer == episode.Safe
		case s.Kind == experiment.Teach && !l.shelf.get(s.Curriculum).Verified:
			if !l.declared[s.Curriculum.Name] {
				unverified = append(unverified, s)
			}
		case s.Curriculum != curriculum.Ref{} && s.Kind != experiment.Practice:
			refs[s.Curriculum] = true
		}
		for _, id := range s.Lessons {
			verified[id] = true
		}
	}
	if !needs || unverified == nil {
		return nil
	}
	for ref := range refs {
		for _, lesson := range l.shelf.get(ref).Lessons {
			verified[lesson.ID] = true
		}
	}
	return slices.DeleteFunc(unverified, func(s step) bool {
		return slices.ContainsFunc(l.shelf.get(s.Curriculum).Lessons, func(lesson curriculum.Lesson) bool { return verified[lesson.ID] })
	})
}
