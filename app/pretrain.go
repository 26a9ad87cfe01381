package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"sbox/domain/curriculum"
	"sbox/domain/pretraining"
	"sbox/ports"
)

// A Pretrainer takes a model from the step that its record has got to.
type Pretrainer struct {
	pretraining.Record
	Session ports.Pretraining
	// Held is nil if validation has the first rows of Data.
	Data, Held ports.Corpus
	Scenes     []curriculum.Scene
	// Save keeps the session with a record. It is called at the start, at the end, and at each SaveEvery.
	Save      func(pretraining.Record) error
	SaveEvery pretraining.Interval
	Meter     ports.Meter
	Progress  ports.Progress
	Log       zerolog.Logger

	// Tokens and Seconds are those of the steps that it has taken itself.
	Tokens  int64
	Seconds float64

	feed       pretraining.Feed
	validation [][]int
}

func (p *Pretrainer) source(ctx context.Context, corpus ports.Corpus) pretraining.Source {
	return func(at pretraining.Place) ([]int, pretraining.Place, error) {
		if err := ctx.Err(); err != nil {
			return nil, at, err
		}
		piece, err := corpus.Read(at)
		if piece.Text != "" {
			piece.Tokens = p.Session.Encode(piece.Text, piece.Opens)
		}
		return piece.Tokens, piece.Next, err
	}
}

// prepare reads the rows for validation, and sees that some are left to train on.
func (p *Pretrainer) prepare(ctx context.Context) (err error) {
	r := p.Recipe
	p.feed = pretraining.Feed{Source: p.source(ctx, p.Data), Seed: r.Seed, Context: r.Model.Context, Shuffle: r.Data.Shuffle}
	taken := 0
	if p.Held != nil {
		p.validation, _, err = p.source(ctx, p.Held).Rows(pretraining.Cursor{}, r.Validation.Rows, r.Model.Context)
	} else {
		taken = r.Validation.Rows * r.Model.Context
		p.validation, p.feed.First, err = p.feed.Source.Rows(pretraining.Cursor{}, r.Validation.Rows, r.Model.Context)
	}
	if err != nil {
		return err
	}
	first, _, err := p.feed.Source.Rows(p.feed.First, 1, r.Model.Context)
	switch {
	case err != nil:
		return err
	case len(first) == 0:
		return ports.Invalid(fmt.Errorf("the data has no row of %d tokens left to train on once validation has taken up to %d; give more data, a shorter context or fewer validation tokens",
			r.Model.Context+1, taken))
	case len(p.validation) == 0 && r.Validation.Rows > 0:
		return ports.Invalid(fmt.Errorf("the validation data has no row of %d tokens; give more", r.Model.Context+1))
	case len(p.validation) < r.Validation.Rows:
		p.Log.Warn().Msgf("the validation data has only %d tokens in whole rows", len(p.validation)*r.Model.Context)
	}
	if p.Done() == 0 {
		p.Position.Start = p.feed.First
	}
	if p.feed.Position = p.Position; p.MicroBatch == 0 {
		p.MicroBatch = r.Train.MicroBatch
	}
	if p.MicroBatch == 0 {
		p.MicroBatch = divisor(r.Train.Batch, p.Session.Pass())
	}
	return nil
}

// divisor returns the largest of n's up to a limit, so that all passes have one shape.
func divisor(n, limit int) int {
	for limit = max(1, min(n, limit)); n%limit != 0; {
		limit--
	}
	return limit
}

// Batches shows the rows of the next steps, and trains on none.
func (p *Pretrainer) Batches(ctx context.Context, until int, show func(step int, rows [][]int) error) error {
	err := p.prepare(ctx)
	for step := p.Done(); step < until && err == nil; step++ {
		var rows [][]int
		if rows, err = p.feed.Batch(p.Recipe.Train.Batch); err == nil {
			err = show(step+1, rows)
		}
	}
	return err
}

