// Package app holds sbox's use cases: checking, planning, running and comparing
// experiments, and teaching and asking a box.
package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"

	"github.com/rs/zerolog"

	"sbox/domain/cognition"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// A Lab has what experiments need from the machine that they run on.
type Lab struct {
	// OpenModel returns the model for an arm's source, at a hub revision if one is
	// given, and the revision that it has. The opener owns the model.
	OpenModel func(ctx context.Context, source, revision string) (ports.Model, string, error)
	Cache     ports.Cache
	Judge     ports.Judge
	Meter     ports.Meter
	Progress  ports.Progress
	Log       zerolog.Logger
	Build     experiment.Build
	Hardware  experiment.Hardware
}

// A base is an open model, which trials share.
type base struct {
	cognition.Model
	record experiment.ModelRecord
}

// openModels returns the models that the arms need, by source. A hub model that
// has moved on since it was pinned is fetched at its pinned revision.
func (l Lab) openModels(ctx context.Context, arms []experiment.Arm, pins experiment.Lock) (map[string]base, []experiment.ModelRecord, error) {
	models := map[string]base{}
	records := []experiment.ModelRecord{}
	for _, arm := range arms {
		if _, open := models[arm.Model]; open || !arm.NeedsModel() {
			continue
		}
		model, err := l.openModel(ctx, arm.Model, "")
		if err != nil {
			return nil, nil, err
		}
		if pin, ok := pins.Model(arm.Model); ok && pin.Revision != "" && pin.Revision != model.record.Revision {
			if pinned, err := l.openModel(ctx, arm.Model, pin.Revision); err == nil {
				model = pinned
			} else {
				l.Log.Warn().Err(err).Msg("the locked revision of the model cannot be had")
			}
		}
		models[arm.Model], records = model, append(records, model.record)
	}
	for _, arm := range arms {
		if model, open := models[arm.Model]; open && arm.LoRA != nil {
			if err := checkLoRA(ctx, model.Model, *arm.LoRA); err != nil {
				return nil, nil, fmt.Errorf("arm %s: %w", arm.Name, err)
			}
		}
	}
	return models, records, nil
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

func (l Lab) openModel(ctx context.Context, source, revision string) (base, error) {
	opened, revision, err := l.OpenModel(ctx, source, revision)
	if err != nil {
		return base{}, err
	}
	model, err := speaking(opened)
	info := opened.Info()
	return base{model, experiment.ModelRecord{
		Source: source, Revision: revision, Family: info.Family, Parameters: info.Parameters,
		Weights: info.Weights, Tokenizer: info.Tokenizer, Precision: info.Precision,
	}}, err
}

func speaking(model ports.Model) (cognition.Model, error) {
	return ability[cognition.Model](model, "count tokens")
}

// ability returns a model as one of the ports that it may implement.
func ability[T any](model ports.Model, verb string) (T, error) {
	able, ok := model.(T)
	if !ok {
		return able, ports.Invalid(fmt.Errorf("a %s model cannot %s", model.Info().Family, verb))
	}
	return able, nil
}

// digest returns the SHA-256 of some plain data.
func digest(parts ...any) (string, error) {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(parts); err != nil {
		return "", fmt.Errorf("hash a request: %w", err)
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
