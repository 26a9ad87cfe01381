package dot

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// check uses small whole numbers, whose sums are exact in any order.
func check(t *testing.T, kernel func(products, query []float32, rows [][]float32)) {
	t.Helper()
	chance := rand.New(rand.NewPCG(1, 2))
	for dimensions := range 70 {
		all := make([][]float32, 1+dimensions%11)
		for i := range all {
			for range dimensions {
				all[i] = append(all[i], float32(chance.IntN(201)-100))
			}
		}
		query, rows := all[0], all[1:]
		got, want := make([]float32, len(rows)), make([]float32, len(rows))
		for i, row := range rows {
			for j, value := range row {
				want[i] += value * query[j]
			}
		}
		if kernel(got, query, rows); !slices.Equal(got, want) {
			t.Errorf("in %d dimensions, got %v, want %v", dimensions, got, want)
		}
	}
}

func TestRows(t *testing.T) { check(t, Rows) }

func TestPortableKernel(t *testing.T) { check(t, portable) }
