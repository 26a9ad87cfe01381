package gomlx

import (
	"context"
	"slices"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/ports"
)

// States implements [ports.Revealer].
func (v *view) States(ctx context.Context, text string) ([]ports.State, error) {
	tokens, _, err := v.encodePrompt(ports.Prompt{Text: text})
	if err != nil {
		return nil, err
	}
	tree, states := &trie.Trie{}, make([]ports.State, len(tokens))
	return states, v.engine.Take(ctx, v.adapter, func(turn *engine.Turn) error {
		return turn.Reveal(ctx, tree, tree.Insert(tokens), func(i int, state []float32) {
			states[i] = ports.State{ID: tokens[i], Text: valid(v.bpe.Text(tokens[i])), Values: slices.Clone(state)}
		})
	})
}
