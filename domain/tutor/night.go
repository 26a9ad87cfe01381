package tutor

import (
	"slices"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/life"
)

// owe books at least so many turns for a lesson tonight.
func (d *day) owe(u *curriculum.Unit, turns int) {
	if d.b.Night == nil {
		d.b.Night = map[string]int{}
	}
	if d.b.Lessons[u.ID] != nil {
		d.b.Night[u.ID] = max(turns, d.b.Night[u.ID])
	}
}

// Night returns all that may be trained on, with the turns that the biography owes. With adaptive
// choice, a task that was missed stands twice.
func (t *Tutor) Night(b *life.Biography) (assignments []consolidate.Assignment) {
	for _, u := range t.world.Units {
		p := b.Lessons[u.ID]
		if p == nil || p.Closed || t.ways.RequireMastery && !p.Passed {
			continue
		}
		a := consolidate.Assignment{Lesson: t.held(b, u), Turns: b.Night[u.ID]}
		a.Facts, a.Lesson.Tasks = fact.IDs(a.Lesson.Drilled()), nil
		for _, e := range upTo(t.usable(b, u, curriculum.Practice), p.Level) {
			if e.Task == nil {
				continue
			}
			if a.Lesson.Tasks = append(a.Lesson.Tasks, *e.Task); t.ways.Has(life.Adaptive) && slices.Contains(p.Missed, e.number) {
				a.Lesson.Tasks = append(a.Lesson.Tasks, *e.Task)
			}
		}
		assignments = append(assignments, a)
	}
	return assignments
}

// Everything returns the whole world as it finally is, with one turn for each lesson.
func (t *Tutor) Everything() (assignments []consolidate.Assignment) {
	for _, u := range t.world.Units {
		if u.RevisedBy == nil {
			a := consolidate.Assignment{Lesson: u.Lesson, Facts: fact.IDs(u.Drilled()), Turns: 1}
			a.Lesson.Tasks = slices.DeleteFunc(slices.Clone(u.Tasks), func(task curriculum.Task) bool { return task.Use != curriculum.Practice })
			assignments = append(assignments, a)
		}
	}
	return assignments
}
