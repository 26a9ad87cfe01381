package bridge

import (
	"fmt"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/pages"
)

// laneArena is the size of a lane's own arena, in values. Only what is used is resident.
const laneArena = 256 << 20 / 4

// A lane implements [device.Lane], with threads of its own.
type lane struct {
	device *Device
	crew   crew.Crew
	arena  arena
	scene  device.Scene
	// cache has each layer's keys and values, as [kernel.Attention] lays them out.
	cache [][]float32
	store pages.Store
}

// NewLane implements [device.Device]. A lane takes no memory until it runs.
func (d *Device) NewLane() device.Lane { return &lane{device: d} }

func (l *lane) Close() {
	l.crew.Dismiss()
	l.arena.free()
	l.store.Free()
}

// cacheOf costs only as much memory as the lane's runs reach into.
func (l *lane) cacheOf(layer, size int) []float32 {
	for len(l.cache) <= layer {
		l.cache = append(l.cache, device.Must(l.store.Floats(size)))
	}
	return l.cache[layer]
}

func (l *lane) Run(compiled device.Executable, scene device.Scene, arguments []any, read func(outputs [][]float32) error) (err error) {
	defer device.Recover(&err)
	e, own := device.As[*executable](compiled), &l.arena
	if e.arena > laneArena {
		l.device.long.Lock()
		defer l.device.long.Unlock()
		own = &l.device.longArena
	}
	memory, tensors := own.reserve(max(e.arena, laneArena)), make([][]float32, e.tensors)
	for i, parameter := range e.parameters {
		values, dtype := untyped(arguments[i])
		if dtype != parameter.shape.DType || len(values) != parameter.shape.Size() {
			return fmt.Errorf("argument %d has %d values of %s, and must be %s", i, len(values), dtype, parameter.shape)
		}
		tensors[parameter.index] = values
	}
	l.scene = scene
	l.crew.Begin()
	defer l.crew.End()
	var in [][]float32
	gather := func(steps []*step) [][]float32 {
		in = in[:0]
		for _, s := range steps {
			in = append(in, tensors[s.index])
		}
		return in
	}
	for _, s := range e.steps {
		if s.constant != nil {
			tensors[s.index] = s.constant
		} else if s.run != nil {
			tensors[s.index] = memory[s.offset:][:s.shape.Size()]
			s.run(l, tensors[s.index], gather(s.inputs))
		}
	}
	return read(gather(e.outputs))
}

type arena struct {
	store  pages.Store
	values []float32
}

func (a *arena) reserve(n int) []float32 {
	if n > len(a.values) {
		a.free()
		a.store.Huge = true
		a.values = device.Must(a.store.Floats(2 * n)) // A longer run then finds the same pages.
	}
	return a.values
}

func (a *arena) free() {
	a.store.Free()
	a.values = nil
}
