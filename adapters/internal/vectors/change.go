package vectors

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

// A change is the net effect of one Apply. Whatever cancels out is not in it, and
// so never reaches the disk.
type change struct {
	// dropped has, by shelf, the ids whose present vectors go.
	dropped map[string]map[string]bool
	// added are unit vectors, whose ids are new once the others have gone.
	added []ports.Vector
	mark  mark
}

func (x *Index) plan(changes []ports.Vector, position ports.Position) (change, error) {
	next := change{dropped: map[string]map[string]bool{}, mark: x.mark}
	next.mark.position = position
	checked, last := make([]ports.Vector, len(changes)), map[[2]string]int{}
	for i, vector := range changes {
		err := fulltext.CheckDocuments([]ports.Document{{Shelf: vector.Shelf, ID: vector.ID}})
		if err != nil {
			return change{}, err
		}
		if len(vector.Values) > 0 {
			next.mark.dimensions = cmp.Or(next.mark.dimensions, len(vector.Values))
			if vector.Values, err = unit(vector.Values, next.mark.dimensions); err != nil {
				return change{}, fmt.Errorf("the vector of %q on the shelf %s %w", vector.ID, vector.Shelf, err)
			}
		}
		checked[i], last[[2]string{vector.Shelf, vector.ID}] = vector, i
	}
	for i, vector := range checked {
		present := x.shelves[vector.Shelf].find(vector.ID)
		if last[[2]string{vector.Shelf, vector.ID}] != i || slices.Equal(present, vector.Values) {
			continue
		}
		if present != nil {
			next.drop(vector)
		}
		if len(vector.Values) > 0 {
			next.added = append(next.added, vector)
		}
	}
	return next, nil
}

func (c change) drop(vector ports.Vector) {
	if c.dropped[vector.Shelf] == nil {
		c.dropped[vector.Shelf] = map[string]bool{}
	}
	c.dropped[vector.Shelf][vector.ID] = true
}

// survivors returns the present vectors that a change keeps.
func (x *Index) survivors(next change) (kept []ports.Vector) {
	for _, name := range slices.Sorted(maps.Keys(x.shelves)) {
		shelf, dropped := x.shelves[name], next.dropped[name]
		for row, id := range shelf.ids {
			if !dropped[id] {
				kept = append(kept, ports.Vector{Shelf: name, ID: id, Values: shelf.rows[row]})
			}
		}
	}
	return kept
}

// unit returns a copy of values whose length is one. Its errors lack a subject.
func unit(values []float32, dimensions int) ([]float32, error) {
	if len(values) != dimensions {
		return nil, fmt.Errorf("has %d dimensions where the index has %d; use the embedder that filled the index, or rebuild it",
			len(values), dimensions)
	}
	// No float32's square overflows or vanishes as a float64.
	length := math.Sqrt(product(values, values))
	if length == 0 || math.IsNaN(length) || math.IsInf(length, 0) {
		return nil, errors.New("is zero or not finite, so it has no direction; check the embedder")
	}
	scaled := make([]float32, len(values))
	for i, value := range values {
		scaled[i] = float32(float64(value) / length)
	}
	return scaled, nil
}

// product is the dot product, with the same bits on every processor: each term is
// exact as a float64, so fusing a multiplication with its addition changes nothing.
func product(a, b []float32) (sum float64) {
	for i, value := range a {
		sum += float64(value) * float64(b[i])
	}
	return sum
}
