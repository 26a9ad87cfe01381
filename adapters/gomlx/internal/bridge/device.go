// Package bridge runs gomlx graphs on the CPU. It is the only package that
// imports gomlx/compute.
//
// A graph becomes a list of steps. Those in which a transformer spends its time
// call package kernel, and every other runs on compute's backend. That backend
// takes no kernel from outside, which is why the bridge keeps the list itself.
package bridge

import (
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

// passTokens is enough to make the matrix products efficient, while the activations stay small.
const passTokens = 264

// A Device implements [device.Device].
type Device struct {
	backend   compute.Backend
	precision kernel.Precision

	// loading guards the weights while a graph is built. A loaded one never changes.
	loading  sync.Mutex
	store    pages.Store
	arrays   map[*device.Weight][]float32
	matrices map[*device.Weight]*kernel.Matrix
	readouts map[*device.Weight]device.Standardized

	// long guards the one arena for runs that are too large for a lane's own.
	long      sync.Mutex
	longArena arena
}

// Open returns a device that keeps matrices in a precision.
func Open(precision kernel.Precision) (*Device, error) {
	// The probe would allocate up to 512 MB and write to the user's cache. The
	// backend's steps are too small to share among threads.
	backend, err := gobackend.New("no_probe,ops_sequential,intra_call_parallelism=1")
	if err != nil {
		return nil, fmt.Errorf("start the CPU backend: %w", err)
	}
	return &Device{
		backend: backend, precision: precision, store: pages.Store{Huge: true},
		arrays: map[*device.Weight][]float32{}, matrices: map[*device.Weight]*kernel.Matrix{}, readouts: map[*device.Weight]device.Standardized{},
	}, nil
}

// PassTokens implements [device.Device].
func (*Device) PassTokens() int { return passTokens }

// Bucket implements [device.Device]. Six rows are one tile of a product, and a single row
// has kernels of its own.
func (*Device) Bucket(rows int) int {
	switch {
	case rows <= 1:
		return 1
	case rows <= passTokens:
		return (rows + 5) / 6 * 6
	}
	return (rows + 23) / 24 * 24
}

// Close implements [device.Device].
func (d *Device) Close() {
	d.arrays, d.matrices, d.readouts = nil, nil, nil
	d.store.Free()
	d.longArena.free()
	d.backend.Finalize()
}

// Kernels names the kernels in use on this CPU, and says whether the binary has
// vector kernels at all.
func Kernels() (name string, simd bool) { return kernel.Name, builtWithSIMD }
