package bridge

import (
	"sbox/adapters/gomlx/internal/kernel"
)

// A Weight is a frozen tensor. A device reads it when a graph first needs it,
// and shares it among all its graphs.
type Weight struct {
	Dims []int
	// Read gives the values from an index on. It is safe for concurrent use.
	Read func(from int, into []float32) error
}

func (w *Weight) size() int {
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

// array returns a weight's values as they are stored, or nil for a nil weight.
func (p *Program) array(w *Weight) []float32 {
	if w == nil {
		return nil
	}
	d := p.lane.device
	return load(p, d.arrays, w, func() []float32 {
		values := must(d.store.Floats(w.size()))
		check(w.Read(0, values))
		return values
	})
}

// matrix returns a weight packed for products, in the device's precision.
func (p *Program) matrix(w *Weight, layout Layout) *kernel.Matrix {
	d, crew := p.lane.device, &p.lane.crew
	return load(p, d.matrices, w, func() *kernel.Matrix {
		m := must(kernel.NewMatrix(&d.store, w.Dims[layout], w.Dims[1-layout], d.precision))
		crew.Begin()
		defer crew.End()
		check(m.Fill(crew, layout == OutIn, w.Read))
		return m
	})
}

func load[T any](p *Program, loaded map[*Weight]T, w *Weight, read func() T) T {
	p.lane.device.loading.Lock()
	defer p.lane.device.loading.Unlock()
	if _, ok := loaded[w]; !ok {
		check(p.interrupted())
		loaded[w] = read()
	}
	return loaded[w]
}
