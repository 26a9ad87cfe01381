//go:build goexperiment.simd && amd64

package dot

import (
	"simd/archsimd"
	"testing"
)

// A processor with AVX-512 never chooses this kernel by itself.
func TestAVX2Kernel(t *testing.T) {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		t.Skip("this processor lacks AVX2 or FMA")
	}
	check(t, func(products, query []float32, rows [][]float32) { byFours(products, query, rows, 8, four256) })
}
