// Package llama is the Llama family, as Transformers stores it: rotary positions, heads
// that share keys and values, RMS normalisation before each half of a block, and a gated
// MLP. Package layer has the legend of shapes.
package llama

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
)

// A Model is a Llama of any size.
type Model struct {
	spec           layer.Spec
	heads          layer.Heads
	tokens, rotary *layer.Embedding
	blocks         []block
	norm           *layer.RMSNorm
}

type block struct {
	attentionNorm, mlpNorm                   *layer.RMSNorm
	query, key, value, merge, gate, up, down *layer.Linear
}

// Load checks that the loader's file holds exactly the model of c.
func Load(c Config, from *layer.Loader) (*Model, error) {
	from.OptionalPrefix("model.")
	m := &Model{
		spec:   layer.Spec{Family: "llama", Vocabulary: c.Vocabulary, Context: c.Context, Start: c.Start, Ends: c.Ends},
		heads:  layer.Heads{Count: c.Heads, Shared: c.SharedHeads, Size: c.HeadSize},
		tokens: from.Embedding("model.embed_tokens", c.Vocabulary, c.Width),
		rotary: layer.Rotary(c.Context, c.frequencies(), nil),
		norm:   from.RMSNorm("model.norm", c.Width, c.Epsilon),
	}
	withBias := map[bool]func(string, int, int) *layer.Linear{false: from.Linear, true: from.Affine}
	attention, mlp := withBias[c.AttentionBias], withBias[c.MLPBias]
	for i := 0; i < c.Layers && !from.Failed(); i++ {
		path := fmt.Sprintf("model.layers.%d.", i)
		b := block{
			attentionNorm: from.RMSNorm(path+"input_layernorm", c.Width, c.Epsilon),
			query:         attention(path+"self_attn.q_proj", c.Width, c.Heads*c.HeadSize),
			key:           attention(path+"self_attn.k_proj", c.Width, c.SharedHeads*c.HeadSize),
			value:         attention(path+"self_attn.v_proj", c.Width, c.SharedHeads*c.HeadSize),
			merge:         attention(path+"self_attn.o_proj", c.Heads*c.HeadSize, c.Width),
			mlpNorm:       from.RMSNorm(path+"post_attention_layernorm", c.Width, c.Epsilon),
			gate:          mlp(path+"mlp.gate_proj", c.Width, c.Inner),
			up:            mlp(path+"mlp.up_proj", c.Width, c.Inner),
			down:          mlp(path+"mlp.down_proj", c.Inner, c.Width),
		}
		from.Ignore(path + "self_attn.rotary_emb.inv_freq") // Old files store it.
		m.blocks = append(m.blocks, b)
		m.spec.Projections = append(m.spec.Projections, b.query, b.key, b.value, b.merge, b.gate, b.up, b.down)
	}
	m.spec.Head = m.tokens.Tied()
	if !c.Tied || from.Has("lm_head.weight") {
		m.spec.Head = from.Linear("lm_head", c.Width, c.Vocabulary)
	}
	return m, from.Finish(&m.spec)
}

// Spec implements [layer.Network].
func (m *Model) Spec() layer.Spec { return m.spec }

// States implements [layer.Network].
func (m *Model) States(pass *layer.Pass) *graph.Node {
	x, turns := m.tokens.Forward(pass, pass.Tokens), m.rotary.Forward(pass, pass.Positions) // [T, W]
	for i, b := range m.blocks {
		h := b.attentionNorm.Forward(pass, x)
		mixed := m.heads.Attend(pass, pass.Rotate(b.query.Forward(pass, h), turns), pass.Rotate(b.key.Forward(pass, h), turns), b.value.Forward(pass, h), i, 0)
		if i == len(m.blocks)-1 {
			x, mixed = pass.Narrow(x), pass.Narrow(mixed) // [N, W]
		}
		x = graph.Add(x, b.merge.Forward(pass, mixed))
		h = b.mlpNorm.Forward(pass, x)
		x = graph.Add(x, b.down.Forward(pass, graph.Mul(pass.Activate(b.gate.Forward(pass, h), kernel.SiLU), b.up.Forward(pass, h))))
	}
	return m.norm.Forward(pass, x)
}
