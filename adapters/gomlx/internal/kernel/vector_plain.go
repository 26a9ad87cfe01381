//go:build !(goexperiment.simd && (amd64 || arm64))

package kernel

import (
	"math"
	"slices"

	"sbox/adapters/gomlx/internal/crew"
)

// This file is vector_simd.go in plain Go.

// Add sets y to a + b.
func Add(y, a, b []float32) {
	for i := range y {
		y[i] = a[i] + b[i]
	}
}

// Mul sets y to a × b.
func Mul(y, a, b []float32) {
	for i := range y {
		y[i] = a[i] * b[i]
	}
}

func affine(y, x []float32, scale, shift float32) {
	for i := range y {
		y[i] = scale*x[i] + shift
	}
}

func cubic(y, x []float32, a, b float32) {
	for i, v := range x {
		y[i] = (b*v*v + a) * v
	}
}

func overOnePlus(y, a, b []float32) {
	for i := range y {
		y[i] = a[i] / (1 + b[i])
	}
}

func exp(y, x []float32, scale, origin float32) {
	for i, v := range x {
		y[i] = float32(math.Exp(float64(min(max(scale*(v-origin), -expLimit), expLimit))))
	}
}

// ExactGELU applies the erf form of the activation.
func ExactGELU(_ *crew.Desk, y, x []float32) {
	for i, v := range x {
		y[i] = v * float32(math.Erfc(float64(-v)/math.Sqrt2)/2)
	}
}

// OverRoot sets y to a / (√b·scale + shift).
func OverRoot(y, a, b []float32, scale, shift float32) {
	for i := range y {
		y[i] = a[i] / (float32(math.Sqrt(float64(b[i])))*scale + shift)
	}
}

// Blend sets y to p·a + q·b.
func Blend(y []float32, p float32, a []float32, q float32, b []float32) {
	for i := range y {
		y[i] = p*a[i] + q*b[i]
	}
}

func sum(x []float32) float32 {
	var total float64
	for _, v := range x {
		total += float64(v)
	}
	return float32(total)
}

func dot(a, b []float32) float32 {
	var total float64
	for i, v := range a {
		total += float64(v) * float64(b[i])
	}
	return float32(total)
}

// Max returns the largest of one or more finite values.
func Max(x []float32) float32 { return slices.Max(x) }
