package tutor

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
)

// passMark is the share of a test or a project that must be right.
const passMark = 0.75

// do gives the lessons of some options, asks all their questions at once, and draws the
// consequences. A researcher asks first, since the answer is the hypothesis.
func (d *day) do(ctx context.Context, options []*option) error {
	for _, o := range options {
		if d.left.Questions, d.met[o.role] = d.left.Questions-o.effort, true; o.teaches() && o.activity != life.Research {
			if err := d.give(ctx, o); err != nil {
				return err
			}
		}
	}
	if err := d.ask(ctx, options); err != nil {
		return err
	}
	var transfers []*option
	for _, o := range options {
		h := happening{Activity: o.activity, Role: o.role, Field: o.field, Motives: o.motives}
		if o.unit != nil {
			h.Lesson = o.unit.ID
		}
		err := d.conclude(ctx, o, &h)
		if d.tell(h); err == nil && o.checks() {
			err = d.settleWords(ctx, o.unit)
		}
		if err = errors.Join(err, d.speak(ctx, o)); err != nil {
			return err
		}
		if d.enjoy(o); h.Outcome == "mastered" && d.ways.Has(life.Transfer) && len(transfers) < d.left.Questions {
			if asks := d.some(d.usable(d.b, o.unit, curriculum.Transfer), 1); len(asks) > 0 {
				transfers = append(transfers, &option{activity: life.TransferTask, unit: o.unit, field: o.field, effort: 1, asks: asks})
			}
		}
	}
	if len(transfers) == 0 {
		return nil
	}
	return d.do(ctx, transfers)
}

func (d *day) conclude(ctx context.Context, o *option, h *happening) (err error) {
	const company = 0.03
	switch o.activity {
	case life.Test, life.Review:
		d.check(o, h)
	case life.TransferTask:
		if h.Outcome = "passed"; o.share() < 1 {
			h.Outcome = "failed"
			d.remedy(o.unit)
		}
	case life.Conversation:
		d.bond(o.role, company)
		err = d.gossip(ctx)
	case life.Project:
		h.Outcome = d.finish(o)
	case life.Research:
		if h.Outcome = "refuted"; o.share() == 1 {
			h.Outcome = "confirmed"
		} else if len(o.asks) == 0 || o.asks[0].answer.Abstained {
			h.Outcome = "no hypothesis"
		}
		err = d.give(ctx, o)
	default:
	}
	if err == nil && o.teaches() {
		d.bond(o.role, company*o.share()+company/3)
		d.begin(o)
	}
	return err
}

func (d *day) stored(ctx context.Context, lesson string) (has bool, _ error) {
	err := d.learner.Memory.View(ctx, func(v memory.View) (err error) {
		has, err = v.Has(lesson)
		return err
	})
	return has, err
}

// store teaches a lesson, unless a purge has barred it.
func (d *day) store(ctx context.Context, lesson curriculum.Lesson, verified bool) error {
	if d.b.Bars(lesson.ID) {
		return nil
	}
	if d.b.Bars(lesson.Supersedes) {
		lesson.Supersedes = ""
	}
	_, err := d.learner.Memory.Teach(ctx, []curriculum.Lesson{lesson}, verified)
	return err
}

// give tells the learner a lesson. A role misstates none that the memory has already.
func (d *day) give(ctx context.Context, o *option) error {
	u := o.unit
	if old := u.Revises; old != nil && d.b.Lessons[old.ID] != nil {
		if err := d.settleWords(ctx, old); err != nil {
			return err
		}
		d.b.Lessons[old.ID].Closed = true
	}
	stored, err := d.stored(ctx, u.ID)
	p := &life.Progress{Stage: u.Stage, Given: d.b.Age, Checked: d.b.Age}
	p.Level, _ = d.levels(u)
	if untrue, told := d.b.Ties[life.Friend].Hearsay[u.ID]; told {
		p.Words = append(p.Words, life.Word{Role: life.Friend, False: untrue})
		delete(d.b.Ties[life.Friend].Hearsay, u.ID)
	}
	if o.role != "" && !stored && d.misstatable(u) {
		p.Words = append(p.Words, life.Word{Role: o.role, False: d.fails(o.role, u.ID)})
	}
	d.b.Lessons[u.ID] = p
	d.left.Lessons--
	d.report.Lessons++
	if held := d.held(d.b, u); held.ID != u.ID {
		o.asks = nil // The world's own exercises would give the role away.
	}
	return errors.Join(err, d.store(ctx, d.held(d.b, u), true))
}

