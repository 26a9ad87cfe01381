package app

import (
	"context"
	"fmt"

	"sbox/domain/cognition"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// A base is an open model, which trials share.
type base struct {
	cognition.Model
	record experiment.ModelRecord
}

// A cast is the open models of a run. All trials share one copy of each.
type cast struct {
	models    map[ModelChoice]base
	embedders map[string]ports.Embedder
	rerankers map[string]ports.Reranker
	records   []experiment.ModelRecord
}

func newCast() cast {
	return cast{map[ModelChoice]base{}, map[string]ports.Embedder{}, map[string]ports.Reranker{}, []experiment.ModelRecord{}}
}

// encoders returns an arm's, and their records, whose order does not depend on other arms.
func (c cast) encoders(arm experiment.Arm) (Encoders, []experiment.ModelRecord) {
	embedder, reranker := arm.Encoders()
	var records []experiment.ModelRecord
	for _, source := range []string{embedder, reranker} {
		if record, ok := (experiment.Lock{Models: c.records}).Model(source); ok {
			records = append(records, record)
		}
	}
	return Encoders{c.embedders[embedder], c.rerankers[reranker]}, records
}

// openModels returns the models that the arms need.
func (l Lab) openModels(ctx context.Context, arms []experiment.Arm, pins experiment.Lock) (cast, error) {
	c := newCast()
	for _, arm := range arms {
		if err := l.equip(ctx, &c, arm, pins); err != nil {
			return c, err
		}
	}
	for _, arm := range arms {
		if model, open := c.models[modelOf(arm)]; open && arm.LoRA != nil {
			if err := checkLoRA(ctx, model.Model, *arm.LoRA); err != nil {
				return c, fmt.Errorf("arm %s: %w", arm.Name, err)
			}
		}
	}
	return c, nil
}

// equip opens what an arm needs and a cast lacks.
func (l Lab) equip(ctx context.Context, c *cast, arm experiment.Arm, pins experiment.Lock) (err error) {
	var record experiment.ModelRecord
	choices := voicesOf(arm)
	if arm.NeedsModel() {
		choices = append(choices, modelOf(arm))
	}
	for _, choice := range choices {
		if _, open := c.models[choice]; open {
			continue
		}
		var model ports.Model
		if model, record, err = openPinned(ctx, l, l.OpenModel, choice, pins); err != nil {
			return err
		}
		speaker, err := speaking(model)
		if err != nil {
			return err
		}
		c.models[choice], c.records = base{speaker, record}, append(c.records, record)
	}
	embedder, reranker := arm.Encoders()
	if embedder != "" && c.embedders[embedder] == nil {
		if c.embedders[embedder], record, err = openPinned(ctx, l, l.OpenEmbedder, ModelChoice{Source: embedder}, pins); err != nil {
			return fmt.Errorf(`open the embedder, which embedder = "none" in a memory block does without: %w`, err)
		}
		c.records = append(c.records, record)
	}
	if reranker != "" && c.rerankers[reranker] == nil {
		if c.rerankers[reranker], record, err = openPinned(ctx, l, l.OpenReranker, ModelChoice{Source: reranker}, pins); err != nil {
			return fmt.Errorf(`open the reranker, which reranker = "none" in a memory block does without: %w`, err)
		}
		c.records = append(c.records, record)
	}
	return nil
}

// openPinned opens a model. One that has moved on since it was pinned is fetched at its
// pinned revision.
func openPinned[M interface{ Info() ports.ModelInfo }](ctx context.Context, l Lab, open Opener[M], choice ModelChoice, pins experiment.Lock) (M, experiment.ModelRecord, error) {
	model, revision, err := open(ctx, choice)
	if err != nil {
		return model, experiment.ModelRecord{}, err
	}
	if pin, ok := pins.Model(choice.Source); ok && pin.Revision != "" && pin.Revision != revision {
		choice.Revision = pin.Revision
		if pinned, at, err := open(ctx, choice); err == nil {
			model, revision = pinned, at
		} else {
			l.Log.Warn().Err(err).Msg("the locked revision of the model cannot be had")
		}
	}
	info := model.Info()
	return model, experiment.ModelRecord{
		Source: choice.Source, Revision: revision, Family: info.Family, Parameters: info.Parameters,
		Weights: info.Weights, Tokenizer: info.Tokenizer, Precision: info.Precision, Device: info.Device, Kernels: info.Kernels,
	}, nil
}

// checkLoRA fails, before any trial has spent its time, if a model cannot have
// such an adapter.
func checkLoRA(ctx context.Context, model ports.Model, lora training.LoRA) error {
	trainer, err := ability[ports.Trainer](model, "train")
	if err != nil {
		return err
	}
	session, err := trainer.Train(ctx, ports.TrainingStart{LoRA: lora})
	if err != nil {
		return ports.Invalid(err)
	}
	return session.Close()
}
