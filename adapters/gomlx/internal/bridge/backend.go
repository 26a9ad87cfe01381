package bridge

import (
	"github.com/gomlx/compute"
	computetypes "github.com/gomlx/compute/dtypes"
	computeshapes "github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/notimplemented"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// This file is as much of a gomlx backend as building one graph takes. Both
// libraries number their element types as XLA does. An operation that is not
// forwarded here fails by name when a graph first uses it.

type value = backends.Value

func toCompute(s shapes.Shape) computeshapes.Shape {
	return computeshapes.Make(computetypes.DType(s.DType), s.Dimensions...)
}

func toValues(in []value) []compute.Value {
	out := make([]compute.Value, len(in))
	for i, v := range in {
		out[i] = v
	}
	return out
}

type backend struct {
	notimplemented.Backend
	builder *builder
}

func (b *backend) Builder(string) backends.Builder { return b.builder }

type builder struct {
	notimplemented.Builder
	inner compute.Builder
	main  *function
}

func (b *builder) Main() backends.Function                      { return b.main }
func (b *builder) DeviceAssignment(...backends.DeviceNum) error { return nil }

func (b *builder) OpShape(v value) (shapes.Shape, error) {
	s, err := b.inner.OpShape(v)
	if err != nil {
		return shapes.Invalid(), err
	}
	return shapes.Make(dtypes.DType(s.DType), s.Dimensions...), nil
}

type function struct {
	notimplemented.Function
	inner compute.Function
	// scalar says that the backend has no vector kernels on this CPU.
	scalar bool
	// splice, while set, supplies the value of Identity. See [Program.splice].
	splice func(x compute.Value) compute.Value
}

func (f *function) Identity(x value) (value, error) {
	if f.splice != nil {
		return f.splice(x), nil
	}
	return x, nil
}

func (f *function) Parameter(name string, s shapes.Shape, _ *backends.ShardingSpec) (value, error) {
	return f.inner.Parameter(name, toCompute(s), nil)
}

func (f *function) BroadcastInDim(x value, s shapes.Shape, axes []int) (value, error) {
	return f.inner.BroadcastInDim(x, toCompute(s), axes)
}

func (f *function) Concatenate(axis int, parts ...value) (value, error) {
	return f.inner.Concatenate(axis, toValues(parts)...)
}

func (f *function) DotGeneral(
	left value, leftSummed, leftBatch []int, right value, rightSummed, rightBatch []int, _ backends.DotGeneralConfig,
) (value, error) {
	config := compute.DotGeneralConfig{}
	if !f.scalar || len(leftBatch) > 0 {
		return f.inner.DotGeneral(left, leftSummed, leftBatch, right, rightSummed, rightBatch, config)
	}
	// For a lone product of two matrices, the scalar backend picks its kernel, and
	// so its rounding, by the number of threads. For a batch it does not. Only
	// adapters' products come here, and they are cheap enough to compute twice.
	twice := func(x value) compute.Value {
		s := must(f.inner.Shape(x))
		return must(f.inner.BroadcastInDim(x, computeshapes.Make(s.DType, 2, s.Dim(0), s.Dim(1)), []int{1, 2}))
	}
	both := must(f.inner.DotGeneral(
		twice(left), []int{leftSummed[0] + 1}, []int{0}, twice(right), []int{rightSummed[0] + 1}, []int{0}, config))
	dims := must(f.inner.Shape(both)).Dimensions[1:]
	first := must(f.inner.Slice(both, []int{0, 0, 0}, []int{1, dims[0], dims[1]}, []int{1, 1, 1}))
	return f.inner.Reshape(first, dims...)
}

func (f *function) DynamicUpdateSlice(x, update value, starts []value) (value, error) {
	return f.inner.DynamicUpdateSlice(x, update, toValues(starts))
}

func (f *function) Gather(
	x, indices value, indexAxis int, offsetAxes, collapsedAxes, indexMap, sizes []int, sorted bool,
) (value, error) {
	return f.inner.Gather(x, indices, indexAxis, offsetAxes, collapsedAxes, indexMap, sizes, sorted)
}

func (f *function) ScatterSum(
	x, indices, updates value, indexAxis int, windowAxes, insertedAxes, indexMap []int, sorted, unique bool,
) (value, error) {
	return f.inner.ScatterSum(x, indices, updates, indexAxis, windowAxes, insertedAxes, indexMap, sorted, unique)
}

func (f *function) Slice(x value, starts, limits, strides []int) (value, error) {
	return f.inner.Slice(x, starts, limits, strides)
}

func (f *function) Constant(flat any, dims ...int) (value, error) {
	return f.inner.Constant(flat, dims...)
}
func (f *function) Reshape(x value, dims ...int) (value, error) { return f.inner.Reshape(x, dims...) }
func (f *function) Transpose(x value, axes ...int) (value, error) {
	return f.inner.Transpose(x, axes...)
}
func (f *function) ReduceMax(x value, axes ...int) (value, error) {
	return f.inner.ReduceMax(x, axes...)
}
func (f *function) ReduceSum(x value, axes ...int) (value, error) {
	return f.inner.ReduceSum(x, axes...)
}
func (f *function) Add(x, y value) (value, error) { return f.inner.Add(x, y) }
func (f *function) Sub(x, y value) (value, error) { return f.inner.Sub(x, y) }
func (f *function) Mul(x, y value) (value, error) { return f.inner.Mul(x, y) }
func (f *function) Div(x, y value) (value, error) { return f.inner.Div(x, y) }
func (f *function) Neg(x value) (value, error)    { return f.inner.Neg(x) }
func (f *function) Exp(x value) (value, error)    { return f.inner.Exp(x) }
func (f *function) Log(x value) (value, error)    { return f.inner.Log(x) }
