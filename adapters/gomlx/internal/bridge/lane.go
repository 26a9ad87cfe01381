package bridge

import (
	"fmt"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

// laneArena is the size of a lane's own arena, in values. Only what is used is resident.
const laneArena = 256 << 20 / 4

// A Lane is one caller's threads and working memory. It is for one goroutine at a
// time, and the lanes of a device run side by side.
type Lane struct {
	device *Device
	crew   crew.Crew
	arena  arena
	scene  Scene
}

// A Scene says what each token of a run attends to.
type Scene struct {
	Sights []kernel.Sight
	// Cache, unless it is nil, has each layer's keys and values. See [kernel.Attention].
	Cache  [][]float32
	Offset int
}

// NewLane returns a lane, which takes no memory until it runs.
func (d *Device) NewLane() *Lane { return &Lane{device: d} }

// Close frees the lane's memory and ends its goroutines.
func (l *Lane) Close() {
	l.crew.Dismiss()
	l.arena.free()
}

// Run takes a []float32 or an []int32 for each input, and changes none. It calls
// read with the outputs, which read must not keep.
func (l *Lane) Run(e *Executable, scene Scene, arguments []any, read func(outputs [][]float32) error) (err error) {
	defer recoverInto(&err)
	own := &l.arena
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
		a.values = must(a.store.Floats(2 * n)) // A longer run then finds the same pages.
	}
	return a.values
}

func (a *arena) free() {
	a.store.Free()
	a.values = nil
}
