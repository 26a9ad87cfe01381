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
	pair := min(loser.ID, winner.ID) + max(loser.ID, winner.ID)
	if judged, err := getOrZero[bool](c.reader, judgedTable, pair); err != nil || judged {
		return false, err
	}
	l := learning{Change: c}
	_, err := l.retire(loser, winner.ID)
	return true, errors.Join(err, l.settle(), put(c.writer, judgedTable, pair, true))
}
