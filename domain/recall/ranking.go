package recall

import (
	"cmp"
	"maps"
	"slices"
)

// A ranking has a score above zero for each passage in it.
type ranking map[*match]float64

// order returns the passages best first, and then the earliest first.
func (r ranking) order() []*match {
	return slices.SortedFunc(maps.Keys(r), func(a, b *match) int { return cmp.Or(cmp.Compare(r[b], r[a]), cmp.Compare(a.ID, b.ID)) })
}

// fuse returns the sum of reciprocal ranks. Passages that tie share a rank.
func fuse(rankings ...ranking) ranking {
	fused := ranking{}
	for _, r := range rankings {
		order, rank := r.order(), 0
		for i, m := range order {
			if i == 0 || r[m] < r[order[i-1]] {
				rank = i + 1
			}
			fused[m] += 1 / float64(fusion+rank)
		}
	}
	return fused
}

// inContext returns a ranking in which passages have gained from those around them.
func (s *shelf) inContext(r ranking) (ranking, error) {
	gained := maps.Clone(r)
	for _, m := range r.order() {
		for id, share := range map[string]float64{m.after: fromBefore, m.before: fromAfter} {
			if id == "" {
				continue
			}
			neighbour, err := s.match(id)
			if err != nil {
				return nil, err
			}
			if neighbour.text != "" {
				gained[neighbour] += share * r[m]
				neighbour.foundBy("context")
			}
		}
	}
	return gained, nil
}
