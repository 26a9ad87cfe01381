package memory

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sbox/domain/fact"
	"sbox/ports"
)

// Named returns the facts that ids name, each once. An id is a fact's, or a lesson's
// for all of its facts. One that is neither fails with [ports.ErrInvalid].
func (v View) Named(ids ...string) ([]fact.Fact, error) {
	var facts []fact.Fact
	seen := map[string]bool{}
	for _, name := range ids {
		lesson, err := getOrZero[taught](v.reader, lessonsTable, cmp.Or(name, " "))
		if err != nil {
			return nil, err
		}
		if lesson.Facts == nil {
			lesson.Facts = []string{cmp.Or(name, " ")}
		}
		for _, id := range lesson.Facts {
			f, err := v.Fact(id)
			if errors.Is(err, ports.ErrNotFound) {
				return nil, ports.Invalid(fmt.Errorf("the box has no fact or lesson %q; sbox facts list --all shows their ids", name))
			} else if err != nil {
				return nil, err
			}
			if f.Status == fact.Purged {
				return nil, ports.Invalid(fmt.Errorf("fact %s was purged", id))
			}
			if !seen[id] {
				seen[id], facts = true, append(facts, f)
			}
		}
	}
	return facts, nil
}

// History returns the named facts, and all that repeat, rival or correct them, in
// the order in which they were learned.
func (v View) History(ids ...string) ([]fact.Fact, error) {
	named, err := v.Named(ids...)
	if err != nil {
		return nil, err
	}
	topics := make([]string, len(named))
	for i, f := range named {
		topics[i] = f.Topic()
	}
	related, err := v.related(topics)
	return slices.SortedFunc(maps.Values(related), fact.ByOrder), err
}

// StandIn returns the fact that holds a fact's place now, which may be itself.
func (v View) StandIn(f fact.Fact) (_ fact.Fact, err error) {
	for f.By != "" && err == nil {
		f, err = v.Fact(f.By)
	}
	return f, err
}

// At returns a fact as it stands at a moment, and then the fact that holds its place, which
// may be itself. Both are zero if it does not count at that moment.
func (v View) At(f fact.Fact, moment fact.Moment) (then, holder fact.Fact, err error) {
	// A repeat or a correction may lead to a fact whose time has not come.
	for holder = f; !moment.Moves(holder); {
		if holder.By == "" {
			return f, holder, nil
		}
		if holder, err = v.Fact(holder.By); err != nil {
			return f, holder, err
		}
	}
	related, err := v.related([]string{f.Topic()})
	settled := map[string]fact.Fact{}
	for _, other := range moment.Settle(slices.Collect(maps.Values(related))) {
		settled[other.ID] = other
	}
	for holder = settled[f.ID]; holder.By != ""; {
		holder = settled[holder.By]
	}
	return settled[f.ID], holder, err
}

// Today returns an active fact or, while its date has not come, the rival that still holds.
func (v View) Today(f fact.Fact, moment fact.Moment) (fact.Fact, error) {
	if !moment.Moves(f) {
		return f, nil
	}
	history, err := v.History(f.ID)
	settled := moment.Settle(history)
	if i := slices.IndexFunc(settled, func(other fact.Fact) bool { return other.Status == fact.Active && other.Topic() == f.Topic() }); i >= 0 {
		return settled[i], err
	}
	return fact.Fact{}, err
}

// topics returns a fact's topic, and then those of the facts that it corrects.
func (v View) topics(f fact.Fact) ([]string, error) {
	topics := []string{f.Topic()}
	for _, id := range f.Corrects {
		old, err := v.Fact(id)
		if err != nil {
			return nil, err
		}
		if old.Status != fact.Purged && !slices.Contains(topics, old.Topic()) {
			topics = append(topics, old.Topic())
		}
	}
	return topics, nil
}

// related returns the facts on some topics and on all that are linked to those.
func (v View) related(topics []string) (map[string]fact.Fact, error) {
	facts, seen := map[string]fact.Fact{}, map[string]bool{}
	for queue := slices.Clone(topics); len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		ids, err := getOrZero[[]string](v.reader, topicsTable, queue[0])
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			if facts[id], err = v.Fact(id); err != nil {
				return nil, err
			}
			linked, err := v.topics(facts[id])
			if err != nil {
				return nil, err
			}
			queue = append(queue, linked...)
		}
	}
	return facts, nil
}
