package gomlx

import (
	"context"
	"math"
	"path/filepath"
	"slices"

	"sbox/adapters/internal/wordpiece"
	"sbox/ports"
)

const exampleEmbedder = "sentence-transformers/all-MiniLM-L6-v2"

// An Embedder implements [ports.Embedder] with a BERT. A text's vector is the same
// to the bit in any batch and on any number of threads.
type Embedder struct {
	*encoder
	width int
}

// OpenEmbedder opens a folder as sentence-transformers would, and like [Open]
// reads the weights only when they are first needed. A model of another family,
// or one that pools by neither the mean nor [CLS], fails with [ports.ErrInvalid].
func OpenEmbedder(folder ports.ModelFolder) (*Embedder, error) {
	config, err := readEncoderConfig(folder, exampleEmbedder)
	if err != nil {
		return nil, err
	}
	if slices.Contains(config.Architectures, classifierArchitecture) {
		return nil, refuse(filepath.Join(folder.Path, configFile),
			"a "+classifierArchitecture+" gives scores, as a reranker does, and no embeddings", "made for embedding", exampleEmbedder)
	}
	readout, err := readPooling(folder)
	if err != nil {
		return nil, err
	}
	e, err := openEncoder(folder, config, readout)
	if err != nil {
		return nil, err
	}
	return &Embedder{encoder: e, width: config.Width}, nil
}

// Embed implements [ports.Embedder].
func (e *Embedder) Embed(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	return encodeAll(ctx, e.encoder, texts,
		func(text string) wordpiece.Input { return e.words.Encode(text, e.info.Context) },
		func(rows []float32, tokens int) ports.Embedding {
			return ports.Embedding{Vector: direction(rows, e.width), Tokens: tokens}
		})
}

// direction returns the mean of rows, scaled to length 1 unless it is zero.
func direction(rows []float32, width int) []float32 {
	total := make([]float64, width)
	for row := range slices.Chunk(rows, width) {
		for i, v := range row {
			total[i] += float64(v)
		}
	}
	var squares float64
	for _, v := range total {
		squares += v * v
	}
	vector, length := make([]float32, width), max(math.Sqrt(squares), math.SmallestNonzeroFloat64)
	for i, v := range total {
		vector[i] = float32(v / length)
	}
	return vector
}
