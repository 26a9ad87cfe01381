package recall

import (
	"cmp"
	"context"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/owner"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/ports"
)

const (
	// gateDepth is how many passages each index gives the gate in a first pass.
	gateDepth = 32
	// mostAbout bounds the facts that are read for one subject.
	mostAbout = 200
	// mostTraced is how many facts that do not answer are kept to explain why.
	mostTraced = 4
)

// candidates are the facts that a lookup has met, in the order in which it met them.
type candidates struct {
	// trusted may be quoted, and others may not.
	trusted, others []fact.Fact
	seen            map[string]bool
}

// add takes a fact as it stands at a moment, and whatever holds its place. The owner's have a gate of their own.
func (c *candidates) add(v memory.View, moment fact.Moment, facts []fact.Fact) error {
	for _, f := range facts {
		if c.seen[f.ID] || owner.Heard(f) {
			continue
		}
		then, holder, err := v.At(f, moment)
		if err != nil {
			return err
		}
		if holder.Trusted() && !c.seen[holder.ID] {
			c.trusted, c.seen[holder.ID] = append(c.trusted, holder), true
		}
		if !c.seen[f.ID] && (then.Status != fact.Merged || !holder.Trusted()) {
			f.Standing, f.Verified = then.Standing, then.Verified
			c.others = append(c.others, f)
		}
		c.seen[f.ID] = true
	}
	return nil
}

// lookUp puts one question to the gate, and records that in the trace. If the nearest passages
// do not answer and were mostly repeats or out of use, a second pass goes deeper.
func (q *inquiry) lookUp(ctx context.Context, question string, purpose episode.Purpose) (answer, error) {
	c := &candidates{seen: map[string]bool{}}
	full, err := q.gather(ctx, question, gateDepth, c)
	if err != nil {
		return answer{}, err
	}
	a, err := q.decide(ctx, question, purpose, c)
	crowded := !a.found() && len(c.seen) > 2*len(c.trusted)
	// Facts that all name one value may be more than a first pass holds.
	many := len(a.facts) > 1 && !a.forward
	if err != nil || !full || !crowded && !many || !q.uses(experiment.SecondPass) {
		return a, err
	}
	if _, err := q.gather(ctx, question, secondDepth/4, c); err != nil {
		return answer{}, err
	}
	return q.decide(ctx, question, episode.SecondPass, c)
}

// gather adds the facts about the question's names, and those of the passages that match it.
// It reports whether an index had more to give.
func (q *inquiry) gather(ctx context.Context, question string, depth int, c *candidates) (bool, error) {
	f, err := q.look(ctx, question, depth)
	if err != nil {
		return false, err
	}
	return f.full(depth), q.Memory.View(ctx, func(v memory.View) error {
		for _, id := range fused(f.byWords, f.byMeaning) {
			passage, err := v.Passage(id)
			if err == nil {
				err = c.add(v, q.Moment, passage.Facts)
			}
			if err != nil {
				return err
			}
		}
		tokens := words.Tokens(question)
		for _, name := range words.Names(tokens) {
			if !q.uses(experiment.Graph) {
				break
			}
			facts, err := v.Subject(words.Span(question, name.Of(tokens)), mostAbout)
			if err == nil {
				err = c.add(v, q.Moment, facts)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// fused returns the hits' ids in the order of [fuse].
func fused(lists ...[]ports.Hit) (ids []string) {
	matches, rankings := map[string]*match{}, make([]ranking, len(lists))
	for i, hits := range lists {
		rankings[i] = ranking{}
		for _, hit := range hits {
			if matches[hit.ID] == nil {
				matches[hit.ID] = &match{Passage: memory.Passage{ID: hit.ID}}
			}
			rankings[i][matches[hit.ID]] = hit.Score
		}
	}
	for _, m := range fuse(rankings...).order() {
		ids = append(ids, m.ID)
	}
	return ids
}

// decide returns the best fact that passes the gate, with the other values of its relation.
func (q *inquiry) decide(ctx context.Context, question string, purpose episode.Purpose, c *candidates) (a answer, _ error) {
	judgements, err := q.gate.Judge(ctx, question, c.trusted)
	if err != nil {
		return a, err
	}
	best := -1
	for i, j := range judgements {
		if j.Verdict == episode.Answers && (best < 0 || j.Beats(judgements[best])) {
			best = i
		}
	}
	traced := make([]episode.Candidate, len(judgements))
	for i, j := range judgements {
		if i == best || best >= 0 && j.Joins(judgements[best]) {
			a.facts, a.forward, j.Verdict = append(a.facts, c.trusted[i]), judgements[best].Forward, episode.Answers
			j.Fit = cmp.Or(j.Fit, judgements[best].Fit)
		} else if j.Verdict == episode.Answers {
			j.Verdict = episode.Outranked
		}
		traced[i] = j.Candidate
	}
	if a.found() {
		others := slices.DeleteFunc(a.facts, func(f fact.Fact) bool { return f.ID == c.trusted[best].ID })
		slices.SortFunc(others, fact.ByOrder)
		a.facts = append([]fact.Fact{c.trusted[best]}, others...)
	} else if traced, err = q.excuse(ctx, question, c.others, traced); err != nil {
		return a, err
	}
	traced = closestFirst(traced, len(a.facts))
	q.trace.Lookups = append(q.trace.Lookups, episode.Lookup{Question: question, Purpose: purpose, Candidates: traced})
	return a, nil
}

// excuse adds to a trace the facts that would have answered, had they been verified and in force.
func (q *inquiry) excuse(ctx context.Context, question string, others []fact.Fact, traced []episode.Candidate) ([]episode.Candidate, error) {
	judgements, err := q.gate.Judge(ctx, question, others)
	for i, j := range judgements {
		switch {
		case j.Verdict != episode.Answers:
		case others[i].Status == fact.Active:
			j.Verdict = episode.NotVerified
		default:
			j.Verdict = episode.NotInForce
		}
		traced = append(traced, j.Candidate)
	}
	return traced, err
}

// closestFirst keeps the candidates that answer, of which there are so many, and the closest few others.
func closestFirst(traced []episode.Candidate, answers int) []episode.Candidate {
	slices.SortStableFunc(traced, func(x, y episode.Candidate) int {
		return cmp.Or(x.Verdict.Compare(y.Verdict), cmp.Compare(y.Fit, x.Fit))
	})
	return traced[:min(len(traced), answers+mostTraced)]
}
