// Package inmem keeps a box's records, text index, blobs and cache in memory.
// Its store can save a snapshot when closed, so that a box can restart.
package inmem

import (
	"bytes"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

var errStoreClosed = errors.New("the store is closed")

// A Store is a [ports.Store] in memory. Readers never wait for an update.
type Store struct {
	updating sync.Mutex
	// records is nil once the store is closed.
	records atomic.Pointer[overlay.Tree]
	// home is nil for a store without a folder.
	home    *home
	changed bool
}

var _ ports.Store = (*Store)(nil)

// NewStore returns an empty store that never touches the disk.
func NewStore() *Store {
	store := &Store{}
	store.records.Store(&overlay.Tree{})
	return store
}

// View implements [ports.Store].
func (s *Store) View(ctx context.Context, read func(ports.Reader) error) error {
	records := s.records.Load()
	if records == nil {
		return errStoreClosed
	}
	return overlay.Read(ctx, snapshot{*records}, read)
}

// Update implements [ports.Store]. An update reaches the disk only in Erase or Close.
func (s *Store) Update(ctx context.Context, change func(ports.Writer) error) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	before := s.records.Load()
	if before == nil {
		return errStoreClosed
	}
	changes, err := overlay.Collect(ctx, snapshot{*before}, change)
	if err != nil {
		return err
	}
	after := *before
	for entry := range changes.All() {
		if entry.Deleted {
			after = after.Without(entry.Key)
		} else {
			after = after.With(entry)
		}
		s.changed = true
	}
	s.records.Store(&after)
	return nil
}

// Erase implements [ports.Store]. It saves the records of a store from [OpenStore].
func (s *Store) Erase(ctx context.Context) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	records := s.records.Load()
	if records == nil {
		return errStoreClosed
	}
	if err := ctx.Err(); err != nil || s.home == nil {
		return err
	}
	if err := s.home.save(*records); err != nil {
		return err
	}
	s.changed = false
	return nil
}

// Close saves the records of a store from [OpenStore] and frees its folder. If
// saving fails, the earlier snapshot stays. Closing again does nothing.
func (s *Store) Close() error {
	s.updating.Lock()
	defer s.updating.Unlock()
	records := s.records.Swap(nil)
	if records == nil || s.home == nil {
		return nil
	}
	var err error
	if s.changed {
		err = s.home.save(*records)
	}
	return errors.Join(err, s.home.lock.Release())
}

type snapshot struct {
	records overlay.Tree
}

func (s snapshot) Get(key string) ([]byte, error) {
	entry, found := s.records.Find(key)
	if !found {
		return nil, ports.ErrNotFound
	}
	return bytes.Clone(entry.Data), nil
}

func (s snapshot) Scan(prefix, from string, visit func(key string, data []byte) error) error {
	for entry := range s.records.Range(prefix, from) {
		if err := visit(entry.Key, bytes.Clone(entry.Data)); err != nil {
			return err
		}
	}
	return nil
}
