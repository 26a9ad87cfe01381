package app

import (
	"context"

	"sbox/domain/cognition"
	"sbox/domain/training"
	"sbox/ports"
)

// A lens is an engine that runs another model than its own, and is charged for that too.
type lens struct {
	cognition.Model
	engine *engine
}

func through[T any](l lens, work func() (T, error)) (T, error) {
	own := l.engine.Model
	l.engine.Model = l.Model
	defer func() { l.engine.Model = own }()
	return work()
}

func (l lens) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	return through(l, func() ([]ports.Completion, error) { return l.engine.Generate(ctx, prompts) })
}

func (l lens) Score(ctx context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	return through(l, func() ([]ports.Likelihood, error) { return l.engine.Score(ctx, examples) })
}
