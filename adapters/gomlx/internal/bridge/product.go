package bridge

import (
	"errors"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

func (p *program) Transpose(x *graph.Node) *graph.Node {
	return p.splice(x, p.main.transposed, p.Transpose)
}

func (p *program) Repeat(row *graph.Node, n int) *graph.Node {
	width := row.Shape().Dim(1)
	forward := byRow(n, width, func(_ *crew.Desk, out []float32, in rows) { copy(out, in.tensors[0]) })
	forward.repeats = true
	ones := step{shape: floats(1, n), constant: slices.Repeat([]float32{1}, n)}
	return p.call(forward, func(v *graph.Node) *graph.Node {
		return device.Product(p.splice(v, func(*step) *step { return p.main.add(ones) }, nil), v)
	}, row)
}

func (f *function) DotGeneral(
	left value, leftSummed, leftBatch []int, right value, rightSummed, _ []int, _ backends.DotGeneralConfig,
) (value, error) {
	a, b := device.As[*step](left), device.As[*step](right)
	if a.shape.Rank() != 2 || b.shape.Rank() != 2 || len(leftSummed) != 1 || len(leftBatch) != 0 {
		return nil, errors.New("only a product of two matrices is supported")
	}
	flipped, across, columns := leftSummed[0] == 0, rightSummed[0] == 1, b.shape.Dim(1-rightSummed[0])
	if b.transposes {
		b, across = b.inputs[0], !across
	}
	if across && b.shape.Size() < kernel.Large {
		b, across = f.transposed(b), false
	}
	return f.add(step{
		shape: floats(a.shape.Dim(1-leftSummed[0]), columns), inputs: []*step{a, b}, accumulates: true, multiplies: true,
		run: func(l *lane, out []float32, in [][]float32) {
			var from kernel.Grid
			if len(in) > 2 && len(in[2]) == len(out) {
				from = kernel.NewGrid(in[2], columns)
			} else if len(in) > 2 {
				from = kernel.Repeated(in[2])
			}
			x, y := a.grid(in[0]), b.grid(in[1])
			if flipped {
				x = x.Flipped()
			}
			if across {
				y = y.Flipped()
			}
			kernel.Product(&l.crew, kernel.NewGrid(out, columns), from, x, y)
		},
	}), nil
}

func (f *function) transposed(x *step) *step {
	rows := x.shape.Dim(0)
	return f.add(step{shape: floats(x.columns(), rows), inputs: []*step{x}, transposes: true, run: func(l *lane, out []float32, in [][]float32) {
		kernel.TransposeAll(&l.crew, kernel.NewGrid(out, rows), x.grid(in[0]))
	}})
}
