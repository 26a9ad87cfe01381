package hcl

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/domain/curriculum"
	"sbox/domain/experiment"
)

// taken yields the steps that an arm takes, other than the matrix's exams.
func (a *arm) taken() iter.Seq[step] {
	return func(yield func(step) bool) {
		for _, p := range a.phases {
			for _, s := range p.steps {
				if a.Skips(s.Step) == "" && !yield(s) {
					return
				}
			}
		}
	}
}

// syllabus is equal for arms that are taught, corrected and verified alike.
func (a *arm) syllabus() string {
	var text strings.Builder
	for s := range a.taken() {
		if s.Kind == experiment.Teach || s.Kind == experiment.Verify || s.Kind == experiment.Correct {
			fmt.Fprintf(&text, "%s %q %q %q\n", s.Kind, s.Curriculum, s.Lessons, s.Correction)
		}
	}
	return text.String()
}

// checkOrder goes through each arm's life with each seed's lessons, and reports
// the first step that could not be taken at its time.
func (l *loader) checkOrder(arms []*arm) {
	if l.gaps {
		return
	}
	libraries := l.shelf.libraries
	if libraries == nil {
		libraries = []*curriculum.Library{curriculum.NewLibrary(0)}
	}
	checked := map[string]bool{}
	for _, a := range arms {
		if a.failed {
			continue
		}
		l.checkCalendar(a)
		if syllabus := a.syllabus(); !checked[syllabus] {
			checked[syllabus] = true
			for _, library := range libraries {
				if !(register{arm: a.Name, library: library, taught: map[string]curriculum.Lesson{}}).follow(a.taken()) {
					break
				}
			}
		}
	}
}

func (l *loader) checkCalendar(a *arm) {
	now := l.spec.Start
	for s := range a.taken() {
		if now = now.Add(time.Duration(s.Hours * float64(time.Hour))); now.Year() > lastYear {
			l.files.Report(s.where, "Wait too long", "This takes the learner past the year %d. Wait less, or start earlier.", lastYear)
			return
		}
	}
}

// A register has the lessons that an arm has been taught so far.
type register struct {
	arm     string
	library *curriculum.Library
	taught  map[string]curriculum.Lesson
}

func (r register) follow(steps iter.Seq[step]) bool {
	for s := range steps {
		given, _ := r.library.Get(s.Curriculum)
		ok := true
		switch {
		case s.Correction.Lesson != "":
			ok = r.correct(s)
		case s.Kind == experiment.Teach || s.Kind == experiment.Correct:
			ok = r.teach(s, given.Lessons)
		case s.Kind == experiment.Verify:
			ok = !slices.ContainsFunc(s.Lessons, func(id string) bool { return !r.need(s, "lessons", id, "The step verifies") }) &&
				!slices.ContainsFunc(given.Lessons, func(l curriculum.Lesson) bool { return !r.need(s, "curriculum", l.ID, "The step verifies") })
		}
		if !ok {
			return false
		}
	}
	return true
}

func (r register) teach(s step, lessons []curriculum.Lesson) bool {
	lessons, err := curriculum.InTeachingOrder(lessons)
	if err != nil {
		s.fields.report("curriculum", "Circular corrections", "%s Remove one of their \"supersedes\".", phrase.Sentence(err))
		return false
	}
	for _, lesson := range lessons {
		if lesson.Supersedes != "" && !r.need(s, "curriculum", lesson.Supersedes, fmt.Sprintf("Lesson %q supersedes", lesson.ID)) {
			return false
		}
		r.taught[lesson.ID] = lesson
	}
	return true
}

func (r register) correct(s step) bool {
	if !r.need(s, "lesson", s.Correction.Lesson, "The step corrects") {
		return false
	}
	correction, err := r.taught[s.Correction.Lesson].CorrectedTo(s.Correction.Value, s.Correction.Summary)
	if err != nil {
		s.fields.report("value", "Invalid correction", "%s", phrase.Sentence(err))
		return false
	}
	r.taught[correction.ID] = correction
	return true
}

func (r register) need(s step, attribute, id, claim string) bool {
	if _, ok := r.taught[id]; ok {
		return true
	}
	if _, ok := r.library.Lesson(id); ok {
		s.fields.report(attribute, "Lesson not yet taught", "%s %q, which arm %q has not been taught by then. Teach it in an earlier step.", claim, id, r.arm)
		return false
	}
	s.fields.report(attribute, "Unknown lesson", "%s %q, and no curriculum has such a lesson. %s", claim, id,
		phrase.Remedy(id, slices.Sorted(maps.Keys(r.taught)), "Give the id of a lesson that has been taught."))
	return false
}
