package pretraining

import (
	"errors"
	"io"
	"strconv"

	"sbox/domain/life"
)

// A Place is where a piece of a corpus starts. Offset and Line mean what the file's format makes of them.
type Place struct {
	File   int   `json:"file"`
	Offset int64 `json:"offset"`
	Line   int64 `json:"line,omitempty"`
}

// A Piece is a document or a part of one, as text or as tokens.
type Piece struct {
	Text   string
	Tokens []int
	// Opens is true if a text starts its document.
	Opens bool
	Next  Place
}

// A Source returns the tokens of the piece at a place, and the next place. It ends with [io.EOF].
type Source func(Place) ([]int, Place, error)

// A Cursor is a token of a piece.
type Cursor struct {
	Place
	Token int `json:"token"`
}

// errTooLittle reports data that has no whole row.
var errTooLittle = errors.New("the data has too few tokens")

// Rows returns at most n rows from a cursor on, and where the next starts. A row has one token more than
// the context, and the next starts with that token, so that each is a target once. Documents run on.
func (s Source) Rows(from Cursor, n, context int) (rows [][]int, _ Cursor, _ error) {
	var row []int
	for at := from; len(rows) < n; {
		tokens, next, err := s(at.Place)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, from, err
		} else if at.Token < 0 || at.Token > len(tokens) {
			return nil, from, errors.New("the position in the data is beyond its document")
		}
		for ; at.Token < len(tokens) && len(rows) < n; at.Token++ {
			if row == nil {
				row = make([]int, 0, context+1)
			}
			if row = append(row, tokens[at.Token]); len(row) > context {
				rows, from, row = append(rows, row), at, append(make([]int, 0, context+1), tokens[at.Token])
			}
		}
		at = Cursor{Place: next}
	}
	return rows, from, nil
}

// A Position is a row of a window of rows.
type Position struct {
	// Epoch counts the times that the data has run out, and Window all windows before this one.
	Epoch  int    `json:"epoch"`
	Window int    `json:"window"`
	Start  Cursor `json:"window_start"`
	Row    int    `json:"row"`
}

// A Feed gives rows without end. It holds one window of them at a time, in an order of its own.
type Feed struct {
	Source           Source
	Seed             life.Seed
	Context, Shuffle int
	// First is where each epoch starts.
	First Cursor
	// Position may be set before the first batch. After a failure it is of no use.
	Position Position

	window [][]int
	next   Cursor
}

// Batch returns the next n rows.
func (f *Feed) Batch(n int) (rows [][]int, err error) {
	for at := &f.Position; len(rows) < n; {
		if f.window == nil {
			if f.window, f.next, err = f.Source.Rows(at.Start, f.Shuffle, f.Context); err != nil {
				return nil, err
			}
			f.Seed.Stream("window", strconv.Itoa(at.Window)).Shuffle(len(f.window), func(i, j int) { f.window[i], f.window[j] = f.window[j], f.window[i] })
		}
		switch {
		case at.Row >= 0 && at.Row < len(f.window):
			rows, at.Row = append(rows, f.window[at.Row]), at.Row+1
		case len(f.window) == f.Shuffle:
			*at, f.window = Position{Epoch: at.Epoch, Window: at.Window + 1, Start: f.next}, nil
		case len(f.window) == 0 && at.Start == f.First:
			return nil, errTooLittle
		default:
			*at, f.window = Position{Epoch: at.Epoch + 1, Window: at.Window + 1, Start: f.First}, nil
		}
	}
	return rows, nil
}
