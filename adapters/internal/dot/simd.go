//go:build goexperiment.simd && amd64

package dot

import "simd/archsimd"

func kernel(products, query []float32, rows [][]float32) {
	switch {
	case archsimd.X86.AVX512():
		byFours(products, query, rows, 16, four512)
	case archsimd.X86.AVX2() && archsimd.X86.FMA():
		byFours(products, query, rows, 8, four256)
	default:
		portable(products, query, rows)
	}
}

// byFours gives four whole vectors of width values, and does the rest plainly. Its
// four rows lie far apart: memory is the limit, and several streams get more of it.
func byFours(products, query []float32, rows [][]float32, width int, four func(query, a, b, c, d []float32) [4]float32) {
	whole, quarter := len(query)/width*width, len(rows)/4
	for i := range quarter {
		sums := four(query[:whole], rows[i], rows[i+quarter], rows[i+2*quarter], rows[i+3*quarter])
		for j, sum := range sums {
			row := i + j*quarter
			products[row] = sum + plain(query[whole:], rows[row][whole:])
		}
	}
	portable(products[4*quarter:], query, rows[4*quarter:])
}

func four512(query, a, b, c, d []float32) [4]float32 {
	var sa, sb, sc, sd archsimd.Float32x16
	for i := 0; i+16 <= len(query); i += 16 {
		q := archsimd.LoadFloat32x16(query[i : i+16])
		sa = archsimd.LoadFloat32x16(a[i:i+16]).MulAdd(q, sa)
		sb = archsimd.LoadFloat32x16(b[i:i+16]).MulAdd(q, sb)
		sc = archsimd.LoadFloat32x16(c[i:i+16]).MulAdd(q, sc)
		sd = archsimd.LoadFloat32x16(d[i:i+16]).MulAdd(q, sd)
	}
	return totals(sa.GetLo().Add(sa.GetHi()), sb.GetLo().Add(sb.GetHi()), sc.GetLo().Add(sc.GetHi()), sd.GetLo().Add(sd.GetHi()))
}

func four256(query, a, b, c, d []float32) [4]float32 {
	var sa, sb, sc, sd archsimd.Float32x8
	for i := 0; i+8 <= len(query); i += 8 {
		q := archsimd.LoadFloat32x8(query[i : i+8])
		sa = archsimd.LoadFloat32x8(a[i:i+8]).MulAdd(q, sa)
		sb = archsimd.LoadFloat32x8(b[i:i+8]).MulAdd(q, sb)
		sc = archsimd.LoadFloat32x8(c[i:i+8]).MulAdd(q, sc)
		sd = archsimd.LoadFloat32x8(d[i:i+8]).MulAdd(q, sd)
	}
	return totals(sa, sb, sc, sd)
}

// totals sums each vector's lanes, and leaves the registers fit for scalar code.
func totals(a, b, c, d archsimd.Float32x8) (sums [4]float32) {
	halves := a.ConcatAddPairsGrouped(b).ConcatAddPairsGrouped(c.ConcatAddPairsGrouped(d))
	halves.GetLo().Add(halves.GetHi()).StoreArray(&sums)
	archsimd.ClearAVXUpperBits()
	return sums
}
