package bridge

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/kernel"
)

// Logits is [Program.Dense] for an output layer of [V, W] with no bias. Below float32,
// each row of the result may be shifted by a constant, which no softmax sees.
//
// A few of a model's final features are huge, and meet weights that are almost the same
// for every token. Rounding those weights would drown their differences. So each
// feature's weights first lose their mean, and pass their spread to the feature.
func (p *Program) Logits(x *graph.Node, matrix *Weight) *graph.Node {
	d := p.lane.device
	if d.precision == kernel.Float32 {
		return p.Dense(x, matrix, OutIn, nil)
	}
	s := load(p, d.readouts, matrix, func() standardized { return standardize(matrix) })
	scale := inPlace(x, func(_ *crew.Desk, out []float32, in rows) { kernel.Mul(out, in.of(0), s.spreads) })
	scaled := p.call(scale, func(v *graph.Node) *graph.Node { return p.call(scale, nil, v) }, x)
	return p.Dense(scaled, s.matrix, OutIn, nil)
}

// A standardized matrix has columns with a mean of about 0, divided by their spreads.
type standardized struct {
	matrix  *Weight
	spreads []float32
}

func standardize(w *Weight) standardized {
	means, spreads := moments(w)
	shifts, inverses := make([]float32, len(means)), make([]float32, len(means))
	// A column that looks flat in the sample may not be flat elsewhere.
	floor := max(slices.Sorted(slices.Values(spreads))[len(spreads)/2]/128, 1e-12)
	for i := range spreads {
		spreads[i] = max(spreads[i], floor)
		shifts[i], inverses[i] = -means[i], 1/spreads[i]
	}
	read := func(from int, into []float32) error {
		err := w.Read(from, into)
		for row := range slices.Chunk(into, len(means)) {
			kernel.Add(row, row, shifts)
			kernel.Mul(row, row, inverses)
		}
		return err
	}
	return standardized{&Weight{Dims: w.Dims, Read: read}, spreads}
}

// moments estimates each column's mean and standard deviation from evenly spaced rows.
func moments(w *Weight) (means, spreads []float32) {
	n, width := min(w.Dims[0], 1024), w.Dims[1]
	row, sums, squares := make([]float32, width), make([]float64, width), make([]float64, width)
	for i := range n {
		check(w.Read(i*w.Dims[0]/n*width, row))
		for j, v := range row {
			sums[j], squares[j] = sums[j]+float64(v), squares[j]+float64(v)*float64(v)
		}
	}
	for j := range width {
		mean := sums[j] / float64(n)
		means, spreads = append(means, float32(mean)), append(spreads, float32(math.Sqrt(max(0, squares[j]/float64(n)-mean*mean))))
	}
	return means, spreads
}
