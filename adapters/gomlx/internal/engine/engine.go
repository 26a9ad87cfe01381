// Package engine runs a language model over tries of tokens, and an encoder over
// texts. It decides the shapes of passes, and owns the compiled graphs and the
// key-value cache.
package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/trie"
)

// PassTokens is the size of a full pass: enough to make the matrix products
// efficient, while the activations and the quadratic attention stay small.
const PassTokens = 192

// An Engine runs a language model. It is safe for concurrent use.
type Engine struct {
	runner[shape]
	network layer.Network
	spec    layer.Spec
	// cache has the keys and then the values of each layer, by trie node. It
	// belongs to whoever has the turn.
	cache []bridge.Buffer
}

// A shape identifies a graph.
type shape struct {
	tokens, outputs int
	// keys is zero in training, where a pass attends only to itself.
	keys    int
	adapter string
}

// New returns an engine that has loaded nothing yet.
func New(network layer.Network) *Engine {
	return &Engine{runner: newRunner[shape](), network: network, spec: network.Spec()}
}

// Close waits for the current turn, and frees the weights and the cache.
func (e *Engine) Close() {
	e.runner.Close()
	e.cache = nil // No turn can begin any more.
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
func (e *Engine) Take(ctx context.Context, adapter lora.Adapter, work func(*Turn) error) error {
	return e.take(ctx, func() error {
		t := &Turn{engine: e, adapter: adapter, signature: fmt.Sprint(adapter.Rank, adapter.Alpha, adapter.Modules)}
		for _, m := range adapter.Matrices(adapter.Values) {
			buffer, err := e.device.Upload(m.Values, m.Rows, m.Columns)
			if err != nil {
				return fmt.Errorf("attach the adapter: %w", err)
			}
			t.matrices = append(t.matrices, buffer)
		}
		return work(t)
	})
}

// run executes the graph of a shape. Its first inputs are the adapter's matrices
// and a [layer.Pass]'s indexes; build declares the rest.
func (t *Turn) run(
	ctx context.Context, s shape, build func(pass *layer.Pass, matrices []*graph.Node) []*graph.Node,
	nodes []trie.Node, outputs []int, rest ...any,
) ([]bridge.Buffer, error) {
	s.adapter = t.signature
	tokens, positions := make([]int32, s.tokens), make([]int32, s.tokens)
	for i, node := range nodes {
		tokens[i], positions[i] = int32(node.Token), int32(node.Position)
	}
	return t.engine.execute(ctx, s, func(p *bridge.Program) []*graph.Node { return build(t.declare(p, s)) },
		slices.Concat(t.matrices, []any{tokens, positions, padded(outputs, s.outputs)}, rest)...)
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
