package gomlx

import (
	"errors"
	"math"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest"
)

// A drift is how far a precision may be from float32, in nats a token.
type drift struct {
	// score is the mean distance of log-probabilities, and loss the largest in ten steps of training.
	score, loss float64
}

// checkPrecisions also requires each precision to differ from float32.
func checkPrecisions(t *testing.T, path string, r reference, limits map[string]drift) {
	t.Helper()
	observe := func(precision string) (logProbs, losses []float32) {
		model := openIn(t, path, precision)
		defer func() { check(t, model.Close()) }()
		if got := model.Info().Precision; got != precision {
			t.Errorf("the precision is %q, want %q", got, precision)
		}
		var examples []training.Example
		for _, prompt := range r.Prompts {
			examples = append(examples, training.Example{Answer: prompt.Text, End: true})
		}
		likelihoods, err := model.Score(t.Context(), examples)
		check(t, err)
		for _, likelihood := range likelihoods {
			for _, target := range likelihood.Targets {
				logProbs = append(logProbs, float32(target.LogProb))
			}
		}
		run := begin(t, model, ports.TrainingStart{LoRA: r.Training.LoRA, Optimizer: r.Training.Optimizer})
		for range 10 {
			losses = append(losses, float32(step(t, run, r.Training.Batches[0], r.Training.LearningRate)))
		}
		t.Logf("%s: the loss goes from %.3f to %.3f", precision, losses[0], losses[9])
		return logProbs, losses
	}
	wantLogProbs, wantLosses := observe("float32")
	for precision, limit := range limits {
		logProbs, losses := observe(precision)
		var mean float64
		for i, want := range wantLogProbs {
			mean += math.Abs(float64(logProbs[i]-want)) / float64(len(logProbs))
		}
		t.Logf("%s: log-probabilities are off by %.1e on average", precision, mean)
		if !(mean > 0 && mean <= limit.score) {
			t.Errorf("%s: log-probabilities are off by %g on average, want above 0 and at most %g", precision, mean, limit.score)
		}
		wantClose(t, precision+" losses", losses, wantLosses, limit.loss)
	}
}

func TestPrecisionsStayNearFloat32(t *testing.T) {
	checkPrecisions(t, tinyPath, readReference(t, "tiny-gpt2"), map[string]drift{"bfloat16": {0.02, 0.02}, "int8": {0.05, 0.05}})
}

func TestEveryPrecisionKeepsTheContracts(t *testing.T) {
	for _, precision := range []string{"bfloat16", "int8"} {
		model := openIn(t, tinyPath, precision)
		t.Run(precision+" generator", func(t *testing.T) { portstest.Generator(t, model) })
		t.Run(precision+" scorer", func(t *testing.T) { portstest.Scorer(t, model) })
		t.Run(precision+" trainer", func(t *testing.T) { portstest.Trainer(t, model) })
	}
}

func TestAnUnknownPrecisionIsRefused(t *testing.T) {
	_, err := Open(folderAt(t, tinyPath), Options{Precision: "float16"})
	wantError(t, err, `"float16"`, `"bfloat16"`, `"int8"`)
	if !errors.Is(err, ports.ErrInvalid) {
		t.Errorf("%v is not the user's mistake", err)
	}
}
