// Package vectors is what every vector index shares, so that all keep the same
// files and give the same hits with the same scores: the checks on a vector, the
// log on disk, and the final ranking. An adapter adds only a [Finder].
//
// An index's folder holds:
//
//	lock  held by the process that has the index open
//	log   the format's version, the vectors and the positions
package vectors

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/rs/zerolog"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

var errClosed = errors.New("the vector index is closed")

// An Index is a [ports.VectorIndex] that holds its vectors in memory.
type Index struct {
	newFinder func() Finder

	mu sync.RWMutex
	// lock and log are nil for an index on no disk.
	lock *disk.Lock
	log  *logFile
	mark mark
	// shelves is nil once the index is closed.
	shelves map[string]*shelf
}

// A mark is all that an index knows besides its vectors.
type mark struct {
	position ports.Position
	space    string
	// dimensions is zero until the first vector comes.
	dimensions int
}

var _ ports.VectorIndex = (*Index)(nil)

// New returns an empty index that never touches the disk.
func New(newFinder func() Finder) *Index {
	return &Index{newFinder: newFinder, shelves: map[string]*shelf{}}
}

// Open opens the index in dir, making it if need be. What follows damage is
// discarded, with a warning. Open fails with [ports.ErrLocked] or
// [ports.ErrNewerFormat], and then leaves the index as it was.
func Open(dir string, warnings zerolog.Logger, newFinder func() Finder) (_ *Index, err error) {
	x := New(newFinder)
	if x.lock, err = disk.TryLock(filepath.Join(dir, "lock")); err != nil {
		return nil, fmt.Errorf("open the vector index in %s: %w", dir, err)
	}
	x.log = &logFile{path: filepath.Join(dir, "log")}
	discarded, err := x.log.load(x.add)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the vector index in %s: %w", dir, err), x.lock.Release())
	}
	if discarded > 0 {
		warnings.Warn().Str("index", dir).Int64("bytes", discarded).
			Msg("discarding a damaged or unfinished part of the vector index; it is rebuilt from the store")
	}
	return x, nil
}

// Position implements [ports.VectorIndex].
func (x *Index) Position() (ports.Position, string, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.mark.position, x.mark.space, x.usable(context.Background())
}

// Apply implements [ports.VectorIndex]. New vectors are appended to the log, at a
// cost that does not depend on its length. Removing or changing one rewrites it.
func (x *Index) Apply(ctx context.Context, changes []ports.Vector, position ports.Position) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.usable(ctx); err != nil {
		return err
	}
	next, err := x.plan(changes, position)
	if err != nil {
		return err
	}
	if err := x.save(next); err != nil {
		return fmt.Errorf("save the vector index: %w", err)
	}
	for name, ids := range next.dropped {
		x.shelves[name] = x.shelves[name].without(ids, x.newFinder())
	}
	x.add(next.added, next.mark)
	return nil
}

func (x *Index) save(next change) error {
	switch {
	case x.log == nil:
		return nil
	case len(next.dropped) > 0 || x.log.wantsRewrite():
		return x.log.rewrite(append(x.survivors(next), next.added...), next.mark)
	case len(next.added) > 0 || next.mark != x.mark:
		return x.log.append(next.added, next.mark)
	}
	return nil
}

// add takes unit vectors whose ids are new to their shelves.
func (x *Index) add(added []ports.Vector, at mark) {
	for _, vector := range added {
		if x.shelves[vector.Shelf] == nil {
			x.shelves[vector.Shelf] = newShelf(x.newFinder())
		}
		x.shelves[vector.Shelf].add(vector.ID, vector.Values)
	}
	x.mark = at
}

// Search implements [ports.VectorIndex].
func (x *Index) Search(ctx context.Context, query ports.VectorQuery) ([]ports.Hit, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if err := errors.Join(x.usable(ctx), fulltext.CheckShelf(query.Shelf)); err != nil || x.mark.dimensions == 0 {
		return nil, err
	}
	direction, err := unit(query.Values, x.mark.dimensions)
	if err != nil {
		return nil, fmt.Errorf("the query's vector %w", err)
	}
	if shelf := x.shelves[query.Shelf]; shelf != nil {
		return shelf.search(direction, query.Limit), nil
	}
	return nil, nil
}

// Reset implements [ports.VectorIndex]. No old vector lingers in the files.
func (x *Index) Reset(ctx context.Context, space string) error {
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := x.usable(ctx); err != nil {
		return err
	}
	if x.log != nil {
		if err := x.log.rewrite(nil, mark{space: space}); err != nil {
			return fmt.Errorf("reset the vector index: %w", err)
		}
	}
	x.mark, x.shelves = mark{space: space}, map[string]*shelf{}
	return nil
}

// Close frees the folder and the vectors. Closing again does nothing.
func (x *Index) Close() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	lock := x.lock
	x.lock, x.shelves = nil, nil
	if lock == nil {
		return nil
	}
	return lock.Release()
}

func (x *Index) usable(ctx context.Context) error {
	if x.shelves == nil {
		return errClosed
	}
	return ctx.Err()
}
