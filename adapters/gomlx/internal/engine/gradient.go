package engine

import (
	"context"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/trie"
)

// A Target is a token that should follow a node.
type Target struct{ Node, Token int }

// Gradient runs a whole trie in one pass. It returns weight times the sum of the
// targets' cross-entropies, and adds the gradient of that to sum, which is laid
// out as the adapter's values are.
func (t *Turn) Gradient(
	ctx context.Context, tree *trie.Trie, targets []Target, weight float32, sum []float32,
) (loss float64, err error) {
	outputs, labels, weights := make([]int, len(targets)), make([]int, len(targets)), make([]float32, bucket(len(targets)))
	for i, target := range targets {
		outputs[i], labels[i], weights[i] = target.Node, target.Token, weight
	}
	job := run[shape]{
		shape:     shape{training: true},
		scene:     bridge.Scene{Sights: tree.Sights(0, len(tree.Nodes))},
		arguments: []any{padded(labels), weights},
		read: func(results [][]float32) error {
			loss = float64(results[0][0])
			for _, gradient := range results[1:] {
				kernel.Add(sum[:len(gradient)], sum, gradient)
				sum = sum[len(gradient):]
			}
			return nil
		},
	}
	err = t.execute(ctx, job, tree.Nodes, outputs, t.engine.gradientGraph)
	return loss, err
}

// gradientGraph returns the loss, and its gradient for each matrix.
func (e *Engine) gradientGraph(pass *layer.Pass, matrices []*graph.Node) []*graph.Node {
	n := pass.Outputs.Shape().Dim(0)
	labels, weights := pass.Input(dtypes.Int32, n, 1), pass.Input(dtypes.Float32, n, 1)
	loss := graph.ReduceAllSum(graph.Mul(weights, pass.CrossEntropy(e.network.Logits(pass), labels)))
	return append([]*graph.Node{loss}, graph.Gradient(loss, matrices...)...)
}
