package fact

import (
	"slices"
	"time"
)

// A Moment is a point on the two axes of time. Its zero value is what is known now
// about the latest state of things.
type Moment struct {
	// AsOf is when things held, and KnownAt when they had been learned.
	AsOf    time.Time `json:"as_of,omitzero"`
	KnownAt time.Time `json:"known_at,omitzero"`
	// Today keeps a fact that is dated later waiting, while a dated rival holds.
	Today time.Time `json:"-"`
}

// Past reports whether the moment is set on either axis.
func (m Moment) Past() bool { return !m.AsOf.IsZero() || !m.KnownAt.IsZero() }

// Moves reports whether a fact's standing at the moment can differ from its stored one.
func (m Moment) Moves(f Fact) bool {
	return m.Past() || !m.Today.IsZero() && (f.ValidFrom.After(m.Today) || f.Reason == Outdated)
}

// Settle is [Settle] over those of some related facts that count at the moment, as
// they then were.
//
// A fact holds from its date. One with no date has always held if it is the first on
// its topic, holds from when what it corrects did, and otherwise from when it was learned.
func (m Moment) Settle(facts []Fact) []Fact {
	facts = slices.SortedFunc(slices.Values(facts), ByOrder)
	var counted []Fact
	told, begun := map[string]bool{}, map[string]bool{}
	starts := map[string]time.Time{}
	for _, f := range facts {
		if !m.KnownAt.IsZero() {
			if f.LearnedAt.After(m.KnownAt) {
				continue
			}
			f = f.asKnownAt(m.KnownAt)
		}
		from, topic := f.ValidFrom, f.Topic()
		if from.IsZero() && len(f.Corrects) > 0 {
			from = earliest(starts, f.Corrects)
		} else if from.IsZero() && told[topic] {
			from = f.LearnedAt
		}
		starts[f.ID] = from
		told[topic] = told[topic] || f.Verified
		if m.AsOf.IsZero() || !from.After(m.AsOf) {
			counted = append(counted, f)
			begun[topic] = begun[topic] || f.Verified && !f.ValidFrom.IsZero() && !f.ValidFrom.After(m.Today)
		}
	}
	if m.AsOf.IsZero() {
		counted = slices.DeleteFunc(counted, func(f Fact) bool { return begun[f.Topic()] && f.ValidFrom.After(m.Today) })
	}
	return Settle(counted)
}

// earliest returns the first of some facts' starts, or zero if none is known.
func earliest(starts map[string]time.Time, ids []string) (first time.Time) {
	found := false
	for _, id := range ids {
		if start, ok := starts[id]; ok && (!found || start.Before(first)) {
			first, found = start, true
		}
	}
	return first
}

func (f Fact) asKnownAt(at time.Time) Fact {
	f.Verified, f.RetiredAfter = f.Verified && !f.VerifiedAt.After(at), 0
	for _, r := range f.Retirements {
		if !r.From.After(at) && (r.Until.IsZero() || r.Until.After(at)) {
			f.RetiredAfter = r.After
		}
	}
	return f
}

// A Retirement is a time for which a fact was, or is, out of use.
type Retirement struct {
	From  time.Time `json:"from"`
	Until time.Time `json:"until,omitzero"`
	// After is what the fact's RetiredAfter was.
	After uint64 `json:"after"`
	// ContradictedBy has the fact that this one lost to, and DuplicateOf the one that says the same. Both are empty if the operator retired it.
	ContradictedBy string `json:"contradicted_by,omitempty"`
	DuplicateOf    string `json:"duplicate_of,omitempty"`
}

// Retire takes the fact out of use, unless it is.
func (f *Fact) Retire(r Retirement) {
	if f.RetiredAfter == 0 {
		f.RetiredAfter, f.Retirements = r.After, append(slices.Clone(f.Retirements), r)
	}
}

// Restore ends the fact's retirement, if it is retired.
func (f *Fact) Restore(at time.Time) {
	if f.RetiredAfter > 0 && len(f.Retirements) > 0 {
		f.Retirements = slices.Clone(f.Retirements)
		f.Retirements[len(f.Retirements)-1].Until = at
	}
	f.RetiredAfter = 0
}
