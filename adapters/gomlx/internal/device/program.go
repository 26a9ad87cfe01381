package device

import (
	"sync"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/kernel"
)

// A Builder makes a graph, and returns its outputs.
type Builder func(Program) []*graph.Node

// A Program is a gomlx graph under construction. Its methods add the operations that each
// device computes in its own way. They take and give matrices, and indexes of [rows, 1].
type Program interface {
	// Input declares the next argument of [Lane.Run].
	Input(dtype dtypes.DType, dims ...int) *graph.Node

	// Dense returns x·matrix + bias. The bias may be nil.
	Dense(x *graph.Node, matrix *Weight, layout Layout, bias *Weight) *graph.Node
	// Logits is Dense for an output layer of [V, W] with no bias. Below float32, each row
	// of the result may be shifted by a constant, which no softmax sees. See [Standardize].
	Logits(x *graph.Node, matrix *Weight) *graph.Node
	// Lookup maps indexes to a table's rows.
	Lookup(table *Weight, indexes *graph.Node) *graph.Node
	// LayerNorm normalises each row of x. The gain and the bias may both be nil.
	LayerNorm(x *graph.Node, gain, bias *Weight, epsilon float64) *graph.Node
	// RMSNorm divides each part of a size, in each row, by its root mean square. The gain may be nil.
	RMSNorm(x *graph.Node, gain *Weight, size int, epsilon float64) *graph.Node

	// Attention mixes the tokens of [rows, 3×width], which has the queries, the keys and
	// the values of all heads, as the run's [Scene] says. The result is [rows, width].
	// Only a graph with no cache has a gradient. The window is as in [Scene.Within].
	Attention(qkv *graph.Node, layer, heads, window int) *graph.Node
	// Rotate is [kernel.Rotate], with a row of turns for each row of x.
	Rotate(x, turns *graph.Node) *graph.Node
	Activate(x *graph.Node, a kernel.Activation) *graph.Node
	// GELU applies the tanh form of the activation.
	GELU(x *graph.Node) *graph.Node
	// ExactGELU applies the erf form. It has no gradient.
	ExactGELU(x *graph.Node) *graph.Node

	// Pick maps indexes to the rows of x.
	Pick(x, indexes *graph.Node) *graph.Node
	// Join sets matrices of as many rows side by side. It has no gradient.
	Join(parts ...*graph.Node) *graph.Node
	// Blocks cuts x's columns into blocks of a size, and sets the named ones side by side. Block -1 is zeros.
	Blocks(x *graph.Node, size int, sources []int) *graph.Node
	Transpose(x *graph.Node) *graph.Node
	// Repeat returns so many copies of a matrix's one row.
	Repeat(row *graph.Node, n int) *graph.Node

	// LogTotal maps logits to the logarithms of their exponentials' sums, of [rows, 1]. It has no gradient.
	LogTotal(logits *graph.Node) *graph.Node
	// CrossEntropy maps logits and labels to a loss of [rows, 1].
	CrossEntropy(logits, labels *graph.Node) *graph.Node
	// Divergence maps logits to their Kullback-Leibler divergence from a reference, of [rows, 1].
	// The reference has no gradient.
	Divergence(logits, reference *graph.Node) *graph.Node
}

// Product multiplies [m, k] by [k, n], or stacks of them. It is the only form of DotGeneral
// that a differentiated graph may hold.
func Product(left, right *graph.Node) *graph.Node {
	replaceProductGradient()
	return contract(left, 1, right, 0)
}

// Cross multiplies the transpose of [k, m] by [k, n]. It has no gradient.
func Cross(left, right *graph.Node) *graph.Node { return contract(left, 0, right, 0) }

// contract sums over one axis of each matrix.
func contract(left *graph.Node, leftAxis int, right *graph.Node, rightAxis int) *graph.Node {
	var stack []int
	if left.Rank() == 3 {
		stack = []int{0}
	}
	return graph.DotGeneral(left, []int{len(stack) + leftAxis}, stack, right, []int{len(stack) + rightAxis}, stack)
}

// replaceProductGradient overrides gomlx's gradient, which broadcasts to an
// m×k×n tensor and relies on XLA to optimise that away.
var replaceProductGradient = sync.OnceFunc(func() {
	graph.VJPRegistration[graph.NodeTypeDotGeneral] = func(node *graph.Node, incoming []*graph.Node, _ shapes.Shape) []*graph.Node {
		left, right, v := node.Inputs()[0], node.Inputs()[1], incoming[0]
		return []*graph.Node{contract(v, 1, right, 1), contract(left, 0, v, 0)}
	}
})
