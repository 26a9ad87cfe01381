//go:build cgo

package pjrt

import (
	"math"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

// Attention scores every query against every key, and hides those that it must not read.
func (p *program) Attention(qkv *graph.Node, layer, heads, window int) *graph.Node {
	rows, width := qkv.Shape().Dim(0), qkv.Shape().Dim(1)/3
	memory := columns(qkv, width, 3*width)
	if p.cache > 0 {
		memory = p.remember(memory, layer)
	}
	keys := memory.Shape().Dim(0)
	if p.shown[window] == nil {
		shape := shapes.Make(dtypes.Bool, rows, keys)
		p.shown[window] = p.parameter(shape, func(l *lane, s device.Scene) backends.Buffer {
			return l.pass(mask(s.Within(window), rows, keys), shape)
		})
	}
	byHead := func(x *graph.Node, axes ...int) *graph.Node {
		return graph.TransposeAllAxes(graph.Reshape(x, x.Shape().Dim(0), heads, width/heads), axes...)
	}
	query := graph.MulScalar(columns(qkv, 0, width), 1/math.Sqrt(float64(width/heads)))
	scores := device.Product(byHead(query, 1, 0, 2), byHead(columns(memory, 0, width), 1, 2, 0)) // [heads, rows, keys]
	shown := graph.BroadcastToDims(graph.Reshape(p.shown[window], 1, rows, keys), heads, rows, keys)
	shares := graph.Softmax(graph.Where(shown, scores, graph.Scalar(p.graph, dtypes.Float32, -1e30)), -1)
	mixed := device.Product(shares, byHead(columns(memory, width, 2*width), 1, 0, 2))
	return graph.Reshape(graph.TransposeAllAxes(mixed, 1, 0, 2), rows, width)
}

func columns(x *graph.Node, from, to int) *graph.Node {
	return graph.Slice(x, graph.AxisRange(), graph.AxisRange(from, to))
}

// remember returns a layer's cache with the pass's keys and values in their place. It has room
// for a pass's padding beyond its end. What earlier runs left past the offset is cleared, because
// a share of zero would not hide a value that is not finite.
func (p *program) remember(fresh *graph.Node, layer int) *graph.Node {
	if p.offset == nil {
		shape := shapes.Make(dtypes.Int32)
		p.offset = p.parameter(shape, func(l *lane, s device.Scene) backends.Buffer { return l.pass([]int32{int32(s.Offset)}, shape) })
	}
	shape := shapes.Make(dtypes.Float32, p.cache+passTokens, fresh.Shape().Dim(1))
	old := p.parameter(shape, func(l *lane, _ device.Scene) backends.Buffer {
		for len(l.cache) <= layer {
			l.cache = append(l.cache, l.upload(make([]float32, shape.Size()), shape))
		}
		return l.cache[layer]
	})
	earlier := graph.LessThan(graph.Iota(p.graph, shapes.Make(dtypes.Int32, shape.Dimensions...), 0), p.offset)
	cache := graph.DynamicUpdateSlice(graph.Where(earlier, old, graph.ZerosLike(old)), fresh, []*graph.Node{p.offset, graph.ZerosLike(p.offset)})
	p.cached = append(p.cached, cache)
	return cache
}

// mask says which keys each row reads. A row of padding is shown none, and so reads all alike.
func mask(sights []kernel.Sight, rows, keys int) []bool {
	shown := make([]bool, rows*keys)
	for _, sight := range sights {
		for i, spans := range sight.Shown {
			row := shown[(sight.First+i)*keys:][:keys]
			for _, span := range spans {
				for _, key := range sight.Keys[span.From:span.To] {
					row[key] = true
				}
			}
		}
	}
	return shown
}
