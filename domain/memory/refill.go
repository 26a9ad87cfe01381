package memory

import (
	"errors"
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// refill teaches a lesson again that a purge has shortened. Each purged sentence takes its old
// place among those that were kept, which must be unchanged.
func (l *learning) refill(t taught, lesson curriculum.Lesson, verified bool) error {
	kept, err := l.Kept(t.Facts)
	if err != nil {
		return err
	}
	e, err := l.Episode(t.Episode)
	if err != nil {
		return err
	}
	facts := lesson.Facts()
	sentences := make([]string, len(facts))
	for i, f := range facts {
		sentences[i] = f.Text
	}
	changed := func(f fact.Fact) bool { return sentences[slices.Index(e.Facts, f.ID)] != f.Text }
	switch {
	case lesson.Text() == e.Seen:
		l.Known++
	case len(facts) != len(e.Facts) || slices.ContainsFunc(kept, changed) || !slices.Equal(episode.Cut(sentences), e.Chunks):
		return ports.Invalid(fmt.Errorf(`lesson %q was already taught, and a purge has left %q of it; give this one a new id`, lesson.ID, e.Seen))
	default:
		for _, f := range facts {
			if err := l.revive(f, kept[0], verified); err != nil {
				return err
			}
		}
		l.Lessons++
		t, e.Seen = taught{Lesson: lesson, Episode: e.ID, Facts: e.Facts}, lesson.Text()
		err = errors.Join(l.putEpisode(e), put(l.writer, lessonsTable, lesson.ID, t), l.Journal(event.Taught, map[string]any{"lesson": lesson, "verified": verified}))
	}
	if err != nil || !verified {
		return err
	}
	return l.verify(t.Facts)
}

// revive stores a fact beside a kept one of its lesson, if it is one that was purged.
func (l *learning) revive(f, kept fact.Fact, verified bool) error {
	old, err := l.Fact(f.ID)
	if err != nil || old.Status != fact.Purged {
		return err
	}
	f.Filed, f.Episode, f.Corrects = f.Topic(), kept.Episode, kept.Corrects
	f.Order, f.LearnedAt, f.Verified, f.Status = old.Order, l.now, verified, fact.Active
	l.Facts++
	return errors.Join(l.putFact(f), l.file(f))
}
