package app

import (
	"context"
	"errors"
	"fmt"

	"sbox/domain/consolidate"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/training"
)

// SleepOptions say how a box is trained.
type SleepOptions struct {
	// LoRA is that of a new adapter. One that is continued keeps its own.
	LoRA      training.LoRA
	Recipe    training.Recipe
	Regimen   training.Regimen
	Tolerance training.Tolerance
	Seed      life.Seed
}

// Slept is what a sleep did.
type Slept struct {
	Consolidated consolidate.Distilled `json:"consolidated"`
	// Training is nil if there was nothing to learn.
	Training *experiment.Training `json:"training"`
	// Version is that of the adapter in use afterwards, and 0 if there is none.
	Version uint64 `json:"version"`
}

// Sleep consolidates a box, and trains its adapter on the verified facts that it has not
// learned. The new adapter is kept only if it passes a check. It needs [Box.Use].
func (l Lab) Sleep(ctx context.Context, b *Box, options SleepOptions) (slept Slept, err error) {
	if slept.Consolidated, err = b.Consolidate(ctx); err != nil {
		return slept, err
	}
	versions, err := b.Adapters(ctx)
	if slept.Version = versions.Current().Version; err != nil {
		return slept, err
	}
	if versions.Current().Digest != "" && options.Recipe.Replay.Policy != training.Retrain {
		options.LoRA = training.LoRA{}
	}
	made, err := coach{
		engine: &engine{Model: b.learner.Model, lab: l, title: "sleep"}, base: b.base, memory: b.learner.Memory, blobs: b.storage.Adapters(),
		frame: b.learner.Prompt, seed: options.Seed, phase: fmt.Sprintf("sleep-%d", slept.Version+1),
		lora: options.LoRA, recipe: options.Recipe, regimen: options.Regimen,
		allow: func(int) experiment.Allowance { return experiment.Allowance{} },
	}.sleep(ctx, b.learner.Threshold, options.Tolerance)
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
