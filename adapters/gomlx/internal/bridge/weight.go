package bridge

import (
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

// array returns a weight's values as they are stored, or nil for a nil weight.
func (p *program) array(w *device.Weight) []float32 {
	if w == nil {
		return nil
	}
	d := p.lane.device
	return load(p, d.arrays, w, func() []float32 {
		values := device.Must(d.store.Floats(w.Size()))
		device.Check(w.Read(0, values))
		return values
	})
}

// matrix returns a weight packed for products, in the device's precision.
func (p *program) matrix(w *device.Weight, layout device.Layout) *kernel.Matrix {
	d, crew := p.lane.device, &p.lane.crew
	return load(p, d.matrices, w, func() *kernel.Matrix {
		m := device.Must(kernel.NewMatrix(&d.store, w.Dims[layout], w.Dims[1-layout], d.precision))
		crew.Begin()
		defer crew.End()
		device.Check(m.Fill(crew, layout == device.OutIn, w.Read))
		return m
	})
}

func load[T any](p *program, loaded map[*device.Weight]T, w *device.Weight, read func() T) T {
	p.lane.device.loading.Lock()
	defer p.lane.device.loading.Unlock()
	if _, ok := loaded[w]; !ok {
		device.Check(p.interrupted())
		loaded[w] = read()
	}
	return loaded[w]
}
