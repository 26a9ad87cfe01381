package recall

import (
	"context"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/ports"
)

// mostOwn bounds the owner's facts on which the models are spent for one question.
const mostOwn = 8

// Near returns the facts in force of the passages that match some words, or the meaning of a text, the best first.
// A fact that has been replaced stands for the one in its place.
func (r Recaller) Near(ctx context.Context, keywords, text string, depth int) (facts []fact.Fact, _ error) {
	var f found
	var err error
	if r.uses(experiment.Text) {
		f.byWords, err = r.Memory.ByWords(ctx, keywords, depth)
	}
	if embedder, _ := r.encoders(); embedder != nil && err == nil {
		f.byMeaning, err = r.Memory.ByMeaning(ctx, text, depth)
	}
	if err != nil {
		return nil, err
	}
	err = r.Memory.View(ctx, func(v memory.View) error {
		for _, id := range fused(f.byWords, f.byMeaning) {
			passage, err := v.Passage(id)
			for _, told := range passage.Facts {
				if err == nil {
					_, told, err = v.At(told, r.Moment)
				}
				if told.Status == fact.Active && !slices.ContainsFunc(facts, func(other fact.Fact) bool { return other.ID == told.ID }) {
					facts = append(facts, told)
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return facts, err
}

// Likeness returns the cosine of any two texts, which it embeds when first asked, some of them at once.
// It is nil with no embedder. The second function returns any failure, after which the cosine is 0.
func (r Recaller) Likeness(ctx context.Context, texts ...string) (likeness func(a, b string) float64, failed func() error) {
	var err error
	if embedder, _ := r.encoders(); embedder == nil {
		return nil, func() error { return nil }
	}
	_, err = r.Memory.Vectors(ctx, texts)
	return func(a, b string) (cosine float64) {
		var vectors [][]float32
		if err == nil {
			vectors, err = r.Memory.Vectors(ctx, []string{a, b})
		}
		for i := 0; err == nil && i < len(vectors[0]); i++ {
			cosine += float64(vectors[0][i]) * float64(vectors[1][i])
		}
		return cosine
	}, func() error { return err }
}

// Spoken returns the owner's facts in force that some turns stored or quoted, the latest last.
func Spoken(v memory.View, turns []episode.Episode) (spoken []fact.Fact, _ error) {
	for _, turn := range turns {
		var ids []string
		for _, evidence := range turn.Said.Evidence {
			if evidence.Supports {
				ids = append(ids, evidence.Fact)
			}
		}
		if turn.Chat != nil {
			ids = append(ids, turn.Chat.Stored...)
		}
		facts, err := v.Kept(ids)
		for _, f := range facts {
			if err == nil {
				f, err = v.StandIn(f)
			}
			if f.Trusted() && owner.Tells(f) {
				spoken = append(slices.DeleteFunc(spoken, func(other fact.Fact) bool { return other.ID == f.ID }), f)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return spoken, nil
}

// ofOwner answers from what the owner has said of their life, in a box that has been chatted with.
func (q *inquiry) ofOwner(ctx context.Context, question string, working []episode.Episode) (a answer, _ error) {
	var turns int
	var spoken []fact.Fact
	err := q.Memory.View(ctx, func(v memory.View) (err error) {
		if turns, err = v.TurnCount(); err == nil && turns > 0 {
			spoken, err = Spoken(v, working[max(0, len(working)-1):])
		}
		return err
	})
	if err != nil || turns == 0 {
		return a, err
	}
	asked, ok := owner.Ask(owner.Resolved(question, spoken))
	if !ok {
		return a, nil
	}
	facts, err := q.Near(ctx, asked.Keywords(), asked.Text(), gateDepth/2)
	candidates := asked.Candidates(slices.DeleteFunc(facts, func(f fact.Fact) bool { return !f.Verified || !owner.Tells(f) }), mostOwn)
	if err != nil || len(candidates) == 0 {
		return a, err
	}
	texts, pairs := append(asked.Words(candidates), asked.Said()), make([]ports.Pair, len(candidates))
	for i, c := range candidates {
		texts, pairs[i] = append(texts, c.Text), ports.Pair{Question: asked.Said(), Text: c.Text}
	}
	var scores []float64
	if _, reranker := q.encoders(); reranker != nil {
		relevances, err := reranker.Rerank(ctx, pairs)
		if err != nil {
			return a, err
		}
		for _, relevance := range relevances {
			scores = append(scores, relevance.Score)
		}
	}
	likeness, failed := q.Likeness(ctx, texts...)
	a.facts, a.own = asked.Choose(candidates, likeness, scores), true
	lookup := episode.Lookup{Question: asked.Text(), Purpose: episode.OfOwner}
	for _, c := range candidates {
		verdict := episode.OtherRelation
		if slices.Contains(fact.IDs(a.facts), c.Fact.ID) {
			verdict = episode.Answers
		}
		lookup.Candidates = append(lookup.Candidates, episode.Candidate{Fact: c.Fact.ID, Verdict: verdict, Fit: c.Fit})
	}
	lookup.Candidates = closestFirst(lookup.Candidates, len(a.facts))
	q.trace.Lookups = append(q.trace.Lookups, lookup)
	return a, failed()
}
