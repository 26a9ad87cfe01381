package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/notebook"
	"sbox/ports"
)

// A Keeper is a memory that another program can use: a [Service], or a client of one.
type Keeper interface {
	Remember(ctx context.Context, statement Statement) ([]fact.Fact, error)
	Correct(ctx context.Context, correction Correction) ([]fact.Fact, error)
	Recall(ctx context.Context, query string, limit int) ([]Hit, error)
	Ask(ctx context.Context, question Question) (Answered, error)
	Explain(ctx context.Context, id string) (episode.Explanation, error)
}

// A Statement is something to remember.
type Statement struct {
	Text     string `json:"text" jsonschema:"one or more sentences"`
	Source   string `json:"source_url,omitempty"`
	License  string `json:"license,omitempty"`
	Verified bool   `json:"verified,omitempty"`
}

// changed returns the facts that a change gives.
func (s *Service) changed(ctx context.Context, change func(*Box) ([]fact.Fact, error)) (facts []fact.Fact, _ error) {
	err := s.Change(ctx, func(b *Box) (err error) {
		facts, err = change(b)
		return err
	})
	return facts, err
}

// Remember is [Box.Add].
func (s *Service) Remember(ctx context.Context, statement Statement) ([]fact.Fact, error) {
	if strings.TrimSpace(statement.Text) == "" {
		return nil, ports.Invalid(errors.New("give a sentence to remember"))
	}
	return s.changed(ctx, func(b *Box) ([]fact.Fact, error) {
		lesson := curriculum.Lesson{Summary: statement.Text, SourceURL: cmp.Or(statement.Source, curriculum.OperatorURL), License: cmp.Or(statement.License, "unspecified")}
		facts, _, err := b.Add(ctx, lesson, statement.Verified)
		return facts, err
	})
}

// A Correction replaces a fact.
type Correction struct {
	ID    string `json:"id"`
	Text  string `json:"text,omitempty" jsonschema:"the whole new sentence"`
	Value string `json:"value,omitempty" jsonschema:"or only the new value"`
	// Source is the URL of whoever says so, unless that is the operator.
	Source string `json:"source_url,omitempty"`
	// Proposed is true if it is to wait, unverified, until the operator verifies it.
	Proposed bool `json:"proposed,omitempty"`
}

// Correct is [Box.Correct], unless the correction is only proposed.
func (s *Service) Correct(ctx context.Context, c Correction) ([]fact.Fact, error) {
	if c.Text, c.Value = strings.TrimSpace(c.Text), strings.TrimSpace(c.Value); (c.Text == "") == (c.Value == "") {
		return nil, ports.Invalid(errors.New("give the whole new sentence or the new value, and not both"))
	}
	return s.changed(ctx, func(b *Box) ([]fact.Fact, error) {
		correct := func() ([]fact.Fact, error) {
			return b.learner.Memory.CorrectFor(ctx, c.Source, !c.Proposed, c.ID, c.Value, c.Text)
		}
		if c.Proposed {
			return correct()
		}
		return b.edit(ctx, correct)
	})
}

// Amend verifies, retires or restores a fact, or a lesson's.
func (s *Service) Amend(ctx context.Context, id, verb string) ([]fact.Fact, error) {
	edit := map[string]func(*Box, context.Context, []string) ([]fact.Fact, error){"verify": (*Box).Verify, "retire": (*Box).Retire, "restore": (*Box).Restore}[verb]
	if edit == nil {
		return nil, ports.Invalid(fmt.Errorf("a fact cannot be told to %s", verb))
	}
	return s.changed(ctx, func(b *Box) ([]fact.Fact, error) { return edit(b, ctx, []string{id}) })
}

// A Question is one to ask outside a chat.
type Question struct {
	Question string       `json:"question"`
	Mode     episode.Mode `json:"mode,omitempty" jsonschema:"safe (the default), hybrid or model"`
}

// Answered is an answer, with the id by which it is explained.
type Answered struct {
	ID string `json:"id"`
	episode.Answer
}

// Ask is [Box.Ask].
func (s *Service) Ask(ctx context.Context, q Question) (a Answered, _ error) {
	if strings.TrimSpace(q.Question) == "" {
		return a, ports.Invalid(errors.New("give a question"))
	}
	err := s.changeIn(ctx, q.Mode, func(b *Box) error {
		return b.Ask(ctx, []cognition.Turn{{Question: q.Question}}, func(e episode.Episode) error {
			a = Answered{e.ID, *e.Said}
			return nil
		})
	})
	return a, err
}

// changeIn is [Service.Change] in a mode, which is safe by default.
func (s *Service) changeIn(ctx context.Context, mode episode.Mode, do func(*Box) error) error {
	if mode = cmp.Or(mode, episode.Safe); !slices.Contains(episode.Modes(), mode) {
		return ports.Invalid(fmt.Errorf("mode must be safe, hybrid or model, and not %q", mode))
	}
	return s.Change(ctx, func(*Box) error {
		b, err := s.now(mode)
		if err != nil {
			return err
		}
		return do(b)
	})
}

// Judge is [Box.Judge]. A turn of chat that is marked wrong is flagged for the next reflection.
func (s *Service) Judge(ctx context.Context, id string, correct bool) (e episode.Episode, _ error) {
	err := s.Change(ctx, func(b *Box) (err error) {
		if e, err = b.Judge(ctx, id, correct); err == nil && !correct && e.Chat != nil {
			err = s.session(b).Dispute(ctx, e)
		}
		return err
	})
	return e, err
}

// Note adds one of a kind for the number 0, and otherwise gives it a new text, a new status, or both.
func (s *Service) Note(ctx context.Context, kind notebook.Kind, number int, text string, status notebook.Status) (n notebook.Note, _ error) {
	if !slices.Contains([]notebook.Status{"", notebook.Active, notebook.Retired, notebook.Paused, notebook.Done}, status) || kind != notebook.Project && (status == notebook.Paused || status == notebook.Done) {
		return n, ports.Invalid(errors.New("status must be active or retired or, for a project, paused or done"))
	}
	err := s.Change(ctx, func(b *Box) (err error) {
		session := s.session(b)
		if number == 0 {
			n, err = session.Add(ctx, kind, text)
			return err
		}
		if n, err = session.Note(ctx, kind, number); err == nil && text != "" {
			n, err = session.Edit(ctx, n, text)
		}
		if err == nil && status != "" {
			n, err = session.Move(ctx, n, status)
		}
		return err
	})
	return n, err
}
