// Package cognition is the one loop by which a learner meets a question: observe,
// retrieve, respond, take feedback, store the episode, and say when consolidation
// is due.
package cognition

import (
	"context"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/recall"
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
	// Threshold is the probability below which an answer from the weights becomes a refusal.
	Threshold float64
	// Reranker may be nil.
	Reranker ports.Reranker
	// Moment is the time about which the learner is asked.
	Moment fact.Moment
}

// Recaller returns the learner's way of searching its memory.
func (l Learner) Recaller() recall.Recaller {
	return recall.Recaller{Memory: l.Memory, Reranker: l.Reranker, Without: l.Without, Moment: l.Moment}
}

// A Turn is a question put to a learner.
type Turn struct {
	Question string
	// Conversation names the talk whose last turns the question may point to, and Label the
	// question itself. Either may be empty.
	Conversation, Label string
	// Judge gives feedback on the answer. It is nil where nobody does.
	Judge func(episode.Answer) episode.Feedback
	// About is the fact that the feedback draws on, if any.
	About fact.Fact
}

// Converse answers each turn, takes its feedback, and stores and journals it all
// as episodes, the model's raw output included. What an answer drew on counts as used.
// No turn sees another of the call.
func (l Learner) Converse(ctx context.Context, turns []Turn) ([]episode.Episode, error) {
	questions := make([]query, len(turns))
	err := l.Memory.View(ctx, func(v memory.View) (err error) {
		for i := 0; i < len(turns) && err == nil; i++ {
			if questions[i].text = turns[i].Question; turns[i].Conversation != "" {
				questions[i].working, err = v.Working(turns[i].Conversation, l.Memory.Now())
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	replies, err := l.respond(ctx, questions)
	if err != nil {
		return nil, err
	}
	episodes := make([]episode.Episode, len(turns))
	err = l.Memory.Update(ctx, func(c *memory.Change) (err error) {
		for i, turn := range turns {
			e := episode.Episode{
				Seen: turn.Question, Said: &replies[i].Answer, Trace: replies[i].Trace, Working: replies[i].Working,
				Conversation: turn.Conversation, Label: turn.Label, Source: turn.About.Source,
			}
			if turn.Judge != nil {
				e.Feedback = new(turn.Judge(*e.Said))
			}
			if turn.About.ID != "" {
				e.Facts = []string{turn.About.ID}
			}
			if episodes[i], err = c.AddEpisode(e); err != nil {
				return err
			}
			if err := c.Journal(event.Answered, answered{l.Answer, episodes[i], replies[i].Prompt, replies[i].Read}); err != nil {
				return err
			}
			if err := c.Use(e.Said.Evidence); err != nil {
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
	Read    []string        `json:"read,omitempty"`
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
	due := false
	err := l.Memory.View(ctx, func(v memory.View) error {
		waiting, since, err := v.Waiting()
		due = waiting >= dueCount || waiting > 0 && l.Memory.Now().Sub(since) >= dueAge
		return err
	})
	return due, err
}
