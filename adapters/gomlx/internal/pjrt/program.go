//go:build cgo

package pjrt

import (
	"fmt"
	"math"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/device"
)

// A program implements [device.Program] with gomlx's own operations. Weights are parameters,
// since XLA would copy a constant into every graph.
type program struct {
	*executable
	on      *accelerator
	weights map[held]*graph.Node
	// interrupted is asked before each weight is loaded.
	interrupted func() error

	cache int
	// shown, by window, and offset are the scene's, once a layer attends, and cached is each layer's new cache.
	shown  map[int]*graph.Node
	offset *graph.Node
	cached []*graph.Node
}

func (p *program) parameter(shape shapes.Shape, from feed) *graph.Node {
	p.feeds = append(p.feeds, from)
	return graph.Parameter(p.graph, fmt.Sprint("input", len(p.feeds)), shape)
}

func (p *program) Input(dtype dtypes.DType, dims ...int) *graph.Node {
	i := len(p.arguments)
	p.arguments = append(p.arguments, shapes.Make(dtype, dims...))
	return p.parameter(p.arguments[i], func(l *lane, _ device.Scene) backends.Buffer { return l.arguments[i] })
}

// weight returns one that is kept in a type, as float32.
func (p *program) weight(w *device.Weight, dtype dtypes.DType) *graph.Node {
	key := held{w, dtype}
	if p.weights[key] == nil {
		device.Check(p.interrupted())
		buffer := p.on.load(key)
		kept := p.parameter(shapes.Make(dtype, w.Dims...), func(*lane, device.Scene) backends.Buffer { return buffer })
		p.weights[key] = graph.ConvertDType(kept, dtypes.Float32)
	}
	return p.weights[key]
}

// row returns a vector as a matrix of one row.
func (p *program) row(w *device.Weight) *graph.Node {
	return graph.Reshape(p.weight(w, dtypes.Float32), 1, w.Size())
}

func (p *program) Dense(x *graph.Node, matrix *device.Weight, layout device.Layout, bias *device.Weight) *graph.Node {
	m := p.weight(matrix, p.on.matrices)
	if layout == device.OutIn {
		m = p.Transpose(m)
	}
	if bias == nil {
		return device.Product(x, m)
	}
	return graph.Add(device.Product(x, m), p.row(bias))
}

func (p *program) Logits(x *graph.Node, matrix *device.Weight) *graph.Node {
	if p.on.matrices != dtypes.Float32 {
		r := p.on.readoutOf(matrix)
		x, matrix = graph.Mul(x, p.row(r.spreads)), r.matrix
	}
	return p.Dense(x, matrix, device.OutIn, nil)
}

func (p *program) Lookup(table *device.Weight, indexes *graph.Node) *graph.Node {
	return graph.StopGradient(graph.Gather(p.weight(table, dtypes.Float32), indexes))
}

func (p *program) LayerNorm(x *graph.Node, gain, bias *device.Weight, epsilon float64) *graph.Node {
	centered := graph.Sub(x, graph.ReduceAndKeep(x, graph.ReduceMean, -1))
	variance := graph.ReduceAndKeep(graph.Square(centered), graph.ReduceMean, -1)
	y := graph.Div(centered, graph.Sqrt(graph.AddScalar(variance, epsilon)))
	if gain == nil {
		return y
	}
	return graph.Add(graph.Mul(y, p.row(gain)), p.row(bias))
}

func (*program) GELU(x *graph.Node) *graph.Node {
	cubic := graph.Mul(x, graph.OnePlus(graph.MulScalar(graph.Square(x), 0.044715)))
	return gated(x, graph.Tanh(graph.MulScalar(cubic, math.Sqrt(2/math.Pi))))
}

func (*program) ExactGELU(x *graph.Node) *graph.Node {
	return gated(x, graph.Erf(graph.MulScalar(x, 1/math.Sqrt2)))
}

// gated scales x by a gate that runs from -1, which is shut, to 1.
func gated(x, gate *graph.Node) *graph.Node {
	return graph.Mul(graph.MulScalar(x, 0.5), graph.OnePlus(gate))
}

// Pick is a product, because a gather's gradient adds rows in no fixed order on a GPU.
func (*program) Pick(x, indexes *graph.Node) *graph.Node {
	return device.Product(oneHot(indexes, x.Shape().Dim(0)), x)
}

func oneHot(indexes *graph.Node, columns int) *graph.Node {
	places := graph.Iota(indexes.Graph(), shapes.Make(dtypes.Int32, indexes.Shape().Dim(0), columns), 1)
	return graph.StopGradient(graph.ConvertDType(graph.Equal(places, indexes), dtypes.Float32))
}

func (*program) Join(parts ...*graph.Node) *graph.Node { return graph.Concatenate(parts, 1) }

func (*program) Transpose(x *graph.Node) *graph.Node { return graph.Transpose(x, 0, 1) }

func (*program) Repeat(row *graph.Node, n int) *graph.Node {
	return graph.BroadcastToDims(row, n, row.Shape().Dim(1))
}

func (*program) LogTotal(logits *graph.Node) *graph.Node {
	top := graph.StopGradient(graph.ReduceAndKeep(logits, graph.ReduceMax, -1))
	return graph.Add(top, graph.Log(sumRows(graph.Exp(graph.Sub(logits, top)))))
}

func (p *program) CrossEntropy(logits, labels *graph.Node) *graph.Node {
	return graph.Sub(p.LogTotal(logits), sumRows(graph.Mul(logits, oneHot(labels, logits.Shape().Dim(1)))))
}

func (p *program) Divergence(logits, reference *graph.Node) *graph.Node {
	wanted := graph.StopGradient(graph.Sub(reference, p.LogTotal(reference)))
	divergence := sumRows(graph.Mul(graph.Exp(wanted), graph.Sub(wanted, graph.Sub(logits, p.LogTotal(logits)))))
	// Rounding can take it below zero. Lifting it must leave the gradient alone.
	return graph.Sub(divergence, graph.StopGradient(graph.MinScalar(divergence, 0)))
}

func sumRows(x *graph.Node) *graph.Node { return graph.ReduceAndKeep(x, graph.ReduceSum, -1) }
