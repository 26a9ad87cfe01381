package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
)

// TurnURL opens the source of a fact that was told in a chat. The turn's episode follows.
const TurnURL = "urn:sbox:turn:"

// AddTurn stores a turn of the owner's chat, and returns it with its id.
func (c *Change) AddTurn(e episode.Episode) (episode.Episode, error) {
	e, err := c.AddEpisode(e)
	c.head.Turns++
	return e, errors.Join(err, put(c.writer, turnsTable, ordinal(c.head.Turns), e.ID))
}

// PutTurn replaces a turn.
func (c *Change) PutTurn(e episode.Episode) error { return c.putEpisode(e) }

// TurnCount returns how many turns of chat there have been.
func (v View) TurnCount() (int, error) {
	head, err := v.head()
	return int(head.Turns), err
}

// Turns returns those after so many, and up to so many, that have not been purged.
func (v View) Turns(after, upTo int) (turns []episode.Episode, _ error) {
	for n := max(0, after) + 1; n <= upTo; n++ {
		id, err := get[string](v.reader, turnsTable, ordinal(uint64(n)))
		if err != nil {
			return nil, err
		}
		if e, err := v.Episode(id); err != nil {
			return nil, err
		} else if e.Chat != nil && e.Said != nil {
			turns = append(turns, e)
		}
	}
	return turns, nil
}

// LastTurns returns the last so many, without any that were purged.
func (v View) LastTurns(most int) ([]episode.Episode, error) {
	n, err := v.TurnCount()
	if err != nil {
		return nil, err
	}
	return v.Turns(n-most, n)
}

// Marks say how far a chat's background work has got. They are saved with that work, so a kill repeats none and skips none.
type Marks struct {
	// Written and Reflected count turns, Tidied episodes, and Alone the journal's events.
	Written   int    `json:"written"`
	Reflected int    `json:"reflected"`
	Tidied    uint64 `json:"tidied"`
	Alone     uint64 `json:"alone"`
	// Folded and Reset are the turns that there had been at the last folding of insights, and the last reset of the personality.
	Folded int `json:"folded,omitempty"`
	Reset  int `json:"reset,omitempty"`
	// ReflectedAt is when the learner last reflected, and AskedAt when it last asked to.
	ReflectedAt time.Time `json:"reflected_at,omitzero"`
	AskedAt     time.Time `json:"asked_at,omitzero"`
}

// Marks returns them.
func (v View) Marks() (Marks, error) { return getOrZero[Marks](v.reader, stateTable, marksID) }

// Mark moves them.
func (c *Change) Mark(move func(*Marks)) error {
	marks, err := c.Marks()
	move(&marks)
	return errors.Join(err, put(c.writer, stateTable, marksID, marks))
}

// EventsAfter visits the journal's, from the one after a sequence number.
func (v View) EventsAfter(sequence uint64, visit func(event.Event) error) error {
	return v.events(sequence, visit)
}

// FactsAfter returns the active facts of the episodes after so many, or the latest so many of them, and the count of all episodes.
func (v View) FactsAfter(episodes uint64, most int) (facts []fact.Fact, all uint64, _ error) {
	head, err := v.head()
	for n := head.Episodes; n > episodes && len(facts) < most && err == nil; n-- {
		var e episode.Episode
		var stated []fact.Fact
		if e, err = v.Episode(episode.ID(n)); err == nil && e.Said == nil {
			stated, err = v.Kept(e.Facts)
		}
		facts = append(facts, slices.DeleteFunc(stated, func(f fact.Fact) bool { return f.Status != fact.Active })...)
	}
	slices.SortFunc(facts, fact.ByOrder)
	return facts, head.Episodes, err
}

// Told is something that the owner has said in a turn.
type Told struct {
	// Lesson needs no id, source or licence.
	Lesson   curriculum.Lesson
	Verified bool
	// Corrects has the ids of the facts that it replaces.
	Corrects []string
}

