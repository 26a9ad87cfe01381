// Package bridge runs gomlx graphs on the CPU backend of gomlx/compute, which
// has the vector kernels that gomlx's own Go backend lacks. It is the only
// package that imports compute.
//
// As in gomlx, whatever builds a graph panics with an error; [Device.Compile]
// and [Executable.Run] return it. Nothing here is safe for concurrent use.
package bridge

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
)

// A Device compiles and runs graphs, and holds the weights that they share.
type Device struct {
	backend   compute.Backend
	constants map[constantKey]compute.Value
	// anchors keep packed weights mapped. The backend unmaps a weight when the
	// last executable that uses it is freed.
	anchors []compute.Executable
}

// Open returns a device that computes on at most GOMAXPROCS threads.
func Open() (*Device, error) {
	// The probe would allocate up to 512 MB and write to the user's cache. The
	// option "parallelism" would print to standard output.
	backend, err := gobackend.New(fmt.Sprintf("no_probe,intra_call_parallelism=%d", runtime.GOMAXPROCS(0)))
	if err != nil {
		return nil, fmt.Errorf("start the CPU backend: %w", err)
	}
	return &Device{backend: backend, constants: map[constantKey]compute.Value{}}, nil
}

// Close frees the weights. Free every [Executable] first.
func (d *Device) Close() {
	for _, anchor := range d.anchors {
		anchor.Finalize()
	}
	d.anchors, d.constants = nil, nil
	d.backend.Finalize()
}

// Kernels names the widest kernels that the backend uses on this CPU, and says
// whether the binary has vector kernels at all.
func Kernels() (name string, simd bool) {
	device, err := Open()
	if err != nil {
		return scalarKernels, builtWithSIMD
	}
	defer device.Close()
	return device.kernels(), builtWithSIMD
}

const scalarKernels = "scalar"

func (d *Device) kernels() string {
	for _, name := range []string{"AVX512", "AVX2", "NEON"} {
		if strings.Contains(d.backend.Description(), name) {
			return strings.ToLower(name)
		}
	}
	return scalarKernels
}

// recoverInto turns a panic of either library into an error.
func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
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
