// Package engine runs a network over tries of tokens. It decides the shapes of
// passes, and owns the compiled graphs and the key-value cache.
package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/trie"
)

const (
	// PassTokens is the size of a full pass: enough to make the matrix products
	// efficient, while the activations and the quadratic attention stay small.
	PassTokens = 192
	// maxGraphs bounds the compiled graphs. The least recently used goes first.
	maxGraphs = 96
	// maxGarbage is how many bytes may be allocated between collections.
	maxGarbage = 128 << 20
)

// ErrClosed reports the use of an engine after [Engine.Close].
var ErrClosed = errors.New("the model is closed")

// An Engine is safe for concurrent use. Callers take turns, since one pass
// already fills every core, and so share one cache and one set of activations.
type Engine struct {
	network layer.Network
	spec    layer.Spec
	// turn holds a value while a caller has the fields below.
	turn   chan struct{}
	closed bool
	device *bridge.Device
	// graphs has the most recently used last.
	graphs []compiled
	// cache has the keys and then the values of each layer, by trie node.
	cache []bridge.Buffer
	// collected is the process's total allocation at the last collection.
	collected uint64
}

// A shape identifies a graph.
type shape struct {
	tokens, outputs int
	// keys is zero in training, where a pass attends only to itself.
	keys    int
	adapter string
}

type compiled struct {
	shape      shape
	executable *bridge.Executable
}

// New returns an engine that has loaded nothing yet.
func New(network layer.Network) *Engine {
	return &Engine{network: network, spec: network.Spec(), turn: make(chan struct{}, 1)}
}

// Close waits for the current turn, and frees the weights.
func (e *Engine) Close() {
	e.turn <- struct{}{}
	defer func() { <-e.turn }()
	for _, g := range e.graphs {
		g.executable.Free()
	}
	if e.device != nil {
		e.device.Close()
	}
	e.closed, e.device, e.graphs, e.cache = true, nil, nil, nil
}

// A Turn is sole use of the engine, with one adapter attached.
type Turn struct {
	engine  *Engine
	adapter lora.Adapter
	// signature tells apart adapters that need different graphs.
	signature string
	matrices  []any
}

// Take waits for the engine and calls work, which must not keep the turn.
func (e *Engine) Take(ctx context.Context, adapter lora.Adapter, work func(*Turn) error) (err error) {
	select {
	case e.turn <- struct{}{}:
		defer func() { <-e.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if e.closed {
		return ErrClosed
	}
	if e.device == nil {
		if e.device, err = bridge.Open(); err != nil {
			return err
		}
	}
	t := &Turn{engine: e, adapter: adapter, signature: fmt.Sprint(adapter.Rank, adapter.Alpha, adapter.Modules)}
	for _, m := range adapter.Matrices(adapter.Values) {
		buffer, err := e.device.Upload(m.Values, m.Rows, m.Columns)
		if err != nil {
			return fmt.Errorf("attach the adapter: %w", err)
		}
		t.matrices = append(t.matrices, buffer)
	}
	return work(t)
}

// run executes the graph of a shape. Its first inputs are the adapter's matrices
// and a [layer.Pass]'s indexes; build declares the rest.
func (t *Turn) run(
	ctx context.Context, s shape, build func(pass *layer.Pass, matrices []*graph.Node) []*graph.Node,
	nodes []trie.Node, outputs []int, rest ...any,
) ([]bridge.Buffer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	s.adapter = t.signature
	executable, err := t.engine.compile(ctx, s, func(p *bridge.Program) []*graph.Node { return build(t.declare(p, s)) })
	if err != nil {
		return nil, fmt.Errorf("prepare the model: %w", err)
	}
	tokens, positions := make([]int32, s.tokens), make([]int32, s.tokens)
	for i, node := range nodes {
		tokens[i], positions[i] = int32(node.Token), int32(node.Position)
	}
	t.engine.collect()
	results, err := executable.Run(slices.Concat(t.matrices, []any{tokens, positions, padded(outputs, s.outputs)}, rest)...)
	if err != nil {
		return nil, fmt.Errorf("run the model: %w", err)
	}
	return results, nil
}

func (t *Turn) declare(p *bridge.Program, s shape) (pass *layer.Pass, matrices []*graph.Node) {
	pass = &layer.Pass{Program: p, Adapter: map[string]layer.LowRank{}}
	rank := t.adapter.Rank
	for _, m := range t.adapter.Modules {
		down, up := p.Input(dtypes.Float32, m.In, rank), p.Input(dtypes.Float32, rank, m.Out)
		pass.Adapter[m.Name] = layer.LowRank{Down: down, Up: up, Scale: t.adapter.Alpha / float64(rank)}
		matrices = append(matrices, down, up)
	}
	pass.Tokens = p.Input(dtypes.Int32, s.tokens, 1)
	pass.Positions = p.Input(dtypes.Int32, s.tokens, 1)
	pass.Outputs = p.Input(dtypes.Int32, s.outputs, 1)
	return pass, matrices
}

func (e *Engine) compile(
	ctx context.Context, s shape, build func(*bridge.Program) []*graph.Node,
) (*bridge.Executable, error) {
	if i := slices.IndexFunc(e.graphs, func(g compiled) bool { return g.shape == s }); i >= 0 {
		found := e.graphs[i]
		e.graphs = append(slices.Delete(e.graphs, i, i+1), found)
		return found.executable, nil
	}
	executable, err := e.device.Compile(ctx, build)
	if err != nil {
		return nil, err
	}
	if len(e.graphs) == maxGraphs {
		e.graphs[0].executable.Free()
		e.graphs = slices.Delete(e.graphs, 0, 1)
	}
	e.graphs = append(e.graphs, compiled{s, executable})
	return executable, nil
}

// collect bounds the garbage that passes leave. Left alone, Go lets garbage grow
// as large as the live heap, and here that is hundreds of megabytes of tensors.
func (e *Engine) collect() {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if allocated := sample[0].Value.Uint64(); allocated-e.collected > maxGarbage {
		runtime.GC()
		e.collected = allocated
	}
}

// bucket rounds a count of rows up, so that passes share graphs. Eight rows are
// one tile of the widest kernel. A single row would take attention kernels whose
// sums depend on the number of threads.
func bucket(n int) int {
	if n > PassTokens {
		return roundUp(n, 64)
	}
	return roundUp(max(n, 1), 8)
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// padded converts indexes, and fills up to size with index 0.
func padded(indexes []int, size int) []int32 {
	out := make([]int32, size)
	for i, index := range indexes {
		out[i] = int32(index)
	}
	return out
}

// logSumExp maps [N, V] to [N].
func logSumExp(logits *graph.Node) *graph.Node {
	peak := graph.StopGradient(graph.ReduceMax(logits, 1))
	shifted := graph.Sub(logits, graph.ExpandAxes(peak, 1))
	return graph.Add(peak, graph.Log(graph.ReduceSum(graph.Exp(shifted), 1)))
}
