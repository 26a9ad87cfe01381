package kernel

import (
	"math"
	"slices"

	"sbox/adapters/gomlx/internal/crew"
)

// This file has the operations on one row. A result may be the first argument.

// piece is how many values of a long sum are added in float32.
const piece = 1024

// Length returns the Euclidean norm.
func Length(x []float32) float64 {
	var total float64
	for part := range slices.Chunk(x, piece) {
		total += float64(dot(part, part))
	}
	return math.Sqrt(total)
}

// standardize sets y to x with a mean of 0 and a variance of 1, and returns the factor that it took.
func standardize(y, x []float32, epsilon float64) float32 {
	n := float32(len(x))
	affine(y, x, 1, -sum(x)/n)
	factor := float32(1 / math.Sqrt(float64(dot(y, y)/n)+epsilon))
	affine(y, y, factor, 0)
	return factor
}

// Normalize is layer normalisation.
func Normalize(y, x, gain, bias []float32, epsilon float64) {
	standardize(y, x, epsilon)
	Mul(y, y, gain)
	Add(y, y, bias)
}

// NormalizeBackward sets the gradient of [Normalize]'s x from that of its result.
func NormalizeBackward(desk *crew.Desk, dx, dy, x, gain []float32, epsilon float64) {
	n, standard := float32(len(x)), desk.Floats(len(x))
	factor := standardize(standard, x, epsilon)
	Mul(dx, dy, gain)
	affine(standard, standard, -dot(dx, standard)/n, -sum(dx)/n)
	Add(dx, dx, standard)
	affine(dx, dx, factor, 0)
}

// The tanh form of GELU is x·σ(z), for z = ax + bx³.
const (
	geluA = 2 * math.Sqrt2 / math.SqrtPi
	geluB = 0.044715 * geluA
)

// GELU applies the tanh form of the activation.
func GELU(desk *crew.Desk, y, x []float32) {
	odds := desk.Floats(len(x))
	cubic(odds, x, -geluA, -geluB)
	exp(odds, odds, 1, 0)
	overOnePlus(y, x, odds)
}

// GELUBackward sets the gradient of [GELU]'s x from that of its result. The slope
// is σ(z)·(1 + (1-σ(z))·x·dz/dx), and 1-σ(z) is odds/(1+odds).
func GELUBackward(desk *crew.Desk, dx, dy, x []float32) {
	odds, slope, rest := desk.Floats(len(x)), desk.Floats(len(x)), desk.Floats(len(x))
	cubic(odds, x, -geluA, -geluB)
	exp(odds, odds, 1, 0)
	overOnePlus(rest, odds, odds)
	cubic(slope, x, geluA, 3*geluB)
	Mul(slope, slope, rest)
	affine(slope, slope, 1, 1)
	overOnePlus(slope, slope, odds)
	Mul(dx, dy, slope)
}

// softmax may spoil the values after x's, up to a length of room.
func softmax(x []float32, room int, scale float32) {
	exp(x[:room], x[:room], scale, Max(x))
	affine(x[:room], x[:room], 1/sum(x), 0)
}

// LogTotal returns the logarithm of the sum of the exponentials of logits. It is not
// finite if one of them is not.
func LogTotal(desk *crew.Desk, logits []float32) float32 {
	peak, room, total := Max(logits), desk.Floats(piece), 0.0
	for at := 0; at < len(logits); at += piece {
		part := logits[at:min(at+piece, len(logits))]
		exp(room[:len(part)], part, 1, peak)
		total += float64(sum(room[:len(part)]) + 0*sum(part))
	}
	return peak + float32(math.Log(total))
}

// SurpriseBackward sets the gradient of logits for a loss of weight × (total - logits[label]),
// where total is their [LogTotal].
func SurpriseBackward(dLogits, logits []float32, total float32, label int, weight float32) {
	exp(dLogits, logits, 1, total)
	dLogits[label]--
	affine(dLogits, dLogits, weight, 0)
}

// Divergence returns the Kullback-Leibler divergence of the distribution of some logits
// from that of a reference. Each comes with its [LogTotal].
func Divergence(desk *crew.Desk, logits []float32, total float32, reference []float32, referenceTotal float32) float32 {
	shares, gaps, divergence := desk.Floats(piece), desk.Floats(piece), 0.0
	for at := 0; at < len(logits); at += piece {
		n := min(piece, len(logits)-at)
		exp(shares[:n], reference[at:][:n], 1, referenceTotal)
		Blend(gaps[:n], 1, reference[at:][:n], -1, logits[at:][:n])
		affine(gaps[:n], gaps[:n], 1, total-referenceTotal)
		divergence += float64(dot(shares[:n], gaps[:n]))
	}
	return float32(max(0, divergence))
}

// DivergenceBackward sets the gradient of logits for a loss of weight × their [Divergence].
func DivergenceBackward(desk *crew.Desk, dLogits, logits []float32, total float32, reference []float32, referenceTotal, weight float32) {
	shares := desk.Floats(len(logits))
	exp(shares, reference, 1, referenceTotal)
	exp(dLogits, logits, 1, total)
	Blend(dLogits, weight, dLogits, -weight, shares)
}

// Orthonormalize takes from each row of g its parts along the rows before it, and scales
// what is left to a length of 1. It returns the lengths that were left. A row of which
// only rounding is left becomes zero.
func Orthonormalize(g Grid) []float64 {
	const rounding = 1e-6
	lengths := make([]float64, g.Rows)
	for i := range g.Rows {
		row := g.Row(i)
		whole := Length(row)
		for range 2 { // The second round removes the first's rounding.
			for j := range i {
				Blend(row, 1, row, -dot(row, g.Row(j)), g.Row(j))
			}
		}
		if left := Length(row); left > rounding*whole {
			lengths[i] = left
			affine(row, row, float32(1/left), 0)
		} else {
			clear(row)
		}
	}
	return lengths
}

// Finite reports whether values has neither an infinity nor a NaN.
func Finite(values []float32) bool {
	const exponent = 0x7f80_0000
	if math.Float32bits(sum(values))&exponent != exponent {
		return true
	}
	// The sum may have overflowed.
	for _, v := range values {
		if math.Float32bits(v)&exponent == exponent {
			return false
		}
	}
	return true
}

// expLimit bounds exp's argument. What it cuts off is far below rounding, and would
// lead to subnormal numbers, which are slow.
const expLimit = 50
