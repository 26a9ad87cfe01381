package hcl

import (
	"errors"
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
		if s.Kind == experiment.Teach || s.Kind == experiment.Verify || s.Kind == experiment.Correct || s.Kind == experiment.Live {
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
				if !(register{arm: a.Name, library: library, taught: curriculum.Register{}}).follow(a.taken()) {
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

// A register puts an arm's steps to a [curriculum.Register], and reports its refusal
// beside the attribute that is at fault.
type register struct {
	arm     string
	library *curriculum.Library
	taught  curriculum.Register
}

func (r register) follow(steps iter.Seq[step]) bool {
	for s := range steps {
		if err := r.take(s); err != nil {
			r.report(s, err)
			return false
		}
	}
	return true
}

func (r register) take(s step) (err error) {
	given, _ := r.library.Get(s.Curriculum)
	if c := s.Correction; c.Lesson != "" {
		given.Lessons = make([]curriculum.Lesson, 1)
		if given.Lessons[0], err = r.taught.Correction(c.Lesson, c.Value, c.Summary); err != nil {
			return err
		}
	}
	switch s.Kind {
	case experiment.Teach, experiment.Correct, experiment.Live:
		_, err = r.taught.Teach(given.Lessons)
	case experiment.Verify:
		err = r.taught.Need(slices.Concat(s.Lessons, given.IDs())...)
	}
	return err
}

func (r register) report(s step, err error) {
	untaught, ok := errors.AsType[curriculum.UntaughtError](err)
	attribute, claim := "curriculum", "The step verifies"
	switch {
	case !ok && s.Correction.Lesson != "":
		s.fields.report("value", "Invalid correction", "%s", phrase.Sentence(err))
		return
	case !ok:
		s.fields.report(attribute, "Circular lessons", "%s Remove one of those links.", phrase.Sentence(err))
		return
	case untaught.By != "":
		claim = fmt.Sprintf("Lesson %q supersedes", untaught.By)
	case s.Correction.Lesson != "":
		attribute, claim = "lesson", "The step corrects"
	case len(s.Lessons) > 0:
		attribute = "lessons"
	}
	id := untaught.ID
	if _, exists := r.library.Lesson(id); exists {
		s.fields.report(attribute, "Lesson not yet taught", "%s %q, which arm %q has not been taught by then. Teach it in an earlier step.", claim, id, r.arm)
		return
	}
	s.fields.report(attribute, "Unknown lesson", "%s %q, and no curriculum has such a lesson. %s", claim, id,
		phrase.Remedy(id, slices.Sorted(maps.Keys(r.taught)), "Give the id of a lesson that has been taught."))
}
