package tutor

import (
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/life"
	"sbox/domain/score"
)

// An option is something that a day can be spent on.
type option struct {
	activity life.Activity
	role     life.Role
	// unit is nil for a conversation or a project.
	unit    *curriculum.Unit
	field   string
	effort  int
	asks    []*ask
	motives *life.Motives
}

// An ask is an exercise that is put to the learner, and then how that went.
type ask struct {
	exam.Exercise
	unit *curriculum.Unit
	// number is its place among the unit's exercises to practise, or -1.
	number int
	answer episode.Answer
	grade  score.Grade
}

func (o *option) checks() bool { return o.activity == life.Test || o.activity == life.Review }

func (o *option) teaches() bool {
	return o.unit != nil && !o.checks() && o.activity != life.TransferTask
}

// share is that of its answers that were right.
func (o *option) share() float64 {
	right := 0
	for _, a := range o.asks {
		if a.grade.Correct {
			right++
		}
	}
	return float64(right) / float64(max(1, len(o.asks)))
}

// usable returns a unit's exercises for a use whose needs have been taught, and hold.
func (t *Tutor) usable(b *life.Biography, u *curriculum.Unit, use curriculum.Use) (asks []*ask) {
	for i, e := range t.bank.Exercises(u, use) {
		if use != curriculum.Practice {
			i = -1
		}
		if e.Task == nil || !slices.ContainsFunc(e.Task.Needs, func(id string) bool { return b.Lessons[id] == nil || b.Lessons[id].Closed }) {
			asks = append(asks, &ask{Exercise: e, unit: u, number: i})
		}
	}
	return asks
}

// upTo leaves out what is above a level, unless that is all.
func upTo(asks []*ask, level int) []*ask {
	if easy := slices.DeleteFunc(slices.Clone(asks), func(a *ask) bool { return a.difficulty() > level }); len(easy) > 0 {
		return easy
	}
	return asks
}

func (a *ask) difficulty() int {
	if a.Task == nil {
		return 1
	}
	return a.Task.Difficulty
}

// levels returns the least and the greatest difficulty at which a unit is practised.
func (t *Tutor) levels(u *curriculum.Unit) (least, most int) {
	most = 1
	for _, task := range u.Tasks {
		if task.Use == curriculum.Practice {
			most = max(most, task.Difficulty)
		}
	}
	if t.ways.Has(life.Difficulty) && t.ways.Has(life.Mastery) {
		return 1, most
	}
	return most, most
}

// test returns what a unit's test can ask. Without tasks of its own, that is what is practised.
func (t *Tutor) test(b *life.Biography, u *curriculum.Unit) []*ask {
	if asks := t.usable(b, u, curriculum.Test); len(asks) > 0 {
		return asks
	}
	return t.usable(b, u, curriculum.Practice)
}

// some returns up to n of some asks, at random, but with adaptive choice those first that were missed.
func (d *day) some(asks []*ask, n int) []*ask {
	d.random.Shuffle(len(asks), func(i, j int) { asks[i], asks[j] = asks[j], asks[i] })
	var missed, others []*ask
	for _, a := range asks {
		if p := d.b.Lessons[a.unit.ID]; p != nil && d.ways.Has(life.Adaptive) && slices.Contains(p.Missed, a.number) {
			missed = append(missed, a)
		} else {
			others = append(others, a)
		}
	}
	return append(missed, others...)[:min(n, len(asks))]
}

// checks returns the tests that can be sat, and then the reviews that are due.
func (d *day) checks() []*option {
	const testLength, exercisesEach, mostReviewed = 4, 32, 3
	var tests, reviews []*option
	for _, u := range d.world.Units {
		p := d.b.Lessons[u.ID]
		if p == nil || p.Closed || p.Checked == d.b.Age || p.SetAside && !d.retried(u) {
			continue
		}
		o := &option{unit: u, field: u.Field}
		switch {
		case d.ways.Has(life.Mastery) && (!p.Passed || p.SetAside):
			o.activity, o.role, o.asks = life.Test, d.first(life.Teacher), d.some(upTo(d.test(d.b, u), p.Level), testLength)
			tests = append(tests, o)
		case d.ways.Has(life.Spacing) && !p.Card.Due.After(d.b.Today()) || d.unreflected(u):
			asks := d.usable(d.b, u, curriculum.Practice)
			o.activity, o.asks = life.Review, d.some(asks, min(mostReviewed, 1+len(asks)/exercisesEach))
			reviews = append(reviews, o)
		}
		o.effort = len(o.asks)
	}
	return slices.DeleteFunc(append(tests, reviews...), func(o *option) bool { return len(o.asks) == 0 })
}

// lessons returns those that can be given: in the world's order or, without ordering, in a random one.
func (d *day) lessons() (options []*option) {
	units := slices.Clone(d.world.Units)
	ordered := d.ways.Has(life.Ordering)
	if !ordered {
		d.b.Seed.Stream("disorder").Shuffle(len(units), func(i, j int) { units[i], units[j] = units[j], units[i] })
	}
	for _, u := range units {
		waits := u.Stage.Rank() > d.b.Stage.Rank() || slices.ContainsFunc(u.Needs, func(need *curriculum.Unit) bool { return !d.done(d.b, need) })
		if d.b.Lessons[u.ID] != nil || d.b.Bars(u.ID) || ordered && waits || u.Revises != nil && !d.done(d.b, u.Revises) {
			continue
		}
		options = append(options, d.lesson(u))
	}
	return options
}

// known returns the units that were given on an earlier day, and are mastered if that is tested.
func (d *day) known() []*curriculum.Unit {
	return slices.DeleteFunc(slices.Clone(d.world.Units), func(u *curriculum.Unit) bool {
		p := d.b.Lessons[u.ID]
		return p == nil || p.Closed || p.Given == d.b.Age || d.ways.Has(life.Mastery) && !p.Mastered()
	})
}
