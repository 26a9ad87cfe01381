package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
)

// A coach runs one training of a learner, in a trial or in a lasting box.
type coach struct {
	// engine runs the learner's model under the adapter in use.
	engine *engine
	base   cognition.Model
	memory *memory.Memory
	blobs  ports.Blobs
	frame  prompt.Frame
	seed   life.Seed
	phase  string
	// occasion tells the chance in one of a phase's many trainings from that in the others.
	occasion string

	lora    training.LoRA
	recipe  training.Recipe
	regimen training.Regimen
	// withheld are the lessons that it may not train on.
	withheld []string
	// drill is set for a training on the replay buffer.
	drill *procedure.Drill
	// text is the general text of the recipe's anchors, if it names one.
	text string
	// allow returns the allowance of a training that declares so many steps, once the coach has spent so much.
	allow func(declared int, spent experiment.Spend) experiment.Allowance
}

// A candidate is a trained adapter that the box does not have yet.
type candidate struct {
	adapter  []byte
	version  memory.Adapter
	record   experiment.Training
	syllabus consolidate.Syllabus
	// model has the adapter, loaded from its bytes.
	model lens
	// steps are all that it was trained on, at the cost of spent.
	steps []training.Step
	spent experiment.Spend
}

// train fails with [consolidate.ErrNothingToLearn], [consolidate.ErrNoFeedback] or errBudgetSpent.
func (c coach) train(ctx context.Context) (made candidate, err error) {
	if c.drill == nil {
		made.syllabus, err = consolidate.Prepare(ctx, c.memory, c.frame, c.recipe, c.withheld...)
	} else {
		made.syllabus, err = consolidate.PrepareFeedback(ctx, c.memory, c.frame, c.recipe, *c.drill, c.seed)
	}
	if err == nil {
		made, err = c.begin(ctx, made.syllabus)
	}
	if err != nil {
		return made, err
	}
	return c.advance(ctx, made, c.phase)
}

// begin returns a candidate that has had no step of a syllabus.
func (c coach) begin(ctx context.Context, syllabus consolidate.Syllabus) (made candidate, err error) {
	err = errors.Join(syllabus.Imagine(ctx, lens{c.base, c.engine}, c.seed, c.text), syllabus.Weigh(ctx, c.engine))
	if made.syllabus, made.model = syllabus, (lens{c.base, c.engine}); err == nil && c.recipe.Replay.Policy != training.Retrain {
		made.model.Model = c.engine.Model
		made.adapter, err = savedAdapter(ctx, c.memory, c.blobs)
	}
	return made, err
}

// advance trains a candidate further. Stream names the chance in its rows.
func (c coach) advance(ctx context.Context, made candidate, stream string) (candidate, error) {
	syllabus, before := made.syllabus.With(c.recipe), made.record
	declared := syllabus.Length(c.regimen)
	steps, spend, capped, err := c.schedule(syllabus, stream, declared, made.spent)
	if err == nil {
		made, err = c.run(ctx, made, steps, spend)
	}
	made.record.Declared, made.record.Capped = cmp.Or(before.Declared, declared), before.Capped || capped
	return made, err
}

// run takes a candidate through some steps, which cost spend.
func (c coach) run(ctx context.Context, made candidate, steps []training.Step, spend experiment.Spend) (candidate, error) {
	start := ports.TrainingStart{
		LoRA: c.lora, Optimizer: c.regimen.Optimizer, Seed: c.seed.Stream("adapter").Uint64(), Adapter: made.adapter, Sample: c.sample(steps),
	}
	result, err := through(made.model, func() (trained, error) { return c.engine.train(ctx, start, steps, spend) })
	if err != nil {
		return made, err
	}
	syllabus, losses := made.syllabus.With(c.recipe), slices.Concat(made.record.Losses, result.Losses)
	made.adapter, made.steps, made.spent = result.State, slices.Concat(made.steps, steps), made.spent.Plus(spend)
	made.record, made.version = syllabus.Account(c.phase, made.steps)
	made.version.Threshold = c.recipe.Refusal.Threshold
	if made.model.Model, err = adapted(c.base, made.adapter); err == nil && c.recipe.Refusal.Calibrate {
		made.version.Threshold, err = syllabus.Calibrate(ctx, made.model, c.seed)
	}
	made.record.Losses, made.record.Threshold = losses, made.version.Threshold
	return made, err
}

// schedule returns the steps that the allowance leaves room for, and what they will spend.
func (c coach) schedule(syllabus consolidate.Syllabus, stream string, declared int, spent experiment.Spend) (steps []training.Step, spend experiment.Spend, capped bool, err error) {
	sizes := map[training.Example]training.Size{}
	// A lesson that is too long is named whether or not a step happens to reach it.
	if _, err := c.spending([]training.Step{{Rows: slices.Concat(slices.Concat(syllabus.Fresh, syllabus.Old)...)}}, sizes); err != nil {
		return nil, spend, false, err
	}
	cost := func(n int) experiment.Spend {
		regimen := c.regimen
		regimen.Steps = n
		if steps = syllabus.Schedule(regimen, c.seed, stream); err == nil {
			spend, err = c.spending(steps, sizes)
		}
		return spend
	}
	length := c.allow(declared, spent).Steps(declared, cost)
	if length == 0 && err == nil {
		return nil, experiment.Spend{}, false, errBudgetSpent
	}
	cost(length)
	return steps, spend, length < declared, err
}

// spending returns what some steps cost. Sizes keeps those of the examples that it has measured.
func (c coach) spending(steps []training.Step, sizes map[training.Example]training.Size) (experiment.Spend, error) {
	trainer, err := ability[ports.Trainer](c.base, "train")
	if err != nil {
		return experiment.Spend{}, err
	}
	shape, spend := c.base.Info().Shape, experiment.Spend{Steps: int64(len(steps))}
	for _, step := range steps {
		for _, row := range step.Rows {
			size, known := sizes[row.Example]
			if !known {
				if size, err = trainer.Measure(row.Example); err != nil {
					return spend, fmt.Errorf("lesson %q cannot be trained on: %w", row.Lesson, err)
				}
				sizes[row.Example] = size
			}
			spend.Tokens += int64(size.Tokens)
			spend.FLOPs += shape.Row(row.Example, size, c.lora.Full)
		}
	}
	for _, example := range c.sample(steps) {
		spend.FLOPs += shape.Step(sizes[example]) // two forward passes
	}
	return spend, nil
}

// sample returns what an optimizer that whitens is shown: the last rows, which are of every kind.
func (c coach) sample(steps []training.Step) (sample []training.Example) {
	const rows = 120
	for i := len(steps) - 1; c.regimen.Whiten > 0 && i >= 0 && len(sample) < rows; i-- {
		sample = append(sample, steps[i].Examples()...)
	}
	return sample
}

// keep makes a candidate the box's adapter.
func (c coach) keep(ctx context.Context, made *candidate) (err error) {
	if made.version.Digest, err = c.blobs.Put(ctx, made.adapter); err != nil {
		return err
	}
	made.record.Adapter = made.version.Digest
	return c.memory.Update(ctx, func(change *memory.Change) (err error) {
		made.version, err = change.AddAdapter(made.version)
		return err
	})
}