// begin opens a new lesson's card, and books its first night. A parent goes over it once more,
// and a mentor over what it rests on.
func (d *day) begin(o *option) {
	p, turns, rating := d.b.Lessons[o.unit.ID], consolidate.FullTurns, life.Again
	if o.share() == 1 {
		rating = life.Good
	}
	p.Card = p.Card.Review(rating, d.b.Today(), d.ways.Retention)
	if o.role == life.Parent {
		turns++
	}
	if d.owe(o.unit, turns); o.role == life.Mentor {
		for _, need := range o.unit.Needs {
			d.owe(need, 1)
		}
	}
}

// settleWords holds what roles said of a lesson against the world, and corrects a falsehood.
func (d *day) settleWords(ctx context.Context, u *curriculum.Unit) error {
	p, misled := d.b.Lessons[u.ID], d.held(d.b, u).ID != u.ID
	for _, word := range p.Words {
		if d.record(word.Role, word.False); word.False {
			d.tell(happening{Activity: life.Correction, Role: word.Role, Lesson: u.ID, Outcome: "misstated"})
		}
	}
	if p.Words = nil; !misled {
		return nil
	}
	d.owe(u, consolidate.FullTurns)
	return d.store(ctx, u.Lesson, true)
}

// ask puts the options' questions. A friend and an employer correct nothing.
func (d *day) ask(ctx context.Context, options []*option) error {
	var turns []cognition.Turn
	for _, o := range options {
		for _, a := range o.asks {
			about := a.Fact
			if a.Task != nil {
				about = a.unit.Facts()[0]
			}
			// What is yet to be stored cannot be cited.
			if d.b.Lessons[a.unit.ID] == nil || d.held(d.b, a.unit).ID != a.unit.ID {
				about = fact.Fact{Source: about.Source}
			}
			turns = append(turns, cognition.Turn{Question: a.Question, About: about, Judge: func(answer episode.Answer) episode.Feedback {
				a.answer, a.grade = answer, a.Grade(answer, d.learner.Answer)
				switch a.grade.Correct = a.grade.Correct || d.Lenient; {
				case a.grade.Correct || o.role == life.Friend || o.role == life.Employer || about.ID == "":
					return episode.Feedback{Correct: a.grade.Correct}
				case a.Task != nil:
					return episode.Feedback{Text: a.Question + " The answer is " + a.Answers[0] + "."}
				}
				return episode.Feedback{Text: a.Fact.Text}
			}})
		}
	}
	if len(turns) == 0 {
		return nil
	}
	if _, err := d.learner.Converse(ctx, turns); err != nil {
		return err
	}
	for _, o := range options {
		for _, a := range o.asks {
			d.note(o, a)
		}
	}
	return nil
}

// A reuse is the payload of [event.Reused].
type reuse struct {
	Day      int           `json:"day"`
	Lesson   string        `json:"lesson"`
	Activity life.Activity `json:"activity"`
	// For is the lesson that was asked about, if that is another.
	For     string         `json:"for,omitempty"`
	Correct bool           `json:"correct"`
	Source  episode.Source `json:"source"`
}

// note counts an answer, and journals each lesson of an earlier day that it called on.
func (d *day) note(o *option, a *ask) {
	d.report.Questions++
	d.b.Current.Questions++
	p := cmp.Or(d.b.Lessons[a.unit.ID], &life.Progress{Given: d.b.Age})
	p.Asked, p.Missed = p.Asked+1, slices.DeleteFunc(p.Missed, func(n int) bool { return n == a.number })
	if a.grade.Correct {
		p.Right, d.report.Right, d.b.Current.Right = p.Right+1, d.report.Right+1, d.b.Current.Right+1
	} else if a.Task != nil && a.number >= 0 {
		p.Missed = append(p.Missed, a.number)
	}
	r := reuse{Day: d.b.Age + 1, Lesson: a.unit.ID, Activity: o.activity, Correct: a.grade.Correct, Source: a.answer.Source}
	if p.Given < d.b.Age {
		d.notes = append(d.notes, note{event.Reused, r})
	}
	if r.For = a.unit.ID; a.Task != nil {
		for _, r.Lesson = range a.Task.Needs {
			d.notes = append(d.notes, note{event.Reused, r})
		}
	}
}
