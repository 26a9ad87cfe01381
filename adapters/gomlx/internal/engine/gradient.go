package engine

import (
	"context"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/trie"
)

// A Target is a token that should follow a node, and its weight in a loss.
type Target struct {
	Node, Token int
	Weight      float32
}

// Gradient runs a whole trie in one pass. It returns the weighted sum of the targets'
// losses, and adds the gradient of that to sum, which is laid out as the adapter's values
// are. A loss is the token's cross-entropy or, to anchor, the divergence from the base model.
func (t *Turn) Gradient(ctx context.Context, tree *trie.Trie, targets []Target, anchor bool, sum []float32) (loss float64, err error) {
	return t.gradient(ctx, tree.Nodes, tree.Sights(0, len(tree.Nodes)), targets, anchor, sum)
}

// GradientOfRows is [Turn.Gradient] for the cross-entropy of every token but the first of each row. Rows
// share nothing, so that passes have one shape.
func (t *Turn) GradientOfRows(ctx context.Context, rows [][]int, weight float32, sum []float32) (loss float64, err error) {
	var nodes []trie.Node
	var sights []kernel.Sight
	var targets []Target
	for _, row := range rows {
		sights = append(sights, kernel.Causal(len(nodes), len(row)-1)...)
		for position, token := range row[:len(row)-1] {
			targets = append(targets, Target{Node: len(nodes), Token: row[position+1], Weight: weight})
			nodes = append(nodes, trie.Node{Token: token, Position: position, Previous: row[max(0, position-1)]})
		}
	}
	return t.gradient(ctx, nodes, sights, targets, false, sum)
}

func (t *Turn) gradient(ctx context.Context, nodes []trie.Node, sights []kernel.Sight, targets []Target, anchor bool, sum []float32) (loss float64, err error) {
	labels, weights := make([]int, len(targets)), make([]float32, t.engine.Bucket(len(targets)))
	for i, target := range targets {
		labels[i], weights[i] = target.Token, target.Weight
	}
	job := run[shape]{
		shape:     shape{purpose: teaching},
		scene:     device.Scene{Sights: sights},
		arguments: []any{t.engine.padded(labels), weights},
		read: func(results [][]float32) error {
			loss = float64(results[0][0])
			for _, gradient := range results[1:] {
				kernel.Add(sum[:len(gradient)], sum, gradient)
				sum = sum[len(gradient):]
			}
			return nil
		},
	}
	if anchor {
		job.shape.purpose = anchoring
	}
	err = t.execute(ctx, job, nodes, nodesOf(targets), func(pass *layer.Pass, matrices []*graph.Node) []*graph.Node {
		n, network := pass.Outputs.Shape().Dim(0), t.engine.network
		labels, weights := pass.Input(dtypes.Int32, n, 1), pass.Input(dtypes.Float32, n, 1)
		var losses *graph.Node
		if anchor {
			base := layer.Logits(network, unadapted(pass))
			losses = pass.Divergence(layer.Logits(network, pass), base)
		} else {
			losses = pass.CrossEntropy(layer.Logits(network, pass), labels)
		}
		loss := graph.ReduceAllSum(graph.Mul(weights, losses))
		return append([]*graph.Node{loss}, graph.Gradient(loss, matrices...)...)
	})
	return loss, err
}

// Probe runs the base model over a whole trie in one pass. For each of the adapter's modules,
// with inputs X and a first factor A, it adds XᵀX·A to that factor's place in sum.
func (t *Turn) Probe(ctx context.Context, tree *trie.Trie, targets []Target, sum []float32) error {
	job := run[shape]{
		shape:     shape{purpose: probing},
		scene:     device.Scene{Sights: tree.Sights(0, len(tree.Nodes))},
		arguments: []any{t.engine.counted(len(tree.Nodes)), t.engine.counted(len(targets))},
		read: func(results [][]float32) error {
			matrices := t.adapter.Matrices(sum)
			for i, moment := range results {
				kernel.Add(matrices[2*i].Values, matrices[2*i].Values, moment)
			}
			return nil
		},
	}
	return t.execute(ctx, job, tree.Nodes, nodesOf(targets), func(pass *layer.Pass, _ []*graph.Node) (moments []*graph.Node) {
		tokens, outputs := pass.Input(dtypes.Float32, pass.Tokens.Shape().Dim(0), 1), pass.Input(dtypes.Float32, pass.Outputs.Shape().Dim(0), 1)
		base := unadapted(pass)
		base.Seen = func(name string, x *graph.Node) {
			counted := tokens
			if base.Narrowed {
				counted = outputs
			}
			if update, ok := pass.Adapter[name]; ok {
				moments = append(moments, device.Cross(x, graph.Mul(device.Product(x, update.Down), counted)))
			}
		}
		t.engine.network.States(base)
		return moments
	})
}

// counted is one for each of so many rows, and zero for their padding.
func (e *Engine) counted(rows int) []float32 {
	return append(slices.Repeat([]float32{1}, rows), make([]float32, e.Bucket(rows)-rows)...)
}

func unadapted(pass *layer.Pass) *layer.Pass {
	base := *pass
	base.Adapter, base.Changes = nil, nil
	return &base
}

func nodesOf(targets []Target) []int {
	nodes := make([]int, len(targets))
	for i, target := range targets {
		nodes[i] = target.Node
	}
	return nodes
}
