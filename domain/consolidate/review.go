package consolidate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/memory"
)

// summaryLength is the most facts in a summary, and mostReviewed how many linked ones are
// considered for it.
const summaryLength, mostReviewed = 8, 64

// review settles the contradictions among a concept's facts, and sums up those that are left.
func (d *distilling) review(c *concept) error {
	ids, err := d.About(c.name, math.MaxInt)
	if err != nil || len(ids) < 2 && !c.tagged {
		return err
	}
	facts, err := d.judge(ids)
	if err != nil {
		return err
	}
	old, err := d.Summary(c.name)
	if err != nil {
		return err
	}
	linked, err := d.Linked(c.name, mostReviewed)
	if err != nil {
		return err
	}
	others, err := d.active(slices.DeleteFunc(append(linked, c.changed...), func(id string) bool { return slices.Contains(ids, id) }))
	if err != nil {
		return err
	}
	summary := sumUp(c.name, slices.Concat(facts, others, old))
	if len(summary) < 2 && len(old) == 0 {
		return nil
	}
	changed, err := d.Summarise(c.name, summary)
	if changed {
		d.Summaries++
	}
	return err
}

func (d *distilling) active(ids []string) ([]fact.Fact, error) {
	facts, err := d.Kept(slices.Compact(slices.Sorted(slices.Values(ids))))
	slices.SortFunc(facts, fact.ByOrder)
	return slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Status != fact.Active }), err
}

// judge retires the loser of each statement and its denial, and returns the facts that are
// then active. A pair of which only one is verified waits, since the other may yet be.
func (d *distilling) judge(ids []string) ([]fact.Fact, error) {
	facts, err := d.active(ids)
	if err != nil || !slices.ContainsFunc(facts, mayDeny) {
		return facts, err
	}
	type side struct {
		gist             string
		denied, verified bool
	}
	standing := map[side][]fact.Fact{}
	for _, f := range facts {
		gist, denied := f.Gist()
		opposite, lost := side{gist, !denied, f.Verified}, false
		for _, other := range slices.Clone(standing[opposite]) {
			loser, winner := fact.Loser(f, other)
			retired, err := d.Overrule(loser, winner)
			if err != nil {
				return nil, err
			}
			if !retired {
				continue
			}
			d.Contradictions = append(d.Contradictions, memory.Conflict{Fact: loser.ID, Lost: loser.Text, Won: winner.Text, Reason: fact.Contradicted})
			if lost = loser.ID == f.ID; lost {
				break
			}
			standing[opposite] = slices.DeleteFunc(standing[opposite], func(f fact.Fact) bool { return f.ID == loser.ID })
		}
		if own := (side{gist, denied, f.Verified}); !lost {
			standing[own] = append(standing[own], f)
		}
	}
	return d.active(ids)
}

// mayDeny is a quick test that every denial passes.
func mayDeny(f fact.Fact) bool {
	text := strings.ToLower(f.Text)
	return slices.ContainsFunc([]string{"no", "n't", "n’t", "never"}, func(part string) bool { return strings.Contains(text, part) })
}

// sumUp chooses the facts that say the most about a concept: those that are verified, have it
// as their subject, and are most used, most confident and latest, in that order. It returns them
// in the order in which they were learned.
func sumUp(name string, facts []fact.Fact) []fact.Fact {
	key := fact.SubjectKey(name)
	worth := func(f fact.Fact) (worth int) {
		if f.Verified {
			worth += 2
		}
		if fact.SubjectKey(f.Subject) == key {
			worth++
		}
		return worth
	}
	slices.SortFunc(facts, fact.ByOrder)
	facts = slices.CompactFunc(facts, func(a, b fact.Fact) bool { return a.ID == b.ID })
	slices.SortFunc(facts, func(a, b fact.Fact) int {
		return cmp.Or(worth(b)-worth(a), b.Uses-a.Uses, cmp.Compare(b.Confidence, a.Confidence), fact.ByOrder(b, a))
	})
	return slices.SortedFunc(slices.Values(facts[:min(len(facts), summaryLength)]), fact.ByOrder)
}
