package gomlx

import (
	"context"
	"slices"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/domain/training"
	"sbox/ports"
)

// Score implements [ports.Scorer]. It fails as [Model.Measure] does.
func (v *view) Score(ctx context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	sequences, err := v.encodeAll(examples)
	if err != nil {
		return nil, err
	}
	return v.likelihoods(ctx, sequences)
}

func (v *view) likelihoods(ctx context.Context, sequences []sequence) ([]ports.Likelihood, error) {
	likelihoods := make([]ports.Likelihood, len(sequences))
	err := v.engine.Take(ctx, v.adapter, func(turn *engine.Turn) error {
		for _, members := range group(sequences, trie.Limits{Nodes: v.engine.Capacity(), Load: v.engine.Capacity()}) {
			tree, targets := pack(sequences, members)
			predictions, err := score(ctx, turn, tree, targets)
			if err != nil {
				return err
			}
			for _, member := range members {
				s := sequences[member]
				likelihoods[member] = ports.Likelihood{Targets: slices.Clip(predictions[:s.targets]), Tokens: len(s.tokens)}
				predictions = predictions[s.targets:]
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return likelihoods, nil
}

func score(ctx context.Context, turn *engine.Turn, tree *trie.Trie, targets []engine.Target) ([]ports.Prediction, error) {
	nodes, predictions := make([]int, len(targets)), make([]ports.Prediction, len(targets))
	for i, target := range targets {
		nodes[i] = target.Node
	}
	err := turn.Predict(ctx, tree, nodes, func(i int, next engine.Distribution) { predictions[i] = opinion(next, targets[i].Token) })
	return predictions, err
}

func opinion(next engine.Distribution, token int) ports.Prediction {
	logit := next.Logits[token]
	return ports.Prediction{
		ID:        token,
		LogProb:   float64(logit) - float64(next.LogTotal),
		Likeliest: logit == kernel.Max(next.Logits),
	}
}
