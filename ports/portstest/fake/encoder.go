package fake

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"sbox/domain/training"
	"sbox/ports"
)

// longest is how many words an encoder reads.
const longest = 256

// Synonyms give, for a lower-case word, the one that an encoder reads in its place.
type Synonyms map[string]string

func (s Synonyms) read(text string) []string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		words[i] = cmp.Or(s[word], word)
	}
	return words
}

func info(family string, settings any) ports.ModelInfo {
	return ports.ModelInfo{
		Family: family, Parameters: 1, Context: longest, Shape: training.Shape{Body: 10}, Precision: "f32", Kernels: "go",
		Weights: fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, family, settings))), Tokenizer: fmt.Sprintf("%x", sha256.Sum256(nil)),
	}
}

// An Embedder is a [ports.Embedder] whose vectors are hashed bags of words.
type Embedder struct {
	// Dimensions is 1,024 unless set.
	Dimensions int
	// Salt makes another model, whose vectors have nothing to do with this one's.
	Salt string
	Synonyms
}

// Info implements [ports.Embedder].
func (e Embedder) Info() ports.ModelInfo { return info("bag", e) }

// Embed implements [ports.Embedder].
func (e Embedder) Embed(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	embeddings := make([]ports.Embedding, len(texts))
	for i, text := range texts {
		words := e.read(text)
		if len(words) == 0 {
			words = []string{""}
		}
		words = words[:min(len(words), longest)]
		vector, squares := make([]float32, cmp.Or(e.Dimensions, 1024)), 0.0
		for _, word := range words {
			sum := sha256.Sum256([]byte(e.Salt + word))
			vector[int(binary.BigEndian.Uint16(sum[:]))%len(vector)]++
		}
		for _, count := range vector {
			squares += float64(count * count)
		}
		for j := range vector {
			vector[j] /= float32(math.Sqrt(squares))
		}
		embeddings[i] = ports.Embedding{Vector: vector, Tokens: len(words)}
	}
	return embeddings, nil
}

// A Reranker is a [ports.Reranker] that scores from -10 to 10 by the share of a question's
// words that a text has.
type Reranker struct{ Synonyms }

// Info implements [ports.Reranker].
func (r Reranker) Info() ports.ModelInfo { return info("overlap", r) }

// Rerank implements [ports.Reranker].
func (r Reranker) Rerank(ctx context.Context, pairs []ports.Pair) ([]ports.Relevance, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	relevances := make([]ports.Relevance, len(pairs))
	for i, pair := range pairs {
		asked, told := r.read(pair.Question), r.read(pair.Text)
		asked = asked[:min(len(asked), max(longest/2, longest-len(told)))]
		told = told[:min(len(told), longest-len(asked))]
		shared := 0.0
		for _, word := range asked {
			if slices.Contains(told, word) {
				shared++
			}
		}
		relevances[i] = ports.Relevance{Score: 20*shared/float64(max(1, len(asked))) - 10, Tokens: max(1, len(asked)+len(told))}
	}
	return relevances, nil
}
