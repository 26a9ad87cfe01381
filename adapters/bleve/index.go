// Package bleve keeps a text index on disk, in bleve's scorch engine.
//
// bleve stores the postings, and package fulltext cuts the words and ranks the
// hits. bleve's own searchers would not do: their BM25 statistics depend on how
// segments happen to be merged and on other shelves, and their order of summing
// on a process-wide setting.
//
// An index's folder holds:
//
//	lock    held by the process that has the index open
//	seal    the format's version and, once closed, the checksum of store/root.bolt
//	store/  bleve's own files
package bleve

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"

	index "github.com/blevesearch/bleve_index_api"
	"github.com/rs/zerolog"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

const positionKey = "position"

var errClosed = errors.New("the text index is closed")

// An Index is a [ports.TextIndex] on disk. Changes are saved in the background
// and by Close, so after a crash it may stand at an earlier position, with the
// documents of that position.
type Index struct {
	dir string
	log zerolog.Logger

	mu sync.RWMutex
	// lock and engine are nil once the index is closed.
	lock   *disk.Lock
	engine *engine
	// totals has the [fulltext.Totals] of each shelf searched since it last changed.
	totals sync.Map
}

var _ ports.TextIndex = (*Index)(nil)

// Position implements [ports.TextIndex].
func (x *Index) Position() (position ports.Position, err error) {
	err = x.read(context.Background(), func(reader index.IndexReader) error {
		value, err := reader.GetInternal([]byte(positionKey))
		if len(value) >= 8 {
			position = ports.Position{Sequence: binary.BigEndian.Uint64(value), Hash: string(value[8:])}
		}
		return err
	})
	return position, err
}

// Apply implements [ports.TextIndex]. It makes all the changes or none.
func (x *Index) Apply(ctx context.Context, changes []ports.Document, position ports.Position) error {
	if err := fulltext.CheckDocuments(changes); err != nil {
		return err
	}
	words := cut(ctx, changes)
	if err := ctx.Err(); err != nil {
		return err
	}
	batch := index.NewBatch()
	for i, change := range changes {
		addChange(batch, change, words[i])
	}
	batch.SetInternal([]byte(positionKey), append(binary.BigEndian.AppendUint64(nil, position.Sequence), position.Hash...))
	return x.write(ctx, func() error {
		for _, change := range changes {
			x.totals.Delete(change.Shelf)
		}
		return x.engine.apply(batch)
	})
}

// Search implements [ports.TextIndex].
func (x *Index) Search(ctx context.Context, query ports.Query) (hits []ports.Hit, err error) {
	if err := fulltext.CheckShelf(query.Shelf); err != nil {
		return nil, err
	}
	err = x.read(ctx, func(reader index.IndexReader) error {
		shelf := shelf{reader, query.Shelf}
		cached, _ := x.totals.Load(query.Shelf)
		totals, known := cached.(fulltext.Totals)
		if !known {
			if totals, err = shelf.count(ctx); err != nil {
				return err
			}
			x.totals.Store(query.Shelf, totals)
		}
		hits, err = shelf.search(ctx, totals, query)
		return err
	})
	return hits, err
}

// Reset implements [ports.TextIndex]. It deletes the files, so no old word
// lingers in them. If it fails, the index must be opened again.
func (x *Index) Reset(ctx context.Context) error {
	return x.write(ctx, func() error {
		x.totals.Clear()
		old := x.engine
		x.engine = nil
		if err := old.close(); err != nil {
			x.log.Debug().Err(err).Msg("closing the text index to reset it")
		}
		return x.startEmpty()
	})
}

func (x *Index) read(ctx context.Context, read func(index.IndexReader) error) error {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.use(ctx, func() error {
		reader, err := x.engine.scorch.Reader()
		if err != nil {
			return err
		}
		defer func() { _ = reader.Close() }()
		return read(reader)
	})
}

func (x *Index) write(ctx context.Context, write func() error) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.use(ctx, write)
}

func (x *Index) use(ctx context.Context, call func() error) error {
	if x.engine == nil {
		return errClosed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := guard(call); err != nil {
		return fmt.Errorf("the text index in %s: %w", x.dir, err)
	}
	return nil
}

// guard runs a call into bleve, and turns a panic into [ports.ErrDamaged], even
// one from a mapped file that has shrunk.
func guard(call func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v); it is checked and rebuilt when next opened", ports.ErrDamaged, cause)
		}
	}()
	return call()
}
