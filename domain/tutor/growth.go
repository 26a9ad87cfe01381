package tutor

import (
	"context"
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports"
)

// wake brings the biography in line with the world and the memory, either of which may have been
// edited. A lesson that no longer holds is closed, and one that is restored opens again.
func (d *day) wake(ctx context.Context) error {
	d.b.Offered = map[life.Stage]int{}
	for id, p := range d.b.Lessons {
		if d.world.Unit(id) == nil {
			p.Closed = true
			d.b.Offered[p.Stage]++
		}
	}
	return d.learner.Memory.View(ctx, func(v memory.View) error {
		for _, u := range d.world.Units {
			if d.b.Bars(u.ID) {
				continue
			}
			d.b.Offered[u.Stage]++
			p := d.b.Lessons[u.ID]
			if p == nil {
				continue
			}
			_, fault, err := v.Holds(d.held(d.b, u).ID, fact.Moment{Today: d.learner.Memory.Now()})
			if err != nil {
				return err
			}
			if stored, err := v.Lesson(u.ID); err == nil && !stored.SameAs(u.Lesson) {
				return ports.Invalid(fmt.Errorf(`lesson %q has changed since it was given as %q; put that back, and add a lesson with "supersedes": %q`, u.ID, stored.Text(), u.ID))
			}
			over := len(d.bank.Exercises(u, curriculum.Practice)) == 0 || u.RevisedBy != nil && d.b.Lessons[u.RevisedBy.ID] != nil
			if fault != "" && !over && !p.Closed {
				d.report.Closed = append(d.report.Closed, u.ID)
			}
			p.Stage, p.Closed = u.Stage, fault != "" || over
		}
		return nil
	})
}

// done reports whether a lesson needs no more work before what follows it.
func (t *Tutor) done(b *life.Biography, u *curriculum.Unit) bool {
	p := b.Lessons[u.ID]
	return b.Bars(u.ID) || p != nil && (p.Closed || p.Passed || p.SetAside || !t.ways.Has(life.Mastery) || len(t.test(b, u)) == 0)
}

// worked reports whether every lesson up to the present stage is done.
func (d *day) worked() bool {
	return !slices.ContainsFunc(d.world.Units, func(u *curriculum.Unit) bool { return u.Stage.Rank() <= d.b.Stage.Rank() && !d.done(d.b, u) })
}

// pending reports whether more than reviews is left.
func (d *day) pending() bool {
	return !d.worked() || slices.ContainsFunc(d.world.Units, func(u *curriculum.Unit) bool {
		p := d.b.Lessons[u.ID]
		recovering := p != nil && p.Lapsed && !p.SetAside && !p.Closed && d.ways.Has(life.Spacing) && (d.reflecting() || u.Stage == d.b.Stage && !d.mastered())
		return (recovering || d.retried(u) || d.unreflected(u)) && len(d.usable(d.b, u, curriculum.Practice)) > 0
	})
}

// retried reports whether a lesson that was set aside is taken up again: because it keeps the
// life from its next stage, or on reflection. It gets as many retakes once more.
func (d *day) retried(u *curriculum.Unit) bool {
	p := d.b.Lessons[u.ID]
	if p == nil || p.Closed || !p.SetAside || p.Failures > 2*d.ways.Retakes+1 || !d.ways.Has(life.Mastery) {
		return false
	}
	return d.reflecting() || u.Stage == d.b.Stage && !d.mastered() && d.worked()
}

func (d *day) reflecting() bool {
	return d.b.Stage == life.Reflection && !d.b.Complete && d.ways.Has(life.Reflecting)
}

// unreflected reports whether reflection has yet to go over a lesson.
func (d *day) unreflected(u *curriculum.Unit) bool {
	p := d.b.Lessons[u.ID]
	return d.reflecting() && p != nil && !p.Closed && !p.SetAside && p.Checked < d.b.Current.From
}

// mastered reports whether enough of the present stage is.
func (d *day) mastered() bool {
	s := d.b.Standing(d.b.Stage)
	return !d.ways.Has(life.Mastery) || float64(s.Mastered) >= d.ways.StageMastery*float64(s.Lessons)
}

// over reports whether the stage is. A few lessons that are slow to be mastered go on in the next.
func (d *day) over() bool {
	if d.b.Stage == life.Reflection {
		return !d.pending()
	}
	return d.mastered() && !slices.ContainsFunc(d.world.Units, func(u *curriculum.Unit) bool {
		return u.Stage.Rank() <= d.b.Stage.Rank() && d.b.Lessons[u.ID] == nil && !d.b.Bars(u.ID)
	})
}

// grow ends each stage that is over, with its summary.
func (d *day) grow() {
	b := d.b
	for i := range b.Goals {
		if g := &b.Goals[i]; !g.Reached && !slices.ContainsFunc(d.world.Units, func(u *curriculum.Unit) bool { return d.serves(u, *g) }) {
			g.Reached = true
			d.tell(happening{Activity: life.Planning, Field: g.Field, Outcome: "reached"})
		}
	}
	for !b.Complete && d.over() {
		if b.Complete = b.Stage == life.Reflection; b.Complete && d.ways.Has(life.Reflecting) {
			d.plan()
		}
		summary := b.Current
		summary.To, summary.Standing = b.Age, b.Standing(b.Stage)
		b.Summaries, d.report.Ended = append(b.Summaries, summary), append(d.report.Ended, summary)
		d.notes = append(d.notes, note{event.Summarized, summary})
		b.Enter(life.Stages()[min(b.Stage.Rank()+1, life.Reflection.Rank())])
		if b.Stage == life.Adolescence && d.present(life.Mentor) {
			d.aim(life.Mentor)
		} else if b.Stage == life.Adulthood {
			d.specialize()
		}
	}
}

// plan ends reflection with a goal of all that is not mastered.
func (d *day) plan() {
	goal := life.Goal{Set: d.b.Age}
	for _, u := range d.world.Units {
		if p := d.b.Lessons[u.ID]; p != nil && !p.Closed && !p.Mastered() {
			goal.Lessons = append(goal.Lessons, u.ID)
		}
	}
	if goal.Lessons != nil {
		d.b.Goals = append(d.b.Goals, goal)
		d.tell(happening{Activity: life.Planning, Outcome: "set"})
	}
}
