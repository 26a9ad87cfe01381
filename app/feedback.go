package app

import (
	"context"
	"errors"
	"fmt"

	"sbox/domain/consolidate"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/domain/training"
	"sbox/ports"
)

// Judge marks an answer, which it takes by an id as [memory.View.Answered] does.
func (b *Box) Judge(ctx context.Context, id string, correct bool) (e episode.Episode, _ error) {
	err := b.learner.Memory.Update(ctx, func(c *memory.Change) (err error) {
		if e, err = answered(c.View, id); err == nil {
			e, err = c.Judge(e, correct)
		}
		return err
	})
	return e, err
}

// A Buffered is a result in the replay buffer.
type Buffered struct {
	Episode string `json:"episode"`
	procedure.Problem
	Evidence []episode.Evidence `json:"evidence"`
	// Rows are those that a training makes of it. There is none if its lesson or its formula no longer gives it.
	Rows []training.Row `json:"rows"`
}

// Buffer returns the results that are marked correct, oldest first.
func (b *Box) Buffer(ctx context.Context, drill procedure.Drill, seed life.Seed) (buffer []Buffered, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		all, err := v.Buffer()
		solved, kit, solvedErr := v.Solved(b.learner.Moment)
		for _, e := range all {
			entry := Buffered{Episode: e.ID, Problem: e.Problem(), Evidence: e.Said.Evidence, Rows: []training.Row{}}
			if len(solved) > 0 && solved[0].ID == e.ID {
				entry.Rows, solved = consolidate.Rows(kit, e, b.learner.Prompt, drill, seed), solved[1:]
			}
			buffer = append(buffer, entry)
		}
		return errors.Join(err, solvedErr)
	})
	return buffer, err
}

// Drill trains a box's adapter on its replay buffer, and keeps the result as the next version. It
// needs [Box.Use]. The options' tolerance is not used.
func (l Lab) Drill(ctx context.Context, b *Box, drill procedure.Drill, options SleepOptions) (Slept, error) {
	c, _, err := l.coach(ctx, b, "feedback", options)
	if c.drill = &drill; err != nil {
		return Slept{}, err
	}
	made, err := c.train(ctx)
	if errors.Is(err, consolidate.ErrNoFeedback) {
		err = ports.Invalid(err)
	} else if err == nil {
		err = c.keep(ctx, &made)
	}
	if err != nil {
		return Slept{}, err
	}
	return Slept{Training: &made.record, Version: made.version.Version}, b.Use(ctx, b.base)
}

// feedback has the procedures work a file's questions, whatever the arm answers with, and marks each result.
func (t *trial) feedback(ctx context.Context, step experiment.Step) (experiment.StepPlan, error) {
	worker := t.learner
	worker.Answer, worker.Recall, worker.Tools, worker.Caller = episode.Safe, false, true, experiment.Router
	episodes, err := worker.Converse(ctx, exam.Evaluate(t.spec.Papers[step.File].Questions))
	buffered := 0
	for _, e := range episodes {
		if e.Solved() {
			buffered++
		}
	}
	return summary("%d questions, of which %d have a result that is marked correct", len(episodes), buffered), err
}

// probe adds to an exam of feedback what its own answers cannot tell: how the base model does, and
// how the adapter does once the box has been closed and opened, with no cached answer.
func (t *trial) probe(ctx context.Context, e experiment.Exam, paper exam.Paper, sitting *experiment.Sitting) error {
	if e.Answer == episode.Safe {
		return nil
	}
	base := t.examinee(e)
	base.Model, base.Threshold = lens{t.base.Model, t.engine}, 0
	before, _, err := exam.Mark(ctx, base, paper.Strand(experiment.Unseen), t.corpus)
	if sitting.Diagnosis = experiment.Diagnose(sitting.Answers, before); err != nil {
		return err
	}
	if err := errors.Join(t.close(), t.wake(ctx)); err != nil {
		return fmt.Errorf("open the box again: %w", err)
	}
	t.engine.occasion = "reloaded"
	defer func() { t.engine.occasion = "" }()
	again, _, err := exam.Mark(ctx, t.examinee(e), paper.Strand(experiment.Replayed), t.corpus)
	for i, g := range sitting.Answers {
		if len(again) > 0 && g.ID == again[0].ID {
			sitting.Answers[i].Reloaded, again = new(again[0].Correct), again[1:]
		}
	}
	return err
}
