// Package gpt2 is the GPT-2 family, as Transformers or build-nanogpt stores it: learned
// positions, normalisation before each half of a block, the tanh form of GELU,
// and an output layer that shares the token table unless the file has its own.
// Dropout is off, in training too. Package layer has the legend of shapes.
package gpt2

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/layer"
)

// A Model is a GPT-2 of any size.
type Model struct {
	spec              layer.Spec
	heads             int
	tokens, positions *layer.Embedding
	blocks            []block
	norm              *layer.Norm
}

type block struct {
	attentionNorm, mlpNorm *layer.Norm
	qkv, merge, up, down   *layer.Linear
}

// Load checks that the loader's file holds exactly the model of c.
func Load(c Config, from *layer.Loader) (*Model, error) {
	from.OptionalPrefix("transformer.")
	m := &Model{
		spec: layer.Spec{
			Family: "gpt2", Vocabulary: c.Vocabulary, Context: c.Context, Start: c.Start, Ends: []int{c.End},
		},
		heads:     c.Heads,
		tokens:    from.Embedding("transformer.wte", c.Vocabulary, c.Width),
		positions: from.Embedding("transformer.wpe", c.Context, c.Width),
		norm:      from.LayerNorm("transformer.ln_f", c.Width, c.Epsilon),
	}
	linear := from.Conv1D
	if c.transposed {
		linear = from.Affine
	}
	for i := 0; i < c.Layers && !from.Failed(); i++ {
		path := fmt.Sprintf("transformer.h.%d.", i)
		b := block{
			attentionNorm: from.LayerNorm(path+"ln_1", c.Width, c.Epsilon),
			qkv:           linear(path+"attn.c_attn", c.Width, 3*c.Width),
			merge:         linear(path+"attn.c_proj", c.Width, c.Width),
			mlpNorm:       from.LayerNorm(path+"ln_2", c.Width, c.Epsilon),
			up:            linear(path+"mlp.c_fc", c.Width, c.Inner),
			down:          linear(path+"mlp.c_proj", c.Inner, c.Width),
		}
		// Some files store the causal mask and its fill value.
		from.Ignore(path + "attn.bias")
		from.Ignore(path + "attn.masked_bias")
		m.blocks = append(m.blocks, b)
		m.spec.Projections = append(m.spec.Projections, b.qkv, b.merge, b.up, b.down)
	}
	m.spec.Head = m.tokens.Tied()
	if c.transposed {
		from.Ignore("lm_head.weight") // It is the token table, under a second name.
	} else if !c.Tied || from.Has("lm_head.weight") {
		m.spec.Head = from.Linear("lm_head", c.Width, c.Vocabulary)
	}
	return m, from.Finish(&m.spec)
}

// Spec implements [layer.Network].
func (m *Model) Spec() layer.Spec { return m.spec }

// States implements [layer.Network].
func (m *Model) States(pass *layer.Pass) *graph.Node {
	x := graph.Add(m.tokens.Forward(pass, pass.Tokens), m.positions.Forward(pass, pass.Positions)) // [T, W]
	for i, b := range m.blocks {
		mixed := pass.Attention(b.qkv.Forward(pass, b.attentionNorm.Forward(pass, x)), i, m.heads, 0)
		if i == len(m.blocks)-1 {
			// No token reads another from here on, so only the outputs matter.
			x, mixed = pass.Narrow(x), pass.Narrow(mixed) // [N, W]
		}
		x = graph.Add(x, b.merge.Forward(pass, mixed))
		x = graph.Add(x, b.down.Forward(pass, pass.GELU(b.up.Forward(pass, b.mlpNorm.Forward(pass, x)))))
	}
	return m.norm.Forward(pass, x)
}
