package bridge

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	computetypes "github.com/gomlx/compute/dtypes"
	computeshapes "github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/notimplemented"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/pages"
)

// This file is as much of a gomlx backend as building one graph takes. Both
// libraries number their element types as XLA does. An operation that is not
// forwarded here fails by name when a graph first uses it.

type value = backends.Value

type backend struct {
	notimplemented.Backend
	builder *builder
}

func (b *backend) Builder(string) backends.Builder { return b.builder }

type builder struct {
	notimplemented.Builder
	main *function
}

func (b *builder) Main() backends.Function                      { return b.main }
func (b *builder) DeviceAssignment(...backends.DeviceNum) error { return nil }
func (b *builder) OpShape(v value) (shapes.Shape, error)        { return device.As[*step](v).shape, nil }

type function struct {
	notimplemented.Function
	backend compute.Backend
	// steps are in the order made, so each comes after its inputs.
	steps, parameters []*step
	// forwarded has a step for each operation and shapes that the backend has compiled.
	forwarded map[string]step
	// splice, while set, supplies the value of Identity. See [program.splice].
	splice func(x *step) *step
}

func (f *function) add(s step) *step {
	s.index = len(f.steps)
	f.steps = append(f.steps, &s)
	return &s
}

func (f *function) Identity(x value) (value, error) {
	if f.splice != nil {
		return f.splice(device.As[*step](x)), nil
	}
	return x, nil
}

func (f *function) Parameter(_ string, s shapes.Shape, _ *backends.ShardingSpec) (value, error) {
	f.parameters = append(f.parameters, f.add(step{shape: s}))
	return f.parameters[len(f.parameters)-1], nil
}

func (f *function) Constant(flat any, dims ...int) (value, error) {
	values, dtype := untyped(flat)
	return f.add(step{shape: shapes.Make(dtype, dims...), constant: slices.Clone(values)}), nil
}

// untyped returns the memory of a slice. Steps take all of it as float32.
func untyped(flat any) ([]float32, dtypes.DType) {
	if indexes, ok := flat.([]int32); ok {
		return pages.As[float32](indexes), dtypes.Int32
	}
	return device.As[[]float32](flat), dtypes.Float32
}

func typed(values []float32, s shapes.Shape) any {
	if s.DType == dtypes.Int32 {
		return pages.As[int32](values)
	}
	return values
}

func toCompute(s shapes.Shape) computeshapes.Shape {
	return computeshapes.Make(computetypes.DType(s.DType), s.Dimensions...)
}

// An operation adds one node to a function of the backend.
type operation func(f compute.Function, in []compute.Value) (compute.Value, error)

// forward adds a step that the backend computes. Settings must tell op from any other.
func (f *function) forward(settings []any, op operation, operands ...value) (value, error) {
	inputs := make([]*step, len(operands))
	for i, operand := range operands {
		inputs[i] = device.As[*step](operand)
		settings = append(settings, int(inputs[i].shape.DType), inputs[i].shape.Dimensions)
	}
	key := fmt.Sprintln(settings...)
	s, ok := f.forwarded[key]
	if !ok {
		s = f.compile(op, inputs)
		f.forwarded[key] = s
	}
	s.inputs = inputs
	return f.add(s), nil
}

func (f *function) compile(op operation, inputs []*step) step {
	backend := f.backend
	builder := backend.Builder("step")
	parameters := make([]compute.Value, len(inputs))
	for i, input := range inputs {
		parameters[i] = device.Must(builder.Main().Parameter(fmt.Sprint("input", i), toCompute(input.shape), nil))
	}
	result := device.Must(op(builder.Main(), parameters))
	made := device.Must(builder.OpShape(result))
	shape := shapes.Make(dtypes.DType(made.DType), made.Dimensions...)
	device.Check(builder.Main().Return([]compute.Value{result}, nil))
	executable := device.Must(builder.Compile())
	_, inputShapes := executable.Inputs()
	return step{shape: shape, run: func(_ *lane, out []float32, in [][]float32) {
		buffers := make([]compute.Buffer, len(in))
		for i, values := range in {
			buffers[i] = device.Must(backend.BufferFromFlatData(0, typed(values, inputs[i].shape), inputShapes[i]))
		}
		result := device.Must(executable.Execute(buffers, nil, 0))[0]
		device.Check(result.ToFlatData(typed(out, shape)))
		device.Check(result.Finalize())
	}}
}

func (f *function) binary(
	name string, op func(compute.Function, compute.Value, compute.Value) (compute.Value, error), x, y value,
) (value, error) {
	return f.forward([]any{name}, func(f compute.Function, in []compute.Value) (compute.Value, error) {
		return op(f, in[0], in[1])
	}, x, y)
}

func (f *function) withAxes(
	name string, op func(compute.Function, compute.Value, ...int) (compute.Value, error), x value, axes []int,
) (value, error) {
	return f.forward([]any{name, axes}, func(f compute.Function, in []compute.Value) (compute.Value, error) {
		return op(f, in[0], axes...)
	}, x)
}

// alike reports whether two values are matrices of floats, of one shape.
func alike(x, y value) (a, b *step, ok bool) {
	a, b = device.As[*step](x), device.As[*step](y)
	return a, b, a.shape.DType == dtypes.Float32 && a.shape.Rank() == 2 && a.shape.Equal(b.shape)
}

func (f *function) Add(x, y value) (value, error) {
	if a, b, ok := alike(x, y); ok {
		return f.sum(a, b), nil
	}
	return f.binary("add", compute.Function.Add, x, y)
}

func (f *function) Mul(x, y value) (value, error) {
	if a, b, ok := alike(x, y); ok {
		return f.times(a, b), nil
	}
	return f.binary("mul", compute.Function.Mul, x, y)
}

func (f *function) Reshape(x value, dims ...int) (value, error) {
	return f.withAxes("reshape", compute.Function.Reshape, x, dims)
}

func (f *function) ReduceSum(x value, axes ...int) (value, error) {
	return f.withAxes("sum", compute.Function.ReduceSum, x, axes)
}

func (f *function) Tanh(x value) (value, error) {
	return f.forward([]any{"tanh"}, func(f compute.Function, in []compute.Value) (compute.Value, error) { return f.Tanh(in[0]) }, x)
}

func (f *function) BroadcastInDim(x value, s shapes.Shape, axes []int) (value, error) {
	return f.forward([]any{"broadcast", s.Dimensions, axes}, func(f compute.Function, in []compute.Value) (compute.Value, error) {
		return f.BroadcastInDim(in[0], toCompute(s), axes)
	}, x)
}
