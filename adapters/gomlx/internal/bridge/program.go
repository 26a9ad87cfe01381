package bridge

import (
	"context"
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// A Program is a gomlx graph under construction. Its methods add the operations
// that have kernels of their own.
type Program struct {
	lane  *Lane
	graph *graph.Graph
	main  *function
	// interrupted is asked before each weight is loaded.
	interrupted func() error
}

// Compile builds a graph, loading any weight that no earlier graph has used. Every
// lane of the device can run the result, until the device is closed.
func (l *Lane) Compile(ctx context.Context, build func(*Program) []*graph.Node) (_ *Executable, err error) {
	defer recoverInto(&err)
	replaceProductGradient()
	main := &function{backend: l.device.backend, forwarded: map[string]step{}}
	g := graph.NewGraph(&backend{builder: &builder{main: main}}, "sbox")
	p := &Program{lane: l, graph: g, main: main, interrupted: ctx.Err}
	var outputs []*step
	for _, node := range build(p) {
		outputs = append(outputs, p.step(node))
	}
	return plan(main.steps, main.parameters, outputs), nil
}

// Input declares the next argument of [Lane.Run].
func (p *Program) Input(dtype dtypes.DType, dims ...int) *graph.Node {
	return graph.Parameter(p.graph, fmt.Sprint("input", p.graph.NumParameters()), shapes.Make(dtype, dims...))
}

// splice adds a node that is the step which op makes from x's, and whose gradient
// for x is gradient(the node's own).
//
// gomlx has no node for most kernels. But it takes an Identity's value and shape
// from the backend, and lets that node have any gradient.
func (p *Program) splice(x *graph.Node, op func(x *step) *step, gradient func(v *graph.Node) *graph.Node) *graph.Node {
	p.main.splice = op
	defer func() { p.main.splice = nil }()
	if gradient == nil {
		return graph.StopGradient(x)
	}
	return graph.IdentityWithCustomGradient(x, func(_, v *graph.Node) *graph.Node { return gradient(v) })
}

// step returns what the backend calls a node.
func (p *Program) step(node *graph.Node) (s *step) {
	p.splice(node, func(x *step) *step { s = x; return x }, nil)
	return s
}

// call adds a step whose inputs are the nodes. A gradient is that of the first.
func (p *Program) call(s step, gradient func(v *graph.Node) *graph.Node, inputs ...*graph.Node) *graph.Node {
	for _, input := range inputs {
		s.inputs = append(s.inputs, p.step(input))
	}
	return p.splice(inputs[0], func(*step) *step { return p.main.add(s) }, gradient)
}
