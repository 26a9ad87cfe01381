//go:build cgo

package pjrt

import (
	"fmt"
	"sync"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/dtypes/bfloat16"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
)

const passTokens = 512

// An accelerator implements [device.Device].
type accelerator struct {
	client
	// matrices is the type in which matrices are kept.
	matrices dtypes.DType

	// loading guards the weights. A loaded one never changes.
	loading  sync.Mutex
	weights  map[held]backends.Buffer
	readouts map[*device.Weight]readout
}

// A held weight is one copy of it on the device.
type held struct {
	*device.Weight
	dtype dtypes.DType
}

// A readout is a [device.Standardized] output layer.
type readout struct{ matrix, spreads *device.Weight }

// Open returns the first device of the plugin at an absolute path.
func Open(path string, precision kernel.Precision) (device.Device, Platform, error) {
	matrices, ok := map[kernel.Precision]dtypes.DType{kernel.Float32: dtypes.Float32, kernel.BFloat16: dtypes.BFloat16}[precision]
	if !ok {
		return nil, Platform{}, fmt.Errorf("PJRT runs only float32 and bfloat16")
	}
	c, err := connect(path)
	if err != nil {
		return nil, Platform{}, fmt.Errorf("start the PJRT plugin %s: %w", path, err)
	}
	return &accelerator{client: c, matrices: matrices, weights: map[held]backends.Buffer{}, readouts: map[*device.Weight]readout{}}, c.platform, nil
}

func (*accelerator) PassTokens() int { return passTokens }

// Bucket is coarse, because a graph takes seconds to compile and padding costs next to nothing.
func (*accelerator) Bucket(rows int) int {
	if rows <= 32 {
		return 32
	}
	return (rows + passTokens - 1) / passTokens * passTokens
}

func (a *accelerator) NewLane() device.Lane { return &lane{accelerator: a} }

func (a *accelerator) Close() {
	for _, buffer := range a.weights {
		a.free(buffer)
	}
	a.weights, a.readouts = nil, nil
}

func (a *accelerator) upload(values any, shape shapes.Shape) backends.Buffer {
	return device.Must(a.BufferFromFlatData(0, values, shape))
}

func (a *accelerator) free(buffers ...backends.Buffer) {
	for _, buffer := range buffers {
		_ = a.BufferFinalize(buffer) // Nothing more can be done for memory that will not go.
	}
}

// load returns a weight's buffer.
func (a *accelerator) load(w held) backends.Buffer {
	a.loading.Lock()
	defer a.loading.Unlock()
	if _, ok := a.weights[w]; !ok {
		values := make([]float32, w.Size())
		device.Check(w.Read(0, values))
		a.weights[w] = a.upload(converted(values, w.dtype), shapes.Make(w.dtype, w.Dims...))
	}
	return a.weights[w]
}

func converted(values []float32, dtype dtypes.DType) any {
	if dtype == dtypes.Float32 {
		return values
	}
	halves := make([]bfloat16.BFloat16, len(values))
	for i, v := range values {
		halves[i] = bfloat16.BFloat16(kernel.Halve(v))
	}
	return halves
}

func (a *accelerator) readoutOf(matrix *device.Weight) readout {
	a.loading.Lock()
	defer a.loading.Unlock()
	if _, ok := a.readouts[matrix]; !ok {
		s := device.Standardize(matrix)
		a.readouts[matrix] = readout{s.Matrix, &device.Weight{Dims: []int{len(s.Spreads)}, Read: func(from int, into []float32) error {
			copy(into, s.Spreads[from:])
			return nil
		}}}
	}
	return a.readouts[matrix]
}
