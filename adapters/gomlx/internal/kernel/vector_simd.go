//go:build goexperiment.simd && (amd64 || arm64)

package kernel

import (
	"math"
	"simd"

	"sbox/adapters/gomlx/internal/crew"
)

// maxLanes is the most values in a vector of any processor that this file is built for.
const maxLanes = 16

// Add sets y to a + b.
func Add(y, a, b []float32) {
	for i := 0; i < len(y); {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:])
		i += u.Add(v).StorePart(y[i:])
	}
	settle()
}

// Mul sets y to a × b.
func Mul(y, a, b []float32) {
	for i := 0; i < len(y); {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:])
		i += u.Mul(v).StorePart(y[i:])
	}
	settle()
}

// affine sets y to scale·x + shift.
func affine(y, x []float32, scale, shift float32) {
	a, b := simd.BroadcastFloat32s(scale), simd.BroadcastFloat32s(shift)
	for i := 0; i < len(y); {
		v, _ := simd.LoadFloat32sPart(x[i:])
		i += v.MulAdd(a, b).StorePart(y[i:])
	}
	settle()
}

// cubic sets y to ax + bx³.
func cubic(y, x []float32, a, b float32) {
	first, third := simd.BroadcastFloat32s(a), simd.BroadcastFloat32s(b)
	for i := 0; i < len(y); {
		v, _ := simd.LoadFloat32sPart(x[i:])
		i += v.Mul(v).MulAdd(third, first).Mul(v).StorePart(y[i:])
	}
	settle()
}

// overOnePlus sets y to a / (1 + b).
func overOnePlus(y, a, b []float32) {
	one := simd.BroadcastFloat32s(1)
	for i := 0; i < len(y); {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:])
		i += u.Div(v.Add(one)).StorePart(y[i:])
	}
	settle()
}

// exp sets y to the exponential of scale·(x - origin), within expLimit. That is 2ⁿ·eʳ for a
// whole n and an r within ±ln(2)/2, where seven terms of the series are enough.
func exp(y, x []float32, scale, origin float32) {
	const (
		// Adding shift rounds to n, and leaves the exponent of 2ⁿ in the low bits.
		shift = 3<<22 + 127
		// n times ln2High is exact.
		ln2High = 355.0 / 512
	)
	by, from := simd.BroadcastFloat32s(scale), simd.BroadcastFloat32s(origin)
	low, high := simd.BroadcastFloat32s(-expLimit), simd.BroadcastFloat32s(expLimit)
	log2e, rounder := simd.BroadcastFloat32s(math.Log2E), simd.BroadcastFloat32s(shift)
	coarse, fine := simd.BroadcastFloat32s(-ln2High), simd.BroadcastFloat32s(ln2High-math.Ln2)
	one, c2, c3 := simd.BroadcastFloat32s(1), simd.BroadcastFloat32s(1.0/2), simd.BroadcastFloat32s(1.0/6)
	c4, c5, c6 := simd.BroadcastFloat32s(1.0/24), simd.BroadcastFloat32s(1.0/120), simd.BroadcastFloat32s(1.0/720)
	for i := 0; i < len(y); {
		v, _ := simd.LoadFloat32sPart(x[i:])
		v = v.Sub(from).Mul(by).Max(low).Min(high)
		shifted := v.MulAdd(log2e, rounder)
		n := shifted.Sub(rounder)
		r := n.MulAdd(fine, n.MulAdd(coarse, v))
		series := c6.MulAdd(r, c5).MulAdd(r, c4).MulAdd(r, c3).MulAdd(r, c2).MulAdd(r, one).MulAdd(r, one)
		i += series.Mul(shifted.ToBits().ShiftAllLeft(23).BitsToFloat32()).StorePart(y[i:])
	}
	settle()
}

// ExactGELU applies the erf form of the activation, as max(x, 0) - |x|·erfc(|x|/√2)/2.
// The erfc is formula 7.1.26 of Abramowitz and Stegun, which is off by at most 1.5e-7.
func ExactGELU(desk *crew.Desk, y, x []float32) {
	bell := desk.Floats(len(x))
	Mul(bell, x, x)
	exp(bell, bell, -0.5, 0)
	one, half, p := simd.BroadcastFloat32s(1), simd.BroadcastFloat32s(0.5), simd.BroadcastFloat32s(0.3275911/math.Sqrt2)
	a1, a2, a3 := simd.BroadcastFloat32s(0.254829592), simd.BroadcastFloat32s(-0.284496736), simd.BroadcastFloat32s(1.421413741)
	a4, a5 := simd.BroadcastFloat32s(-1.453152027), simd.BroadcastFloat32s(1.061405429)
	for i := 0; i < len(y); {
		v, _ := simd.LoadFloat32sPart(x[i:])
		e, _ := simd.LoadFloat32sPart(bell[i:])
		size := v.Abs()
		t := one.Div(size.MulAdd(p, one))
		erfc := a5.MulAdd(t, a4).MulAdd(t, a3).MulAdd(t, a2).MulAdd(t, a1).Mul(t).Mul(e)
		i += v.Add(size).Sub(size.Mul(erfc)).Mul(half).StorePart(y[i:])
	}
	settle()
}

// OverRoot sets y to a / (√b·scale + shift).
func OverRoot(y, a, b []float32, scale, shift float32) {
	by, plus := simd.BroadcastFloat32s(scale), simd.BroadcastFloat32s(shift)
	for i := 0; i < len(y); {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:])
		i += u.Div(v.Sqrt().MulAdd(by, plus)).StorePart(y[i:])
	}
	settle()
}

// Blend sets y to p·a + q·b.
func Blend(y []float32, p float32, a []float32, q float32, b []float32) {
	first, second := simd.BroadcastFloat32s(p), simd.BroadcastFloat32s(q)
	for i := 0; i < len(y); {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:])
		i += u.MulAdd(first, v.Mul(second)).StorePart(y[i:])
	}
	settle()
}

func sum(x []float32) float32 {
	var total simd.Float32s
	for i := 0; i < len(x); i += total.Len() {
		v, _ := simd.LoadFloat32sPart(x[i:])
		total = total.Add(v)
	}
	var lanes [maxLanes]float32
	total.Store(lanes[:])
	return sumLanes(&lanes)
}

func dot(a, b []float32) float32 {
	var total simd.Float32s
	for i := 0; i < len(a); i += total.Len() {
		u, _ := simd.LoadFloat32sPart(a[i:])
		v, _ := simd.LoadFloat32sPart(b[i:len(a)])
		total = u.MulAdd(v, total)
	}
	var lanes [maxLanes]float32
	total.Store(lanes[:])
	return sumLanes(&lanes)
}

func sumLanes(l *[maxLanes]float32) float32 {
	settle()
	four := func(i int) float32 { return (l[i] + l[i+1]) + (l[i+2] + l[i+3]) }
	return (four(0) + four(4)) + (four(8) + four(12))
}

// Max returns the largest of one or more finite values.
func Max(x []float32) float32 {
	var peaks simd.Float32s
	var lanes [maxLanes]float32
	if n := peaks.Len(); len(x) > n {
		peaks = simd.LoadFloat32s(x[len(x)-n:])
		for i := 0; i+n < len(x); i += n {
			peaks = peaks.Max(simd.LoadFloat32s(x[i:]))
		}
		peaks.Store(lanes[:])
		settle()
		x = lanes[:n]
	}
	peak := x[0]
	for _, v := range x {
		if v > peak {
			peak = v
		}
	}
	return peak
}
