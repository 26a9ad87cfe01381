//go:build cgo

package pjrt

import (
	"context"
	"slices"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"sbox/adapters/gomlx/internal/device"
)

// A lane implements [device.Lane].
type lane struct {
	*accelerator
	// arguments are those of the last run, cache has each layer's keys and values, and
	// passing is what only the run in hand needs.
	arguments, cache, passing []backends.Buffer
	// results has the outputs of the last run, end to end.
	results []float32
}

// An executable's first output is all of its builder's, end to end, since a transfer costs
// more than its size. Any others are the new cache.
type executable struct {
	graph     *graph.Graph
	arguments []shapes.Shape
	// feeds give the graph's parameters, in order.
	feeds []feed
	sizes []int
}

type feed func(*lane, device.Scene) backends.Buffer

func (l *lane) Compile(ctx context.Context, cache int, build device.Builder) (_ device.Executable, err error) {
	defer device.Recover(&err)
	e := &executable{graph: graph.NewGraph(l.Backend, "sbox")}
	p := &program{executable: e, on: l.accelerator, cache: cache, weights: map[held]*graph.Node{}, shown: map[int]*graph.Node{}, interrupted: ctx.Err}
	var flat []*graph.Node
	for _, output := range build(p) {
		size := output.Shape().Size()
		flat, e.sizes = append(flat, graph.Reshape(output, size)), append(e.sizes, size)
	}
	e.graph.Compile(append([]*graph.Node{graph.Concatenate(flat, 0)}, p.cached...)...)
	return e, nil
}

func (l *lane) Run(compiled device.Executable, scene device.Scene, arguments []any, read func([][]float32) error) (err error) {
	defer device.Recover(&err)
	defer func() { l.passing = l.keep(l.passing, 0) }()
	e := device.As[*executable](compiled)
	l.arguments = l.keep(l.arguments, min(scene.Steady, len(l.arguments)))
	for i := len(l.arguments); i < len(e.arguments); i++ {
		l.arguments = append(l.arguments, l.upload(arguments[i], e.arguments[i]))
	}
	inputs := make([]backends.Buffer, len(e.feeds))
	for i, feed := range e.feeds {
		inputs[i] = feed(l, scene)
	}
	var outputs []backends.Buffer
	for _, tensor := range e.graph.RunWithBuffers(inputs, make([]bool, len(inputs)), 0) {
		outputs = append(outputs, device.Must(tensor.DonateBuffer(l.Backend, 0)))
	}
	if l.passing = append(l.passing, outputs[0]); len(outputs) > 1 {
		l.passing, l.cache = append(l.passing, l.cache...), outputs[1:]
	}
	return read(l.download(outputs[0], e.sizes))
}

func (l *lane) download(buffer backends.Buffer, sizes []int) (outputs [][]float32) {
	size := device.Must(l.BufferShape(buffer)).Size()
	l.results = slices.Grow(l.results[:0], size)[:size]
	device.Check(l.BufferToFlatData(buffer, l.results))
	rest := l.results
	for _, size := range sizes {
		outputs, rest = append(outputs, rest[:size]), rest[size:]
	}
	return outputs
}

// pass uploads values for the run in hand.
func (l *lane) pass(values any, shape shapes.Shape) backends.Buffer {
	l.passing = append(l.passing, l.upload(values, shape))
	return l.passing[len(l.passing)-1]
}

// keep frees all but the first n buffers.
func (l *lane) keep(buffers []backends.Buffer, n int) []backends.Buffer {
	l.free(buffers[n:]...)
	return buffers[:n]
}

func (l *lane) Close() { l.arguments, l.cache = l.keep(l.arguments, 0), l.keep(l.cache, 0) }
