package kernel

import (
	"math"
	"unsafe"
)

// Vectors reports whether the kernels use the processor's vector instructions.
func Vectors() bool { return Name != "scalar" }

// runPlain is a narrow tile in plain Go.
func (t *tile) runPlain() int {
	const width = 4
	for i := range t.rows {
		for j := 0; j < narrow; j += width {
			sums := *(*[width]float32)(unsafe.Add(t.from, i*t.fromStride+4*j))
			t.addProducts(&sums, unsafe.Add(t.a, i*t.aStride), unsafe.Add(t.b, 4*j))
			*(*[width]float32)(unsafe.Add(t.c, i*t.cStride+4*j)) = sums
		}
	}
	return narrow
}

// addProducts keeps four sums in registers. The compiler would spill eight.
func (t *tile) addProducts(s *[4]float32, row, columns unsafe.Pointer) {
	s0, s1, s2, s3 := s[0], s[1], s[2], s[3]
	for k, i, j := t.depth, 0, 0; k > 0; k, i, j = k-1, i+t.aStep, j+t.bStride {
		a, b := *(*float32)(unsafe.Add(row, i)), (*[4]float32)(unsafe.Add(columns, j))
		s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
	}
	*s = [4]float32{s0, s1, s2, s3}
}

func widenPlain(p Precision, into *[side * side]float32, block unsafe.Pointer) {
	if p == BFloat16 {
		for i, bits := range (*[side * side]uint16)(block) {
			into[i] = math.Float32frombits(uint32(bits) << 16)
		}
		return
	}
	b := (*byteBlock)(block)
	for i, level := range &b.levels {
		into[i] = float32(level) * b.scales[i%side]
	}
}
