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
	"sbox/ports"
)

// A Lab has what experiments need from the machine that they run on.
type Lab struct {
	OpenModel    Opener[ports.Model]
	OpenEmbedder Opener[ports.Embedder]
	OpenReranker Opener[ports.Reranker]
	// NewDesk returns an empty folder that is on no disk, for a trial that converses.
	NewDesk func() ports.Desk
	// OpenEngine returns a search service, and Snapshots holds the replies that the lock file pins.
	OpenEngine func(name string, allow []string) (ports.Engine, error)
	Snapshots  ports.Blobs
	Cache      ports.Cache
	Judge      ports.Judge
	Meter      ports.Meter
	Progress   ports.Progress
	Log        zerolog.Logger
	Build      experiment.Build
	Hardware   experiment.Hardware

	turns     *turns
	snapshots *snapshots
}

// An Opener returns a model, and the hub revision that it has. The opener owns the model.
type Opener[M any] func(context.Context, ModelChoice) (M, string, error)

// A ModelChoice names a model. An empty revision is the latest, and an empty precision or
// device the default.
type ModelChoice struct {
	Source, Revision string
	Precision        experiment.Precision
	Device           experiment.Device
}

func modelOf(arm experiment.Arm) ModelChoice {
	return ModelChoice{Source: arm.Model, Precision: arm.Precision, Device: arm.Device}
}

// voicesOf returns the models that an arm's roles speak with.
func voicesOf(arm experiment.Arm) (choices []ModelChoice) {
	for _, source := range arm.Voices() {
		choices = append(choices, ModelChoice{Source: source, Precision: arm.Precision, Device: arm.Device})
	}
	return choices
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
