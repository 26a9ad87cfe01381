package ports

import (
	"context"
	"errors"

	"sbox/domain/pretraining"
)

// A Corpus is files of text or tokens, read a piece at a time. It is for one goroutine.
type Corpus interface {
	// Read returns the piece at a place, which is the zero place or some piece's Next. After the last
	// it fails with [io.EOF], and on a bad file with [ErrInvalid].
	Read(at pretraining.Place) (pretraining.Piece, error)
}

// A Pretraining is a model with all its weights in training. It is for one goroutine.
type Pretraining interface {
	// Model has the weights as they are, until the next step. It is a [Scorer] and a [Tokenizer] too.
	Model() Model
	// Encode returns a text's tokens, after the one that opens a document if it does so.
	Encode(text string, opens bool) []int
	// Step takes the nth step of AdamW, counting from 1, in passes of so many rows. It returns the mean loss of
	// every token but each row's first, and the gradient's length. After [ErrDiverged] the weights are of no use;
	// any other failure, [ErrNoRoom] too, leaves them as they were.
	Step(ctx context.Context, n int, rows [][]int, pass int, learningRate float64) (loss, norm float64, err error)
	// Loss is the loss of Step, with nothing learned.
	Loss(ctx context.Context, rows [][]int) (float64, error)
	// Pass returns the most rows that are worth a pass and likely to fit.
	Pass() int
}

// ErrNoRoom reports a pass that is too large for a device's memory.
var ErrNoRoom = errors.New("the device is out of memory")
