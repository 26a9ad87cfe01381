package app

import (
	"context"
	"sync"

	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// Encoders are the models that search a memory. Either may be nil.
type Encoders struct {
	Embedder ports.Embedder
	Reranker ports.Reranker
}

// A tally is the work of a trial's encoders since it was last taken.
type tally struct {
	meter ports.Meter
	mu    sync.Mutex
	cost  experiment.Cost
}

// counting returns encoders whose work goes into the tally.
func (t *tally) counting(e Encoders) Encoders {
	if e.Embedder != nil {
		e.Embedder = countedEmbedder{e.Embedder, t}
	}
	if e.Reranker != nil {
		e.Reranker = countedReranker{e.Reranker, t}
	}
	return e
}

func (t *tally) add(info ports.ModelInfo, tokens int, start ports.Usage) {
	cost := between(start, t.meter.Read())
	cost.Spend = forward(info, training.Size{Tokens: tokens})
	t.mu.Lock()
	defer t.mu.Unlock()
	t.cost = t.cost.Plus(cost)
}

func (t *tally) take() (cost experiment.Cost) {
	t.mu.Lock()
	defer t.mu.Unlock()
	cost, t.cost = t.cost, cost
	return cost
}

type countedEmbedder struct {
	ports.Embedder
	tally *tally
}

func (c countedEmbedder) Embed(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	start, tokens := c.tally.meter.Read(), 0
	embeddings, err := c.Embedder.Embed(ctx, texts)
	for _, embedding := range embeddings {
		tokens += embedding.Tokens
	}
	c.tally.add(c.Info(), tokens, start)
	return embeddings, err
}

type countedReranker struct {
	ports.Reranker
	tally *tally
}

func (c countedReranker) Rerank(ctx context.Context, pairs []ports.Pair) ([]ports.Relevance, error) {
	start, tokens := c.tally.meter.Read(), 0
	relevances, err := c.Reranker.Rerank(ctx, pairs)
	for _, relevance := range relevances {
		tokens += relevance.Tokens
	}
	c.tally.add(c.Info(), tokens, start)
	return relevances, err
}
