//go:build !(goexperiment.simd && (amd64 || arm64))

package kernel

import "unsafe"

// Name names the kernels in use.
var Name = "scalar"

func (t *tile) run(int) int { return t.runPlain() }

func widen(p Precision, into *[side * side]float32, block unsafe.Pointer) { widenPlain(p, into, block) }

func prefetch([]float32) {}

// These two are called only if there are [Vectors].
func (t *tile) runRow(Precision)                  { panic("no vector kernels") }
func transpose8(_, _ unsafe.Pointer, _, _, _ int) { panic("no vector kernels") }
