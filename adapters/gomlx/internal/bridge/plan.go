package bridge

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/kernel"
)

// A step is a tensor of a graph, and how to compute it.
type step struct {
	index  int
	shape  shapes.Shape
	inputs []*step
	// run is nil for a parameter and for a constant.
	run      func(l *lane, out []float32, in [][]float32)
	constant []float32
	// overwrites lists the inputs whose memory the result may take.
	overwrites []int
	// accumulates says that run adds its result to one more input, if it is given one.
	accumulates bool
	// multiplies says that it is a product, for which that input may be one row, to add to each.
	multiplies bool
	// repeats says that each of its rows is its one input.
	repeats bool
	// adds says that the step is the sum of its two inputs.
	adds bool
	// transposes says that it is the transpose of its one input.
	transposes bool
	// offset is the result's place in the arena.
	offset int
}

func floats(dims ...int) shapes.Shape { return shapes.Make(dtypes.Float32, dims...) }

func (s *step) columns() int { return s.shape.Dim(-1) }

func (s *step) grid(values []float32) kernel.Grid { return kernel.NewGrid(values, s.columns()) }

// room is the step's size in whole cache lines.
func (s *step) room() int { return (s.shape.Size()/16 + 1) * 16 }

// An executable is a compiled graph. It never changes, so lanes share it.
type executable struct {
	steps, parameters, outputs []*step
	// tensors is one more than the highest index of a step.
	tensors int
	// arena is how many values the steps need at once.
	arena int
}

// plan keeps the steps that the outputs need, and gives each a place in one arena.
// A place is used again once its last reader has run.
func plan(steps, parameters, outputs []*step) *executable {
	e := &executable{parameters: parameters, outputs: outputs, tensors: len(steps)}
	fuseSums(steps, countReaders(steps, outputs))
	readers := countReaders(steps, outputs)
	var live []*step // By offset.
	for _, s := range steps {
		if readers[s.index] == 0 {
			continue
		}
		if e.steps = append(e.steps, s); s.run == nil {
			continue
		}
		if i := slices.IndexFunc(s.overwrites, func(i int) bool {
			return s.inputs[i].run != nil && readers[s.inputs[i].index] == 1
		}); i >= 0 {
			taken := s.inputs[s.overwrites[i]]
			s.offset, live[slices.Index(live, taken)] = taken.offset, s
		} else {
			live = place(live, s)
		}
		e.arena = max(e.arena, s.offset+s.room())
		for _, input := range s.inputs {
			readers[input.index]--
		}
		live = slices.DeleteFunc(live, func(s *step) bool { return readers[s.index] == 0 })
	}
	return e
}

// countReaders counts, by index, the uses of each step that lead to an output.
func countReaders(steps, outputs []*step) []int {
	readers := make([]int, len(steps))
	for _, s := range outputs {
		readers[s.index]++
	}
	for _, s := range slices.Backward(steps) {
		if readers[s.index] > 0 {
			for _, input := range s.inputs {
				readers[input.index]++
			}
		}
	}
	return readers
}

// fuseSums lets a product that is only added to something do the adding, which
// saves a pass over memory for each of an adapter's updates.
func fuseSums(steps []*step, readers []int) {
	for _, s := range steps {
		for i := 0; s.adds && i < 2; i++ {
			if product, other := s.inputs[i], s.inputs[1-i]; product.accumulates && readers[product.index] == 1 {
				s.inputs, s.run = append(slices.Clone(product.inputs), other), product.run
				s.adds, s.overwrites = false, []int{len(product.inputs)}
				if other.repeats && product.multiplies {
					s.inputs[len(product.inputs)], s.overwrites = other.inputs[0], nil
				}
			}
		}
	}
}

// place puts s in the first gap that holds it.
func place(live []*step, s *step) []*step {
	i := 0
	for ; i < len(live) && live[i].offset < s.offset+s.room(); i++ {
		s.offset = live[i].offset + live[i].room()
	}
	return slices.Insert(live, i, s)
}
