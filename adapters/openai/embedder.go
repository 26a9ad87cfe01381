package openai

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"sbox/ports"
)

// An Embedder is a server's embeddings route.
type Embedder struct {
	*client
	info ports.ModelInfo
	// width is the dimensions of the first vector, which all must have.
	width int
}

// OpenEmbedder is [Servers.Open] for embeddings. A name does not tell when a server's model has
// been replaced, so the digests also rest on the vector of a fixed text.
func (s *Servers) OpenEmbedder(ctx context.Context, source string) (*Embedder, error) {
	c, err := s.connect(source)
	if err != nil {
		return nil, err
	}
	e := &Embedder{client: c}
	var sample []ports.Embedding
	if e.info, err = c.find(ctx); err == nil {
		sample, err = e.Embed(ctx, []string{"A heron waits by the river."})
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	// Where the extremes lie survives rounding.
	v := sample[0].Vector
	e.width, e.info.Weights = len(v), digest(c.Model, len(v), slices.Index(v, slices.Max(v)), slices.Index(v, slices.Min(v)))
	return e, nil
}

// Info implements [ports.Embedder].
func (e *Embedder) Info() ports.ModelInfo { return e.info }

// Embed implements [ports.Embedder].
func (e *Embedder) Embed(ctx context.Context, texts []string) (embeddings []ports.Embedding, _ error) {
	const batch = 32
	for some := range slices.Chunk(texts, batch) {
		made, err := e.fitting(ctx, some)
		if err != nil {
			return nil, err
		}
		embeddings = append(embeddings, made...)
	}
	return embeddings, ctx.Err()
}

// fitting halves a batch that is too large, and shortens a text that is so alone.
func (e *Embedder) fitting(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	const shortest = 64
	embeddings, err := e.request(ctx, texts)
	switch half, start := len(texts)/2, []rune(texts[0]); {
	case !errors.Is(err, ports.ErrTooLong):
	case half > 0:
		if embeddings, err = e.fitting(ctx, texts[:half]); err != nil {
			return nil, err
		}
		rest, err := e.fitting(ctx, texts[half:])
		return append(embeddings, rest...), err
	case len(start) > shortest:
		e.warn("cannot embed a text of %d characters, so only the start of such a text is found by its meaning", len(start))
		return e.fitting(ctx, []string{string(start[:len(start)/2])})
	}
	return embeddings, err
}

func (e *Embedder) request(ctx context.Context, texts []string) ([]ports.Embedding, error) {
	input := slices.Clone(texts)
	for i, text := range input {
		if strings.TrimSpace(text) == "" { // Servers refuse it.
			input[i] = "."
		}
	}
	var got struct {
		Data []struct {
			Index     int
			Embedding []float64
		}
	}
	body := map[string]any{"model": e.Model, "input": input, "encoding_format": "float"}
	if err := e.ask(ctx, "/embeddings", body, func(r *http.Response) error { return e.decode(r.Body, &got) }); err != nil {
		return nil, err
	} else if len(got.Data) != len(texts) {
		return nil, fmt.Errorf("%s sent %d vectors for %d texts", e.URL.Host, len(got.Data), len(texts))
	}
	embeddings := make([]ports.Embedding, len(texts))
	for _, row := range got.Data {
		vector := unit(row.Embedding)
		switch {
		case row.Index < 0 || row.Index >= len(texts) || embeddings[row.Index].Vector != nil || vector == nil:
			return nil, fmt.Errorf("%s sent a vector that is empty, or belongs to no text", e.URL.Host)
		case e.width > 0 && len(vector) != e.width:
			return nil, fmt.Errorf("%s sent a vector of %d dimensions after one of %d, so its model has changed; run the command again", e.URL.Host, len(vector), e.width)
		}
		embeddings[row.Index] = ports.Embedding{Vector: vector, Tokens: len(likelyToken.FindAllString(input[row.Index], -1))}
	}
	return embeddings, nil
}

// unit returns nil for a vector that has no direction.
func unit(values []float64) (vector []float32) {
	var length float64
	for _, value := range values {
		length = math.Hypot(length, value)
	}
	if length == 0 || math.IsInf(length, 0) {
		return nil
	}
	for _, value := range values {
		vector = append(vector, float32(value/length))
	}
	return vector
}
