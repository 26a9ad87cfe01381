package bridge

import (
	"context"
	"fmt"

	"sbox/adapters/gomlx/internal/device"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A program implements [device.Program], with steps that have kernels of their own.
type program struct {
	lane  *lane
	graph *graph.Graph
	main  *function
	cache int
	// interrupted is asked before each weight is loaded.
	interrupted func() error
}

func (l *lane) Compile(ctx context.Context, cache int, build device.Builder) (_ device.Executable, err error) {
	defer device.Recover(&err)
	main := &function{backend: l.device.backend, forwarded: map[string]step{}}
	g := graph.NewGraph(&backend{builder: &builder{main: main}}, "sbox")
	p := &program{lane: l, graph: g, main: main, cache: cache, interrupted: ctx.Err}
	var outputs []*step
	for _, node := range build(p) {
		outputs = append(outputs, p.step(node))
	}
	return plan(main.steps, main.parameters, outputs), nil
}

func (p *program) Input(dtype dtypes.DType, dims ...int) *graph.Node {
	return graph.Parameter(p.graph, fmt.Sprint("input", p.graph.NumParameters()), shapes.Make(dtype, dims...))
}

// splice adds a node that is the step which op makes from x's, and whose gradient
// for x is gradient(the node's own).
//
// gomlx has no node for most kernels. But it takes an Identity's value and shape
// from the backend, and lets that node have any gradient.
func (p *program) splice(x *graph.Node, op func(x *step) *step, gradient func(v *graph.Node) *graph.Node) *graph.Node {
	p.main.splice = op
	defer func() { p.main.splice = nil }()
	if gradient == nil {
		return graph.StopGradient(x)
	}
	return graph.IdentityWithCustomGradient(x, func(_, v *graph.Node) *graph.Node { return gradient(v) })
}

// step returns what the backend calls a node.
func (p *program) step(node *graph.Node) (s *step) {
	p.splice(node, func(x *step) *step { s = x; return x }, nil)
	return s
}

// call adds a step whose inputs are the nodes. A gradient is that of the first.
func (p *program) call(s step, gradient func(v *graph.Node) *graph.Node, inputs ...*graph.Node) *graph.Node {
	for _, input := range inputs {
		s.inputs = append(s.inputs, p.step(input))
	}
	return p.splice(inputs[0], func(*step) *step { return p.main.add(s) }, gradient)
}
