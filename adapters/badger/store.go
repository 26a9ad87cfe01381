// Package badger keeps a box's records in a Badger database. An update is synced
// before it is acknowledged, and is atomic at any size.
//
// A store's folder holds:
//
//	lock     held by the process that has the store open
//	receipt  the format's version, and the number of the last acknowledged update
//	staged/  a large update, while it is being written
//	data/    Badger's own files
//	rewrite/ the next data/, while an erasure or a very large update makes it
package badger

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime/debug"
	"sync"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/rs/zerolog"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

var errClosed = errors.New("the store is closed")

// A Store is a [ports.Store] on disk.
type Store struct {
	dir     string
	log     zerolog.Logger
	free    func(dir string) (int64, error)
	lock    *disk.Lock
	db      *badger.DB
	receipt *receipt

	// updating lets one update run at a time, and guards committed.
	updating  sync.Mutex
	committed uint64

	// state is held while the database is between two updates, so that no
	// snapshot is taken then. It guards the fields below.
	state  sync.Mutex
	closed bool
	// broken is set when a write's outcome is unknown, which only opening settles.
	broken error
	// running counts the snapshots in use, and idle tells when there are none.
	running int
	idle    sync.Cond
}

var _ ports.Store = (*Store)(nil)

// View implements [ports.Store].
func (s *Store) View(ctx context.Context, read func(ports.Reader) error) error {
	records, err := s.begin()
	if err != nil {
		return err
	}
	defer s.end(records)
	return overlay.Read(ctx, records, read)
}

// Update implements [ports.Store]. It refuses to write to a disk that is nearly full.
func (s *Store) Update(ctx context.Context, change func(ports.Writer) error) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	records, err := s.begin()
	if err != nil {
		return err
	}
	defer s.end(records)
	changes, err := overlay.Collect(ctx, records, change)
	if err != nil || changes.Empty() {
		return err
	}
	update, err := records.updateFor(changes)
	if err == nil {
		records.discard() // It still counts as running, so the store stays open.
		err = s.commit(ctx, update)
	}
	if err != nil {
		return fmt.Errorf("update the store in %s: %w", s.dir, err)
	}
	return nil
}

func (s *Store) begin() (*snapshot, error) {
	s.state.Lock()
	defer s.state.Unlock()
	if err := s.usable(); err != nil {
		return nil, err
	}
	s.running++
	return &snapshot{txn: s.db.NewTransaction(false)}, nil
}

func (s *Store) usable() error {
	if s.closed {
		return errClosed
	}
	if s.broken != nil {
		return fmt.Errorf("the store in %s must be opened again after a failed write: %w", s.dir, s.broken)
	}
	return nil
}

func (s *Store) end(records *snapshot) {
	records.discard()
	s.state.Lock()
	defer s.state.Unlock()
	if s.running--; s.running == 0 {
		s.idle.Broadcast()
	}
}

// Close waits for running views and updates, and frees the folder. Closing again
// does nothing. On a disk that is nearly full, the folder is freed only once there is
// room or the process ends, and no update is lost either way.
func (s *Store) Close() error {
	s.state.Lock()
	defer s.state.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	for s.running > 0 {
		s.idle.Wait()
	}
	if s.cramped() {
		s.log.Warn().Str("store", s.dir).Msg("the disk is nearly full, so the store is not tidied; nothing is lost")
		go s.releaseOnceThereIsRoom()
		return nil
	}
	if err := s.release(); err != nil {
		return fmt.Errorf("close the store in %s: %w", s.dir, err)
	}
	return nil
}

// cramped reports whether closing Badger is unsafe. It then writes tables through memory
// maps on goroutines of its own, where a full disk kills the process or is retried for ever.
func (s *Store) cramped() bool {
	err := s.needSpace(0)
	return err != nil && !errors.Is(err, fs.ErrNotExist)
}

func (s *Store) releaseOnceThereIsRoom() {
	for s.cramped() {
		time.Sleep(100 * time.Millisecond)
	}
	if err := s.release(); err != nil {
		s.log.Warn().Err(err).Str("store", s.dir).Msg("cannot close the store")
	}
}

// guard runs a call into Badger, and turns a panic into an error, even one from
// a mapped file that has shrunk.
func guard(call func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("badger failed: %v", cause)
		}
	}()
	return call()
}
