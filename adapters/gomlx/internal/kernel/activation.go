package kernel

import (
	"math"

	"sbox/adapters/gomlx/internal/crew"
)

// An Activation is a function of each value alone.
type Activation int

// The activations.
const (
	Sigmoid Activation = iota
	SiLU
	SquaredReLU
	Tanh
)

// Forward sets y, which may be x.
func (a Activation) Forward(desk *crew.Desk, y, x []float32) {
	switch a {
	case Sigmoid:
		sigmoid(desk, y, x, 1)
	case SiLU:
		odds := desk.Floats(len(x))
		exp(odds, x, -1, 0)
		overOnePlus(y, x, odds)
	case SquaredReLU:
		for i, v := range x {
			y[i] = max(v, 0) * v
		}
	case Tanh:
		sigmoid(desk, y, x, 2)
		affine(y, y, 2, -1)
	}
}

// Backward sets the gradient of x from that of the result. Dx may be dy.
func (a Activation) Backward(desk *crew.Desk, dx, dy, x []float32) {
	slope, s := desk.Floats(len(x)), desk.Floats(len(x))
	switch a {
	case Sigmoid, Tanh:
		steepness := map[Activation]float32{Sigmoid: 1, Tanh: 2}[a]
		sigmoid(desk, s, x, steepness)
		affine(slope, s, -steepness*steepness, steepness*steepness)
		Mul(slope, slope, s)
	case SiLU: // σ·(1 + x·(1-σ))
		sigmoid(desk, s, x, 1)
		affine(slope, s, -1, 1)
		Mul(slope, slope, x)
		affine(slope, slope, 1, 1)
		Mul(slope, slope, s)
	case SquaredReLU:
		for i, v := range x {
			slope[i] = 2 * max(v, 0)
		}
	}
	Mul(dx, dy, slope)
}

// sigmoid sets y to σ(steepness·x), which is odds/(1+odds).
func sigmoid(desk *crew.Desk, y, x []float32, steepness float32) {
	odds := desk.Floats(len(x))
	exp(odds, x, steepness, 0)
	overOnePlus(y, odds, odds)
}

func inverseRMS(x []float32, epsilon float64) float32 {
	return float32(1 / math.Sqrt(float64(dot(x, x)/float32(len(x)))+epsilon))
}

// RMSNormalize divides x by its root mean square, and applies a gain. Y may be x.
func RMSNormalize(y, x, gain []float32, epsilon float64) {
	affine(y, x, inverseRMS(x, epsilon), 0)
	Mul(y, y, gain)
}

// RMSNormalizeBackward sets the gradient of [RMSNormalize]'s x from that of its result. Dx may be dy.
func RMSNormalizeBackward(dx, dy, x, gain []float32, epsilon float64) {
	factor := inverseRMS(x, epsilon)
	Mul(dx, dy, gain)
	Blend(dx, factor, dx, -factor*factor*(factor*dot(dx, x))/float32(len(x)), x)
}

// Rotate turns channels j and j + d/2 of each head of x together, forwards or, for a direction
// of -1, back. Turns has d/2 cosines and then the sines. Y may be x.
func Rotate(y, x, turns []float32, direction float32) {
	half := len(turns) / 2
	for head := 0; head < len(x); head += len(turns) {
		for j, cos := range turns[:half] {
			a, b, sin := x[head+j], x[head+half+j], direction*turns[half+j]
			y[head+j], y[head+half+j] = float32(a*cos)-float32(b*sin), float32(b*cos)+float32(a*sin)
		}
	}
}
