package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/internal/words"
	"sbox/ports"
)

// rank returns the best of a pool, which is in the order of its fused scores.
func (r Recaller) rank(ctx context.Context, s *shelf, plan plan, scores ranking, pool []*match, limit int) ([]*match, error) {
	if _, reranker := r.encoders(); reranker != nil && len(pool) > 1 {
		reranked, err := s.rerank(ctx, reranker, plan, pool[:min(len(pool), rerankedPerHit*limit, mostReranked)])
		if err != nil {
			return nil, err
		}
		// What was not reranked stays behind what was.
		scores = maps.Clone(scores)
		for m := range scores {
			scores[m] = cmp.Or(reranked[m], scores[m]/fusion)
		}
	}
	final := ranking{}
	for _, m := range pool {
		if m.score = scores[m]; r.uses(experiment.Decay) {
			m.score *= m.strength(r.Memory.Now())
		}
		if plan.route == episode.Temporal && slices.ContainsFunc(words.Of(m.text), words.TellsTime) {
			m.score *= timely
		}
		final[m] = m.score
	}
	seen := map[string]bool{}
	best := slices.DeleteFunc(final.order(), func(m *match) bool {
		repeated := seen[m.Episode.ID]
		seen[m.Episode.ID] = true
		return repeated
	})
	return best[:min(len(best), limit)], nil
}

// rerank returns the pool's scores by the reranker, in context and from 0 to about 1. A passage
// scores by the part of the question that it answers best.
func (s *shelf) rerank(ctx context.Context, reranker ports.Reranker, plan plan, pool []*match) (ranking, error) {
	// The default reranker's scores lie within this of zero.
	const span = 12
	questions := plan.parts
	if len(questions) == 0 {
		questions = []string{plan.question}
	}
	var pairs []ports.Pair
	for _, m := range pool {
		for _, question := range questions {
			pairs = append(pairs, ports.Pair{Question: question, Text: m.Described(m.shown)})
		}
	}
	relevances, err := reranker.Rerank(ctx, pairs)
	if err != nil {
		return nil, err
	}
	scores := ranking{}
	for i, relevance := range relevances {
		m := pool[i/len(questions)]
		scores[m] = max(scores[m], (relevance.Score+span)/(2*span), 1.0/fusion)
	}
	return s.inContext(scores)
}
