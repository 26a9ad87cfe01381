// Package recall finds what a learner's memory has to say about a question. It changes
// nothing.
package recall

import (
	"context"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// A Recaller searches a memory, by meaning too if that has an embedder.
type Recaller struct {
	Memory *memory.Memory
	// Reranker may be nil.
	Reranker ports.Reranker
	Without  experiment.Parts
	// Moment is the time about which questions are asked.
	Moment fact.Moment
}

func (r Recaller) uses(part experiment.Part) bool { return !r.Without.Has(part) }

// encoders returns the models that are there and switched on.
func (r Recaller) encoders() (ports.Embedder, ports.Reranker) {
	switch embedder := r.Memory.Embedder(); {
	case embedder == nil || !r.uses(experiment.Vectors):
		return nil, nil
	case !r.uses(experiment.Rerank):
		return embedder, nil
	default:
		return embedder, r.Reranker
	}
}

// A Kind is a kind of memory.
type Kind string

// The kinds of memory that a search finds.
const (
	// Episodic is an episode as it happened, and Semantic what still holds of one that has
	// been consolidated.
	Episodic Kind = "episodic"
	Semantic Kind = "semantic"
	// Procedural is the steps of doing something.
	Procedural Kind = "procedural"
)

// A Hit is a text that matches a query.
type Hit struct {
	Lesson string  `json:"lesson"`
	Text   string  `json:"text"`
	Score  float64 `json:"score"`
	Kind   Kind    `json:"kind"`
	// Verified is true if all of its facts are, and Confidence is the least of theirs.
	Verified   bool     `json:"verified"`
	Confidence float64  `json:"confidence"`
	SourceURL  string   `json:"source_url"`
	Episode    string   `json:"episode"`
	Facts      []string `json:"facts"`
	Uses       int      `json:"uses"`
	// Via says what found it: "text", "vectors", "context" or "graph".
	Via []string `json:"via"`
}

// Search returns at most limit texts, best first, and one for each lesson. They need not be
// verified, nor answer the query.
func (r Recaller) Search(ctx context.Context, query string, limit int) ([]Hit, error) {
	found, err := r.retrieve(ctx, query, limit, nil)
	hits := make([]Hit, len(found))
	for i, m := range found {
		e := m.Episode
		hit := Hit{
			Lesson: e.Source.Lesson, Text: m.text, Score: m.score, Kind: Episodic, Verified: len(m.shown) > 0, Confidence: 1,
			SourceURL: e.Source.URL, Episode: e.ID, Facts: []string{}, Uses: e.Uses, Via: m.via,
		}
		if m.distilled {
			hit.Kind = Semantic
		}
		for _, f := range m.shown {
			hit.Facts, hit.Verified, hit.Confidence = append(hit.Facts, f.ID), hit.Verified && f.Verified, min(hit.Confidence, f.Confidence)
			if len(f.Steps) > 0 {
				hit.Kind = Procedural
			}
		}
		hits[i] = hit
	}
	return hits, err
}

// A small model copies from whatever it is shown, so a weak match does it more harm than
// good. A passage needs a share of the best BM25 score or, where no word matches, a cosine.
const weakestShare, weakestCosine = 0.5, 0.5

// Passages returns at most limit texts for a model to read, best first.
func (r Recaller) Passages(ctx context.Context, question string, limit int) ([]episode.Evidence, error) {
	found, err := r.retrieve(ctx, question, limit, func(found []*match) []*match {
		best := 0.0
		for _, m := range found {
			best = max(best, m.words)
		}
		return slices.DeleteFunc(found, func(m *match) bool {
			return m.words < weakestShare*best || best == 0 && m.meaning < weakestCosine
		})
	})
	var passages []episode.Evidence
	for _, m := range found {
		evidence := episode.Evidence{Episode: m.Episode.ID, Lesson: m.Episode.Source.Lesson, SourceURL: m.Episode.Source.URL}
		if m.distilled && len(m.shown) == 1 {
			evidence = episode.Cite(m.shown[0])
		}
		evidence.Text = m.text
		passages = append(passages, evidence)
	}
	return passages, err
}
