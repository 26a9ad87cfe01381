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

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/trie"
)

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
	revealing
	teaching
	anchoring
	probing
)

// New returns an engine that has loaded nothing yet, and owns a device.
func New(network layer.Network, on device.Device) *Engine {
	return &Engine{runner: newRunner[shape](on), network: network, spec: network.Spec()}
}

// A Turn is the use of one of the engine's lanes, with one adapter attached.
type Turn struct {
	engine  *Engine
	lane    device.Lane
	adapter lora.Adapter
	// signature tells apart adapters that need different graphs.
	signature string
	matrices  []any
	// steady counts the matrices that the lane has been given.
	steady int
	// cached are the nodes whose keys and values this turn has put in the lane's cache.
	cached []trie.Node
}

// Take waits for a lane and calls work, which must not keep the turn.
func (e *Engine) Take(ctx context.Context, adapter lora.Adapter, work func(*Turn) error) error {
	t := &Turn{engine: e, adapter: adapter, signature: fmt.Sprint(adapter.Rank, adapter.Alpha, adapter.Modules, adapter.Tensors)}
	for _, m := range adapter.Matrices(adapter.Values) {
		t.matrices = append(t.matrices, m.Values)
	}
	return e.take(ctx, func(l device.Lane) error {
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
	job.shape.tokens, job.shape.outputs, job.shape.adapter = t.engine.Bucket(len(nodes)), t.engine.Bucket(len(outputs)), t.signature
	tokens, positions, previous := make([]int32, job.shape.tokens), make([]int32, job.shape.tokens), make([]int32, job.shape.tokens)
	for i, node := range nodes {
		tokens[i], positions[i], previous[i] = int32(node.Token), int32(node.Position), int32(node.Previous)
	}
	job.arguments = slices.Concat(t.matrices, []any{tokens, positions, previous, t.engine.padded(outputs)}, job.arguments)
	job.build = func(p device.Program) []*graph.Node { return build(t.declare(p, job.shape)) }
	job.scene.Steady, t.steady = t.steady, len(t.matrices)
	return t.engine.execute(ctx, t.lane, job)
}

func (t *Turn) declare(p device.Program, s shape) (pass *layer.Pass, matrices []*graph.Node) {
	pass = &layer.Pass{Program: p, Adapter: map[string]layer.LowRank{}, Changes: map[*device.Weight]*graph.Node{}}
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
	pass.Previous = p.Input(dtypes.Int32, s.tokens, 1)
	pass.Outputs = p.Input(dtypes.Int32, s.outputs, 1)
	return pass, matrices
}
