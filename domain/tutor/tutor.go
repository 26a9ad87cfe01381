// Package tutor leads a learner through a world, a day at a time. It says what is owed to the
// weights each night, and leaves the training to its caller.
package tutor

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports"
)

// A Tutor has a world, and the ways in which to lead a life in it.
type Tutor struct {
	world curriculum.World
	ways  life.Ways
	bank  exam.Bank
	// Voices are the models that roles speak with.
	Voices map[life.Role]ports.Model
	// Lenient marks every answer right, for a learner that only stands in for one.
	Lenient bool
}

// New returns a tutor. The world's lessons are given as verified.
func New(world curriculum.World, ways life.Ways) *Tutor {
	return &Tutor{world: world, ways: ways, bank: exam.NewBank(world)}
}

// Limits bound a day.
type Limits struct {
	// Lessons is the most new ones, and Questions the most that are asked.
	Lessons, Questions int
}

// A Report is what a day brought.
type Report struct {
	Day   int        `json:"day"`
	Stage life.Stage `json:"stage"`
	// Lessons were new, and Mastered had their tests passed.
	Lessons   int `json:"lessons"`
	Mastered  int `json:"mastered"`
	Questions int `json:"questions"`
	Right     int `json:"right"`
	// Closed has the lessons that were found to have been corrected or retired in the memory.
	Closed []string `json:"closed,omitempty"`
	// Ended has the stages that did.
	Ended []life.Summary `json:"ended,omitempty"`
	// Settled is true if only reviews were left: the life is complete, or cannot go on to its next stage.
	Settled bool `json:"settled,omitempty"`
}

// A day is one being lived.
type day struct {
	*Tutor
	learner cognition.Learner
	b       *life.Biography
	random  *rand.Rand
	// left is what may still be done, with Questions for the effort.
	left   Limits
	report Report
	notes  []note
	// met has the roles whose company was offered, and whether it was kept.
	met map[life.Role]bool
}

// A note is an event for the journal.
type note struct {
	kind    event.Kind
	payload any
}

// A happening is the payload of [event.Lived].
type happening struct {
	Day       int            `json:"day"`
	Stage     life.Stage     `json:"stage"`
	Activity  life.Activity  `json:"activity"`
	Role      life.Role      `json:"role,omitempty"`
	Lesson    string         `json:"lesson,omitempty"`
	Field     string         `json:"field,omitempty"`
	Outcome   string         `json:"outcome,omitempty"`
	Diagnosis life.Diagnosis `json:"diagnosis,omitempty"`
	// Other is the lesson that a diagnosis points to.
	Other   string        `json:"other,omitempty"`
	Motives *life.Motives `json:"motives,omitempty"`
}

// Day lives one, and saves the biography with the day's events. Tests and reviews come first,
// so that what they open up can be taken in the afternoon. After a failure, b is not to be used:
// the saved one has the day still to live.
func (t *Tutor) Day(ctx context.Context, learner cognition.Learner, b *life.Biography, limits Limits) (Report, error) {
	d := &day{Tutor: t, learner: learner, b: b, random: b.Seed.Stream("day", strconv.Itoa(b.Age)), left: limits, met: map[life.Role]bool{}}
	d.left.Questions, b.Wages = min(limits.Questions, t.ways.Effort+b.Wages), 0
	if err := d.wake(ctx); err != nil {
		return Report{}, err
	}
	d.grow()
	pending := d.pending()
	if err := d.do(ctx, slices.DeleteFunc(d.choose(d.checks(), d.lessons(), d.company()), func(o *option) bool { return !o.checks() })); err != nil {
		return Report{}, err
	}
	d.grow()
	pending = pending || d.pending()
	if err := d.do(ctx, d.choose(d.lessons(), d.company())); err != nil {
		return Report{}, err
	}
	d.drift()
	d.report.Day, d.report.Stage, d.report.Settled = b.Age+1, b.Stage, !pending
	b.Age++
	return d.report, learner.Memory.Update(ctx, func(c *memory.Change) error {
		for _, n := range d.notes {
			if err := c.Journal(n.kind, n.payload); err != nil {
				return err
			}
		}
		return c.PutBiography(b)
	})
}

func (d *day) tell(h happening) {
	h.Day, h.Stage = d.b.Age+1, d.b.Stage
	d.b.Current.Activities[h.Activity]++
	d.notes = append(d.notes, note{event.Lived, h})
}

// Untested reports whether a lesson has been given whose test is yet to be sat for the first time.
func (t *Tutor) Untested(b *life.Biography) bool {
	return t.ways.Has(life.Mastery) && slices.ContainsFunc(t.world.Units, func(u *curriculum.Unit) bool {
		p := b.Lessons[u.ID]
		return p != nil && !p.Closed && p.Checked == p.Given && len(t.test(b, u)) > 0
	})
}
