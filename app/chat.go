package app

import (
	"context"
	"errors"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
	"sbox/ports"
)

// A Chat is a conversation with a learner, and the work that falls due between its turns. It does one thing at a time.
type Chat struct {
	*dialogue.Session
	// earlier counts the turns of the sessions before, and opened is true once those have been written up.
	earlier int
	opened  bool
}

// Chat returns one with the box. It needs [Box.Use], unless the box answers in safe mode. The session's own parts are the caller's to set.
func (b *Box) Chat(ctx context.Context, settings notebook.Settings, clock ports.Clock) (*Chat, error) {
	return newChat(ctx, b.learner, b.base, settings, clock)
}

func newChat(ctx context.Context, learner cognition.Learner, base cognition.Model, settings notebook.Settings, clock ports.Clock) (*Chat, error) {
	c := &Chat{Session: &dialogue.Session{Settings: settings, Clock: clock, Started: clock.Now()}}
	c.wear(ctx, learner, base)
	return c, learner.Memory.View(ctx, func(v memory.View) (err error) {
		c.earlier, err = v.TurnCount()
		return err
	})
}

// wear has the chat speak as a learner does. An adapter is asked in the form that it was trained in.
func (c *Chat) wear(ctx context.Context, learner cognition.Learner, base cognition.Model) {
	c.Learner, c.Base = learner, base
	c.Converses = learner.Model != nil && (learner.Model.Info().Chat || learner.Model.Info().Adapter == "" && converses(ctx, base))
}

// Refresh takes up the adapter that a box has now.
func (c *Chat) Refresh(ctx context.Context, b *Box) { c.wear(ctx, b.learner, b.base) }

// converses reports whether a model takes messages. Asking for no token costs nothing.
func converses(ctx context.Context, model ports.Model) bool {
	if planned, ok := model.(understudy); ok {
		model = planned.Model
	}
	_, err := model.Generate(ctx, []ports.Prompt{{Messages: []ports.Message{{Role: ports.FromUser, Content: "Hello"}}}})
	return err == nil
}

// Hire returns a model as a helper or a judge, and none for nil. Failed is told when that cannot be asked.
func Hire(ctx context.Context, model ports.Model, meter ports.Meter, failed func(error)) (*reflection.Helper, error) {
	if model == nil {
		return nil, nil
	}
	speaker, err := speaking(model)
	if err != nil {
		return nil, err
	}
	return &reflection.Helper{Model: speaker, Converses: converses(ctx, model), Meter: meter, Failed: failed}, nil
}

// Chores is what was done between turns.
type Chores struct {
	reflection.Report
	// Last and Greeting open a session: the latest episode, and what the learner says after a break.
	Last     *notebook.Note `json:"last,omitempty"`
	Greeting string         `json:"greeting,omitempty"`
}

// Between does whatever has fallen due. What was finished when it fails or its context ends is kept and returned, and the rest is done by the next call.
func (c *Chat) Between(ctx context.Context) (chores Chores, _ error) {
	r := c.Reflector()
	ended, due, err := r.Due(ctx)
	if err == nil && !c.opened {
		err = c.open(ctx, &chores)
	}
	if keep := c.Outgrown; err == nil && (ended || keep > 0) {
		if ended {
			keep = 0
		}
		if err = c.writeUp(ctx, keep, &chores); err == nil {
			c.Outgrown = 0
		}
	}
	if err == nil && (due || c.Reflects) {
		err = c.reflect(ctx, &chores)
	}
	if err == nil {
		err = errors.Join(c.Holder().Fold(ctx, false, &chores.Report), consolidateIfDue(ctx, c.Learner), c.Memory.Embed(ctx))
	}
	return chores, err
}

// open writes up the sessions before and what was done alone since, and greets unless the owner has spoken first.
func (c *Chat) open(ctx context.Context, chores *Chores) error {
	var turns int
	var latest notebook.Note
	err := c.Memory.View(ctx, func(v memory.View) (err error) {
		turns, err = v.TurnCount()
		return err
	})
	if err == nil {
		_, err = c.Reflector().WriteUp(ctx, turns-c.earlier)
	}
	if err == nil {
		_, err = c.Reflector().WriteUpAlone(ctx)
	}
	if err == nil && turns == c.earlier {
		chores.Greeting, err = c.Reflector().Greeting(ctx)
		err = errors.Join(err, c.Memory.View(ctx, func(v memory.View) (err error) {
			latest, err = v.LatestNote(notebook.Summary, func(notebook.Note) bool { return c.Settings.Episodes })
			return err
		}))
	}
	if c.opened = err == nil; !c.opened {
		chores.Greeting = ""
	} else if latest.Number > 0 && c.Clock.Now().Sub(latest.Created) >= c.Settings.Break() {
		chores.Last = &latest
	}
	return err
}

func (c *Chat) writeUp(ctx context.Context, keep int, chores *Chores) error {
	written, err := c.Reflector().WriteUp(ctx, keep)
	chores.Written = append(chores.Written, written...)
	return err
}

func (c *Chat) reflect(ctx context.Context, chores *Chores) error {
	report, err := c.Reflector().Reflect(ctx)
	report.Written = append(chores.Written, report.Written...)
	chores.Report, c.Reflects = report, c.Reflects && err != nil
	return err
}

// Reflect does the whole pass now: episodes, lessons, facts and the snapshot.
func (c *Chat) Reflect(ctx context.Context) (chores Chores, err error) {
	if chores.Written, err = c.Reflector().WriteUpAlone(ctx); err == nil && c.Settings.Episodes {
		err = c.writeUp(ctx, 0, &chores)
	}
	if err == nil {
		err = errors.Join(c.reflect(ctx, &chores), c.Holder().Fold(ctx, true, &chores.Report))
	}
	return chores, err
}

// Turns returns the last so many.
func (c *Chat) Turns(ctx context.Context, most int) (turns []episode.Episode, _ error) {
	err := c.Memory.View(ctx, func(v memory.View) (err error) {
		turns, err = v.LastTurns(most)
		return err
	})
	return turns, err
}

// End consolidates what the chat has stored, if the learner does so, so that no other way of asking reads what it has outdated.
func (c *Chat) End(ctx context.Context) (err error) {
	if c.Consolidate {
		_, err = consolidate.Distil(ctx, c.Memory)
	}
	return err
}
