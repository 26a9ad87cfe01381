// Package layer holds the parts that model families are written from.
//
// A pass has no batch axis: its rows are packed into one list of tokens. Shapes
// are written with these letters.
//
//	T  tokens in the pass       W  the model's width
//	N  tokens that are read out V  the vocabulary
package layer

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
)

// A Network is a language model of some family.
type Network interface {
	Spec() Spec
	// Logits returns [N, V].
	Logits(pass *Pass) *graph.Node
}

// A Spec is what the engine needs to know of a network.
type Spec struct {
	Family              string
	Vocabulary, Context int
	// Start and End are the tokens that begin and end a document.
	Start, End int
	Parameters int64
	// Projections are the modules that an adapter may target.
	Projections []*Linear
	Head        *Linear
	// Weights are all that a full fine-tuning may change, by name.
	Weights map[string]*device.Weight
}

// An Encoder is a network of some family that reads whole texts.
type Encoder interface {
	Spec() EncoderSpec
	// Encode returns a row for each token, or for each output if the spec says FirstOnly.
	Encode(pass *Pass) *graph.Node
}

// An EncoderSpec is what the engine needs to know of an encoder.
type EncoderSpec struct {
	Family string
	// FirstOnly says that a text is read out at its first token alone.
	FirstOnly  bool
	Parameters int64
	// Projections are those of the blocks.
	Projections []*Linear
}

// A Pass is one run of a network over packed tokens.
type Pass struct {
	device.Program
	// Tokens and Positions are indexes of [T, 1].
	Tokens, Positions *graph.Node
	// Types, of [T, 1], tells an encoder which text of a pair a token is in.
	Types *graph.Node
	// Outputs, of [N, 1], indexes the tokens that are read out.
	Outputs *graph.Node
	// Adapter has the update of each adapted module, by name.
	Adapter map[string]LowRank
	// Changes has what a full fine-tuning adds to each weight. A vector's is one row.
	Changes map[*device.Weight]*graph.Node
	// Seen, if set, is told of each projection's input.
	Seen func(name string, x *graph.Node)
	// Narrowed says that the network has gone from all tokens to the outputs.
	Narrowed bool
}

// Narrow maps [T, W] to [N, W].
func (p *Pass) Narrow(x *graph.Node) *graph.Node {
	p.Narrowed = true
	return p.Pick(x, p.Outputs)
}

// A LowRank adds Scale × x·Down·Up to a projection of x.
type LowRank struct {
	Down, Up *graph.Node
	Scale    float64
}

// A Linear is a projection.
type Linear struct {
	// Name is the module's path in Transformers, by which adapters know it.
	Name    string
	In, Out int
	Layout  device.Layout
	matrix  *device.Weight
	bias    *device.Weight
}

// Forward maps [rows, In] to [rows, Out].
func (l *Linear) Forward(pass *Pass, x *graph.Node) *graph.Node {
	if pass.Seen != nil {
		pass.Seen(l.Name, x)
	}
	y := pass.shifted(l.changed(pass, x, pass.Dense(x, l.matrix, l.Layout, l.bias)), l.bias)
	if update, ok := pass.Adapter[l.Name]; ok {
		narrow := graph.MulScalar(device.Product(x, update.Down), update.Scale)
		y = graph.Add(y, device.Product(narrow, update.Up))
	}
	return y
}

// Logits is Forward for an output layer, which has no bias and no low-rank update.
func (l *Linear) Logits(pass *Pass, x *graph.Node) *graph.Node {
	return l.changed(pass, x, pass.Logits(x, l.matrix))
}

// changed adds to y what a change of the matrix makes of x.
func (l *Linear) changed(pass *Pass, x, y *graph.Node) *graph.Node {
	change, ok := pass.Changes[l.matrix]
	if !ok {
		return y
	}
	if l.Layout == device.OutIn {
		change = pass.Transpose(change)
	}
	return graph.Add(y, device.Product(x, change))
}

// shifted adds to each row of y any change of a bias.
func (p *Pass) shifted(y *graph.Node, bias *device.Weight) *graph.Node {
	if change, ok := p.Changes[bias]; ok {
		return graph.Add(y, p.Repeat(change, y.Shape().Dim(0)))
	}
	return y
}

// An Embedding is a table of vectors.
type Embedding struct{ table *device.Weight }

// Forward maps indexes of [T, 1] to [T, W].
func (e *Embedding) Forward(pass *Pass, indexes *graph.Node) *graph.Node {
	rows := pass.Lookup(e.table, indexes)
	if change, ok := pass.Changes[e.table]; ok {
		return graph.Add(rows, pass.Pick(change, indexes))
	}
	return rows
}

// Tied returns the output layer that shares the table.
func (e *Embedding) Tied() *Linear {
	return &Linear{In: e.table.Dims[1], Out: e.table.Dims[0], Layout: device.OutIn, matrix: e.table}
}

// A Norm normalises each row, then scales and shifts it.
type Norm struct {
	gain, bias *device.Weight
	epsilon    float64
}

// Forward keeps the shape of x.
func (n *Norm) Forward(pass *Pass, x *graph.Node) *graph.Node {
	y := pass.LayerNorm(x, n.gain, n.bias, n.epsilon)
	if change, ok := pass.Changes[n.gain]; ok {
		y = graph.Add(y, graph.Mul(pass.LayerNorm(x, nil, nil, n.epsilon), pass.Repeat(change, x.Shape().Dim(0))))
	}
	return pass.shifted(y, n.bias)
}
