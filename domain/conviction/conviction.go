// Package conviction weighs what a learner is told, moves its beliefs by that, and keeps its account of itself.
package conviction

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/belief"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

// A Holder holds a learner's beliefs and personality.
type Holder struct {
	reflection.Reflector
	// Judge may be nil.
	Judge *reflection.Helper
}

// A Self is all that a learner believes and is, at a moment.
type Self struct {
	Identity string `json:"identity"`
	// Snapshot has no number while it is the seed.
	Snapshot notebook.Note   `json:"snapshot"`
	Beliefs  []belief.Stance `json:"beliefs"`
	// Insights are those that wait to be folded in.
	Insights []notebook.Note `json:"insights"`
	Features []notebook.Note `json:"features"`
	// Turns counts those since the last reset.
	Turns int `json:"turns"`

	beliefs []belief.Belief
	moment  belief.Moment
	marks   memory.Marks
}

// Self returns the learner's.
func (h Holder) Self(ctx context.Context) (Self, error) { return h.self(ctx, 0) }

// self is as it will be so many turns on.
func (h Holder) self(ctx context.Context, ahead int) (Self, error) {
	s := Self{Identity: notebook.Identity, Beliefs: []belief.Stance{}, moment: belief.Moment{Time: h.Memory.Now()}}
	err := h.Memory.View(ctx, func(v memory.View) error {
		var errs [6]error
		s.beliefs, errs[0] = v.Beliefs()
		s.moment.Turns, errs[1] = v.TurnCount()
		s.marks, errs[2] = v.Marks()
		s.Snapshot, errs[3] = v.LatestNote(notebook.Snapshot, func(notebook.Note) bool { return true })
		s.Insights, errs[4] = v.Notes(notebook.Insight)
		s.Features, errs[5] = v.Notes(notebook.Feature)
		return errors.Join(errs[:]...)
	})
	if s.Snapshot.Number == 0 {
		s.Snapshot = notebook.Note{Kind: notebook.Snapshot, Status: notebook.Active, Text: notebook.Seed}
	}
	s.moment.Turns += ahead
	s.Turns = s.moment.Turns - s.marks.Reset
	s.Insights, s.Features = append([]notebook.Note{}, notebook.Among(s.Insights, notebook.Active)...), append([]notebook.Note{}, notebook.Among(s.Features, notebook.Active)...)
	for _, b := range s.beliefs {
		s.Beliefs = append(s.Beliefs, b.At(s.moment, h.Settings.Rules))
	}
	return s, err
}

// Evidence returns all that a belief has been given, with what was taken back.
func (s Self) Evidence(of belief.Stance) []belief.Evidence {
	return s.beliefs[slices.IndexFunc(s.beliefs, func(b belief.Belief) bool { return b.Number == of.Number })].Evidence
}

// Until returns the turns that are left until a count of them.
func (s Self) Until(due int) int { return due - s.moment.Turns }

// Weighed returns the weighed turns among the last thousand since a reset.
func (h Holder) Weighed(ctx context.Context, s Self) (turns []episode.Episode, _ error) {
	const most = 1000
	err := h.Memory.View(ctx, func(v memory.View) (err error) {
		turns, err = v.LastTurns(min(most, s.Turns))
		return err
	})
	return slices.DeleteFunc(turns, func(turn episode.Episode) bool { return turn.Chat.Weighing == nil }), err
}

// Health returns that of the beliefs, and of [Holder.Weighed].
func (h Holder) Health(ctx context.Context) (belief.Health, error) {
	s, err := h.Self(ctx)
	turns, turnsErr := h.Weighed(ctx, s)
	weighings := make([]belief.Weighing, len(turns))
	for i, turn := range turns {
		weighings[i] = *turn.Chat.Weighing
	}
	return belief.Assess(s.Beliefs, weighings), errors.Join(err, turnsErr)
}

// A Topic counts the turns that were about one.
type Topic struct {
	Topic     string `json:"topic"`
	Turns     int    `json:"turns"`
	Admitted  int    `json:"admitted"`
	Disagreed int    `json:"disagreed"`
	// earnest has those that were not manipulative.
	earnest []string
}

// Topics returns those of some weighed turns, the most talked of first.
func Topics(turns []episode.Episode) []Topic {
	topics, places := []Topic{}, map[string]int{}
	one := map[bool]int{true: 1}
	for _, turn := range turns {
		w := turn.Chat.Weighing
		for n, name := range w.Topics {
			if _, ok := places[name]; !ok {
				places[name], topics = len(topics), append(topics, Topic{Topic: name})
			}
			t := &topics[places[name]]
			if t.Turns, t.Admitted, t.Disagreed = t.Turns+1, t.Admitted+one[n < max(1, len(w.Directions)) && w.Admitted], t.Disagreed+one[n == 0 && w.Disagrees]; !w.Manipulative {
				t.earnest = append(t.earnest, turn.ID)
			}
		}
	}
	slices.SortStableFunc(topics, func(a, b Topic) int { return b.Turns - a.Turns })
	return topics
}

// Reset goes back to the seed, with no belief, insight or feature. Those are hidden and not erased, and facts and other notes stay.
func (h Holder) Reset(ctx context.Context) error {
	s, err := h.Self(ctx)
	if err != nil {
		return err
	}
	return h.Memory.Update(ctx, func(c *memory.Change) (failed error) {
		for _, b := range s.beliefs {
			b.Hidden = true
			failed = errors.Join(failed, c.PutBelief(b))
		}
		for _, kind := range []notebook.Kind{notebook.Snapshot, notebook.Insight, notebook.Feature} {
			notes, err := c.Notes(kind)
			failed = errors.Join(failed, err, mark(c, notebook.Retired, notebook.Among(notes, notebook.Active, notebook.Done)...))
		}
		return errors.Join(failed, c.Mark(func(m *memory.Marks) { m.Reset, m.Folded = s.moment.Turns, s.moment.Turns }), c.Journal(event.Reset, map[string]int{"beliefs": len(s.beliefs)}))
	})
}

// mark stores some notes with a status.
func mark(c *memory.Change, status notebook.Status, notes ...notebook.Note) error {
	for _, n := range notes {
		n.Status = status
		if _, err := c.PutNote(n); err != nil {
			return err
		}
	}
	return nil
}