// Run trains until so many steps are done. Whatever stops it, what it has learned is saved, unless that is
// [ports.ErrDiverged].
func (p *Pretrainer) Run(ctx context.Context, until int) error {
	if err := p.prepare(ctx); err != nil {
		return err
	}
	task := p.Progress.Begin(p.Recipe.Name, int64(p.Recipe.Train.Steps), ports.Steps)
	defer task.End()
	for begun := p.Done(); ; {
		task.Set(int64(p.Done()))
		err := p.evaluate(ctx)
		if err == nil && p.Done() < until {
			if p.Done() == 0 || p.Done() > begun && p.SaveEvery.Due(p.Done(), until) {
				if err := p.Save(p.Record); err != nil {
					return err
				}
			}
			if err = p.step(ctx); err == nil {
				continue
			}
		}
		if err != nil && p.Done() == 0 && !errors.Is(err, ports.ErrDiverged) {
			return err // Nothing has been learned.
		} else if errors.Is(err, ports.ErrDiverged) {
			return fmt.Errorf("at step %d, %w. The last checkpoint is kept", p.Done()+1, err)
		}
		return errors.Join(err, p.Save(p.Record))
	}
}

func (p *Pretrainer) step(ctx context.Context) error {
	start, t := p.Meter.Read(), p.Recipe.Train
	rows, err := p.feed.Batch(t.Batch)
	if err != nil {
		return err
	}
	loss, norm, err := p.Session.Step(ctx, p.Done()+1, rows, p.MicroBatch, t.Rate(p.Done()))
	for errors.Is(err, ports.ErrNoRoom) && t.MicroBatch == 0 && p.MicroBatch > 1 {
		p.MicroBatch = divisor(t.Batch, p.MicroBatch/2)
		p.Log.Info().Msgf("the device is short of memory, so a pass now has %d rows", p.MicroBatch)
		loss, norm, err = p.Session.Step(ctx, p.Done()+1, rows, p.MicroBatch, t.Rate(p.Done()))
	}
	if err != nil {
		return err
	}
	p.Losses, p.Norms, p.Position = append(p.Losses, loss), append(p.Norms, norm), p.feed.Position
	p.Tokens, p.Seconds = p.Tokens+int64(t.Batch*p.Recipe.Model.Context), p.Seconds+between(start, p.Meter.Read()).Seconds
	p.Log.Debug().Msgf("step %d: loss %.4f, gradient %.3f", p.Done(), loss, norm)
	return nil
}

// evaluate records all that is due, or nothing, so that an interruption leaves no trace.
func (p *Pretrainer) evaluate(ctx context.Context) error {
	r, e := p.Recipe, pretraining.Evaluation{Step: p.Done()}
	if n := len(p.Evaluations); n > 0 && p.Evaluations[n-1].Step == e.Step {
		return nil
	}
	var said []string
	if r.Validation.Every.Due(e.Step, r.Train.Steps) {
		loss, err := p.Session.Loss(ctx, p.validation)
		if err != nil {
			return err
		}
		e.Loss, said = &loss, append(said, fmt.Sprintf("validation loss %.4f", loss))
	}
	if r.HellaSwag.Every.Due(e.Step, r.Train.Steps) {
		scored, err := Evaluate(ctx, p.Session.Model(), p.Scenes, r.HellaSwag.Convention, p.Progress)
		if err != nil {
			return fmt.Errorf("score HellaSwag: %w", err)
		}
		e.Acc, e.AccNorm, said = &scored.Acc, &scored.AccNorm, append(said, fmt.Sprintf("HellaSwag acc %.4f, acc_norm %.4f", scored.Acc, scored.AccNorm))
		e.Warnings = scored.Warnings
	}
	if s := r.Samples; s.Every.Due(e.Step, r.Train.Steps) {
		for i, text := range s.Prompts {
			completions, err := p.Session.Model().Generate(ctx, []ports.Prompt{{Text: text, MaxTokens: s.MaxTokens, Temperature: s.Temperature, TopK: s.TopK, Seed: uint64(r.Seed) + uint64(i)}})
			if err != nil {
				return fmt.Errorf("write a sample: %w", err)
			}
			e.Samples, said = append(e.Samples, text+completions[0].Text), append(said, fmt.Sprintf("%q", text+completions[0].Text))
		}
	}
	if said == nil {
		return nil
	} else if e.Step > 0 {
		said = slices.Insert(said, 0, fmt.Sprintf("loss %.4f", p.Losses[e.Step-1]))
	}
	p.Evaluations = append(p.Evaluations, e)
	p.Log.Info().Msgf("step %d: %s", e.Step, strings.Join(said, ", "))
	if e.Step == 0 && len(e.Warnings) > 0 {
		p.Log.Warn().Msg("in HellaSwag, " + strings.Join(e.Warnings, ", and "))
	}
	return nil
}
