package recall

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/ports"
)

const (
	// fusion is the k of reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009).
	fusion = 60
	// firstDepth is how many passages each index is asked for, and secondDepth how many when
	// too few of those can be used.
	firstDepth, secondDepth = 100, 2000
	// A reply is often found only by what it replies to, so a passage gains these shares of
	// the scores before and after it.
	fromBefore, fromAfter = 0.4, 0.2
	// rerankedPerHit passages are reranked for each that is wanted, up to mostReranked.
	rerankedPerHit, mostReranked = 5, 100
	// seeds is how many of the best passages lead on through the graph, and fanOut how far.
	seeds, fanOut = 3, 16
	// farther is the share of its score that a passage hands to a neighbour in the graph.
	farther = 0.5
	// timely is the gain of a passage that tells a time, when one is asked for.
	timely = 1.1
)

// found is what the indexes gave for one query.
type found struct{ byWords, byMeaning []ports.Hit }

// full reports whether an index had more to give.
func (f found) full(depth int) bool { return len(f.byWords) >= depth || len(f.byMeaning) >= depth }

func (r Recaller) look(ctx context.Context, query string, depth int) (f found, err error) {
	if r.uses(experiment.Text) {
		f.byWords, err = r.Memory.ByWords(ctx, keywords(query), depth)
	}
	if embedder, _ := r.encoders(); embedder != nil && err == nil {
		f.byMeaning, err = r.Memory.ByMeaning(ctx, query, depth)
	}
	return f, err
}

// keywords leaves out function words, so that sharing only those is no match. A query made of
// nothing else, such as one about "The Who", keeps them.
func keywords(query string) string {
	fields := slices.DeleteFunc(strings.Fields(query), func(field string) bool {
		return !slices.ContainsFunc(words.Of(field), func(word string) bool { return !words.IsFunction(word) })
	})
	return cmp.Or(strings.Join(fields, " "), query)
}

// unrelated is the cosine under which a vector is no match, since some are always nearest.
const unrelated = 0.15

// rankings returns the passages in use that each index found, in context.
func (s *shelf) rankings(f found) (rankings []ranking, _ error) {
	for i, hits := range [][]ports.Hit{f.byWords, f.byMeaning} {
		r := ranking{}
		for _, hit := range hits {
			m, err := s.match(hit.ID)
			switch {
			case err != nil:
				return nil, err
			case m.text == "":
			case i == 0:
				r[m], m.words = hit.Score, max(m.words, hit.Score)
				m.foundBy("text")
			case hit.Score >= unrelated:
				r[m], m.meaning = hit.Score, max(m.meaning, hit.Score)
				m.foundBy("vectors")
			}
		}
		r, err := s.inContext(r)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, r)
	}
	return rankings, nil
}

// retrieve returns at most limit passages, of as many lessons. Sift, if set, may drop some
// before they are reranked.
func (r Recaller) retrieve(ctx context.Context, query string, limit int, sift func([]*match) []*match) ([]*match, error) {
	plan := r.plan(query)
	if limit <= 0 || plan.route == episode.NoRoute {
		return nil, nil
	}
	best, full, err := r.pass(ctx, plan, max(firstDepth, limit), limit, sift)
	if err == nil && full && r.uses(experiment.SecondPass) {
		best, _, err = r.pass(ctx, plan, secondDepth+limit, limit, sift)
	}
	return best, err
}

// pass searches to one depth, and reports whether that fell short where a deeper one might not.
func (r Recaller) pass(ctx context.Context, plan plan, depth, limit int, sift func([]*match) []*match) (best []*match, short bool, _ error) {
	var looks []found
	for _, query := range append([]string{plan.question}, plan.parts...) {
		f, err := r.look(ctx, query, depth)
		if err != nil {
			return nil, false, err
		}
		looks = append(looks, f)
	}
	err := r.Memory.View(ctx, func(v memory.View) error {
		s, err := newShelf(v, r.Moment)
		if err != nil {
			return err
		}
		fused, err := r.fuseAll(s, looks)
		if err != nil {
			return err
		}
		usable := len(slices.DeleteFunc(slices.Collect(maps.Values(s.read)), func(m *match) bool { return m.text == "" }))
		short = usable < min(limit, depth/2) && looks[0].full(depth)
		pool := fused.order()
		if sift != nil {
			pool = sift(pool)
		}
		best, err = r.rank(ctx, s, plan, fused, pool, limit)
		return err
	})
	return best, short, err
}

func (r Recaller) fuseAll(s *shelf, looks []found) (ranking, error) {
	var rankings []ranking
	for _, f := range looks {
		some, err := s.rankings(f)
		if err != nil {
			return nil, err
		}
		rankings = append(rankings, some...)
	}
	fused := fuse(rankings...)
	if !r.uses(experiment.Graph) {
		return fused, nil
	}
	order := fused.order()
	for _, seed := range order[:min(seeds, len(order))] {
		neighbours, err := s.neighbours(seed)
		if err != nil {
			return nil, err
		}
		for _, m := range neighbours {
			if gain := farther * fused[seed]; gain > fused[m] {
				fused[m] = gain
				m.foundBy("graph")
			}
		}
	}
	return fused, nil
}

// neighbours returns the passages that are about a name or a concept that a passage leads to.
func (s *shelf) neighbours(m *match) (neighbours []*match, _ error) {
	var facts []fact.Fact
	for _, f := range m.shown {
		for _, concept := range f.Concepts() {
			// Sharing a lesson's concept says more than sharing a value, such as a town.
			read := s.Subject
			if slices.Contains(f.Tags, concept) {
				read = s.Concerning
			}
			about, err := read(concept, fanOut)
			if err != nil {
				return nil, err
			}
			facts = append(facts, about...)
		}
	}
	for _, f := range facts[:min(len(facts), fanOut)] {
		id, err := s.PassageOf(f)
		if err != nil {
			return nil, err
		}
		neighbour, err := s.match(id)
		if err != nil {
			return nil, err
		}
		if neighbour.text != "" {
			neighbours = append(neighbours, neighbour)
		}
	}
	return neighbours, nil
}
