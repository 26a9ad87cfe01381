package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/trie"
)

// minCapacity trades the cache's memory against the rows that decode together.
const minCapacity = 2048

// Capacity is the most nodes that a trie may have in [Turn.Predict].
func (e *Engine) Capacity() int { return max(minCapacity, e.spec.Context) }

// A Distribution is a model's opinion of the next token.
type Distribution struct {
	Logits []float32
	// LogTotal turns a logit into a log-probability, by subtraction.
	LogTotal float32
}

// Predict calls visit with each index of wanted, which is not empty, and what follows
// that node. Visit must not keep the logits. The nodes with which both tree and the
// turn's last trie begin are not run again, unless they are wanted.
func (t *Turn) Predict(ctx context.Context, tree *trie.Trie, wanted []int, visit func(int, Distribution)) error {
	return t.read(ctx, predicting, tree, wanted, visit)
}

// Reveal is [Turn.Predict] for the nodes' last hidden states.
func (t *Turn) Reveal(ctx context.Context, tree *trie.Trie, wanted []int, visit func(i int, state []float32)) error {
	return t.read(ctx, revealing, tree, wanted, func(i int, d Distribution) { visit(i, d.Logits) })
}

func (t *Turn) read(ctx context.Context, why purpose, tree *trie.Trie, wanted []int, visit func(int, Distribution)) error {
	from, full := 0, t.engine.PassTokens()
	for limit := min(len(t.cached), slices.Min(wanted)); from < limit && t.cached[from] == tree.Nodes[from]; {
		from++
	}
	for t.cached = t.cached[:from]; from < len(tree.Nodes); from = len(t.cached) {
		left := len(tree.Nodes) - from
		passes := (left + full - 1) / full
		to := from + min(left, t.engine.Bucket((left+passes-1)/passes))
		if err := t.predict(ctx, why, tree, from, to, wanted, visit); err != nil {
			return err
		}
		t.cached = append(t.cached, tree.Nodes[from:to]...)
	}
	return nil
}

// predict runs the nodes of [from, to) in one pass.
func (t *Turn) predict(ctx context.Context, why purpose, tree *trie.Trie, from, to int, wanted []int, visit func(int, Distribution)) error {
	var outputs []int
	row := map[int]int{}
	for _, node := range wanted {
		if _, seen := row[node]; !seen && node >= from && node < to {
			row[node], outputs = len(outputs), append(outputs, node-from)
		}
	}
	job := run[shape]{
		shape: shape{purpose: why}, scene: device.Scene{Sights: tree.Sights(from, to), Offset: from}, cache: t.engine.Capacity(),
		read: func(results [][]float32) error {
			logits, totals := kernel.NewGrid(results[0], len(results[0])/len(results[1])), results[1]
			if !kernel.Finite(totals[:len(outputs)]) {
				return errors.New("the model's output is not finite: its weights or its adapter are too large")
			}
			for i, node := range wanted {
				if r, ok := row[node]; ok {
					visit(i, Distribution{Logits: logits.Row(r), LogTotal: totals[r]})
				}
			}
			return nil
		},
	}
	return t.execute(ctx, job, tree.Nodes[from:to], outputs, func(pass *layer.Pass, _ []*graph.Node) []*graph.Node {
		var values *graph.Node
		if why == revealing {
			values = t.engine.network.States(pass)
		} else {
			values = layer.Logits(t.engine.network, pass)
		}
		return []*graph.Node{values, pass.LogTotal(values)}
	})
}
