package memory

import (
	"errors"
	"slices"

	"sbox/domain/belief"
	"sbox/domain/event"
)

// Beliefs returns those that are not hidden, oldest first.
func (v View) Beliefs() ([]belief.Belief, error) {
	beliefs, err := all[belief.Belief](v.reader, beliefsTable)
	return slices.DeleteFunc(beliefs, func(b belief.Belief) bool { return b.Hidden }), err
}

// PutBelief stores a belief, and journals the evidence that has changed. One with no number gets the next.
func (c *Change) PutBelief(b belief.Belief, changed ...belief.Evidence) (err error) {
	if b.Number == 0 {
		b.Number++
		err = c.reader.Scan(beliefsTable, "", func(string, []byte) error {
			b.Number++
			return nil
		})
	}
	err = errors.Join(err, put(c.writer, beliefsTable, ordinal(uint64(b.Number)), b))
	b.Evidence = changed
	return errors.Join(err, c.Journal(event.Believed, b))
}

// eraseBeliefs takes out the evidence of the turns that are gone. A belief with none left keeps only its number.
func (p *purge) eraseBeliefs() error {
	beliefs, err := all[belief.Belief](p.reader, beliefsTable)
	for _, b := range beliefs {
		before, named := len(b.Evidence), p.needles.in(b.Topic)
		b.Evidence = slices.DeleteFunc(b.Evidence, func(e belief.Evidence) bool { return named || p.cites(e.Episode) })
		if len(b.Evidence) == before {
			continue
		} else if p.done.Beliefs++; len(b.Evidence) == 0 {
			b = belief.Belief{Number: b.Number, Hidden: true}
		}
		err = errors.Join(err, put(p.writer, beliefsTable, ordinal(uint64(b.Number)), b))
	}
	return err
}