// Tell teaches what a turn said, citing that, and returns the new facts as they then stand.
func (c *Change) Tell(turn string, all []Told) ([]fact.Fact, error) {
	l := learning{Change: c}
	var lessons []string
	for i, told := range all {
		lesson := told.Lesson
		lesson.ID, lesson.SourceURL, lesson.License = fmt.Sprintf("turn-%s-%d", turn, i+1), TurnURL+turn, "private"
		if err := l.teach(lesson, told.Verified, told.Corrects); err != nil {
			return nil, err
		}
		lessons = append(lessons, lesson.ID)
	}
	if err := l.settle(); err != nil {
		return nil, err
	}
	return c.Named(lessons...)
}

// Displaced returns the facts that some others have superseded.
func (v View) Displaced(ids []string) ([]fact.Fact, error) {
	kept, err := v.Kept(ids)
	if err != nil || len(kept) == 0 {
		return nil, err
	}
	history, err := v.History(fact.IDs(kept)...)
	return slices.DeleteFunc(history, func(f fact.Fact) bool {
		return f.Status != fact.Superseded || !slices.Contains(ids, f.By) || slices.Contains(ids, f.ID)
	}), err
}

// Undo retires the facts that a turn stored, and states again what they had superseded, from its own source.
// A fact that has been replaced since is left as it is. It returns both.
func (c *Change) Undo(turn episode.Episode) (retired, restored []fact.Fact, _ error) {
	stored, err := c.Kept(turn.Chat.Stored)
	if err != nil {
		return nil, nil, err
	}
	retired = slices.DeleteFunc(stored, func(f fact.Fact) bool { return f.Status != fact.Active && f.Status != fact.Superseded })
	for i := 0; i < len(retired); i++ {
		// An undo of a later turn has put a copy in this fact's place.
		holder, err := c.StandIn(retired[i])
		if err != nil {
			return nil, nil, err
		}
		if holder.Source.URL != retired[i].Source.URL || holder.Status != fact.Active {
			retired, i = slices.Delete(retired, i, i+1), i-1
			continue
		}
		retired[i] = holder
	}
	if restored, err = c.Displaced(turn.Chat.Stored); err != nil {
		return nil, nil, err
	}
	l := learning{Change: c}
	restored = slices.DeleteFunc(restored, func(fact.Fact) bool { return len(retired) == 0 })
	for _, old := range restored {
		lesson := l.restatement(old, old.Statement(), old.Claim)
		lesson.ID, lesson.SourceURL = strings.Replace(lesson.ID, restated, "undone-", 1), old.Source.URL
		lesson.Question, lesson.Answer, lesson.Confidence = old.Question, old.Answer, &old.Confidence
		if !old.Structured() || old.Multiple {
			lesson.Claim = fact.Claim{}
		}
		err = errors.Join(err, l.teach(lesson, old.Verified, fact.IDs(retired)))
	}
	retirement := fact.Retirement{From: c.now, After: max(1, c.head.Facts-uint64(len(restored)))}
	_, retireErr := l.amend(fact.IDs(retired), event.Retired, func(f *fact.Fact) { f.Retire(retirement) })
	turn.Chat.Undone = true
	return retired, restored, errors.Join(err, retireErr, l.settle(), c.putEpisode(turn), c.Journal(event.Undone, map[string]string{"turn": turn.ID}))
}

// ActiveCount returns how many facts are active.
func (v View) ActiveCount() (n int, _ error) {
	err := scan(v.reader, factsTable, "", func(_ string, f struct{ Status fact.Status }) error {
		if f.Status == fact.Active {
			n++
		}
		return nil
	})
	return n, err
}

// MarkTurn notes some digests of the latest turn's message. A purge leaves them, so that a client's history cannot teach again what it erased.
func (c *Change) MarkTurn(digests []string) (err error) {
	for _, digest := range digests {
		err = errors.Join(err, put(c.writer, markedTable, digest, c.head.Turns))
	}
	return err
}

// Marked returns the number of the last turn that had a digest, or 0.
func (v View) Marked(digest string) (int, error) {
	return getOrZero[int](v.reader, markedTable, digest)
}

// NextEpisode returns the id that the next episode will have.
func (c *Change) NextEpisode() string { return episode.ID(c.head.Episodes + 1) }
