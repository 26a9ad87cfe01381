package engine

import (
	"context"
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/trie"
)

// hidden is added to the score of a key that a query may not see.
const hidden = -1e30

// A Target is a token that should follow a node.
type Target struct{ Node, Token int }

// Gradient runs a whole trie in one pass. It returns weight times the sum of the
// targets' cross-entropies, and adds the gradient of that to sum, which is laid
// out as the adapter's values are.
func (t *Turn) Gradient(ctx context.Context, tree *trie.Trie, targets []Target, weight float32, sum []float32) (float64, error) {
	n := len(tree.Nodes)
	s := shape{tokens: bucket(n), outputs: bucket(len(targets))}
	bias := make([]float32, s.tokens*s.tokens)
	for i, seen := range tree.Mask(0, n, tree.Visible(0, n), s.tokens, s.tokens) {
		if !seen {
			bias[i] = hidden
		}
	}
	outputs, labels, weights := make([]int, len(targets)), make([]int32, 2*s.outputs), make([]float32, s.outputs)
	for i, target := range targets {
		outputs[i], weights[i] = target.Node, weight
		labels[2*i], labels[2*i+1] = int32(i), int32(target.Token)
	}
	build := func(pass *layer.Pass, matrices []*graph.Node) []*graph.Node {
		return t.engine.gradientGraph(pass, matrices, s)
	}
	results, err := t.run(ctx, s, build, tree.Nodes, outputs, bias, labels, weights)
	if err != nil {
		return 0, err
	}
	for _, result := range results[1:] {
		gradient, err := result.Floats()
		if err != nil {
			return 0, err
		}
		for i, g := range gradient {
			sum[i] += g
		}
		sum = sum[len(gradient):]
	}
	loss, err := results[0].Floats()
	if err != nil {
		return 0, err
	}
	return float64(loss[0]), nil
}

// gradientGraph returns the loss, and its gradient for each matrix.
func (e *Engine) gradientGraph(pass *layer.Pass, matrices []*graph.Node, s shape) []*graph.Node {
	bias := pass.Input(dtypes.Float32, 1, s.tokens, s.tokens)
	labels := pass.Input(dtypes.Int32, s.outputs, 2)
	weights := pass.Input(dtypes.Float32, s.outputs)
	pass.Attend = func(_ int, query, key, value *graph.Node) *graph.Node {
		query = graph.MulScalar(query, 1/math.Sqrt(float64(e.spec.HeadSize)))
		scores := bridge.Product(graph.TransposeAllAxes(query, 1, 0, 2), graph.TransposeAllAxes(key, 1, 2, 0)) // [H, T, T]
		mixed := bridge.Product(pass.Softmax(graph.Add(scores, bias)), graph.TransposeAllAxes(value, 1, 0, 2))
		return graph.TransposeAllAxes(mixed, 1, 0, 2)
	}
	logits := e.network.Logits(pass)
	loss := graph.ReduceAllSum(graph.Mul(weights, graph.Sub(logSumExp(logits), graph.Gather(logits, labels))))
	return append([]*graph.Node{loss}, graph.Gradient(loss, matrices...)...)
}
