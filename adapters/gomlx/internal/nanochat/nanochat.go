// Package nanochat is nanochat in each of its variants, which the tensors tell apart. All have
// RMS normalisation with no weights, rotary positions that turn backwards, normalised queries and keys,
// a squared ReLU and capped logits. Later ones add a mix of the first embedding into each block,
// sliding windows, gated value embeddings, a smear of the token before, and a backout of the
// middle block. Package layer has the legend of shapes.
package nanochat

import (
	"fmt"
	"math"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
)

const (
	epsilon       = 0x1p-23
	smearChannels = 24
)

// A Model is a nanochat of any size.
type Model struct {
	constants
	spec           layer.Spec
	heads          layer.Heads
	tokens, rotary *layer.Embedding
	blocks         []block
	// kept and first weigh the stream and the first embedding before each block. They may be nil.
	kept, first []float32
	// smearGate may be nil. Smear has its weight at each position, which at the first is 0.
	smearGate *layer.Linear
	smear     *layer.Embedding
	backout   float32
}

type block struct {
	query, key, value, merge, up, down *layer.Linear
	// values and their gate may be nil.
	values *layer.Embedding
	gate   *layer.Linear
	window int
}

// Load checks that the loader's file holds exactly a model of c. A document starts with the first of ends too.
func Load(c Config, ends []int, from *layer.Loader) (*Model, error) {
	gate, smears := from.Dim(fmt.Sprintf("transformer.h.%d.attn.ve_gate.weight", c.Layers-1), 1), from.Has("smear_gate.weight")
	m := &Model{constants: c.settled(gate, smears), heads: layer.Heads{Count: c.Heads, Shared: c.SharedHeads, Size: c.Width / c.Heads}}
	rows, shared := max(c.Vocabulary, from.Dim("transformer.wte.weight", 0)), c.SharedHeads*m.heads.Size // Rows may be padded.
	m.tokens, m.rotary = from.Embedding("transformer.wte", rows, c.Width), m.turns(c.Context, !smears && gate != lateGate)
	m.spec = layer.Spec{
		Family: "nanochat", Vocabulary: c.Vocabulary, Context: c.Context, Start: ends[0], Ends: ends, Cap: m.Cap,
		Head: from.Linear("lm_head", c.Width, rows).Cropped(c.Vocabulary),
	}
	if from.Has("resid_lambdas") {
		m.kept, m.first = from.Numbers("resid_lambdas", c.Layers), from.Numbers("x0_lambdas", c.Layers)
	}
	if smears {
		weight := from.Numbers("smear_lambda", 1)[0]
		m.smear = layer.Computed(c.Context, 1, func(position, _ int) float32 { return weight * float32(min(position, 1)) })
		m.smearGate, m.backout = from.Gate("smear_gate", min(smearChannels, c.Width), 1, 1), from.Numbers("backout_lambda", 1)[0]
	}
	if gate != 0 && gate != lateGate {
		gate = earlyGate
	}
	for i := 0; i < c.Layers && !from.Failed(); i++ {
		path := fmt.Sprintf("transformer.h.%d.", i)
		b := block{
			query: from.Linear(path+"attn.c_q", c.Width, c.Width), key: from.Linear(path+"attn.c_k", c.Width, shared),
			value: from.Linear(path+"attn.c_v", c.Width, shared), merge: from.Linear(path+"attn.c_proj", c.Width, c.Width),
			up: from.Linear(path+"mlp.c_fc", c.Width, 4*c.Width), down: from.Linear(path+"mlp.c_proj", 4*c.Width, c.Width),
		}
		if gate != 0 && (c.Layers-1-i)%2 == 0 {
			b.values, b.gate = from.Embedding(fmt.Sprint("value_embeds.", i), rows, shared), from.Gate(path+"attn.ve_gate", min(gate, c.Width), c.SharedHeads, m.heads.Size)
		}
		if c.Windows[i%len(c.Windows)] == 'S' && i < c.Layers-1 {
			b.window = min(m.ShortWindow, c.Context) + 1
		}
		m.blocks = append(m.blocks, b)
		m.spec.Projections = append(m.spec.Projections, b.query, b.key, b.value, b.merge, b.up, b.down)
	}
	return m, from.Finish(&m.spec)
}

// turns returns the rotary table. Early variants round it to bfloat16 in any precision.
func (m *Model) turns(context int, rounded bool) *layer.Embedding {
	frequencies := layer.Frequencies(m.RotaryBase, m.heads.Size)
	for j := range frequencies {
		frequencies[j] = -frequencies[j]
	}
	if !rounded {
		return layer.Rotary(context, frequencies, nil)
	}
	return layer.Rotary(context, frequencies, func(v float32) float32 { return math.Float32frombits(uint32(kernel.Halve(v)) << 16) })
}

// Spec implements [layer.Network].
func (m *Model) Spec() layer.Spec { return m.spec }

// States implements [layer.Network].
func (m *Model) States(pass *layer.Pass) *graph.Node {
	norm := func(x *graph.Node) *graph.Node { return pass.RMSNorm(x, nil, x.Shape().Dim(1), epsilon) }
	open := func(gate *layer.Linear, x *graph.Node) *graph.Node {
		return pass.Activate(gate.Forward(pass, pass.Blocks(x, gate.In, []int{0})), kernel.Sigmoid)
	}
	x, turns := norm(m.tokens.Forward(pass, pass.Tokens)), m.rotary.Forward(pass, pass.Positions) // [T, W]
	placed := func(x *graph.Node) *graph.Node {
		return graph.MulScalar(pass.RMSNorm(pass.Rotate(x, turns), nil, m.heads.Size, epsilon), m.Sharpness)
	}
	if m.smearGate != nil {
		x = graph.Add(x, graph.Mul(norm(m.tokens.Forward(pass, pass.Previous)), graph.Mul(open(m.smearGate, x), m.smear.Forward(pass, pass.Positions))))
	}
	first, middle, last := x, x, len(m.blocks)-1
	for i, b := range m.blocks {
		if m.kept != nil {
			x = graph.Add(graph.MulScalar(x, m.kept[i]), graph.MulScalar(first, m.first[i]))
		}
		h := norm(x)
		queries, keys, values := placed(b.query.Forward(pass, h)), placed(b.key.Forward(pass, h)), b.value.Forward(pass, h)
		if b.values != nil {
			values = graph.Add(values, graph.Mul(graph.MulScalar(open(b.gate, h), m.GateScale), b.values.Forward(pass, pass.Tokens)))
		}
		mixed := m.heads.Attend(pass, queries, keys, values, i, b.window)
		if i == last {
			x, mixed, middle = pass.Narrow(x), pass.Narrow(mixed), pass.Narrow(middle) // [N, W]
		}
		x = graph.Add(x, b.merge.Forward(pass, mixed))
		if x = graph.Add(x, b.down.Forward(pass, pass.Activate(b.up.Forward(pass, norm(x)), kernel.SquaredReLU))); i == len(m.blocks)/2 {
			middle = x
		}
	}
	if m.smearGate != nil {
		x = graph.Add(x, graph.MulScalar(middle, -m.backout))
	}
	return norm(x)
}
