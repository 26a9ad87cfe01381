package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"

	"sbox/domain/cognition"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// An understudy stands in for a model while a plan is made. It counts tokens with
// the model's own tokenizer, notes the work that it is given, and computes nothing.
type understudy struct {
	cognition.Model
	info ports.ModelInfo
	load *workload
}

// A workload is the work that a run would leave to one model, with some of it as a
// sample to time.
type workload struct {
	generate, score, train experiment.Spend
	prompts                []ports.Prompt
	examples               []training.Example
}

// sampleSize is how many prompts, and how many examples, are timed.
const sampleSize = 24

func (u understudy) Info() ports.ModelInfo { return u.info }

func (u understudy) Generate(_ context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	completions := make([]ports.Completion, len(prompts))
	for i, p := range prompts {
		completions[i] = ports.Completion{PromptTokens: len(u.Tokenize(p.Text)), Tokens: make([]ports.Prediction, p.MaxTokens)}
		u.load.generate = u.load.generate.Plus(forward(u.info, generated(completions[i])))
		if len(u.load.prompts) < sampleSize {
			u.load.prompts = append(u.load.prompts, p)
		}
	}
	return completions, nil
}

func (u understudy) Score(_ context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	likelihoods := make([]ports.Likelihood, len(examples))
	for i, example := range examples {
		size, err := u.Measure(example)
		if err != nil {
			return nil, err
		}
		likelihoods[i] = ports.Likelihood{Tokens: size.Tokens, Targets: make([]ports.Prediction, size.Targets)}
		u.load.score = u.load.score.Plus(forward(u.info, size))
		u.load.sample(example)
	}
	return likelihoods, nil
}

func (u understudy) Measure(example training.Example) (training.Size, error) {
	trainer, err := ability[ports.Trainer](u.Model, "train")
	if err != nil {
		return training.Size{}, err
	}
	return trainer.Measure(example)
}

func (u understudy) Adapted(adapter []byte) (ports.Model, error) {
	sum := sha256.Sum256(adapter)
	u.info.Adapter = hex.EncodeToString(sum[:])
	return u, nil
}

func (u understudy) Train(_ context.Context, start ports.TrainingStart) (ports.Training, error) {
	history, err := digest(start)
	return &rehearsal{u, history}, err
}

// A rehearsal's adapter is a digest of its steps, so that equal trainings are seen
// to share what follows them.
type rehearsal struct {
	understudy
	history string
}

func (r *rehearsal) Step(_ context.Context, batch []training.Example, learningRate float64) (_ float64, err error) {
	r.load.train.Steps++
	for _, example := range batch {
		size, err := r.Measure(example)
		if err != nil {
			return 0, err
		}
		r.load.train = r.load.train.Plus(experiment.Spend{Tokens: int64(size.Tokens), FLOPs: r.info.Shape.Step(size)})
		r.load.sample(example)
	}
	r.history, err = digest(r.history, batch, learningRate)
	return 0, err
}

func (r *rehearsal) Adapter() ([]byte, error)    { return []byte(r.history), nil }
func (r *rehearsal) Checkpoint() ([]byte, error) { return r.Adapter() }
func (r *rehearsal) Close() error                { return nil }

func (w *workload) sample(example training.Example) {
	if len(w.examples) < sampleSize {
		w.examples = append(w.examples, example)
	}
}

// trainingDrag is how much longer a nominal FLOP takes in training than in scoring,
// whose batches are larger and share more. It is measured on GPT-2 124M.
const trainingDrag = 1.3

// estimate returns the workload with the time that it would take, from the model's
// speed on the sample.
func (w *workload) estimate(ctx context.Context, model cognition.Model, meter ports.Meter) (experiment.Cost, error) {
	cost := experiment.Cost{Spend: w.generate.Plus(w.score).Plus(w.train)}
	// add times a call on its second run, the first having loaded and compiled.
	add := func(flops float64, call func() (experiment.Spend, error)) error {
		if flops == 0 {
			return nil
		}
		if _, err := call(); err != nil {
			return err
		}
		start := meter.Read()
		sampled, err := call()
		took, times := between(start, meter.Read()), flops/float64(max(1, sampled.FLOPs))
		cost = cost.Plus(experiment.Cost{Seconds: took.Seconds * times, CPUSeconds: took.CPUSeconds * times})
		return err
	}
	err := add(float64(w.generate.FLOPs), func() (experiment.Spend, error) {
		completions, err := model.Generate(ctx, w.prompts)
		return spendOf(model.Info(), completions, generated), err
	})
	if err != nil {
		return cost, fmt.Errorf("generate: %w", err)
	}
	err = add(float64(w.score.FLOPs)+trainingDrag*float64(w.train.FLOPs), func() (experiment.Spend, error) {
		scorer, err := ability[ports.Scorer](model, "score a text")
		if err != nil {
			return experiment.Spend{}, err
		}
		likelihoods, err := scorer.Score(ctx, w.examples)
		return spendOf(model.Info(), likelihoods, scored), err
	})
	return cost, err
}
