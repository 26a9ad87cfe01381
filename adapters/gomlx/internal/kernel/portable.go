package kernel

import (
	"math"
	"unsafe"
)

// Vectors reports whether the kernels use the processor's vector instructions.
func Vectors() bool { return Name != "scalar" }

// runPlain is a narrow tile in plain Go.
func (t *tile) runPlain() int {
	for i := range t.rows {
		sums := *(*[narrow]float32)(unsafe.Add(t.from, i*t.fromStride))
		for j := 0; j < narrow; j += 8 {
			s := (*[8]float32)(sums[j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for k := range t.depth {
				a, b := *(*float32)(unsafe.Add(t.a, i*t.aStride+k*t.aStep)), (*[8]float32)(unsafe.Add(t.b, k*t.bStride+4*j))
				s0, s1, s2, s3 = s0+a*b[0], s1+a*b[1], s2+a*b[2], s3+a*b[3]
				s4, s5, s6, s7 = s4+a*b[4], s5+a*b[5], s6+a*b[6], s7+a*b[7]
			}
			*s = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
		*(*[narrow]float32)(unsafe.Add(t.c, i*t.cStride)) = sums
	}
	return narrow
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
