package study

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/score"
	"sbox/domain/source"
)

// retention is the chance of recall at which a review falls due.
const retention = 0.9

// exercise explains a unit, and sets the exercises that are due.
func (s *Student) exercise(ctx context.Context, u *source.Unit) ([]source.Exercise, error) {
	if err := s.explain(ctx, u); err != nil {
		return nil, err
	}
	return s.set(ctx, u, true)
}

// Review sets every exercise that has fallen due, and returns them. It needs no engine.
func (s *Student) Review(ctx context.Context) (done []source.Exercise, _ error) {
	var units []source.Unit
	err := s.Learner.Memory.View(ctx, func(v memory.View) (err error) {
		units, err = v.Units()
		return err
	})
	for i := 0; i < len(units) && err == nil; i++ {
		var set []source.Exercise
		set, err = s.set(ctx, &units[i], false)
		done = append(done, set...)
	}
	return done, err
}

// set asks a unit's exercises that are due and whose facts still hold, corrects each wrong answer, and schedules the next.
func (s *Student) set(ctx context.Context, u *source.Unit, changed bool) (done []source.Exercise, _ error) {
	m := s.Learner.Memory
	var due []*source.Exercise
	var turns []cognition.Turn
	err := m.View(ctx, func(v memory.View) error {
		for i, e := range u.Exercises {
			facts, err := v.Kept([]string{fact.ID(e.Lesson, 0)})
			if err != nil {
				return err
			} else if e.Review.Due.After(m.Now()) || !slices.ContainsFunc(facts, func(f fact.Fact) bool { return holding{Fact: f}.trusted() }) {
				continue
			}
			due, turns = append(due, &u.Exercises[i]), append(turns, cognition.Turn{Question: e.Question, About: facts[0], Judge: func(said episode.Answer) episode.Feedback {
				if (score.Key{Question: e.Question, Answers: []string{e.Answer}}).GradeSaid(said).Correct {
					return episode.Feedback{Correct: true}
				}
				return episode.Feedback{Text: facts[0].Text}
			}})
		}
		return nil
	})
	if err != nil || len(turns) == 0 && (!changed || s.Teacher == nil) {
		return nil, err
	}
	answered, err := s.Learner.Converse(ctx, turns)
	if err != nil {
		return nil, err
	}
	for i, e := range due {
		e.Said, e.Correct = answered[i].Said.Text, answered[i].Feedback.Correct
		e.Review = e.Review.Review(map[bool]life.Rating{true: life.Good, false: life.Again}[e.Correct], m.Now(), retention)
		done = append(done, *e)
	}
	return done, m.Update(ctx, func(c *memory.Change) error { return c.PutUnit(*u) })
}

// Curriculum returns the lessons that studies have taught and that hold as verified, on one topic or, with none, on all.
func Curriculum(v memory.View, topic source.Topic) (rows []source.Row, _ error) {
	units, err := v.Units()
	for _, u := range units {
		if topic != "" && u.Topic.Key() != topic.Key() {
			continue
		}
		held, heldErr := holdings(v, []source.Unit{u})
		err = errors.Join(err, heldErr)
		for _, f := range u.Findings {
			if slices.ContainsFunc(held, func(h holding) bool { return h.Source.Lesson == f.Lesson && h.trusted() }) && !slices.ContainsFunc(rows, func(row source.Row) bool { return row.ID == f.Lesson }) {
				lesson, readErr := v.Lesson(f.Lesson)
				rows, err = append(rows, u.Row(f, lesson)), errors.Join(err, readErr)
			}
		}
	}
	return rows, err
}
