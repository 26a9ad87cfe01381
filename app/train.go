package app

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// checkpointInterval bounds the training that a kill can lose. A full fine-tuning's checkpoint
// is three times the model, and is saved only on an interrupt.
const checkpointInterval = 30 * time.Second

// trained is a training's result, or its state so far.
type trained struct {
	// State is the adapter, or a checkpoint while steps remain.
	State  []byte    `json:"state"`
	Losses []float64 `json:"losses"`
}

// train continues the engine's adapter, whose bytes are in start, through the
// steps. It is charged spend.
func (e *engine) train(ctx context.Context, start ports.TrainingStart, steps []training.Step, spend experiment.Spend) (trained, error) {
	// The request names no fact or lesson, so that equal text shares its work.
	request := []any{"train", start.LoRA, start.Optimizer, start.Seed}
	for _, step := range steps {
		request = append(request, step.LearningRate, step.Examples())
	}
	var checkpoint string
	result, err := remember(ctx, e, request, func(key string) (result trained, cost experiment.Cost, err error) {
		if checkpoint, err = digest(key, "checkpoint"); err == nil {
			result, cost, err = e.trainFrom(ctx, checkpoint, start, steps)
		}
		cost.Spend = spend
		return result, cost, err
	})
	if err == nil && checkpoint != "" {
		if err := e.lab.Cache.Delete(ctx, checkpoint); err != nil {
			e.lab.Log.Debug().Err(err).Msg("a checkpoint was left in the cache")
		}
	}
	return result, err
}

// trainFrom takes the steps that the checkpoint has not, and returns the time that
// those in the checkpoint took.
func (e *engine) trainFrom(ctx context.Context, checkpoint string, start ports.TrainingStart, steps []training.Step) (trained, experiment.Cost, error) {
	session, before, err := e.begin(ctx, checkpoint, start, len(steps))
	if err != nil {
		return trained{}, experiment.Cost{}, err
	}
	defer session.Close()
	task := e.lab.Progress.Begin(e.title, int64(len(steps)), ports.Steps)
	defer task.End()

	losses, began := before.Result.Losses, e.lab.Meter.Read()
	saved := began
	save := func() error {
		state, err := session.Checkpoint()
		if saved = e.lab.Meter.Read(); err == nil {
			e.save(ctx, checkpoint, entry[trained]{Result: trained{state, losses}, Cost: before.Cost.Plus(between(began, saved))})
		}
		return err
	}
	for _, step := range steps[len(losses):] {
		stepBegan := e.lab.Meter.Read().Now
		loss, err := session.Step(ctx, step.Examples(), step.LearningRate)
		switch {
		case err != nil && ctx.Err() != nil:
			return trained{}, experiment.Cost{}, errors.Join(ctx.Err(), save())
		case errors.Is(err, ports.ErrDiverged):
			err = fmt.Errorf("%w; lower learning_rate", err)
		case err == nil:
			losses = append(losses, loss)
			e.lab.Log.Debug().Msgf("%s: step %d of %d, loss %.4f", e.title, len(losses), len(steps), loss)
			task.Set(int64(len(losses)))
			// The next step is taken to last as long as this one.
			if now := e.lab.Meter.Read().Now; now.Sub(saved.Now)+now.Sub(stepBegan) > checkpointInterval && !start.LoRA.Full {
				err = save()
			}
		}
		if err != nil {
			return trained{}, experiment.Cost{}, fmt.Errorf("after %d steps: %w", len(losses), err)
		}
	}
	adapter, err := session.Adapter()
	return trained{adapter, losses}, before.Cost, err
}

// begin returns a training at its checkpoint, with what that had done, or at its
// start if the cache has none that can be used.
func (e *engine) begin(ctx context.Context, checkpoint string, start ports.TrainingStart, steps int) (ports.Training, entry[trained], error) {
	var before entry[trained]
	trainer, err := ability[ports.Trainer](e.Model, "train")
	if err != nil {
		return nil, before, err
	}
	if e.load(ctx, checkpoint, &before) {
		if done := len(before.Result.Losses); done <= steps && len(before.Result.State) > 0 {
			resumed := start
			resumed.Checkpoint = before.Result.State
			if session, err := trainer.Train(ctx, resumed); !errors.Is(err, ports.ErrBadAdapter) {
				e.lab.Log.Info().Msgf("%s: resuming at step %d of %d", e.title, done, steps)
				return session, before, err
			}
		}
		e.lab.Log.Warn().Msgf("%s: the checkpoint cannot be used, so the training starts again", e.title)
	}
	session, err := trainer.Train(ctx, start)
	return session, entry[trained]{}, err
}
