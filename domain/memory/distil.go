package memory

import (
	"errors"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
)

// Waiting returns how many episodes wait to be distilled, and since when.
func (v View) Waiting() (int, time.Time, error) {
	head, err := v.head()
	return head.Waiting, head.WaitingSince, err
}

// Distilled returns a test of whether consolidation has put an episode's facts in its place.
func (v View) Distilled() (func(episode.Episode) bool, error) {
	head, err := v.head()
	return func(e episode.Episode) bool { return episode.Number(e.ID) <= head.Distilled }, err
}

// Unreviewed visits each event since [Change.Distil] was last called. Visit may not write.
func (c *Change) Unreviewed(visit func(event.Event) error) error {
	return c.events(c.head.Reviewed, visit)
}

// Distil marks every episode as distilled and every event as reviewed, and journals what
// was done.
func (c *Change) Distil(done any) error {
	err := c.Journal(event.Consolidated, done)
	c.head.Distilled, c.head.Reviewed, c.head.Waiting, c.head.WaitingSince = c.head.Episodes, c.head.Sequence, 0, time.Time{}
	return err
}

// Overrule retires a fact that has lost to one that contradicts it, with its duplicates,
// and reports whether it did. A pair is judged only once, so that restoring the loser lasts.
func (c *Change) Overrule(loser, winner fact.Fact) (bool, error) {
	return c.giveWay(loser, winner, fact.Retirement{ContradictedBy: winner.ID})
}

// Fold is [Change.Overrule] for a fact that says what another does, in other words.
func (c *Change) Fold(duplicate, into fact.Fact) (bool, error) {
	return c.giveWay(duplicate, into, fact.Retirement{DuplicateOf: into.ID})
}

func (c *Change) giveWay(loser, winner fact.Fact, why fact.Retirement) (bool, error) {
	if judged, err := c.Judged(loser, winner); err != nil || judged {
		return false, err
	}
	l := learning{Change: c}
	_, err := l.retire(loser, why)
	return true, errors.Join(err, l.settle(), c.Spare(loser, winner))
}

func pair(a, b fact.Fact) string { return min(a.ID, b.ID) + max(a.ID, b.ID) }

// Judged reports whether two facts have been held against each other.
func (v View) Judged(a, b fact.Fact) (bool, error) {
	return getOrZero[bool](v.reader, judgedTable, pair(a, b))
}

// Spare keeps two facts from being held against each other again.
func (c *Change) Spare(a, b fact.Fact) error { return put(c.writer, judgedTable, pair(a, b), true) }
