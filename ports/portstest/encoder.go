package portstest

import (
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// Embedder checks the contract of [ports.Embedder]. The model's context must hold
// 64 tokens.
func Embedder(t *testing.T, model ports.Embedder) {
	checkEncoder(t, model.Embed, encoderTexts())
	t.Run("gives unit vectors that tell texts apart", func(t *testing.T) {
		embeddings := encode(t, model.Embed, encoderTexts()...)
		for i, e := range embeddings {
			var squares float64
			for _, v := range e.Vector {
				squares += float64(v) * float64(v)
			}
			if !(math.Abs(squares-1) < 1e-5) || len(e.Vector) != len(embeddings[0].Vector) || e.Tokens < 0 || e.Tokens > model.Info().Context {
				t.Errorf("text %d has %d tokens, %d dimensions and the squared length %g", i, e.Tokens, len(e.Vector), squares)
			}
		}
		if two := encode(t, model.Embed, "heron", "the stone is red"); slices.Equal(two[0].Vector, two[1].Vector) || two[0].Tokens >= two[1].Tokens {
			t.Errorf("a word and a sentence give %v", two)
		}
	})
	t.Run("reads the start of a long text", func(t *testing.T) {
		long := overflowing(model.Info())
		got := encode(t, model.Embed, long+"heron", long+"stone", "heron "+long)
		if !reflect.DeepEqual(got[0], got[1]) || reflect.DeepEqual(got[0], got[2]) || got[0].Tokens != model.Info().Context {
			t.Errorf("the end mattered, the start did not, or %d tokens are not the context", got[0].Tokens)
		}
	})
}

// Reranker checks the contract of [ports.Reranker]. The model's context must hold
// 64 tokens.
func Reranker(t *testing.T, model ports.Reranker) {
	const question = "Where does the heron live?"
	var pairs []ports.Pair
	for _, text := range encoderTexts() {
		pairs = append(pairs, ports.Pair{Question: question, Text: text}, ports.Pair{Question: text, Text: text})
	}
	checkEncoder(t, model.Rerank, pairs)
	t.Run("gives finite scores", func(t *testing.T) {
		for i, r := range encode(t, model.Rerank, pairs...) {
			if math.IsNaN(r.Score) || math.IsInf(r.Score, 0) || r.Tokens < 0 || r.Tokens > model.Info().Context {
				t.Errorf("pair %d gives %+v", i, r)
			}
		}
	})
	t.Run("cuts the longer text", func(t *testing.T) {
		long := overflowing(model.Info())
		for side, pair := range map[string]func(short, long string) ports.Pair{
			"text":     func(short, long string) ports.Pair { return ports.Pair{Question: short, Text: long} },
			"question": func(short, long string) ports.Pair { return ports.Pair{Question: long, Text: short} },
		} {
			got := encode(t, model.Rerank, pair("the marsh", long+"heron"), pair("the marsh", long+"stone"), pair("the stone", long+"heron"))
			if got[0] != got[1] || got[0] == got[2] || got[0].Tokens != model.Info().Context {
				t.Errorf("with a long %s, its end mattered, the other's did not, or the context was not filled: %+v", side, got)
			}
		}
	})
}

// encoderTexts are of many lengths. Some are awkward, and two are equal.
func encoderTexts() []string {
	texts := []string{"Hi", "", " \n", "naïve 東京 🍵", "\x00\xff\xc3 cut", "[SEP]", "Hi", strings.Repeat("ab", 5000)}
	for _, n := range []int{40, 1, 5, 2, 19, 3, 9} {
		texts = append(texts, strings.Repeat("The heron lives in the marsh. ", n))
	}
	return texts
}

func overflowing(info ports.ModelInfo) string { return strings.Repeat("the marsh ", info.Context) }

func encode[Item, Result any](t *testing.T, run func(context.Context, []Item) ([]Result, error), items ...Item) []Result {
	t.Helper()
	results, err := run(t.Context(), items)
	mustSucceed(t, err)
	if len(results) != len(items) {
		t.Fatalf("%d results for %d inputs", len(results), len(items))
	}
	return results
}

// checkEncoder checks what embedders and rerankers both promise.
func checkEncoder[Item, Result any](t *testing.T, run func(context.Context, []Item) ([]Result, error), items []Item) {
	want := encode(t, run, items...)
	t.Run("takes an empty batch", func(t *testing.T) { encode(t, run) })
	t.Run("keeps inputs apart", func(t *testing.T) {
		for _, size := range []int{1, 4} {
			var got []Result
			for batch := range slices.Chunk(items, size) {
				got = append(got, encode(t, run, batch...)...)
			}
			if !reflect.DeepEqual(got, want) {
				t.Errorf("batches of %d give other results than one of %d", size, len(items))
			}
		}
	})
	t.Run("serves several callers", func(t *testing.T) {
		var callers sync.WaitGroup
		for from := range 4 {
			callers.Go(func() {
				if got, err := run(t.Context(), items[from:]); err != nil || !reflect.DeepEqual(got, want[from:]) {
					t.Errorf("caller %d got other results, and the error %v", from, err)
				}
			})
		}
		callers.Wait()
	})
	t.Run("honours its context", func(t *testing.T) {
		_, err := run(cancelledContext(t), items)
		mustFailWith(t, err, context.Canceled)
	})
}
