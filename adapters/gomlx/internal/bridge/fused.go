package bridge

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

// maxTable is the most values of a table that are kept in memory.
const maxTable = 1 << 20

func (p *program) Dense(x *graph.Node, matrix *device.Weight, layout device.Layout, bias *device.Weight) *graph.Node {
	m, shift, rows := p.matrix(matrix, layout), p.array(bias), x.Shape().Dim(0)
	forward := step{shape: floats(rows, m.Out), run: func(l *lane, out []float32, in [][]float32) {
		m.Forward(&l.crew, kernel.NewGrid(out, m.Out), kernel.NewGrid(in[0], m.In), shift)
	}}
	backward := step{shape: floats(rows, m.In), run: func(l *lane, out []float32, in [][]float32) {
		m.Backward(&l.crew, kernel.NewGrid(out, m.In), kernel.NewGrid(in[0], m.Out))
	}}
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v) }, x)
}

func (p *program) Logits(x *graph.Node, matrix *device.Weight) *graph.Node {
	d := p.lane.device
	if d.precision == kernel.Float32 {
		return p.Dense(x, matrix, device.OutIn, nil)
	}
	s := load(p, d.readouts, matrix, func() device.Standardized { return device.Standardize(matrix) })
	scale := inPlace(x, func(_ *crew.Desk, out []float32, in rows) { kernel.Mul(out, in.of(0), s.Spreads) })
	scaled := p.call(scale, func(v *graph.Node) *graph.Node { return p.call(scale, nil, v) }, x)
	return p.Dense(scaled, s.Matrix, device.OutIn, nil)
}

func (p *program) Attention(qkv *graph.Node, layer, heads, window int) *graph.Node {
	rows, width, cached := qkv.Shape().Dim(0), qkv.Shape().Dim(1)/3, p.cache
	attention := func(l *lane) *kernel.Attention {
		a := &kernel.Attention{Heads: heads, Sights: l.scene.Within(window), Offset: l.scene.Offset}
		if cached > 0 {
			a.Cache = l.cacheOf(layer, 2*cached*width)
		}
		return a
	}
	forward := step{shape: floats(rows, width), run: func(l *lane, out []float32, in [][]float32) {
		attention(l).Forward(&l.crew, kernel.NewGrid(out, width), kernel.NewGrid(in[0], 3*width))
	}}
	backward := step{shape: floats(rows, 3*width), run: func(l *lane, out []float32, in [][]float32) {
		attention(l).Backward(&l.crew, kernel.NewGrid(out, 3*width), kernel.NewGrid(in[0], width), kernel.NewGrid(in[1], 3*width))
	}}
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, qkv) }, qkv)
}

// Lookup leaves a large table in its file, since a pass needs few of its rows.
func (p *program) Lookup(table *device.Weight, indexes *graph.Node) *graph.Node {
	width := table.Dims[1]
	var values []float32
	if table.Size() <= maxTable {
		values = p.array(table)
	}
	return p.call(byRow(indexes.Shape().Dim(0), width, func(_ *crew.Desk, out []float32, in rows) {
		if from := in.index(0) * width; values != nil {
			copy(out, values[from:][:width])
		} else {
			device.Check(table.Read(from, out))
		}
	}), nil, indexes)
}

func (p *program) LayerNorm(x *graph.Node, gain, bias *device.Weight, epsilon float64) *graph.Node {
	scale, shift := p.array(gain), p.array(bias)
	if width := x.Shape().Dim(1); gain == nil {
		scale, shift = slices.Repeat([]float32{1}, width), make([]float32, width)
	}
	forward := inPlace(x, func(_ *crew.Desk, out []float32, in rows) { kernel.Normalize(out, in.of(0), scale, shift, epsilon) })
	backward := inPlace(x, func(desk *crew.Desk, out []float32, in rows) {
		kernel.NormalizeBackward(desk, out, in.of(0), in.of(1), scale, epsilon)
	})
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, x) }, x)
}

func (p *program) GELU(x *graph.Node) *graph.Node {
	forward := inPlace(x, func(desk *crew.Desk, out []float32, in rows) { kernel.GELU(desk, out, in.of(0)) })
	backward := inPlace(x, func(desk *crew.Desk, out []float32, in rows) { kernel.GELUBackward(desk, out, in.of(0), in.of(1)) })
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, x) }, x)
}

func (p *program) ExactGELU(x *graph.Node) *graph.Node {
	return p.call(inPlace(x, func(desk *crew.Desk, out []float32, in rows) { kernel.ExactGELU(desk, out, in.of(0)) }), nil, x)
}

