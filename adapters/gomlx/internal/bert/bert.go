// Package bert is the BERT family, as Transformers stores it: learned positions
// and token types, attention in both directions, normalisation after each half
// of a block, and the exact form of GELU. Package layer has the legend of shapes.
package bert

import (
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/layer"
)

// A Readout is what a model gives for a text.
type Readout int

// The readouts.
const (
	// EveryToken is the last state of each token.
	EveryToken Readout = iota
	// FirstToken is the last state of [CLS].
	FirstToken
	// Logit is a classifier's one score, from the pooler's view of [CLS].
	Logit
)

// A Model is a BERT of any size.
type Model struct {
	spec                     layer.EncoderSpec
	heads                    int
	tokens, positions, types *layer.Embedding
	norm                     *layer.Norm
	blocks                   []block
	// pooler and classifier are nil unless the readout is a [Logit].
	pooler, classifier *layer.Linear
}

type block struct {
	query, key, value, merge, up, down *layer.Linear
	attentionNorm, mlpNorm             *layer.Norm
}

// Load checks that the loader's file holds exactly the model of c.
func Load(c Config, readout Readout, from *layer.Loader) (*Model, error) {
	from.OptionalPrefix("bert.")
	m := &Model{
		spec:      layer.EncoderSpec{Family: "bert", FirstOnly: readout != EveryToken},
		heads:     c.Heads,
		tokens:    from.Embedding("bert.embeddings.word_embeddings", c.Vocabulary, c.Width),
		positions: from.Embedding("bert.embeddings.position_embeddings", c.Context, c.Width),
		types:     from.Embedding("bert.embeddings.token_type_embeddings", c.Types, c.Width),
		norm:      from.LayerNorm("bert.embeddings.LayerNorm", c.Width, c.Epsilon),
	}
	from.Ignore("bert.embeddings.position_ids") // Some files store the numbers from 0.
	for i := 0; i < c.Layers && !from.Failed(); i++ {
		path := fmt.Sprintf("bert.encoder.layer.%d.", i)
		b := block{
			query:         from.Affine(path+"attention.self.query", c.Width, c.Width),
			key:           from.Affine(path+"attention.self.key", c.Width, c.Width),
			value:         from.Affine(path+"attention.self.value", c.Width, c.Width),
			merge:         from.Affine(path+"attention.output.dense", c.Width, c.Width),
			attentionNorm: from.LayerNorm(path+"attention.output.LayerNorm", c.Width, c.Epsilon),
			up:            from.Affine(path+"intermediate.dense", c.Width, c.Inner),
			down:          from.Affine(path+"output.dense", c.Inner, c.Width),
			mlpNorm:       from.LayerNorm(path+"output.LayerNorm", c.Width, c.Epsilon),
		}
		m.blocks = append(m.blocks, b)
		m.spec.Projections = append(m.spec.Projections, b.query, b.key, b.value, b.merge, b.up, b.down)
	}
	if readout == Logit {
		m.pooler, m.classifier = from.Affine("bert.pooler.dense", c.Width, c.Width), from.Affine("classifier", c.Width, 1)
	} else {
		from.Ignore("bert.pooler.dense.weight")
		from.Ignore("bert.pooler.dense.bias")
	}
	var err error
	if m.spec.Parameters, err = from.Count(); err != nil {
		return nil, err
	}
	return m, nil
}

// Spec implements [layer.Encoder].
func (m *Model) Spec() layer.EncoderSpec { return m.spec }

// Encode implements [layer.Encoder].
func (m *Model) Encode(pass *layer.Pass) *graph.Node {
	x := graph.Add(m.tokens.Forward(pass, pass.Tokens), m.types.Forward(pass, pass.Types))
	x = m.norm.Forward(pass, graph.Add(x, m.positions.Forward(pass, pass.Positions))) // [T, W]
	for i, b := range m.blocks {
		mixed := pass.Attention(pass.Join(b.query.Forward(pass, x), b.key.Forward(pass, x), b.value.Forward(pass, x)), i, m.heads, 0)
		if i == len(m.blocks)-1 && m.spec.FirstOnly {
			// No token reads another from here on, so only the outputs matter.
			x, mixed = pass.Narrow(x), pass.Narrow(mixed) // [N, W]
		}
		x = b.attentionNorm.Forward(pass, graph.Add(x, b.merge.Forward(pass, mixed)))
		x = b.mlpNorm.Forward(pass, graph.Add(x, b.down.Forward(pass, pass.ExactGELU(b.up.Forward(pass, x)))))
	}
	if m.classifier == nil {
		return x
	}
	return m.classifier.Forward(pass, graph.Tanh(m.pooler.Forward(pass, x))) // [N, 1]
}
