package portstest

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
)

// A ScoringModel is a model that scores.
type ScoringModel interface {
	ports.Model
	ports.Scorer
}

// Scorer checks the contract of [ports.Scorer].
func Scorer(t *testing.T, model ScoringModel) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, ScoringModel)
	}{
		{"keeps examples apart", scorerKeepsExamplesApart},
		{"ignores where the join falls", scorerIgnoresTheJoin},
		{"conditions on the true tokens", scorerFollowsTheAnswer},
		{"agrees with the generator", scorerAgreesWithGenerator},
		{"refuses what does not fit", scorerRefuses},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, model) })
	}
}

func scoreExamples(t *testing.T, scorer ports.Scorer, examples ...training.Example) []ports.Likelihood {
	t.Helper()
	likelihoods, err := scorer.Score(t.Context(), examples)
	mustSucceed(t, err)
	if len(likelihoods) != len(examples) {
		t.Fatalf("%d likelihoods for %d examples", len(likelihoods), len(examples))
	}
	for i, l := range likelihoods {
		if len(l.Targets) == 0 || l.Tokens <= len(l.Targets) {
			t.Fatalf("%+v gives %+v", examples[i], l)
		}
	}
	return likelihoods
}

func scorerKeepsExamplesApart(t *testing.T, model ScoringModel) {
	scoreExamples(t, model)
	examples := []training.Example{
		{Prompt: "Hi", Answer: " there"},
		{Prompt: "Hi", Answer: " there", End: true},
		{Prompt: "Hi", Answer: " again"},
		{Answer: "Hi there"},
		{Prompt: "Hi", End: true},
	}
	for i := range 60 {
		examples = append(examples, training.Example{Prompt: strings.Repeat(fmt.Sprint(i, " "), 1+i), Answer: "is red"})
	}
	for i, together := range scoreExamples(t, model, examples...) {
		alone := scoreExamples(t, model, examples[i])[0]
		if alone.Tokens != together.Tokens || !samePredictions(alone.Targets, together.Targets) {
			t.Errorf("%+v gives\n%+v alone, and\n%+v in a batch", examples[i], alone, together)
		}
	}
}

func scorerIgnoresTheJoin(t *testing.T, model ScoringModel) {
	got := scoreExamples(t, model,
		training.Example{Prompt: "It is ", Answer: "red"},
		training.Example{Prompt: "It is", Answer: " red"},
		training.Example{Prompt: "It is yel", Answer: "low"},
		training.Example{Prompt: "I", Answer: "t"})
	if !samePredictions(got[0].Targets, got[1].Targets) {
		t.Errorf("a space before the join gives %+v, and after it %+v", got[0], got[1])
	}
}

func scorerFollowsTheAnswer(t *testing.T, model ScoringModel) {
	got := scoreExamples(t, model,
		training.Example{Prompt: "It is", Answer: " red and blue", End: true},
		training.Example{Prompt: "It is", Answer: " red"},
		training.Example{Prompt: "It is red", Answer: " and blue"},
		training.Example{Prompt: "It is red and blue", End: true})
	var parts []ports.Prediction
	for _, part := range got[1:] {
		parts = append(parts, part.Targets...)
	}
	if !samePredictions(got[0].Targets, parts) {
		t.Errorf("the whole answer gives %+v, and its parts %+v", got[0].Targets, parts)
	}
}

// scorerAgreesWithGenerator compares the completions that read back as the same tokens.
func scorerAgreesWithGenerator(t *testing.T, model ScoringModel) {
	compared := 0
	for seed := range uint64(40) {
		prompt := ports.Prompt{Text: "It is", MaxTokens: 2, Temperature: 1, TopK: 20, Seed: seed}
		c := generate(t, model, prompt)[0]
		l := scoreExamples(t, model, training.Example{Prompt: prompt.Text, Answer: c.Text, End: c.Finish == ports.FinishEnd})[0]
		if len(c.Tokens) != 2 || len(l.Targets) != 2 || l.Targets[0].ID != c.Tokens[0].ID || l.Targets[1].ID != c.Tokens[1].ID {
			continue
		}
		if compared++; !samePredictions(l.Targets, c.Tokens) {
			t.Errorf("%q was written as %+v, and is scored as %+v", c.Text, c.Tokens, l.Targets)
		}
	}
	if compared == 0 {
		t.Error("no completion reads back as the tokens that were written")
	}
}

func scorerRefuses(t *testing.T, model ScoringModel) {
	long := training.Example{Prompt: strings.Repeat(" a", model.Info().Context), Answer: " a"}
	if _, err := model.Score(t.Context(), []training.Example{long}); !errors.Is(err, ports.ErrTooLong) {
		t.Errorf("got %v, want ErrTooLong", err)
	}
	if _, err := model.Score(cancelledContext(t), []training.Example{{Answer: "Hi"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
}
