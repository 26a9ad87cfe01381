package bridge

import (
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// Product multiplies [..., m, k] by [..., k, n]. It is the only form of
// DotGeneral that a differentiated graph may hold.
func Product(left, right *graph.Node) *graph.Node {
	return contract(left, left.Rank()-1, right, right.Rank()-2)
}

// contract sums over one of the last two axes of each operand.
func contract(left *graph.Node, leftAxis int, right *graph.Node, rightAxis int) *graph.Node {
	batch := make([]int, left.Rank()-2)
	for i := range batch {
		batch[i] = i
	}
	return graph.DotGeneral(left, []int{leftAxis}, batch, right, []int{rightAxis}, batch)
}

// replaceProductGradient overrides gomlx's gradient, which broadcasts to an
// m×k×n tensor and relies on XLA to optimise that away.
var replaceProductGradient = sync.OnceFunc(func() {
	graph.VJPRegistration[graph.NodeTypeDotGeneral] = productGradient
})

func productGradient(node *graph.Node, incoming []*graph.Node, _ shapes.Shape) []*graph.Node {
	left, right, v := node.Inputs()[0], node.Inputs()[1], incoming[0]
	rows, columns := left.Rank()-2, left.Rank()-1
	dLeft := contract(v, columns, right, columns)
	// A sum over the rows of both needs one of them transposed. Transposing is
	// slow, and left to itself the backend would do it to both.
	flip := func(x *graph.Node) *graph.Node { return graph.Transpose(x, rows, columns) }
	if left.Shape().Size() <= v.Shape().Size() {
		return []*graph.Node{dLeft, Product(flip(left), v)}
	}
	return []*graph.Node{dLeft, flip(Product(flip(v), left))}
}
