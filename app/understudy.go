package app

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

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

func (u understudy) Info() ports.ModelInfo { return u.info }

func (u understudy) Generate(_ context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	completions := make([]ports.Completion, len(prompts))
	for i, p := range prompts {
		completions[i] = ports.Completion{PromptTokens: len(u.Tokenize(p.Text)), Tokens: make([]ports.Prediction, p.MaxTokens)}
		for _, m := range p.Messages {
			completions[i].PromptTokens += len(u.Tokenize(m.Content))
		}
		if p.Temperature > 0 { // What is sampled is trained on, so it needs a length.
			completions[i].Text = strings.Repeat(" word", p.MaxTokens)
		}
	}
	n := min(len(prompts), sampleSize)
	sample := slices.Clone(prompts[:n])
	u.load.generate.add(spendOf(u.info, completions, generated), spendOf(u.info, completions[:n], generated), func(ctx context.Context) error {
		_, err := u.Model.Generate(ctx, sample)
		return err
	})
	return completions, nil
}

func (u understudy) Score(_ context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	scorer, err := ability[ports.Scorer](u.Model, "score a text")
	if err != nil {
		return nil, err
	}
	likelihoods := make([]ports.Likelihood, len(examples))
	for i, example := range examples {
		size, err := u.Measure(example)
		if err != nil {
			return nil, err
		}
		likelihoods[i] = ports.Likelihood{Tokens: size.Tokens, Targets: make([]ports.Prediction, size.Targets)}
	}
	n := min(len(examples), sampleSize)
	sample := slices.Clone(examples[:n])
	u.load.score.add(spendOf(u.info, likelihoods, scored), spendOf(u.info, likelihoods[:n], scored), func(ctx context.Context) error {
		_, err := scorer.Score(ctx, sample)
		return err
	})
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
	return &rehearsal{u, start.LoRA, history}, err
}

// A rehearsal's adapter is a digest of its steps, so that equal trainings are seen
// to share what follows them.
type rehearsal struct {
	understudy
	lora    training.LoRA
	history string
}

func (r *rehearsal) Step(_ context.Context, batch []training.Example, learningRate float64) (_ float64, err error) {
	spend := experiment.Spend{Steps: 1}
	for _, example := range batch {
		size, err := r.Measure(example)
		if err != nil {
			return 0, err
		}
		spend = spend.Plus(experiment.Spend{Tokens: int64(size.Tokens), FLOPs: r.info.Shape.Row(example, size, r.lora.Full)})
	}
	r.load.train.add(spend, spend, func(ctx context.Context) error {
		session, err := r.load.scratch(ctx, r.Model, r.lora)
		if err == nil {
			_, err = session.Step(ctx, batch, 0) // at a rate of zero, nothing is learned
		}
		return err
	})
	r.history, err = digest(r.history, batch, learningRate)
	return 0, err
}

func (r *rehearsal) Adapter() ([]byte, error)    { return []byte(r.history), nil }
func (r *rehearsal) Checkpoint() ([]byte, error) { return r.Adapter() }
func (r *rehearsal) Close() error                { return nil }
