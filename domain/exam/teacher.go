// Package exam sets questions, grades a learner's answers without changing the
// learner, and keeps exam questions out of what is taught.
package exam

import (
	"errors"
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A Teacher knows what has been taught, and so what the right answers are. It
// keeps its own record, so that a memory that loses a fact is marked wrong.
type Teacher struct {
	library *curriculum.Library
	lessons curriculum.Register
	facts   []fact.Fact
}

// NewTeacher returns a teacher who has taught nothing of a library yet.
func NewTeacher(library *curriculum.Library) *Teacher {
	return &Teacher{library: library, lessons: curriculum.Register{}}
}

// Give returns the lessons of a teach or correct step, and whether they are
// verified, and notes them as taught.
func (t *Teacher) Give(step experiment.Step) ([]curriculum.Lesson, bool, error) {
	given, err := t.material(step)
	if err != nil {
		return nil, false, err
	}
	fresh, err := t.lessons.Teach(given.Lessons)
	if err != nil {
		return nil, false, err
	}
	verified := given.Verified || step.Kind == experiment.Correct
	for _, lesson := range fresh {
		t.facts = t.append(t.facts, lesson, verified)
	}
	if verified {
		t.markVerified(given.IDs())
	}
	lessons, err := curriculum.InTeachingOrder(given.Lessons)
	return lessons, verified, err
}

func (t *Teacher) material(step experiment.Step) (curriculum.Curriculum, error) {
	if step.Correction.Lesson == "" {
		return t.curriculum(step.Curriculum)
	}
	lesson, err := t.lessons.Correction(step.Correction.Lesson, step.Correction.Value, step.Correction.Summary)
	return curriculum.Curriculum{Lessons: []curriculum.Lesson{lesson}}, explain(err, "corrected")
}

// Vouch returns the ids of the lessons of a verify step, and notes them as verified.
func (t *Teacher) Vouch(step experiment.Step) ([]string, error) {
	ids := step.Lessons
	if len(ids) == 0 {
		c, err := t.curriculum(step.Curriculum)
		if err != nil {
			return nil, err
		}
		ids = c.IDs()
	}
	if err := explain(t.lessons.Need(ids...), "verified"); err != nil {
		return nil, err
	}
	t.markVerified(ids)
	return ids, nil
}

// explain says what cannot be done with a lesson that has not been taught.
func explain(err error, done string) error {
	if untaught, ok := errors.AsType[curriculum.UntaughtError](err); ok {
		return fmt.Errorf("lesson %q cannot be %s, because it has not been taught by then", untaught.ID, done)
	}
	return err
}

func (t *Teacher) markVerified(lessons []string) {
	wanted := map[string]bool{}
	for _, id := range lessons {
		wanted[id] = true
	}
	for i, f := range t.facts {
		t.facts[i].Verified = f.Verified || wanted[f.Source.Lesson]
	}
}

func (t *Teacher) curriculum(ref curriculum.Ref) (curriculum.Curriculum, error) {
	c, ok := t.library.Get(ref)
	if !ok {
		return c, fmt.Errorf("there is no curriculum %s", ref)
	}
	return c, nil
}

// lesson returns a lesson whether or not it has been taught.
func (t *Teacher) lesson(id string) (curriculum.Lesson, bool) {
	if lesson, ok := t.lessons[id]; ok {
		return lesson, true
	}
	return t.library.Lesson(id)
}

// append adds a lesson's facts to those before it.
func (t *Teacher) append(facts []fact.Fact, lesson curriculum.Lesson, verified bool) []fact.Fact {
	var corrects []string
	if old, ok := t.lesson(lesson.Supersedes); ok {
		for _, f := range old.Facts() {
			corrects = append(corrects, f.ID)
		}
	}
	for _, f := range lesson.Facts() {
		f.Order, f.Verified, f.Corrects = uint64(len(facts)), verified, corrects
		facts = append(facts, f)
	}
	return facts
}

// A truth is an active fact, with the facts that it superseded.
type truth struct {
	fact.Fact
	outdated []fact.Fact
	// alike are the active facts that answer the same questions, itself among them: the values
	// of one subject's relation, or sentences that open alike. They are in the order taught.
	alike []fact.Fact
}

// asking is equal for facts of which the same questions are asked, and empty if none is.
func asking(f fact.Fact) string {
	questions, _ := f.Ask(fact.Trained)
	if len(questions) == 0 {
		return ""
	}
	return words.Key(questions[0])
}

// answers returns every right answer to a question that is made from the fact, its own first.
func (t truth) answers() []string {
	var answers []string
	for _, f := range append([]fact.Fact{t.Fact}, t.alike...) {
		if _, answer := f.Ask(fact.Trained); answer != "" && !slices.Contains(answers, answer) {
			answers = append(answers, answer)
		}
	}
	return answers
}

// truths returns what now holds about the lessons' facts, each once.
//
// A lesson that has not been taught is judged as if it had been, which is how a
// baseline can be taken. One that would overturn a taught lesson among these is
// left for later: until a correction is given, the old value is the right one.
func (t *Teacher) truths(lessons []curriculum.Lesson) ([]truth, error) {
	lessons, err := curriculum.InTeachingOrder(lessons)
	if err != nil {
		return nil, err
	}
	standing := map[string]bool{} // the taught lessons among these, and their topics
	for _, lesson := range lessons {
		if t.lessons[lesson.ID].ID != "" {
			standing[lesson.ID] = true
			for _, f := range lesson.Facts() {
				standing[f.Topic()] = true
			}
		}
	}
	facts := slices.Clone(t.facts)
	var asked []fact.Fact
	for _, lesson := range lessons {
		own := lesson.Facts()
		if t.lessons[lesson.ID].ID == "" {
			if standing[lesson.Supersedes] || slices.ContainsFunc(own, func(f fact.Fact) bool { return standing[f.Topic()] }) {
				standing[lesson.ID] = true
				continue
			}
			facts = t.append(facts, lesson, true)
		}
		asked = append(asked, own...)
	}
	return resolve(asked, fact.Settle(facts)), nil
}

// successorIn returns a look-up of the active fact that stands in a fact's place.
func successorIn(settled []fact.Fact) func(id string) fact.Fact {
	byID := map[string]fact.Fact{}
	for _, f := range settled {
		byID[f.ID] = f
	}
	return func(id string) fact.Fact {
		f := byID[id]
		for f.Status != fact.Active {
			f = byID[f.By]
		}
		return f
	}
}

// resolve follows each fact that is asked about to the active one in its place.
func resolve(asked, settled []fact.Fact) []truth {
	successor := successorIn(settled)
	outdated, alike := map[string][]fact.Fact{}, map[string][]fact.Fact{}
	for _, f := range settled {
		if key := asking(f); f.Status == fact.Active && key != "" {
			alike[key] = append(alike[key], f)
		}
		if f.Status == fact.Superseded {
			id := successor(f.ID).ID
			outdated[id] = append(outdated[id], f)
		}
	}
	var truths []truth
	seen := map[string]bool{}
	for _, f := range asked {
		if now := successor(f.ID); !seen[now.ID] {
			seen[now.ID] = true
			truths = append(truths, truth{now, outdated[now.ID], alike[asking(now)]})
		}
	}
	return truths
}
