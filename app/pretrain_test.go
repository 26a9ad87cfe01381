package app_test

import (
	"context"
	"errors"
	"io"
	"reflect"
	"testing"

	"sbox/adapters/system"
	"sbox/app"
	"sbox/domain/pretraining"
	"sbox/ports"
)

// A trainee's loss is its row's first token. It fails at the nth call, and in any pass of more than three rows.
type trainee struct {
	ports.Pretraining
	calls, failAt int
	failure       error
}

func (s *trainee) Pass() int { return 8 }

func (s *trainee) Loss(_ context.Context, rows [][]int) (float64, error) {
	if s.calls++; s.calls == s.failAt {
		return 0, s.failure
	}
	return float64(rows[0][0]), nil
}

func (s *trainee) Step(ctx context.Context, n int, rows [][]int, pass int, rate float64) (float64, float64, error) {
	if pass > 3 {
		return 0, 0, ports.ErrNoRoom
	}
	loss, err := s.Loss(ctx, rows)
	return loss, float64(n) + rate, err
}

type numbers struct{}

func (numbers) Read(at pretraining.Place) (pretraining.Piece, error) {
	if at.File == 50 {
		return pretraining.Piece{}, io.EOF
	}
	return pretraining.Piece{Tokens: []int{at.File}, Next: pretraining.Place{File: at.File + 1}}, nil
}

func TestAPretrainingGoesOnFromWhereverItFailed(t *testing.T) {
	run := func(record pretraining.Record, session *trainee) (saved pretraining.Record, _ error) {
		p := app.Pretrainer{Record: record, Session: session, Data: numbers{}, SaveEvery: 2, Meter: system.Meter{}, Progress: unwatched{}}
		saved = record
		p.Save = func(r pretraining.Record) error { saved = r; return nil }
		err := p.Run(t.Context(), 5)
		return saved, err
	}
	start := pretraining.Record{Recipe: pretraining.Recipe{
		Model: pretraining.Model{Context: 2}, Data: pretraining.Data{Shuffle: 5},
		Train: pretraining.Train{Steps: 5, Batch: 12, LearningRate: 0.5}, Validation: pretraining.Validation{Every: 3, Rows: 2},
	}}
	want, err := run(start, &trainee{})
	if err != nil || want.Done() != 5 || want.MicroBatch != 3 || len(want.Evaluations) != 3 || want.Evaluations[2].Step != 5 {
		t.Fatalf("got %+v, %v", want, err)
	}
	for n := 1; n <= 8; n++ {
		saved, failure := run(start, &trainee{failAt: n, failure: context.Canceled})
		if got, err := run(saved, &trainee{}); !errors.Is(failure, context.Canceled) || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("after a failure at call %d, got %+v, %v", n, got, err)
		}
	}
	if saved, err := run(start, &trainee{failAt: 6, failure: ports.ErrDiverged}); !errors.Is(err, ports.ErrDiverged) || saved.Done() != 2 {
		t.Errorf("a run that diverged at step 4 saved step %d: %v", saved.Done(), err)
	}
}
