// Package cognition is the one loop by which a learner meets a question: observe,
// retrieve, respond, take feedback, store the episode, and say when consolidation
// is due.
package cognition

import (
	"context"
	"errors"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// A Model is what a learner speaks with. Its tokenizer keeps prompts in budget.
type Model interface {
	ports.Model
	ports.Tokenizer
}

// A Learner is a memory and a model, and the faculties that say how it uses them.
type Learner struct {
	experiment.Faculties
	Memory *memory.Memory
	// Model may be nil in safe mode.
	Model Model
}

// A Turn is a question put to a learner.
type Turn struct {
	Question string
	// Judge gives feedback on the answer. It is nil where nobody does.
	Judge func(episode.Answer) episode.Feedback
	// About is the fact that the feedback draws on, if any.
	About fact.Fact
}

// Converse answers each turn, takes its feedback, and stores and journals it all
// as episodes, the model's raw output included. No turn sees another of the call.
func (l Learner) Converse(ctx context.Context, turns []Turn) ([]episode.Episode, error) {
	questions := make([]string, len(turns))
	for i, turn := range turns {
		questions[i] = turn.Question
	}
	replies, err := l.Respond(ctx, questions)
	if err != nil {
		return nil, err
	}
	episodes := make([]episode.Episode, len(turns))
	err = l.Memory.Update(ctx, func(c *memory.Change) (err error) {
		for i, turn := range turns {
			e := episode.Episode{Seen: turn.Question, Said: &replies[i].Answer, Source: turn.About.Source}
			if turn.Judge != nil {
				e.Feedback = new(turn.Judge(*e.Said))
			}
			if turn.About.ID != "" {
				e.Facts = []string{turn.About.ID}
			}
			if episodes[i], err = c.AddEpisode(e); err != nil {
				return err
			}
			if err := c.Journal(event.Answered, answered{l.Answer, episodes[i], replies[i].Prompt}); err != nil {
				return err
			}
		}
		return nil
	})
	return episodes, err
}

type answered struct {
	Mode    episode.Mode    `json:"mode"`
	Episode episode.Episode `json:"episode"`
	Prompt  string          `json:"prompt,omitempty"`
}

// Consolidation falls due once this many episodes wait, or one has waited this long.
const (
	dueCount = 64
	dueAge   = 24 * time.Hour
)

// Due reports whether the learner should consolidate now.
func (l Learner) Due(ctx context.Context) (bool, error) {
	if !l.Consolidate {
		return false, nil
	}
	due := errors.New("due")
	waiting := 0
	err := l.Memory.View(ctx, func(v memory.View) error {
		return v.Pending(func(_ string, at time.Time) error {
			if waiting++; waiting >= dueCount || l.Memory.Now().Sub(at) >= dueAge {
				return due
			}
			return nil
		})
	})
	if errors.Is(err, due) {
		return true, nil
	}
	return false, err
}
