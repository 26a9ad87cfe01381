//go:build real

package gomlx

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"sbox/ports"
)

// phrases returns a source of texts of low to high words, each of them one token.
func phrases() func(low, high int) string {
	random := rand.New(rand.NewPCG(1, 1))
	vocabulary := strings.Fields("the keeper counted ships that passed a northern cape and wrote each number in his green notebook")
	return func(low, high int) string {
		text := make([]string, low+random.IntN(high-low+1))
		for i := range text {
			text[i] = vocabulary[random.IntN(len(vocabulary))]
		}
		return strings.Join(text, " ")
	}
}

func BenchmarkEmbedMany(b *testing.B) {
	embedder, phrase, texts := embedderAt(b, cachedPath(b, exampleEmbedder)), phrases(), make([]string, 5000)
	for i := range texts {
		texts[i] = phrase(4, 20)
	}
	measure(b, func() {
		_, err := embedder.Embed(b.Context(), texts)
		check(b, err)
	})
}

// BenchmarkSmallCalls has ever-changing shapes, and includes compiling them. Run
// it under /usr/bin/time to see the peak memory of both models in a long run.
func BenchmarkSmallCalls(b *testing.B) {
	embedder, reranker := embedderAt(b, cachedPath(b, exampleEmbedder)), rerankerAt(b, cachedPath(b, exampleReranker))
	phrase, random := phrases(), rand.New(rand.NewPCG(2, 2))
	embed := func(most int) {
		texts := make([]string, 1+random.IntN(most))
		for i := range texts {
			texts[i] = phrase(0, 18)
		}
		_, err := embedder.Embed(b.Context(), texts)
		check(b, err)
	}
	rerank := func(most int) {
		question, pairs := phrase(5, 12), make([]ports.Pair, 1+random.IntN(most))
		for i := range pairs {
			pairs[i] = ports.Pair{Question: question, Text: phrase(17, 65)}
		}
		_, err := reranker.Rerank(b.Context(), pairs)
		check(b, err)
	}
	for _, c := range []struct {
		name string
		call func(most int)
		most int
	}{{"embed/1", embed, 1}, {"embed/1-30", embed, 30}, {"rerank/1", rerank, 1}, {"rerank/1-50", rerank, 50}} {
		b.Run(c.name, func(b *testing.B) {
			c.call(1)
			for b.Loop() {
				c.call(c.most)
			}
		})
	}
}

// BenchmarkFirstEmbedding includes reading and packing the weights, but not their digest.
func BenchmarkFirstEmbedding(b *testing.B) {
	folder := folderAt(b, cachedPath(b, exampleEmbedder))
	for b.Loop() {
		embedder, err := OpenEmbedder(folder)
		check(b, err)
		_, err = embedder.Embed(b.Context(), []string{"What color is the stone?"})
		check(b, errors.Join(err, embedder.Close()))
	}
}
