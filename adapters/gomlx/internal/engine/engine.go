// Package engine runs a language model over tries of tokens, and an encoder over
// texts. It decides the shapes of passes, and owns the compiled graphs and the
// key-value caches.
package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/trie"
)

// PassTokens is the size of a full pass: enough to make the matrix products
// efficient, while the activations stay small.
const PassTokens = 264

// An Engine runs a language model. It is safe for concurrent use.
type Engine struct {
	*runner[shape]
	network layer.Network
	spec    layer.Spec
}

// A shape identifies a graph.
type shape struct {
	tokens, outputs int
	purpose         purpose
	adapter         string
}

type purpose int

const (
	predicting purpose = iota
	teaching
	anchoring
	probing
)

// New returns an engine that has loaded nothing yet.
func New(network layer.Network, precision kernel.Precision) *Engine {
	return &Engine{runner: newRunner[shape](precision), network: network, spec: network.Spec()}
}

// A Turn is the use of one of the engine's lanes, with one adapter attached.
type Turn struct {
	engine  *Engine
	lane    *lane
	adapter lora.Adapter
	// signature tells apart adapters that need different graphs.
	signature string
	matrices  []any
	// cached are the nodes whose keys and values this turn has put in the lane's cache.
	cached []trie.Node
}

// Take waits for a lane and calls work, which must not keep the turn.
func (e *Engine) Take(ctx context.Context, adapter lora.Adapter, work func(*Turn) error) error {
	t := &Turn{engine: e, adapter: adapter, signature: fmt.Sprint(adapter.Rank, adapter.Alpha, adapter.Modules, adapter.Tensors)}
	for _, m := range adapter.Matrices(adapter.Values) {
		t.matrices = append(t.matrices, m.Values)
	}
	return e.take(ctx, func(l *lane) error {
		t.lane = l
		return work(t)
	})
}

// execute runs some nodes. It puts the adapter's matrices and a [layer.Pass]'s
// indexes before the job's arguments; build declares the rest.
func (t *Turn) execute(
	ctx context.Context, job run[shape], nodes []trie.Node, outputs []int,
	build func(pass *layer.Pass, matrices []*graph.Node) []*graph.Node,
) error {
	job.shape.tokens, job.shape.outputs, job.shape.adapter = bucket(len(nodes)), bucket(len(outputs)), t.signature
	tokens, positions := make([]int32, job.shape.tokens), make([]int32, job.shape.tokens)
	for i, node := range nodes {
		tokens[i], positions[i] = int32(node.Token), int32(node.Position)
	}
	job.arguments = slices.Concat(t.matrices, []any{tokens, positions, padded(outputs)}, job.arguments)
	job.build = func(p *bridge.Program) []*graph.Node { return build(t.declare(p, job.shape)) }
	return t.engine.execute(ctx, t.lane, job)
}

func (t *Turn) declare(p *bridge.Program, s shape) (pass *layer.Pass, matrices []*graph.Node) {
	pass = &layer.Pass{Program: p, Adapter: map[string]layer.LowRank{}, Changes: map[*bridge.Weight]*graph.Node{}}
	rank := t.adapter.Rank
	for _, m := range t.adapter.Modules {
		down, up := p.Input(dtypes.Float32, m.In, rank), p.Input(dtypes.Float32, rank, m.Out)
		pass.Adapter[m.Name] = layer.LowRank{Down: down, Up: up, Scale: t.adapter.Alpha / float64(rank)}
		matrices = append(matrices, down, up)
	}
	for _, tensor := range t.adapter.Tensors {
		change := p.Input(dtypes.Float32, tensor.Rows, tensor.Columns)
		pass.Changes[t.engine.spec.Weights[tensor.Name]], matrices = change, append(matrices, change)
	}
	pass.Tokens = p.Input(dtypes.Int32, s.tokens, 1)
	pass.Positions = p.Input(dtypes.Int32, s.tokens, 1)
	pass.Outputs = p.Input(dtypes.Int32, s.outputs, 1)
	return pass, matrices
}

// bucket rounds a count of rows up, so that passes share graphs. Six rows are one
// tile of a product, and a single row has kernels of its own.
func bucket(n int) int {
	switch {
	case n <= 1:
		return 1
	case n <= PassTokens:
		return roundUp(n, 6)
	}
	return roundUp(n, 24)
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// padded converts indexes, and fills their bucket with index 0.
func padded(indexes []int) []int32 {
	out := make([]int32, bucket(len(indexes)))
	for i, index := range indexes {
		out[i] = int32(index)
	}
	return out
}