func (p *program) Pick(x, indexes *graph.Node) *graph.Node {
	width := x.Shape().Dim(1)
	each := func(indexes []float32, visit func(row, source int)) {
		for row, source := range pages.As[int32](indexes) {
			visit(row*width, int(source)*width)
		}
	}
	forward := step{shape: floats(indexes.Shape().Dim(0), width), run: func(_ *lane, out []float32, in [][]float32) {
		each(in[1], func(row, source int) { copy(out[row:][:width], in[0][source:]) })
	}}
	backward := step{shape: x.Shape(), accumulates: true, run: func(_ *lane, out []float32, in [][]float32) {
		if len(in) == 2 {
			clear(out)
		} else if &out[0] != &in[2][0] {
			copy(out, in[2])
		}
		each(in[1], func(row, source int) { kernel.Add(out[source:][:width], out[source:], in[0][row:]) })
	}}
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, v, indexes) }, x, indexes)
}

func (p *program) Join(parts ...*graph.Node) *graph.Node {
	width := 0
	for _, part := range parts {
		width += part.Shape().Dim(1)
	}
	return p.call(byRow(parts[0].Shape().Dim(0), width, func(_ *crew.Desk, out []float32, in rows) {
		for i := range in.tensors {
			out = out[copy(out, in.of(i)):]
		}
	}), nil, parts...)
}

func (p *program) LogTotal(logits *graph.Node) *graph.Node {
	s := byRow(logits.Shape().Dim(0), 1, func(desk *crew.Desk, out []float32, in rows) { out[0] = kernel.LogTotal(desk, in.of(0)) })
	return p.call(s, nil, logits)
}

func (p *program) CrossEntropy(logits, labels *graph.Node) *graph.Node {
	totals := p.LogTotal(logits)
	forward := byRow(logits.Shape().Dim(0), 1, func(_ *crew.Desk, out []float32, in rows) {
		out[0] = in.of(1)[0] - in.of(0)[in.index(2)]
	})
	backward := inPlace(logits, func(_ *crew.Desk, out []float32, in rows) {
		kernel.SurpriseBackward(out, in.of(0), in.of(1)[0], in.index(2), in.of(3)[0])
	})
	gradient := func(v *graph.Node) *graph.Node { return p.call(backward, nil, logits, totals, labels, v) }
	return p.call(forward, gradient, logits, totals, labels)
}

func (p *program) Divergence(logits, reference *graph.Node) *graph.Node {
	inputs := []*graph.Node{logits, p.LogTotal(logits), reference, p.LogTotal(reference)}
	forward := byRow(logits.Shape().Dim(0), 1, func(desk *crew.Desk, out []float32, in rows) {
		out[0] = kernel.Divergence(desk, in.of(0), in.of(1)[0], in.of(2), in.of(3)[0])
	})
	backward := inPlace(logits, func(desk *crew.Desk, out []float32, in rows) {
		kernel.DivergenceBackward(desk, out, in.of(0), in.of(1)[0], in.of(2), in.of(3)[0], in.of(4)[0])
	})
	return p.call(forward, func(v *graph.Node) *graph.Node { return p.call(backward, nil, append(inputs, v)...) }, inputs...)
}

func (f *function) sum(a, b *step) *step {
	s := byRow(a.shape.Dim(0), a.columns(), func(_ *crew.Desk, out []float32, in rows) { kernel.Add(out, in.of(0), in.of(1)) })
	s.inputs, s.overwrites, s.adds = []*step{a, b}, []int{0, 1}, true
	return f.add(s)
}

// rows are the rows at one index of tensors that each have count.
type rows struct {
	tensors   [][]float32
	at, count int
}

func (r rows) of(input int) []float32 {
	width := len(r.tensors[input]) / r.count
	return r.tensors[input][r.at*width:][:width]
}

func (r rows) index(input int) int { return int(pages.As[int32](r.of(input))[0]) }

// byRow returns a step that makes each row of its result from that row of its inputs.
func byRow(count, width int, work func(desk *crew.Desk, out []float32, in rows)) step {
	return step{shape: floats(count, width), run: func(l *lane, out []float32, in [][]float32) {
		size := max(len(out), len(in[0]))
		band := max(1, count*4096/size) // A band is a few microseconds of work.
		l.crew.Each((count+band-1)/band, size, func(desk *crew.Desk, item int) {
			for at := item * band; at < min(count, (item+1)*band); at++ {
				desk.Again()
				work(desk, out[at*width:][:width], rows{in, at, count})
			}
		})
	}}
}

// inPlace is [byRow] for a result of x's shape that may overwrite the first input.
func inPlace(x *graph.Node, work func(desk *crew.Desk, out []float32, in rows)) step {
	s := byRow(x.Shape().Dim(0), x.Shape().Dim(1), work)
	s.overwrites = []int{0}
	return s
}
