package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/gomlx/internal/crew"
	"sbox/adapters/gomlx/internal/pages"
)

// A trial has a crew, and a source of values.
type trial struct {
	*rapid.T
	crew   *crew.Crew
	random *rand.Rand
}

func try(t *testing.T, property func(trial)) {
	t.Helper()
	var c crew.Crew
	c.Begin()
	defer c.Dismiss()
	defer c.End()
	rapid.Check(t, func(t *rapid.T) { property(trial{t, &c, rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))}) })
}

func (t trial) size(name string, most int) int { return rapid.IntRange(1, most).Draw(t.T, name) }

// grid has no room to spare after its values.
func (t trial) grid(rows, columns int) Grid {
	values := make([]float32, rows*columns)
	for i := range values {
		values[i] = float32(t.random.NormFloat64())
	}
	return NewGrid(values, columns)
}

func (t trial) near(what string, got float32, want, tolerance float64) {
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func (g Grid) at(i, j int) float64 { return float64(g.Values[i*g.stride+j*g.step]) }

func (t trial) wantProduct(got, from, a, b Grid) {
	for i := range got.Rows {
		for j := range got.Columns {
			var want float64
			if from.Values != nil {
				want = from.at(i, j)
			}
			for k := range a.Columns {
				want += a.at(i, k) * b.at(k, j)
			}
			t.near("a value of the product", got.Row(i)[j], want, 1e-6*float64(10+a.Columns))
		}
	}
}

func TestProduct(t *testing.T) {
	try(t, func(t trial) {
		m, k, n := t.size("m", 40), t.size("k", 40), t.size("n", 300)
		a, b, y, from := t.grid(m, k), t.grid(k, n), t.grid(m, n), Grid{}
		if rapid.Bool().Draw(t.T, "flipped") {
			a = t.grid(k, m).Flipped()
		}
		if rapid.Bool().Draw(t.T, "adds") {
			from = t.grid(m, n)
		}
		Product(t.crew, y, from, a, b)
		t.wantProduct(y, from, a, b)
	})
}

// weights returns a matrix, what was stored as [in, out], and what the matrix kept of it.
func (t trial) weights(store *pages.Store, p Precision) (m *Matrix, stored, kept Grid) {
	in, out := t.size("in", 2*depth), t.size("out", 2*side)
	if rapid.Bool().Draw(t.T, "widens") {
		in, out = out, in
	}
	flipped := rapid.Bool().Draw(t.T, "flipped")
	if stored = t.grid(in, out); flipped {
		stored = NewGrid(stored.Values, in).Flipped()
	}
	m, err := NewMatrix(store, in, out, p)
	if err == nil {
		err = m.Fill(t.crew, flipped, func(from int, into []float32) error { copy(into, stored.Values[from:]); return nil })
	}
	if err != nil {
		t.Fatal(err)
	}
	kept = t.grid(in, out)
	unit := make([]float32, max(in, out))
	for i := range min(in, out) {
		unit[i] = 1
		if in < out {
			m.Forward(t.crew, kept.Band(i, 1), NewGrid(unit[:in], in), nil)
		} else {
			column := t.grid(1, in)
			m.Backward(t.crew, column, NewGrid(unit[:out], out))
			Transpose(kept.Strip(i, 1), column)
		}
		unit[i] = 0
	}
	return m, stored, kept
}

func TestAMatrixRoundsItsWeightsAndNothingElse(t *testing.T) {
	try(t, func(t trial) {
		var store pages.Store
		defer store.Free()
		p := rapid.SampledFrom([]Precision{Float32, BFloat16, Int8}).Draw(t.T, "precision")
		m, stored, kept := t.weights(&store, p)
		for j := range m.Out {
			var peak float64
			for i := range m.In {
				if i%side == 0 {
					peak = 0
					for k := i; k < min(i+side, m.In); k++ {
						peak = max(peak, math.Abs(stored.at(k, j)))
					}
				}
				halfStep := [...]float64{0, math.Abs(stored.at(i, j)) / 256, 1.001 * peak / 254}[p]
				t.near("a weight", kept.Row(i)[j], stored.at(i, j), halfStep)
			}
		}
		rows := t.size("rows", 60)
		x, y, bias, alone := t.grid(rows, m.In), t.grid(rows, m.Out), t.grid(1, m.Out).Values, t.grid(1, m.Out)
		m.Forward(t.crew, y, x, bias)
		t.wantProduct(y, Repeated(bias), x, kept)
		if m.Forward(t.crew, alone, x.Band(rows-1, 1), bias); !slices.Equal(alone.Values, y.Row(rows-1)) {
			t.Fatalf("a row gives other bits alone than among %d", rows)
		}
		dy := t.grid(rows, m.Out)
		m.Backward(t.crew, x, dy)
		t.wantProduct(x, Grid{}, dy, kept.Flipped())
	})
}

func TestRows(t *testing.T) {
	gelu := func(x float64) float64 { return x / 2 * (1 + math.Tanh(math.Sqrt(2/math.Pi)*(x+0.044715*x*x*x))) }
	try(t, func(t trial) {
		var desk crew.Desk
		n := t.size("n", 100)
		x, dy, y, exact, dx := t.grid(1, n).Values, t.grid(1, n).Values, make([]float32, n), make([]float32, n), make([]float32, n)
		affine(x, x, float32(t.size("spread", 60)), 0)
		GELU(&desk, y, x)
		ExactGELU(&desk, exact, x)
		GELUBackward(&desk, dx, dy, x)
		var total float64
		for i := range x {
			v := float64(x[i])
			t.near("GELU", y[i], gelu(v), 1e-6*(1+math.Abs(v)))
			t.near("the exact GELU", exact[i], v*math.Erfc(-v/math.Sqrt2)/2, 1e-6*(1+math.Abs(v)))
			t.near("GELU's gradient", dx[i], float64(dy[i])*(gelu(v+1e-5)-gelu(v-1e-5))/2e-5, 1e-5)
			total += math.Exp(v)
		}
		t.near("the largest", Max(x), float64(slices.Max(x)), 0)
		t.near("the log-total", LogTotal(&desk, x), math.Log(total), 1e-6*(1+math.Abs(math.Log(total))))

		x[t.random.IntN(n)] = float32(rapid.SampledFrom([]float64{math.NaN(), math.Inf(1), math.Inf(-1)}).Draw(t.T, "bad"))
		if Finite(x) || Finite([]float32{LogTotal(&desk, x)}) || !Finite(append(y, math.MaxFloat32, math.MaxFloat32)) {
			t.Fatalf("%v or its log-total passes for finite, or large values do not", x)
		}
	})
}

func TestLargeProduct(t *testing.T) {
	try(t, func(t trial) {
		m, k := t.size("m", 9), rapid.SampledFrom([]int{5, 70, 300, 1000}).Draw(t.T, "k")
		n := Large/k + t.size("n", 70)
		a, b, y, from := t.grid(m, k), t.grid(k, n), t.grid(m, n), Grid{}
		if rapid.Bool().Draw(t.T, "a is flipped") {
			a = t.grid(k, m).Flipped()
		}
		if rapid.Bool().Draw(t.T, "b is flipped") {
			b = t.grid(n, k).Flipped()
		}
		if rapid.Bool().Draw(t.T, "adds") {
			from = t.grid(m, n)
		}
		Product(t.crew, y, from, a, b)
		t.wantProduct(y, from, a, b)
	})
}
