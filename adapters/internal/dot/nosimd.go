//go:build !(goexperiment.simd && amd64)

package dot

func kernel(products, query []float32, rows [][]float32) {
	portable(products, query, rows)
}
