package lora

import (
	"fmt"
	"math"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/kernel"
)

// A Whitener damps, in each module's first factor, the directions in which the module's
// input is strongest.
//
// A few directions hold most of a transformer's activations, whatever the text. Plain
// descent follows them, so each step changes all behaviour much and the one row little.
type Whitener struct {
	layout Layout
	// directions are [k, In] for each module, and removed the same rows, each times minus the share to take away.
	directions, removed []kernel.Grid
	crew                crew.Crew
}

const (
	// rounds is how often the sample is read. After the second, what is left of a strong
	// direction in a weak one is weaker than that.
	rounds = 2
	// leastKept keeps a small sample, whose last direction is next to nothing, from stopping all learning.
	leastKept = 1.0 / 32
)

// NewWhitener finds k directions for each module by subspace iteration. For each first
// factor A of probe, and that module's inputs X, measure adds XᵀX·A to A's place in sum.
func NewWhitener(layout Layout, k int, measure func(probe Adapter, sum []float32) error) (*Whitener, error) {
	if k > maxRank {
		return nil, fmt.Errorf("whiten is %d, and must be at most %d", k, maxRank)
	}
	wide := layout
	wide.Rank = k
	probe, sum := New(wide, 0), make([]float32, wide.Size())
	w := &Whitener{layout: layout}
	for round := range rounds {
		clear(sum)
		if err := measure(probe, sum); err != nil {
			return nil, err
		}
		moments, factors := wide.Matrices(sum), wide.Matrices(probe.Values)
		for i, m := range layout.Modules {
			directions := kernel.NewGrid(make([]float32, k*m.In), m.In)
			kernel.Transpose(directions, kernel.NewGrid(moments[2*i].Values, k))
			strengths := kernel.Orthonormalize(directions)
			kernel.Transpose(kernel.NewGrid(factors[2*i].Values, k), directions)
			if round == rounds-1 {
				w.directions, w.removed = append(w.directions, directions), append(w.removed, removal(directions, strengths))
			}
		}
	}
	return w, nil
}

// removal brings each direction down to the strength of the weakest.
func removal(directions kernel.Grid, strengths []float64) kernel.Grid {
	level := math.Inf(1)
	for _, strength := range strengths {
		if strength > 0 {
			level = min(level, strength)
		}
	}
	removed := kernel.NewGrid(make([]float32, len(directions.Values)), directions.Columns)
	for j, strength := range strengths {
		if strength > level {
			kernel.Blend(removed.Row(j), float32(max(leastKept, math.Sqrt(level/strength))-1), directions.Row(j), 0, directions.Row(j))
		}
	}
	return removed
}

// Apply damps the first factors among values, which are laid out as an adapter's are.
func (w *Whitener) Apply(values []float32) {
	w.crew.Begin()
	defer w.crew.End()
	matrices, rank := w.layout.Matrices(values), w.layout.Rank
	along := kernel.NewGrid(make([]float32, w.directions[0].Rows*rank), rank)
	for i, directions := range w.directions {
		factor := kernel.NewGrid(matrices[2*i].Values, rank)
		kernel.Product(&w.crew, along, kernel.Grid{}, directions, factor)
		kernel.Product(&w.crew, factor, factor, w.removed[i].Flipped(), along)
	}
}

// Close ends the whitener's goroutines.
func (w *Whitener) Close() { w.crew.Dismiss() }
