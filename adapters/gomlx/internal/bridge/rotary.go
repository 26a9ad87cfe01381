package bridge

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

// This file has the operations of the families with rotary positions.

func (p *program) RMSNorm(x *graph.Node, gain *device.Weight, size int, epsilon float64) *graph.Node {
	scale := p.array(gain)
	if gain == nil {
		scale = slices.Repeat([]float32{1}, size)
	}
	forward := inPlace(x, func(_ *crew.Desk, out []float32, in rows) {
		for at := 0; at < len(out); at += size {
			kernel.RMSNormalize(out[at:][:size], in.of(0)[at:][:size], scale, epsilon)
		}
	})
	backward := inPlace(x, func(_ *crew.Desk, out []float32, in rows) {
		for at := 0; at < len(out); at += size {
			kernel.RMSNormalizeBackward(out[at:][:size], in.of(0)[at:][:size], in.of(1)[at:][:size], scale, epsilon)
		}
	})
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, x) }, x)
}

func (p *program) Activate(x *graph.Node, a kernel.Activation) *graph.Node {
	forward := inPlace(x, func(desk *crew.Desk, out []float32, in rows) { a.Forward(desk, out, in.of(0)) })
	backward := inPlace(x, func(desk *crew.Desk, out []float32, in rows) { a.Backward(desk, out, in.of(0), in.of(1)) })
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, x) }, x)
}

func (p *program) Rotate(x, turns *graph.Node) *graph.Node {
	turn := func(direction float32) step {
		return inPlace(x, func(_ *crew.Desk, out []float32, in rows) { kernel.Rotate(out, in.of(0), in.of(1), direction) })
	}
	return p.call(turn(1), func(v *graph.Node) *graph.Node { return p.call(turn(-1), nil, v, turns) }, x, turns)
}

func (p *program) Blocks(x *graph.Node, size int, sources []int) *graph.Node {
	count := x.Shape().Dim(0)
	forward := byRow(count, size*len(sources), func(_ *crew.Desk, out []float32, in rows) {
		for i, source := range sources {
			if block := out[i*size:][:size]; source < 0 {
				clear(block)
			} else {
				copy(block, in.of(0)[source*size:])
			}
		}
	})
	backward := byRow(count, x.Shape().Dim(1), func(_ *crew.Desk, out []float32, in rows) {
		clear(out)
		for i, source := range sources {
			if source >= 0 {
				block := out[source*size:][:size]
				kernel.Add(block, block, in.of(0)[i*size:][:size])
			}
		}
	})
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v) }, x)
}

func (f *function) times(a, b *step) *step {
	if b.repeats {
		s := byRow(a.shape.Dim(0), a.columns(), func(_ *crew.Desk, out []float32, in rows) { kernel.Mul(out, in.of(0), in.tensors[1]) })
		s.inputs, s.overwrites = []*step{a, b.inputs[0]}, []int{0}
		return f.add(s)
	}
	s := byRow(a.shape.Dim(0), a.columns(), func(_ *crew.Desk, out []float32, in rows) { kernel.Mul(out, in.of(0), in.of(1)) })
	s.inputs, s.overwrites = []*step{a, b}, []int{0, 1}
	return f.add(s)
}
