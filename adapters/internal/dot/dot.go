// Package dot multiplies vectors, with the processor's vector instructions where
// the build has them (amd64 under GOEXPERIMENT=simd).
package dot

// Rows sets each of products to the dot product of query and a row, which is as
// long as query. The order of summing, and so the rounding, varies by processor.
func Rows(products, query []float32, rows [][]float32) {
	kernel(products[:len(rows)], query, rows)
}

func portable(products, query []float32, rows [][]float32) {
	for i, row := range rows {
		products[i] = plain(query, row)
	}
}

// plain keeps four sums, so that no addition waits for the one before.
func plain(a, b []float32) float32 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i, value := range a {
		s0 += value * b[i]
	}
	return s0 + s1 + s2 + s3
}
