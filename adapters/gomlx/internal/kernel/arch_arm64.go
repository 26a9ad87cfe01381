//go:build goexperiment.simd

package kernel

import "unsafe"

// Name names the kernels in use.
var Name = "neon"

// run computes the widest tile that fits in columns, and returns its width.
func (t *tile) run(columns int) int {
	if t.rows == 1 && columns >= side {
		t.runRow(Float32)
		return side
	}
	narrow128(t)
	return narrow
}

// runRow computes one wide row, with b in blocks of a precision.
func (t *tile) runRow(p Precision) { row128(t, p) }

func settle()            {}
func prefetch([]float32) {}

//go:noescape
func narrow128(t *tile)

//go:noescape
func row128(t *tile, p Precision)

//go:noescape
func widen(p Precision, into *[side * side]float32, block unsafe.Pointer)

// transpose8 copies 8 rows of 8×n columns. Strides are in bytes.
//
//go:noescape
func transpose8(to, from unsafe.Pointer, toStride, fromStride, n int)
