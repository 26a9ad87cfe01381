package bridge

import (
	"errors"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/kernel"
)

// Product multiplies [m, k] by [k, n]. It is the only form of DotGeneral that a
// differentiated graph may hold.
func Product(left, right *graph.Node) *graph.Node { return contract(left, 1, right, 0) }

// Cross multiplies the transpose of [k, m] by [k, n]. It has no gradient.
func Cross(left, right *graph.Node) *graph.Node { return contract(left, 0, right, 0) }

// Transpose flips a matrix.
func (p *Program) Transpose(x *graph.Node) *graph.Node {
	return p.splice(x, p.main.transposed, p.Transpose)
}

// Repeat returns so many copies of a matrix's one row.
func (p *Program) Repeat(row *graph.Node, n int) *graph.Node {
	ones := step{shape: floats(n, 1), constant: slices.Repeat([]float32{1}, n)}
	return Product(p.splice(row, func(*step) *step { return p.main.add(ones) }, nil), row)
}

// contract sums over one axis of each matrix.
func contract(left *graph.Node, leftAxis int, right *graph.Node, rightAxis int) *graph.Node {
	return graph.DotGeneral(left, []int{leftAxis}, nil, right, []int{rightAxis}, nil)
}

// replaceProductGradient overrides gomlx's gradient, which broadcasts to an
// m×k×n tensor and relies on XLA to optimise that away.
var replaceProductGradient = sync.OnceFunc(func() {
	graph.VJPRegistration[graph.NodeTypeDotGeneral] = productGradient
})

func productGradient(node *graph.Node, incoming []*graph.Node, _ shapes.Shape) []*graph.Node {
	left, right, v := node.Inputs()[0], node.Inputs()[1], incoming[0]
	return []*graph.Node{contract(v, 1, right, 1), contract(left, 0, v, 0)}
}

func (f *function) DotGeneral(
	left value, leftSummed, leftBatch []int, right value, rightSummed, _ []int, _ backends.DotGeneralConfig,
) (value, error) {
	a, b := as[*step](left), as[*step](right)
	if a.shape.Rank() != 2 || b.shape.Rank() != 2 || len(leftSummed) != 1 || len(leftBatch) != 0 {
		return nil, errors.New("only a product of two matrices is supported")
	}
	if rightSummed[0] == 1 {
		b = f.transposed(b)
	}
	flipped, columns := leftSummed[0] == 0, b.columns()
	return f.add(step{
		shape: floats(a.shape.Dim(1-leftSummed[0]), columns), inputs: []*step{a, b}, accumulates: true,
		run: func(l *Lane, out []float32, in [][]float32) {
			var from kernel.Grid
			if len(in) > 2 {
				from = kernel.NewGrid(in[2], columns)
			}
			x := a.grid(in[0])
			if flipped {
				x = x.Flipped()
			}
			kernel.Product(&l.crew, kernel.NewGrid(out, columns), from, x, b.grid(in[1]))
		},
	}), nil
}

func (f *function) transposed(x *step) *step {
	rows := x.shape.Dim(0)
	return f.add(step{shape: floats(x.columns(), rows), inputs: []*step{x}, run: func(_ *Lane, out []float32, in [][]float32) {
		kernel.Transpose(kernel.NewGrid(out, rows), x.grid(in[0]))
	}})
}
