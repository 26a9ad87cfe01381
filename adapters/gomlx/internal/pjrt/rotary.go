//go:build cgo

package pjrt

import (
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

// This file has the operations of the families with rotary positions.

func (p *program) RMSNorm(x *graph.Node, gain *device.Weight, size int, epsilon float64) *graph.Node {
	parts := graph.Reshape(x, x.Shape().Size()/size, size)
	y := graph.Div(parts, graph.Sqrt(graph.AddScalar(graph.ReduceAndKeep(graph.Square(parts), graph.ReduceMean, -1), epsilon)))
	if gain != nil {
		y = graph.Mul(y, p.row(gain))
	}
	return graph.Reshape(y, x.Shape().Dimensions...)
}

func (*program) Activate(x *graph.Node, a kernel.Activation) *graph.Node {
	switch a {
	case kernel.Sigmoid:
		return graph.Sigmoid(x)
	case kernel.SiLU:
		return graph.Mul(x, graph.Sigmoid(x))
	case kernel.SquaredReLU:
		return graph.Square(graph.MaxScalar(x, 0))
	default:
		return graph.Tanh(x)
	}
}

func (*program) Rotate(x, turns *graph.Node) *graph.Node {
	rows, size := x.Shape().Dim(0), turns.Shape().Dim(1)
	halves := func(x *graph.Node) (first, second *graph.Node) {
		heads := graph.Reshape(x, rows, x.Shape().Dim(1)/size, size)
		return graph.SliceAxis(heads, 2, graph.AxisRange(0, size/2)), graph.SliceAxis(heads, 2, graph.AxisRange(size/2, size))
	}
	a, b := halves(x)
	cos, sin := halves(turns)
	turned := []*graph.Node{graph.Sub(graph.Mul(a, cos), graph.Mul(b, sin)), graph.Add(graph.Mul(b, cos), graph.Mul(a, sin))}
	return graph.Reshape(graph.Concatenate(turned, 2), x.Shape().Dimensions...)
}

func (*program) Blocks(x *graph.Node, size int, sources []int) *graph.Node {
	blocks := make([]*graph.Node, len(sources))
	for i, source := range sources {
		if blocks[i] = columns(x, max(0, source)*size, (max(0, source)+1)*size); source < 0 {
			blocks[i] = graph.ZerosLike(blocks[i])
		}
	}
	return graph.Concatenate(blocks, 1)
}
