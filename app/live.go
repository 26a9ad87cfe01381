package app

import (
	"context"
	"errors"
	"math"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/tutor"
)

// A course is a stretch of a staged life, in a trial or in a lasting box.
type course struct {
	tutor *tutor.Tutor
	span  experiment.Span
	// learner is the caller's own, which trained keeps up to date.
	learner *cognition.Learner
	// coach returns one for a night, and is nil for a learner that does not train.
	coach   func(*life.Biography) (coach, error)
	trained func(candidate) error
	// affords returns how many questions may still be asked.
	affords func() int
	lived   func(tutor.Report) error
	// passages are the general text of every night.
	passages []string
}

func biography(ctx context.Context, m *memory.Memory) (b *life.Biography, _ error) {
	err := m.View(ctx, func(v memory.View) (err error) {
		b, err = v.Biography()
		return err
	})
	return b, err
}

// take lives days and nights until the span or the budget ends. A night that an interruption cut short comes first.
func (c *course) take(ctx context.Context, b *life.Biography) (lived experiment.Lived, err error) {
	limits, settled := tutor.Limits{Lessons: c.span.Lessons}, false
	if c.span.Lessons == 0 {
		limits.Lessons = math.MaxInt
	}
	for {
		var capped bool
		if capped, err = c.night(ctx, b); err != nil {
			return lived, err
		}
		over := c.span.Days > 0 && lived.Days == c.span.Days || c.span.Days == 0 && settled || limits.Lessons == 0 && !c.tutor.Untested(b)
		if limits.Questions = c.affords(); over || capped || limits.Questions < life.LeastEffort {
			break
		}
		report, err := c.tutor.Day(ctx, *c.learner, b, limits)
		if err == nil {
			err = errors.Join(c.lived(report), consolidateIfDue(ctx, *c.learner), c.learner.Memory.Embed(ctx))
		}
		if err != nil {
			return lived, err
		}
		lived.Days, lived.Questions, lived.Ended = lived.Days+1, lived.Questions+report.Questions, append(lived.Ended, report.Ended...)
		limits.Lessons, settled = limits.Lessons-report.Lessons, report.Settled
	}
	lived.Stage, lived.Complete, lived.Stalled = b.Stage, b.Complete, settled && !b.Complete
	lived.Standing, lived.Specialization = b.Standing(life.Reflection), b.Specialization
	return lived, nil
}

// night trains on what the day owes, and reports whether the budget cut that short.
func (c *course) night(ctx context.Context, b *life.Biography) (capped bool, err error) {
	if len(b.Night) == 0 {
		return false, nil
	}
	if c.coach != nil {
		coach, err := c.coach(b)
		if err != nil {
			return false, err
		}
		made, err := coach.study(ctx, c.tutor.Night(b), &c.passages)
		if capped = made.record.Capped || errors.Is(err, errBudgetSpent); err == nil {
			err = c.trained(made)
		}
		if err != nil && !errors.Is(err, errBudgetSpent) && !errors.Is(err, consolidate.ErrNothingToLearn) {
			return false, err
		}
	}
	b.Night = nil
	return capped, c.learner.Memory.Update(ctx, func(change *memory.Change) error { return change.PutBiography(b) })
}

// study trains on some assignments, and keeps the result. It fails as [coach.train] does.
func (c coach) study(ctx context.Context, assignments []consolidate.Assignment, passages *[]string) (candidate, error) {
	syllabus, err := consolidate.PrepareStudy(ctx, c.memory, c.frame, c.recipe, assignments)
	if err != nil {
		return candidate{}, err
	}
	syllabus.Passages = *passages
	made, err := c.begin(ctx, syllabus)
	if *passages = made.syllabus.Passages; err == nil {
		made, err = c.advance(ctx, made, c.phase+c.occasion)
	}
	if err != nil {
		return made, err
	}
	return made, c.extend(ctx, &made)
}

// extend is [coach.keep] for one of many short trainings, which share a version and a file.
func (c coach) extend(ctx context.Context, made *candidate) (err error) {
	if made.version.Digest, err = c.blobs.Put(ctx, made.adapter); err != nil {
		return err
	}
	made.record.Adapter = made.version.Digest
	var unused string
	err = c.memory.Update(ctx, func(change *memory.Change) (err error) {
		made.version, unused, err = change.Extend(made.version)
		return err
	})
	if err != nil || unused == "" {
		return err
	}
	return c.blobs.Delete(context.WithoutCancel(ctx), unused)
}
