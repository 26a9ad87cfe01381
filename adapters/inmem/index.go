package inmem

import (
	"context"
	"errors"
	"sync"

	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

var errIndexClosed = errors.New("the text index is closed")

// An Index is a [ports.TextIndex] in memory.
type Index struct {
	mu sync.RWMutex
	// shelves is nil once the index is closed.
	shelves  map[string]*shelf
	position ports.Position
}

var _ ports.TextIndex = (*Index)(nil)

// NewIndex returns an empty index.
func NewIndex() *Index {
	return &Index{shelves: map[string]*shelf{}}
}

func (x *Index) usable(ctx context.Context) error {
	if x.shelves == nil {
		return errIndexClosed
	}
	return ctx.Err()
}

// Position implements [ports.TextIndex].
func (x *Index) Position() (ports.Position, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.position, x.usable(context.Background())
}

// Apply implements [ports.TextIndex]. After an error the index is as it was.
func (x *Index) Apply(ctx context.Context, changes []ports.Document, position ports.Position) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.usable(ctx); err != nil {
		return err
	}
	if err := fulltext.CheckDocuments(changes); err != nil {
		return err
	}
	for _, change := range changes {
		if x.shelves[change.Shelf] == nil {
			x.shelves[change.Shelf] = newShelf()
		}
		x.shelves[change.Shelf].remove(change.ID)
		x.shelves[change.Shelf].add(change.ID, fulltext.Words(change.Text))
	}
	x.position = position
	return nil
}

// Search implements [ports.TextIndex].
func (x *Index) Search(ctx context.Context, query ports.Query) ([]ports.Hit, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if err := x.usable(ctx); err != nil {
		return nil, err
	}
	shelf := x.shelves[query.Shelf]
	if shelf == nil {
		return nil, fulltext.CheckShelf(query.Shelf)
	}
	return shelf.search(fulltext.QueryWords(query.Text), query.Limit)
}

// Reset implements [ports.TextIndex].
func (x *Index) Reset(ctx context.Context) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.usable(ctx); err != nil {
		return err
	}
	x.shelves, x.position = map[string]*shelf{}, ports.Position{}
	return nil
}

// Close discards the documents.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.shelves = nil
	return nil
}
