package memory

import (
	"context"
	"fmt"
	"slices"

	"sbox/ports"
)

// UseEmbedder lets the memory be searched by meaning, if it has a vector index. Vectors
// that another embedder made are made again. It must be called before the memory is
// shared. Progress may be nil.
func (m *Memory) UseEmbedder(embedder ports.Embedder, progress ports.Progress) {
	if m.vectors == nil {
		return
	}
	m.embedder = embedder
	info := embedder.Info()
	space := fmt.Sprintf("%s %s %s", info.Weights, info.Tokenizer, info.Precision)
	reset := func(ctx context.Context) error { return m.vectors.Reset(ctx, space) }
	m.meanings = &follower{reset: reset, apply: m.embed, batch: vectorBatch, progress: progress}
	m.meanings.position = func(ctx context.Context) (ports.Position, error) {
		position, made, err := m.vectors.Position()
		if err != nil || made == space {
			return position, err
		}
		return ports.Position{}, reset(ctx)
	}
}

// Embedder returns the one in use, or nil.
func (m *Memory) Embedder() ports.Embedder { return m.embedder }

// Embed brings the vector index up to date, if there is an embedder. Embedding is slow,
// so no update waits for it, and what an interruption leaves is done by the next call.
func (m *Memory) Embed(ctx context.Context) error {
	if m.embedder == nil {
		return nil
	}
	if err := m.meanings.catchUp(ctx, m); err != nil {
		return fmt.Errorf("update the vector index: %w", err)
	}
	return nil
}

func (m *Memory) embed(ctx context.Context, documents []ports.Document, position ports.Position) error {
	documents = slices.DeleteFunc(slices.Clone(documents), func(d ports.Document) bool { return d.Shelf == SaidShelf })
	var texts []string
	for _, document := range documents {
		if document.Text != "" {
			texts = append(texts, document.Text)
		}
	}
	var embeddings []ports.Embedding
	if len(texts) > 0 {
		var err error
		if embeddings, err = m.embedder.Embed(ctx, texts); err != nil {
			return err
		}
	}
	vectors := make([]ports.Vector, len(documents))
	for i, document := range documents {
		vectors[i] = ports.Vector{Shelf: document.Shelf, ID: document.ID}
		if document.Text != "" {
			vectors[i].Values, embeddings = embeddings[0].Vector, embeddings[1:]
		}
	}
	return m.vectors.Apply(ctx, vectors, position)
}

// ByMeaning is [Memory.ByWords] by the cosine of embeddings. With no embedder it finds
// nothing.
func (m *Memory) ByMeaning(ctx context.Context, query string, limit int) ([]ports.Hit, error) {
	return m.nearest(ctx, shelf, query, limit)
}

func (m *Memory) nearest(ctx context.Context, shelf, query string, limit int) ([]ports.Hit, error) {
	if err := m.Embed(ctx); err != nil || m.embedder == nil {
		return nil, err
	}
	vectors, err := m.Vectors(ctx, []string{query})
	if err != nil {
		return nil, err
	}
	hits, err := m.vectors.Search(ctx, ports.VectorQuery{Shelf: shelf, Values: vectors[0], Limit: limit})
	if err != nil {
		return nil, fmt.Errorf("search the vector index: %w", err)
	}
	return hits, nil
}

// mostKept bounds the vectors of queries and words that are kept at hand.
const mostKept = 8192

// Vectors embeds some texts, which needs an embedder. Those met lately are not embedded again.
func (m *Memory) Vectors(ctx context.Context, texts []string) ([][]float32, error) {
	m.keptMu.Lock()
	defer m.keptMu.Unlock()
	if m.kept == nil || len(m.kept) > mostKept {
		m.kept = map[string][]float32{}
	}
	fresh := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(texts))), func(text string) bool { return m.kept[text] != nil })
	if len(fresh) > 0 {
		embeddings, err := m.embedder.Embed(ctx, fresh)
		if err != nil {
			return nil, err
		}
		for i, text := range fresh {
			m.kept[text] = embeddings[i].Vector
		}
	}
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		vectors[i] = m.kept[text]
	}
	return vectors, nil
}
