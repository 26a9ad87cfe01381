package device

import (
	"math"
	"slices"

	"sbox/adapters/gomlx/internal/kernel"
)

// A Weight is a frozen tensor. A device reads it when a graph first needs it,
// and shares it among all its graphs.
type Weight struct {
	Dims []int
	// Read gives the values from an index on. It is safe for concurrent use. It is nil
	// in a model that is being pretrained, whose values all come with each pass.
	Read func(from int, into []float32) error
}

// Size counts the values.
func (w *Weight) Size() int {
	size := 1
	for _, dim := range w.Dims {
		size *= dim
	}
	return size
}

// A Layout says which way round a matrix is stored.
type Layout int

// The layouts of a matrix that maps In features to Out.
const (
	InOut Layout = iota
	OutIn
)

// A Standardized matrix has columns with a mean of about 0, divided by their spreads.
type Standardized struct {
	Matrix  *Weight
	Spreads []float32
}

// Standardize prepares an output layer of [V, W] for rounding.
//
// A few of a model's final features are huge, and meet weights that are almost the same
// for every token. Rounding those weights would drown their differences. So each
// feature's weights first lose their mean, and pass their spread to the feature.
func Standardize(w *Weight) Standardized {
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
	return Standardized{&Weight{Dims: w.Dims, Read: read}, spreads}
}

// moments estimates each column's mean and standard deviation from evenly spaced rows.
func moments(w *Weight) (means, spreads []float32) {
	n, width := min(w.Dims[0], 1024), w.Dims[1]
	row, sums, squares := make([]float32, width), make([]float64, width), make([]float64, width)
	for i := range n {
		Check(w.Read(i*w.Dims[0]/n*width, row))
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
