//go:build !goexperiment.simd

package bridge

const builtWithSIMD = false
