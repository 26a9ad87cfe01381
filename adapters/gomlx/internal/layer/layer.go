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
	"sbox/adapters/gomlx/internal/kernel"
)

// A Network is a language model of some family.
type Network interface {
	Spec() Spec
	// States returns [N, W], which the head reads.
	States(pass *Pass) *graph.Node
}

// Logits returns [N, V].
func Logits(n Network, pass *Pass) *graph.Node {
	spec, x := n.Spec(), n.States(pass)
	head := spec.Head
	if spec.Cap == 0 && head.matrix.Read != nil {
		return head.changed(pass, x, pass.Logits(x, head.matrix))
	}
	logits := head.product(pass, x)
	if spec.Cap == 0 {
		return logits
	}
	return graph.MulScalar(pass.Activate(graph.MulScalar(logits, 1/spec.Cap), kernel.Tanh), spec.Cap)
}

// A Spec is what the engine needs to know of a network.
type Spec struct {
	Family              string
	Vocabulary, Context int
	// Start begins a document. Any of Ends ends one, and the first is what training teaches.
	Start int
	Ends  []int
	// Cap, unless it is 0, is the bound that logits tend to.
	Cap        float64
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
	// Tokens, their Positions and the Previous tokens are indexes of [T, 1].
	Tokens, Positions, Previous *graph.Node
	// Types, of [T, 1], tells an encoder which text of a pair a token is in.
	Types *graph.Node
	// Outputs, of [N, 1], indexes the tokens that are read out.
	Outputs *graph.Node
	// Adapter has the update of each adapted module, by name.
	Adapter map[string]LowRank
	// Changes has what a full fine-tuning adds to each weight, or all of a weight that is being pretrained. A vector's is one row.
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
	y := pass.shifted(l.product(pass, x), l.bias)
	if update, ok := pass.Adapter[l.Name]; ok {
		narrow := graph.MulScalar(device.Product(x, update.Down), update.Scale)
		y = graph.Add(y, device.Product(narrow, update.Up))
	}
	return y
}

// Cropped drops all but the first n outputs of a projection that is stored as [out, in], with no bias.
func (l *Linear) Cropped(n int) *Linear {
	l.Out, l.matrix.Dims = n, []int{n, l.In}
	return l
}

// product leaves out any low-rank update, and any change of the bias.
func (l *Linear) product(pass *Pass, x *graph.Node) *graph.Node {
	if l.matrix.Read == nil {
		return l.changed(pass, x, nil)
	}
	return l.changed(pass, x, pass.Dense(x, l.matrix, l.Layout, l.bias))
}

// changed adds to y, which may be nil, what a change of the matrix makes of x.
func (l *Linear) changed(pass *Pass, x, y *graph.Node) *graph.Node {
	change, ok := pass.Changes[l.matrix]
	if !ok {
		return y
	}
	if l.Layout == device.OutIn {
		change = pass.Transpose(change)
	}
	if y == nil {
		return device.Product(x, change)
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
	if e.table.Read == nil {
		return pass.Pick(pass.Changes[e.table], indexes)
	}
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
	changed := func() *graph.Node {
		return graph.Mul(pass.LayerNorm(x, nil, nil, n.epsilon), pass.Repeat(pass.Changes[n.gain], x.Shape().Dim(0)))
	}
	if n.gain.Read == nil {
		return pass.shifted(changed(), n.bias)
	}
	y := pass.LayerNorm(x, n.gain, n.bias, n.epsilon)
	if pass.Changes[n.gain] != nil {
		y = graph.Add(y, changed())
	}
	return pass.shifted(y, n.bias)
}
