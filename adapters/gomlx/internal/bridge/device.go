// Package bridge runs gomlx graphs on the CPU. It is the only package that
// imports gomlx/compute.
//
// A graph becomes a list of steps. Those in which a transformer spends its time
// call package kernel, and every other runs on compute's backend. That backend
// takes no kernel from outside, which is why the bridge keeps the list itself.
//
// As in gomlx, whatever builds a graph panics with an error; [Lane.Compile] and
// [Lane.Run] return it.
package bridge

import (
	"fmt"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

// A Device holds the weights that its graphs share. Each caller uses it through a [Lane].
type Device struct {
	backend   compute.Backend
	precision kernel.Precision

	// loading guards the weights while a graph is built. A loaded one never changes.
	loading  sync.Mutex
	store    pages.Store
	arrays   map[*Weight][]float32
	matrices map[*Weight]*kernel.Matrix
	readouts map[*Weight]standardized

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
		arrays: map[*Weight][]float32{}, matrices: map[*Weight]*kernel.Matrix{}, readouts: map[*Weight]standardized{},
	}, nil
}

// Close frees the weights. Close every [Lane] first.
func (d *Device) Close() {
	d.arrays, d.matrices, d.readouts = nil, nil, nil
	d.store.Free()
	d.longArena.free()
	d.backend.Finalize()
}

// Kernels names the kernels in use on this CPU, and says whether the binary has
// vector kernels at all.
func Kernels() (name string, simd bool) { return kernel.Name, builtWithSIMD }

// recoverInto turns a panic of a library or a kernel into an error.
func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// as asserts the type of a value that one of the libraries handed back.
func as[T any](value any) T {
	typed, ok := value.(T)
	if !ok {
		panic(fmt.Errorf("the backend gave a %T in place of a %T", value, typed))
	}
	return typed
}
