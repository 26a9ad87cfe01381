package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

type (
	// A Message is one to a chat.
	Message = dialogue.Message
	// A Reply is the learner's.
	Reply = dialogue.Reply
	// Undone is what was taken back.
	Undone = dialogue.Undone
)

// Say takes a turn. With no approver, whatever needs approval is denied.
func (s *Service) Say(ctx context.Context, message Message, approver ports.Approver) (reply Reply, _ error) {
	err := s.Change(ctx, func(*Box) (err error) {
		s.chat.Approver = approver
		reply, err = s.chat.Say(ctx, message)
		return err
	})
	return reply, err
}

// Undo takes back the facts of a turn or, for "", of the last that stored any.
func (s *Service) Undo(ctx context.Context, turn string) (undone Undone, _ error) {
	err := s.Change(ctx, func(*Box) (err error) {
		undone, err = s.chat.Undo(ctx, turn)
		return err
	})
	return undone, err
}

// A Transcript is a whole conversation, as a client sends it that keeps its own.
type Transcript struct {
	Messages []ports.Message
	Public   bool
	// MaxTokens and Temperature replace the box's, if they are given. MaxTokens only lowers it for a stranger.
	MaxTokens   int
	Temperature *float64
	Show        func(piece string)
}

// Continue answers a transcript's last message. The model is shown the client's history in the place of the box's.
//
// Nothing is learned twice. An earlier message of the owner's is heard only if the box has never had that text from a client. The last one teaches nothing
// if the very same transcript has been sent before, unless it is a single message that was last sent over a day ago, and so may be meant anew.
func (s *Service) Continue(ctx context.Context, t Transcript) (reply Reply, _ error) {
	if n := len(t.Messages); n == 0 || t.Messages[n-1].Role != ports.FromUser {
		return reply, ports.Invalid(errors.New("the last message must be the user's"))
	}
	message := Message{Public: t.Public, Show: t.Show, History: [][2]string{}}
	var said []string
	whole := "transcript"
	for _, m := range t.Messages {
		switch n := len(message.History); {
		case m.Role == ports.FromSystem:
			message.System += "\n" + m.Content
		case m.Role == ports.FromUser:
			message.History, said, whole = append(message.History, [2]string{m.Content}), append(said, m.Content), fact.ID(whole+m.Content, 0)
		case m.Role == ports.FromAssistant && n > 0:
			message.History[n-1][1] += m.Content
		}
	}
	message.Text, message.History = said[len(said)-1], message.History[:len(said)-1]
	err := s.Change(ctx, func(b *Box) (err error) {
		defer func() { s.chat.Settings = s.Settings() }()
		if s.chat.Approver = nil; t.MaxTokens > 0 && (!t.Public || t.MaxTokens < s.Settings().MaxTokens) {
			s.chat.Settings.MaxTokens = t.MaxTokens
		}
		if t.Temperature != nil {
			s.chat.Settings.Temperature = *t.Temperature
		}
		if !t.Public {
			if message.Again, err = s.catchUp(ctx, b.learner.Memory, said, whole); err != nil {
				return err
			}
			message.Marks = []string{fact.ID(message.Text, 0), whole}
		}
		reply, err = s.chat.Say(ctx, message)
		return err
	})
	return reply, err
}

// catchUp hears those of a transcript's earlier messages that are new, and reports whether the whole is not.
func (s *Service) catchUp(ctx context.Context, m *memory.Memory, said []string, whole string) (again bool, _ error) {
	var unheard []string
	err := m.View(ctx, func(v memory.View) error {
		for _, text := range said[:len(said)-1] {
			if turn, err := v.Marked(fact.ID(text, 0)); err != nil {
				return err
			} else if turn == 0 && !slices.Contains(unheard, text) {
				unheard = append(unheard, text)
			}
		}
		turn, err := v.Marked(whole)
		if again = turn > 0; again && len(said) == 1 && err == nil {
			var before []episode.Episode
			before, err = v.Turns(turn-1, turn)
			again = len(before) > 0 && m.Now().Sub(before[0].Time) < 24*time.Hour
		}
		return err
	})
	for i := 0; i < len(unheard) && err == nil; i++ {
		if _, err = s.chat.Say(ctx, Message{Text: unheard[i], Unanswered: true, Marks: []string{fact.ID(unheard[i], 0)}}); errors.Is(err, ports.ErrInvalid) {
			err = nil // It is empty.
		}
	}
	return again, err
}
