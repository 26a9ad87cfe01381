package recall

import (
	"slices"
	"time"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
)

// A match is a passage that a search has met.
type match struct {
	memory.Passage
	// shown are the facts that it may show, and text how it reads with those. The text is
	// empty if the passage is out of use.
	shown     []fact.Fact
	text      string
	distilled bool
	// before and after are the ids of the passages around it.
	before, after string
	// words is its best BM25 score, and meaning its best cosine.
	words, meaning float64
	score          float64
	via            []string
}

func (m *match) foundBy(way string) {
	if !slices.Contains(m.via, way) {
		m.via = append(m.via, way)
	}
}

// strength is what decay leaves of the passage's rank.
func (m *match) strength(now time.Time) float64 {
	verified := len(m.shown) > 0 && !slices.ContainsFunc(m.shown, func(f fact.Fact) bool { return !f.Verified })
	return m.Episode.Strength(verified, m.Episode.Time, now)
}

// A shelf reads each passage of one search once.
type shelf struct {
	memory.View
	moment    fact.Moment
	distilled func(episode.Episode) bool
	read      map[string]*match
}

func newShelf(v memory.View, moment fact.Moment) (*shelf, error) {
	distilled, err := v.Distilled()
	return &shelf{v, moment, distilled, map[string]*match{}}, err
}

func (s *shelf) match(id string) (*match, error) {
	if m, ok := s.read[id]; ok {
		return m, nil
	}
	passage, err := s.Passage(id)
	if err != nil {
		return nil, err
	}
	m := &match{Passage: passage, distilled: s.distilled(passage.Episode) || s.moment.Past()}
	s.read[id] = m
	if m.before, m.after, err = s.Around(passage); err != nil {
		return nil, err
	}
	if passage.Episode.Said != nil && m.distilled {
		return m, nil
	}
	if m.shown, err = s.showing(m); err == nil {
		m.text = passage.Text(m.shown)
	}
	return m, err
}

// showing returns a passage's facts as they were told, until it is distilled. From then on it
// returns those that hold, and none if all of them are repeats.
func (s *shelf) showing(m *match) (shown []fact.Fact, _ error) {
	own := false
	for _, f := range m.Facts {
		then, holder, err := s.At(f, s.moment)
		if err != nil {
			return nil, err
		}
		holds := holder.Status == fact.Active && (then.Status == fact.Active || then.Status == fact.Merged && then.Same(holder))
		if holds || !m.distilled && holder.Status != fact.Retired {
			if then.ID == "" {
				then = f // its time has not come
			}
			shown, own = append(shown, then), own || then.Status == fact.Active || !m.distilled
		}
	}
	if !own {
		return nil, nil
	}
	return shown, nil
}
