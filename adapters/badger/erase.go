package badger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/overlay"
)

// No compaction is sure to drop an old key, so erasing copies the live ones to a new
// database. Once that is closed and checked, two renames swap it in:
//
//	data          becomes  erasing/old
//	erasing/data  becomes  data
//
// data is missing only between the two, and the copy is whole by then.

// copy returns the store that an erasure fills. It has no lock and no receipt.
func (s *Store) copy() *Store {
	return &Store{dir: filepath.Join(s.dir, "erasing"), log: s.log}
}

func (s *Store) oldDir() string { return filepath.Join(s.copy().dir, "old") }

// Erase implements [ports.Store]. Views and updates wait while it works. It needs
// room for a copy of the store, and changes nothing without.
func (s *Store) Erase(ctx context.Context) error {
	s.state.Lock()
	defer s.state.Unlock()
	defer context.AfterFunc(ctx, s.wake)()
	// New views still start meanwhile, since a running one may be waiting for them.
	for s.running > 0 && ctx.Err() == nil {
		s.idle.Wait()
	}
	if err := errors.Join(ctx.Err(), s.usable()); err != nil {
		return err
	}
	if err := s.erase(ctx); err != nil {
		return fmt.Errorf("erase what was deleted from the store in %s: %w", s.dir, err)
	}
	return nil
}

func (s *Store) wake() {
	s.state.Lock()
	defer s.state.Unlock()
	s.idle.Broadcast()
}

func (s *Store) erase(ctx context.Context) error {
	if err := errors.Join(s.settleErasure(), s.sweep()); err != nil {
		return err
	}
	if err := s.fillCopy(ctx); err != nil {
		return errors.Join(err, s.settleErasure())
	}
	if s.broken = s.swap(); s.broken != nil {
		return s.broken
	}
	return disk.SyncDir(s.dir)
}

func (s *Store) fillCopy(ctx context.Context) error {
	// What is not in a table yet is within spareSpace.
	var size int64
	for _, level := range s.db.Levels() {
		size += level.Size
	}
	if err := s.needSpace(2 * size); err != nil { // The copy, and its compactions.
		return err
	}
	fresh := s.copy()
	if err := disk.MakeDir(fresh.dataDir()); err != nil {
		return err
	}
	if err := fresh.openDatabase(); err != nil {
		return err
	}
	records := snapshot{txn: s.db.NewTransaction(false)}
	defer records.discard()
	batch := batcher{store: fresh}
	err := records.values("", "", func(key string, value []byte) error {
		return cmp.Or(ctx.Err(), batch.add(overlay.Entry{Key: key, Data: value}))
	})
	if err == nil {
		err = batch.flush()
	}
	if err := errors.Join(err, fresh.closeDatabase()); err != nil {
		return err
	}
	return fresh.inspect(s.committed)
}

func (s *Store) swap() error {
	if err := s.closeDatabase(); err != nil {
		return err
	}
	if err := move(s.dataDir(), s.oldDir()); err != nil {
		return err
	}
	if err := s.settleErasure(); err != nil {
		return err
	}
	return s.openDatabase()
}

// settleErasure finishes an erasure that has begun to swap, and undoes any other.
func (s *Store) settleErasure() error {
	if _, err := os.Stat(s.dataDir()); errors.Is(err, fs.ErrNotExist) {
		if _, err = os.Stat(s.oldDir()); err == nil {
			err = move(s.copy().dataDir(), s.dataDir())
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // The store is new, or has lost its data in some other way.
		}
		if err != nil {
			return fmt.Errorf("finish an erasure: %w; %s", err, restore)
		}
	} else if err != nil {
		return err
	}
	return os.RemoveAll(s.copy().dir)
}

// move renames a folder, so that the new name survives a crash.
func move(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return errors.Join(disk.SyncDir(filepath.Dir(to)), disk.SyncDir(filepath.Dir(from)))
}
