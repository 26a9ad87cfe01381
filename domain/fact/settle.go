package fact

import (
	"cmp"
	"slices"
)

// Settle returns the facts in the order in which they were learned, each with
// its standing. It needs every fact that shares a topic with one of them, or is
// linked to one by a correction. These rules apply, the first that decides:
//
//  1. A verified fact beats an unverified one.
//  2. A correction beats what it corrects.
//  3. A duplicate is merged into the fact that it repeats.
//  4. Of two dated facts, the one valid from the later date wins.
//  5. The higher confidence wins. Repetition does not raise confidence.
//  6. The one learned later wins.
//
// A retired fact still beats what it beat, so retiring a correction does not bring
// the mistake back. It has no say over what is learned afterwards.
//
// Standings are worked out afresh each time, so verifying a fact late gives the
// same result as teaching it verified.
func Settle(facts []Fact) []Fact {
	settled := slices.Clone(facts)
	slices.SortFunc(settled, ByOrder)
	s := settlement{byID: map[string]*Fact{}, holder: map[string]*Fact{}, strongest: map[string]*Fact{}}
	start := 0
	for i, f := range settled {
		if i == len(settled)-1 || settled[i+1].Source.Lesson != f.Source.Lesson {
			s.admitLesson(settled[start : i+1])
			start = i + 1
		}
	}
	for i, f := range settled {
		if f.Status == Active && f.RetiredAfter > 0 {
			settled[i].Status = Retired
		}
	}
	return settled
}

// ByOrder compares facts by when they were learned.
func ByOrder(a, b Fact) int { return cmp.Compare(a.Order, b.Order) }

type settlement struct {
	byID map[string]*Fact
	// holder has the fact that last won each topic.
	holder map[string]*Fact
	// strongest has, for a fact's id, the fact with the latest date and the highest
	// confidence among its duplicates that are as verified as it is.
	strongest map[string]*Fact
}

// admitLesson settles each of a lesson's facts on its own topic. What else the
// lesson corrects gives way, in order, to its facts that are on new topics.
func (s *settlement) admitLesson(lesson []Fact) {
	var heirs []*Fact
	topics := map[string]bool{}
	for i := range lesson {
		topics[lesson[i].Topic()] = true
		if replaces := s.admit(&lesson[i]); !replaces {
			heirs = append(heirs, &lesson[i])
		}
	}
	heir := &lesson[0]
	for _, old := range s.corrected(heir) {
		if old.Status != Active || topics[old.Topic()] {
			continue
		}
		if len(heirs) > 0 {
			heir, heirs = heirs[0], heirs[1:]
		}
		if heir.Verified || !old.Verified {
			supersede(old, heir, Corrected)
		}
	}
}

// admit settles a fact on its topic, and reports whether it corrects a fact there.
func (s *settlement) admit(f *Fact) bool {
	f.Standing = Standing{Status: Active}
	s.strongest[f.ID] = new(*f)
	topic := f.Topic()
	replaced := slices.DeleteFunc(s.corrected(f), func(old *Fact) bool { return old.Topic() != topic })
	s.byID[f.ID] = f

	if rival := s.holder[topic]; rival != nil && rival.Status == Active && !rival.retiredBefore(f) {
		// Correcting what once held says nothing against what has held since.
		s.contest(f, rival, slices.ContainsFunc(replaced, func(old *Fact) bool { return old.Reason != Outdated }))
	}
	if f.Status == Active {
		s.holder[topic] = f
	}
	return len(replaced) > 0
}

func (f *Fact) retiredBefore(later *Fact) bool {
	return f.RetiredAfter > 0 && later.Order > f.RetiredAfter
}

// corrected returns what f corrects, following merges and earlier corrections
// to the facts that stand for them now.
func (s *settlement) corrected(f *Fact) []*Fact {
	var found []*Fact
	for _, id := range f.Corrects {
		old := s.byID[id]
		for old != nil && (old.Status == Merged || old.Reason == Corrected) {
			old = s.byID[old.By]
		}
		if old != nil && old.Source.Lesson != f.Source.Lesson {
			found = append(found, old)
		}
	}
	return found
}

// contest leaves active one of a new fact and its topic's holder.
func (s *settlement) contest(f, holder *Fact, corrects bool) {
	same := f.Same(*holder)
	switch {
	case same && (f.Verified && !holder.Verified || corrects && f.Verified == holder.Verified):
		// A correcting lesson that keeps a sentence becomes its source.
		merge(holder, f)
	case same:
		merge(f, holder)
		if best := s.strongest[holder.ID]; f.Verified == best.Verified {
			best.Confidence = max(best.Confidence, f.Confidence)
			if !f.ValidFrom.IsZero() && f.ValidFrom.After(best.ValidFrom) {
				best.ValidFrom = f.ValidFrom
			}
		}
	case corrects && f.Verified == holder.Verified:
		supersede(holder, f, Corrected)
	default:
		if wins, reason := beats(f, s.strongest[holder.ID]); wins {
			supersede(holder, f, reason)
		} else {
			supersede(f, holder, reason)
		}
	}
}

// beats reports whether a fact outranks one learned earlier, and why the loser
// lost.
func beats(later, earlier *Fact) (bool, Reason) {
	dated := !later.ValidFrom.IsZero() && !earlier.ValidFrom.IsZero()
	switch {
	case later.Verified != earlier.Verified:
		return later.Verified, Unverified
	case dated && !later.ValidFrom.Equal(earlier.ValidFrom):
		return later.ValidFrom.After(earlier.ValidFrom), Outdated
	case later.Confidence != earlier.Confidence:
		return later.Confidence > earlier.Confidence, LessConfident
	}
	return true, Earlier
}

func merge(duplicate, into *Fact) {
	into.Repeats = append(append(into.Repeats, duplicate.Source), duplicate.Repeats...)
	duplicate.Standing = Standing{Status: Merged, By: into.ID}
}

func supersede(old, by *Fact, reason Reason) {
	old.Status, old.By, old.Reason = Superseded, by.ID, reason
}
