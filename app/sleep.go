package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/consolidate"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/training"
	"sbox/ports"
)

// SleepOptions say how a box is trained.
type SleepOptions struct {
	// LoRA is that of a new adapter. One that is continued keeps its own.
	LoRA      training.LoRA
	Recipe    training.Recipe
	Regimen   training.Regimen
	Tolerance training.Tolerance
	Seed      life.Seed
	Mastery   Mastery
}

// A Mastery says which lessons must have passed their tests in the box's life before a sleep trains on them.
type Mastery int

// The zero value is none.
const (
	// OfGiven is those that the life has given.
	OfGiven Mastery = iota + 1
	// OfAll suits a life whose world is the box's own lessons.
	OfAll
)

// Slept is what a sleep did.
type Slept struct {
	Consolidated consolidate.Distilled `json:"consolidated"`
	// Training is nil if there was nothing to learn.
	Training *experiment.Training `json:"training"`
	// Version is that of the adapter in use afterwards, and 0 if there is none.
	Version uint64 `json:"version"`
	// Remote is true if the model is a server's, whose weights cannot be changed.
	Remote bool `json:"remote,omitempty"`
	// Withheld are the lessons that were left out, because their tests are not passed.
	Withheld []string `json:"withheld,omitempty"`
}

// Sleep consolidates a box, and trains its adapter on the verified facts that it has not
// learned. The new adapter is kept only if it passes a check. A box that [Box.Use] has given no model, or a server's, only consolidates.
func (l Lab) Sleep(ctx context.Context, b *Box, options SleepOptions) (slept Slept, err error) {
	if slept.Consolidated, err = b.Consolidate(ctx); err != nil {
		return slept, err
	}
	if slept.Remote = b.base == nil || b.base.Info().Device == ports.OnServer; slept.Remote {
		return slept, nil
	}
	c, version, err := l.coach(ctx, b, "sleep", options)
	if slept.Version = version; err != nil {
		return slept, err
	}
	if slept.Withheld, err = b.unpassed(ctx, options.Mastery); err != nil {
		return slept, err
	}
	c.withheld = slept.Withheld
	made, err := c.sleep(ctx, b.learner.Threshold, options.Tolerance)
	if errors.Is(err, consolidate.ErrNothingToLearn) {
		return slept, nil
	} else if err != nil {
		return slept, err
	}
	if slept.Training = &made.record; made.record.Check.Kept {
		slept.Version = made.version.Version
	}
	return slept, b.Use(ctx, b.base)
}

// unpassed returns the lessons that have a verified fact in use, and have yet to pass a test that they must.
func (b *Box) unpassed(ctx context.Context, required Mastery) (lessons []string, _ error) {
	if required == 0 {
		return nil, nil
	}
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		biography, err := v.Biography()
		if biography == nil {
			return err
		}
		facts, err := v.Facts()
		for _, f := range facts {
			if given, passed := biography.Tested(f.Source.Lesson); f.Trusted() && !passed && (given || required == OfAll) {
				lessons = append(lessons, f.Source.Lesson)
			}
		}
		return err
	})
	return slices.Compact(slices.Sorted(slices.Values(lessons))), err
}

// coach returns one for a box, and the version of the adapter in use.
func (l Lab) coach(ctx context.Context, b *Box, title string, options SleepOptions) (coach, uint64, error) {
	versions, err := b.Adapters(ctx)
	current := versions.Current()
	if current.Digest != "" && options.Recipe.Replay.Policy != training.Retrain {
		options.LoRA = training.LoRA{}
	}
	return coach{
		engine: &engine{Model: b.learner.Model, lab: l, title: title}, base: b.base, memory: b.learner.Memory, blobs: b.storage.Adapters(),
		frame: b.learner.Prompt, seed: options.Seed, phase: fmt.Sprintf("%s-%d", title, current.Version+1),
		lora: options.LoRA, recipe: options.Recipe, regimen: options.Regimen,
		allow: func(int, experiment.Spend) experiment.Allowance { return experiment.Allowance{} },
	}, current.Version, err
}

// sleep trains, and keeps the result only if it passes a check. Either way it is journalled.
// Threshold is that of the adapter in use.
func (c coach) sleep(ctx context.Context, threshold float64, tolerance training.Tolerance) (candidate, error) {
	title := c.engine.title
	examine := func(made candidate) (training.Check, error) {
		c.engine.title = title + ", check"
		check, err := made.syllabus.Check(ctx, consolidate.Versions{
			Base: lens{c.base, c.engine}, Before: c.engine, After: made.model, ThresholdBefore: threshold, ThresholdAfter: made.version.Threshold,
		}, c.seed, tolerance)
		// A plan cannot know how the check will go, and shows the life in which it passes.
		if _, planning := c.base.(understudy); planning {
			check = training.Check{Kept: true}
		}
		return check, err
	}
	made, err := c.train(ctx)
	if err != nil {
		return made, err
	}
	check, err := examine(made)
	if err == nil && !check.Kept && tolerance.Mend {
		failures := check.Failures
		c.engine.lab.Log.Info().Msgf("%s: mending the adapter, since %s", title, failures[0])
		c.engine.title = title + ", mending"
		c.recipe, c.regimen = training.Mending(c.recipe, c.regimen, len(made.steps))
		if made, err = c.advance(ctx, made, c.phase+", mending"); err == nil {
			check, err = examine(made)
			check.Mended = failures
		} else if errors.Is(err, errBudgetSpent) {
			err = nil
		}
	}
	if made.record.Check = &check; err == nil && check.Kept {
		err = c.keep(ctx, &made)
	}
	if err != nil {
		return made, err
	}
	return made, memory.Record(ctx, c.memory, event.Slept, check)
}
