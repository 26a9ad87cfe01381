package memory

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// Working memory holds a conversation's last few turns, for a while.
const (
	workingTurns = 7
	workingTime  = time.Hour
)

// The kinds of name under which answers are filed.
const conversationName, labelName = "conversation ", "label "

// name is a digest, so that the words of a name stand only in their episodes.
func name(kind, text string) string { return fact.ID(kind+text, 0) }

// fileAnswer lists an answer under its conversation and its label. Every answer has the empty
// label too.
func (c *Change) fileAnswer(e episode.Episode) error {
	for _, label := range slices.Compact([]string{"", e.Label}) {
		if err := put(c.writer, answersTable, name(labelName, label), []string{e.ID}); err != nil {
			return err
		}
	}
	if e.Conversation == "" {
		return nil
	}
	key := name(conversationName, e.Conversation)
	ids, err := getOrZero[[]string](c.reader, answersTable, key)
	return errors.Join(err, put(c.writer, answersTable, key, append(ids[max(0, len(ids)+1-workingTurns):], e.ID)))
}

// Working returns the turns of a conversation that are in working memory, oldest first.
func (v View) Working(conversation string, now time.Time) ([]episode.Episode, error) {
	turns, err := v.answers(name(conversationName, conversation))
	return slices.DeleteFunc(turns, func(e episode.Episode) bool { return e.Purged || now.Sub(e.Time) > workingTime }), err
}

// Answered returns the episode of an answer by its id, or else the last with that label,
// or the last of all for an empty id. It fails with [ports.ErrNotFound].
func (v View) Answered(id string) (episode.Episode, error) {
	if episode.Number(id) > 0 {
		if e, err := getOrZero[episode.Episode](v.reader, episodesTable, id); err != nil || e.Said != nil || e.Purged {
			return e, err
		}
	}
	found, err := v.answers(name(labelName, id))
	if len(found) == 0 {
		return episode.Episode{}, errors.Join(err, fmt.Errorf("answer %q was %w", id, ports.ErrNotFound))
	}
	return found[0], nil
}

func (v View) answers(key string) ([]episode.Episode, error) {
	ids, err := getOrZero[[]string](v.reader, answersTable, key)
	episodes := make([]episode.Episode, len(ids))
	for i, id := range ids {
		if episodes[i], err = v.Episode(id); err != nil {
			return nil, err
		}
	}
	return episodes, err
}

var errPurgedMeanwhile = errors.New("the answer drew on something that has just been purged; ask again")

// Use counts one use, now, of each fact and episode that an answer drew on. It fails if one
// has been purged since, so that the answer does not write its words again.
func (c *Change) Use(evidence []episode.Evidence) error {
	counted := map[string]bool{"": true}
	for _, item := range evidence {
		if !counted[item.Fact] {
			f, err := c.Fact(item.Fact)
			if err != nil || f.Status == fact.Purged {
				return cmp.Or(err, errPurgedMeanwhile)
			}
			f.Use = fact.Use{Uses: f.Uses + 1, LastUsed: c.now}
			if err := c.putFact(f); err != nil {
				return err
			}
		}
		if !counted[item.Episode] {
			e, err := c.Episode(item.Episode)
			if err != nil || e.Purged {
				return cmp.Or(err, errPurgedMeanwhile)
			}
			e.Use = fact.Use{Uses: e.Uses + 1, LastUsed: c.now}
			if err := c.putEpisode(e); err != nil {
				return err
			}
		}
		counted[item.Fact], counted[item.Episode] = true, true
	}
	if len(counted) == 1 {
		return nil
	}
	return c.Journal(event.Used, struct{}{})
}
