package bridge

import (
	"github.com/gomlx/compute"
	computetypes "github.com/gomlx/compute/dtypes"
	computeshapes "github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// A Weight is a frozen tensor. A device reads it when a graph first needs it,
// and shares it among all its graphs.
type Weight struct {
	Dims []int
	Read func(into []float32) error
}

// A Layout says which way round a matrix is stored.
type Layout int

// The layouts of a matrix that maps In features to Out.
const (
	InOut Layout = iota
	OutIn
	// plain is a weight that is not packed for products.
	plain
)

func (l Layout) transposed() Layout { return InOut + OutIn - l }

func (l Layout) config() compute.DenseConfig {
	if l == OutIn {
		return compute.DenseConfig{WeightLayout: compute.DenseLayoutOutputsInput}
	}
	return compute.DenseConfig{WeightLayout: compute.DenseLayoutInputOutputs}
}

// The backend packs a constant for one use and then drops the original, so each
// use of a weight is a constant of its own.
type constantKey struct {
	weight *Weight
	layout Layout
}

// Constant returns a weight as a node.
func (p *Program) Constant(w *Weight) *graph.Node {
	constant := p.constant(w, plain)
	return p.splice(graph.ScalarZero(p.graph, dtypes.Float32), func(compute.Value) compute.Value { return constant }, nil)
}

// constant returns nil for a nil weight, which is how kernels take "none".
func (p *Program) constant(w *Weight, layout Layout) compute.Value {
	if w == nil {
		return nil
	}
	d, key := p.device, constantKey{w, layout}
	if constant, ok := d.constants[key]; ok {
		return constant
	}
	if err := p.interrupted(); err != nil {
		panic(err)
	}
	buffer, values := d.allocate(w.Dims...)
	if err := w.Read(values); err != nil {
		panic(err)
	}
	// The constant's builder is never compiled, so it outlives every graph.
	constant := must(d.backend.Builder("weight").Main().ConstantFromBuffer(buffer, true))
	if layout != plain {
		d.pack(constant, w.Dims[layout], layout)
	}
	d.constants[key] = constant
	return constant
}

// pack runs one product with a matrix, which makes the backend pack it and free
// the original. Loading thus never holds a second copy of the whole model.
func (d *Device) pack(matrix compute.Value, in int, layout Layout) {
	builder := d.backend.Builder("pack")
	f := builder.Main()
	x := must(f.Parameter("x", computeshapes.Make(computetypes.Float32, 1, in), nil))
	if err := f.Return([]compute.Value{must(f.FusedDense(x, matrix, nil, layout.config()))}, nil); err != nil {
		panic(err)
	}
	anchor := must(builder.Compile())
	d.anchors = append(d.anchors, anchor)
	zeros, _ := d.allocate(1, in)
	must(anchor.Execute([]compute.Buffer{zeros}, nil, 0))
}
