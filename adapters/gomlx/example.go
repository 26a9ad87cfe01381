package gomlx

import (
	"cmp"
	"fmt"
	"slices"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/domain/training"
	"sbox/ports"
)

// A sequence is an example's tokens. The last few are targets, and at least one
// comes before them.
type sequence struct {
	tokens  []int
	targets int
	anchor  bool
	weight  float32
}

// Measure implements [ports.Trainer]. The start token counts where there is one.
func (b *base) Measure(example training.Example) (training.Size, error) {
	s, err := b.encode(example)
	return training.Size{Tokens: len(s.tokens), Targets: s.targets}, err
}

func (b *base) encode(example training.Example) (sequence, error) {
	if !finiteAndNotNegative(example.Weight) {
		return sequence{}, fmt.Errorf("the example %s has the weight %v, which must be a finite number from 0 up", excerpt(example.Prompt), example.Weight)
	}
	s := sequence{anchor: example.Anchor, weight: float32(cmp.Or(example.Weight, 1))}
	if b.info.Chat && example.Prompt != "" {
		var err error
		if s.tokens, s.targets, err = b.asReply(example); err != nil {
			return sequence{}, err
		}
	} else {
		s.tokens, s.targets = b.asText(example)
	}
	if s.targets == 0 {
		return sequence{}, fmt.Errorf("the example %s has no target: give it an answer", excerpt(example.Prompt))
	}
	if s.targets == len(s.tokens) {
		s.tokens = slices.Insert(s.tokens, 0, b.spec.Start)
	}
	if len(s.tokens) > b.spec.Context {
		return sequence{}, fmt.Errorf("the example %s is %w: it has %d tokens, and the limit is %d",
			excerpt(example.Prompt+example.Answer), ports.ErrTooLong, len(s.tokens), b.spec.Context)
	}
	return s, nil
}

// asText returns an example's tokens, and counts those that reach into its answer.
func (b *base) asText(example training.Example) (tokens []int, targets int) {
	tokens = slices.Clone(b.bpe.Prefix)
	for _, token := range b.bpe.Cut(example.Prompt + example.Answer) {
		if tokens = append(tokens, token.ID); token.End > len(example.Prompt) {
			targets++
		}
	}
	if example.End {
		return append(tokens, b.spec.Ends[0]), targets + 1
	}
	return tokens, targets
}

func (b *base) encodeAll(examples []training.Example) ([]sequence, error) {
	sequences := make([]sequence, len(examples))
	for i, example := range examples {
		var err error
		if sequences[i], err = b.encode(example); err != nil {
			return nil, err
		}
	}
	return sequences, nil
}

// excerpt quotes enough of a text to find it by.
func excerpt(text string) string {
	const length = 40
	if runes := []rune(text); len(runes) > length {
		text = string(runes[:length]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

// inputs leaves out the last token, since nothing is predicted from it.
func (s sequence) inputs() []int { return s.tokens[:len(s.tokens)-1] }

// group divides sequences within limits, in which a target is the unit of load.
func group(sequences []sequence, limits trie.Limits) [][]int {
	rows := make([]trie.Row, len(sequences))
	for i, s := range sequences {
		rows[i] = trie.Row{Tokens: s.inputs(), Load: s.targets}
	}
	return trie.Group(rows, limits)
}

// pack returns the trie of some sequences, and their targets in order.
func pack(sequences []sequence, members []int) (*trie.Trie, []engine.Target) {
	tree := &trie.Trie{}
	var targets []engine.Target
	for _, member := range members {
		s := sequences[member]
		path := tree.Insert(s.inputs())
		for i := len(path) - s.targets; i < len(path); i++ {
			targets = append(targets, engine.Target{Node: path[i], Token: s.tokens[i+1], Weight: s.weight})
		}
	}
	return tree, targets
}
