//go:build goexperiment.simd

package kernel

import (
	"simd/archsimd"
	"unsafe"
)

var (
	avx512 = archsimd.X86.AVX512()
	avx2   = archsimd.X86.AVX2() && archsimd.X86.FMA()
)

// Name names the kernels in use.
var Name = func() string {
	switch {
	case avx512:
		return "avx512"
	case avx2:
		return "avx2"
	}
	return "scalar"
}()

// run computes the widest tile that fits in columns, and returns its width.
func (t *tile) run(columns int) int {
	switch {
	case !avx2:
		return t.runPlain()
	case t.rows == 1 && columns >= side:
		t.runRow(Float32)
		return side
	case avx512 && columns >= side:
		wide512(t)
		return side
	case avx512:
		narrow512(t)
	default:
		narrow256(t)
	}
	return narrow
}

// runRow computes one wide row, with b in blocks of a precision.
func (t *tile) runRow(p Precision) {
	if avx512 {
		row512(t, p)
	} else {
		row256(t, p)
	}
}

func widen(p Precision, into *[side * side]float32, block unsafe.Pointer) {
	switch {
	case avx512:
		widen512(p, into, block)
	case avx2:
		widen256(p, into, block)
	default:
		widenPlain(p, into, block)
	}
}

// settle leaves the registers fit for scalar code, which is otherwise slow on Intel's processors.
func settle() {
	if avx2 {
		archsimd.ClearAVXUpperBits()
	}
}

//go:noescape
func wide512(t *tile)

//go:noescape
func narrow512(t *tile)

//go:noescape
func narrow256(t *tile)

//go:noescape
func row512(t *tile, p Precision)

//go:noescape
func row256(t *tile, p Precision)

//go:noescape
func widen512(p Precision, into *[side * side]float32, block unsafe.Pointer)

//go:noescape
func widen256(p Precision, into *[side * side]float32, block unsafe.Pointer)

// prefetch asks for values to be brought into the cache.
//
//go:noescape
func prefetch(values []float32)

// transpose8 copies 8 rows of 8×n columns. Strides are in bytes.
//
//go:noescape
func transpose8(to, from unsafe.Pointer, toStride, fromStride, n int)
