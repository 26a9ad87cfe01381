package badger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"

	"github.com/dgraph-io/badger/v4"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/overlay"
)

// A rewrite copies the live keys to a new database, making some writes on the way.
// Once the copy is on disk and checked, two renames swap it in:
//
//	data          becomes  rewrite/old
//	rewrite/data  becomes  data
//
// The first one commits: data is missing only between the two, and opening finishes.

// copy returns the store that a rewrite fills. It has no lock and no receipt.
func (s *Store) copy() *Store {
	return &Store{dir: filepath.Join(s.dir, "rewrite"), log: s.log}
}

func (s *Store) oldDir() string { return filepath.Join(s.copy().dir, "old") }

// tablesSize leaves out the memtables, for which there is spareSpace.
func (s *Store) tablesSize() (size int64) {
	for _, level := range s.db.Levels() {
		size += level.Size
	}
	return size
}

// rewrite takes writes in key order, which leave the store at the update committed.
// The caller holds state, and no snapshot is in use.
func (s *Store) rewrite(ctx context.Context, writes iter.Seq[overlay.Entry], committed uint64) error {
	if err := s.settleRewrite(); err != nil {
		return err
	}
	err := s.copy().load(func(put func(key, value []byte) error) error {
		return guard(func() error { return s.merge(ctx, writes, put) })
	})
	if err == nil {
		err = s.copy().inspect(committed)
	}
	if err != nil {
		return errors.Join(err, s.settleRewrite())
	}
	s.broken = s.swap()
	return s.broken
}

// merge puts, in order, the keys that the database would have after the writes.
func (s *Store) merge(ctx context.Context, writes iter.Seq[overlay.Entry], put func(key, value []byte) error) error {
	txn := s.db.NewTransaction(false)
	defer txn.Discard()
	old := txn.NewIterator(badger.IteratorOptions{})
	defer old.Close()
	copyBefore := func(end string) (err error) {
		for err = ctx.Err(); err == nil && old.Valid() && string(old.Item().Key()) <= end; old.Next() {
			if key := old.Item().Key(); string(key) != end {
				err = cmp.Or(ctx.Err(), old.Item().Value(func(value []byte) error { return put(key, value) }))
			}
		}
		return err
	}
	old.Rewind()
	for write := range writes {
		err := copyBefore(write.Key)
		if err == nil && !write.Deleted {
			err = put([]byte(write.Key), write.Data)
		}
		if err != nil {
			return err
		}
	}
	return copyBefore("\xff") // Every key begins with a letter.
}

func (s *Store) swap() error {
	if err := s.closeDatabase(); err != nil {
		return err
	}
	if err := move(s.dataDir(), s.oldDir()); err != nil {
		return err
	}
	if err := s.settleRewrite(); err != nil {
		return err
	}
	if err := disk.SyncDir(s.dir); err != nil {
		return err
	}
	return s.openDatabase()
}

// settleRewrite finishes a rewrite that has begun to swap, and undoes any other.
func (s *Store) settleRewrite() error {
	if _, err := os.Stat(s.dataDir()); errors.Is(err, fs.ErrNotExist) {
		if _, err = os.Stat(s.oldDir()); err == nil {
			err = move(s.copy().dataDir(), s.dataDir())
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil // The store is new, or has lost its data in some other way.
		}
		if err != nil {
			return fmt.Errorf("finish rewriting it: %w; %s", err, restore)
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
