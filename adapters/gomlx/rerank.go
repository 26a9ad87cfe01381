package gomlx

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"sbox/adapters/gomlx/internal/bert"
	"sbox/adapters/internal/wordpiece"
	"sbox/ports"
)

const exampleReranker = "cross-encoder/ms-marco-MiniLM-L6-v2"

// A Reranker implements [ports.Reranker] with a BERT cross-encoder. A pair's score
// is the same to the bit in any batch and on any number of threads.
type Reranker struct{ *encoder }

// OpenReranker opens a folder, and like [Open] reads the weights only when they are
// first needed. Any model but a BERT that gives a pair one score fails with
// [ports.ErrInvalid].
func OpenReranker(folder ports.ModelFolder) (*Reranker, error) {
	config, err := readEncoderConfig(folder, exampleReranker)
	if err != nil {
		return nil, err
	}
	if fault := cannotRerank(config); fault != "" {
		return nil, refuse(filepath.Join(folder.Path, configFile), fault, "made for reranking", exampleReranker)
	}
	e, err := openEncoder(folder, config, bert.Logit)
	if err != nil {
		return nil, err
	}
	return &Reranker{e}, nil
}

func cannotRerank(config bert.Config) string {
	switch {
	case !slices.Contains(config.Architectures, classifierArchitecture):
		return fmt.Sprintf("its architectures are %q, and only a %s gives scores", config.Architectures, classifierArchitecture)
	case len(config.Labels) != 1:
		return "its id2label does not name exactly one score"
	case config.Types < 2:
		return "its type_vocab_size cannot tell two texts apart"
	}
	return ""
}

// Rerank implements [ports.Reranker].
func (r *Reranker) Rerank(ctx context.Context, pairs []ports.Pair) ([]ports.Relevance, error) {
	return encodeAll(ctx, r.encoder, pairs,
		func(pair ports.Pair) wordpiece.Input {
			return r.words.EncodePair(pair.Question, pair.Text, r.info.Context)
		},
		func(logit []float32, tokens int) ports.Relevance {
			return ports.Relevance{Score: float64(logit[0]), Tokens: tokens}
		})
}
