package engine

import (
	"context"
	"errors"
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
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

// Predict runs the nodes of tree from the index from onwards, and calls visit with
// each index of wanted and what follows that node. Nodes before from must have
// been run earlier in this turn, with no other trie between.
func (t *Turn) Predict(ctx context.Context, tree *trie.Trie, from int, wanted []int, visit func(int, Distribution)) error {
	for from < len(tree.Nodes) {
		left := len(tree.Nodes) - from
		passes := (left + PassTokens - 1) / PassTokens
		to := from + min(left, bucket((left+passes-1)/passes))

		var outputs []int
		row := map[int]int{}
		for _, node := range wanted {
			if _, seen := row[node]; !seen && node >= from && node < to {
				row[node], outputs = len(outputs), append(outputs, node-from)
			}
		}
		distributions, err := t.predict(ctx, tree, from, to, outputs)
		if err != nil {
			return err
		}
		for i, node := range wanted {
			if r, ok := row[node]; ok {
				visit(i, distributions[r])
			}
		}
		from = to
	}
	return nil
}

func (t *Turn) predict(ctx context.Context, tree *trie.Trie, from, to int, outputs []int) ([]Distribution, error) {
	e := t.engine
	visible := tree.Visible(from, to)
	s := shape{tokens: bucket(to - from), outputs: bucket(len(outputs)), keys: keyBucket(len(visible))}
	arguments := []any{[]int32{int32(from)}, padded(visible, s.keys), tree.Mask(from, to, visible, s.tokens, s.keys)}
	cache, err := e.takeCache()
	if err != nil {
		return nil, err
	}
	for _, buffer := range cache {
		arguments = append(arguments, bridge.Donated(buffer))
	}
	build := func(pass *layer.Pass, _ []*graph.Node) []*graph.Node { return e.predictionGraph(pass, s) }
	results, err := t.run(ctx, s, build, tree.Nodes[from:to], outputs, arguments...)
	if err != nil {
		return nil, err
	}
	e.cache = results[2:]

	logits, logitsErr := results[0].Floats()
	totals, totalsErr := results[1].Floats()
	if err := errors.Join(logitsErr, totalsErr); err != nil {
		return nil, err
	}
	distributions := make([]Distribution, len(outputs))
	for i := range distributions {
		if total := float64(totals[i]); math.IsNaN(total) || math.IsInf(total, 0) {
			return nil, errors.New("the model's output is not finite: its weights or its adapter are too large")
		}
		distributions[i] = Distribution{Logits: logits[i*e.spec.Vocabulary:][:e.spec.Vocabulary], LogTotal: totals[i]}
	}
	return distributions, nil
}

// keyBucket can be coarse, because attention stops at the last key in sight.
func keyBucket(n int) int {
	if n <= 64 {
		return 64
	}
	return roundUp(n, 256)
}

// cacheDims leaves room for the padding of a pass that ends at the capacity.
func (e *Engine) cacheDims() []int {
	return []int{e.Capacity() + bucket(1), e.spec.Heads, e.spec.HeadSize}
}

// takeCache hands the cache over, since a run consumes it even if it fails.
func (e *Engine) takeCache() ([]bridge.Buffer, error) {
	cache := e.cache
	e.cache = nil
	for len(cache) < 2*e.spec.Layers {
		buffer, err := e.device.Zeros(e.cacheDims()...)
		if err != nil {
			return nil, err
		}
		cache = append(cache, buffer)
	}
	return cache, nil
}

// predictionGraph writes the pass's keys and values into the cache, in place,
// and attends to the visible part. It returns the logits, their log-totals and
// the cache.
func (e *Engine) predictionGraph(pass *layer.Pass, s shape) []*graph.Node {
	offset := pass.Input(dtypes.Int32)
	visible := pass.Input(dtypes.Int32, s.keys, 1)
	mask := pass.Input(dtypes.Bool, s.tokens, s.keys)
	cache := make([]*graph.Node, 2*e.spec.Layers)
	for i := range cache {
		cache[i] = pass.Input(dtypes.Float32, e.cacheDims()...)
	}
	zero := graph.ScalarZero(offset.Graph(), dtypes.Int32)
	remember := func(i int, fresh *graph.Node) *graph.Node {
		cache[i] = graph.DynamicUpdateSlice(cache[i], fresh, []*graph.Node{offset, zero, zero})
		return graph.Gather(cache[i], visible)
	}
	pass.Attend = func(i int, query, key, value *graph.Node) *graph.Node {
		return pass.Attention(query, remember(2*i, key), remember(2*i+1, value), mask)
	}
	logits := e.network.Logits(pass)
	return append([]*graph.Node{logits, logSumExp(logits)}, cache...)
}
