package bridge

import (
	"context"
	"fmt"

	"github.com/gomlx/compute"
	computetypes "github.com/gomlx/compute/dtypes"
	computeshapes "github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A Program is a gomlx graph under construction. Its methods add the operations
// that the backend has fused kernels for.
type Program struct {
	device *Device
	graph  *graph.Graph
	main   *function
	// interrupted is asked before each weight is loaded.
	interrupted func() error
}

// Compile builds a graph, loading any weight that no earlier graph has used.
func (d *Device) Compile(ctx context.Context, build func(*Program) []*graph.Node) (_ *Executable, err error) {
	defer recoverInto(&err)
	replaceProductGradient()
	inner := d.backend.Builder("sbox")
	main := &function{inner: inner.Main(), scalar: d.kernels() == scalarKernels}
	g := graph.NewGraph(&backend{builder: &builder{inner: inner, main: main}}, "sbox")
	p := &Program{device: d, graph: g, main: main, interrupted: ctx.Err}
	var outputs []compute.Value
	for _, node := range build(p) {
		outputs = append(outputs, p.value(node))
	}
	if err := main.inner.Return(outputs, nil); err != nil {
		return nil, err
	}
	return &Executable{device: d, inner: must(inner.Compile())}, nil
}

// Input declares the next argument of [Executable.Run].
func (p *Program) Input(dtype dtypes.DType, dims ...int) *graph.Node {
	return graph.Parameter(p.graph, fmt.Sprint("input", p.graph.NumParameters()), shapes.Make(dtype, dims...))
}

// splice adds a node that op computes from x in the backend's own terms, and
// whose gradient for x is gradient(the node's own).
//
// gomlx has no node for most fused kernels. But it takes an Identity's value
// and shape from the backend, and lets that node have any gradient.
func (p *Program) splice(
	x *graph.Node, op func(x compute.Value) compute.Value, gradient func(v *graph.Node) *graph.Node,
) *graph.Node {
	p.main.splice = op
	defer func() { p.main.splice = nil }()
	if gradient == nil {
		return graph.StopGradient(x)
	}
	return graph.IdentityWithCustomGradient(x, func(_, v *graph.Node) *graph.Node { return gradient(v) })
}

// value returns what the backend calls a node.
func (p *Program) value(node *graph.Node) (v compute.Value) {
	p.splice(node, func(x compute.Value) compute.Value { v = x; return x }, nil)
	return v
}

// A Buffer is an array on the device.
type Buffer struct{ inner compute.Buffer }

// Zeros returns a float32 buffer.
func (d *Device) Zeros(dims ...int) (_ Buffer, err error) {
	defer recoverInto(&err)
	buffer, _ := d.allocate(dims...)
	return Buffer{buffer}, nil
}

// Upload returns a buffer with a copy of values.
func (d *Device) Upload(values []float32, dims ...int) (_ Buffer, err error) {
	defer recoverInto(&err)
	return Buffer{must(d.backend.BufferFromFlatData(0, values, computeshapes.Make(computetypes.Float32, dims...)))}, nil
}

func (d *Device) allocate(dims ...int) (compute.Buffer, []float32) {
	buffer, flat, err := d.backend.NewSharedBuffer(0, computeshapes.Make(computetypes.Float32, dims...))
	return must(buffer, err), as[[]float32](flat)
}

// Floats returns the values of a float32 buffer, without copying them.
func (b Buffer) Floats() (_ []float32, err error) {
	defer recoverInto(&err)
	return as[[]float32](must(b.inner.Data())), nil
}

// Donated marks an argument that the run may overwrite, and that is unusable
// afterwards even if the run fails.
type Donated Buffer

// An Executable is a compiled graph.
type Executable struct {
	device *Device
	inner  compute.Executable
}

// Run takes a [Buffer], a [Donated] or a flat slice for each input.
func (e *Executable) Run(arguments ...any) (outputs []Buffer, err error) {
	defer recoverInto(&err)
	_, inputShapes := e.inner.Inputs()
	inputs, donate := make([]compute.Buffer, len(arguments)), make([]bool, len(arguments))
	for i, argument := range arguments {
		switch argument := argument.(type) {
		case Buffer:
			inputs[i] = argument.inner
		case Donated:
			inputs[i], donate[i] = argument.inner, true
		default:
			inputs[i] = must(e.device.backend.BufferFromFlatData(0, argument, inputShapes[i]))
		}
	}
	for _, output := range must(e.inner.Execute(inputs, donate, 0)) {
		outputs = append(outputs, Buffer{output})
	}
	return outputs, nil
}

// Free releases the executable, but not the weights that it uses.
func (e *Executable) Free() { e.inner.Finalize() }
