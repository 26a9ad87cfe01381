package badger

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/rs/zerolog"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

const restore = "restore the box from a backup"

// Options adjust a store. The zero value is silent.
type Options struct {
	// Log gets Badger's own messages at debug level.
	Log zerolog.Logger
}

// Open opens the store in dir, making it if need be, and finishes or undoes an
// update or rewrite that a crash interrupted. It fails at once with [ports.ErrLocked], and
// also with [ports.ErrNewerFormat], with [ports.ErrDamaged] if an acknowledged
// update is lost, or if the disk is nearly full.
func Open(dir string, options Options) (*Store, error) {
	store := &Store{dir: dir, log: options.Log, free: disk.Free}
	if err := store.open(); err != nil {
		return nil, errors.Join(fmt.Errorf("open the store in %s: %w", dir, err), store.release())
	}
	return store, nil
}

func (s *Store) dataDir() string     { return filepath.Join(s.dir, "data") }
func (s *Store) receiptPath() string { return filepath.Join(s.dir, "receipt") }

func (s *Store) open() (err error) {
	s.idle.L = &s.state
	if s.lock, err = disk.TryLock(filepath.Join(s.dir, "lock")); errors.Is(err, ports.ErrLocked) && s.cramped() {
		return errors.Join(s.needSpace(0), err) // The holder may only be waiting for room to close.
	} else if err != nil {
		return disk.Explain(s.dir, err)
	}
	acknowledged, err := readReceipt(s.receiptPath())
	hasReceipt := err == nil
	if !hasReceipt && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := s.settleRewrite(); err != nil {
		return err
	}
	if err := s.needSpace(0); err != nil {
		return err
	}
	if err := s.inspect(acknowledged); err != nil {
		return err
	}
	if err := s.openDatabase(); err != nil {
		return err
	}
	if err := s.settle(!hasReceipt); err != nil {
		return err
	}
	number, err := s.current(committedKey)
	if err != nil && !errors.Is(err, ports.ErrNotFound) {
		return err
	}
	if s.committed = updateNumber(number); s.committed < acknowledged {
		return s.behind(s.committed, acknowledged)
	}
	if !hasReceipt && s.committed > 0 {
		s.log.Warn().Str("store", s.dir).Msg("the store has no receipt, so it is taken as it stands")
	}
	s.receipt, err = openReceipt(s.receiptPath(), hasReceipt, s.committed)
	return err
}

func (s *Store) behind(committed, acknowledged uint64) error {
	return s.lost(fmt.Sprintf("it acknowledged %d updates but holds %d", acknowledged, committed))
}

func (s *Store) lost(what string) error {
	return fmt.Errorf("it is %w: %s; %s, or delete %s to go on with what is left", ports.ErrDamaged, what, restore, s.receiptPath())
}

func (s *Store) openDatabase() error {
	err := guard(func() (err error) {
		s.db, err = badger.Open(s.settings())
		return err
	})
	if explained := disk.Explain(s.dataDir(), err); !errors.Is(explained, err) {
		return explained
	} else if err != nil {
		return fmt.Errorf("%w; if the folder is writable and the disk is sound, %s", err, restore)
	}
	return nil
}

func (s *Store) closeDatabase() error {
	db := s.db
	if db == nil {
		return nil
	}
	s.db = nil
	// DISCARD is a megabyte of statistics about the value log, which is unused.
	return errors.Join(guard(db.Close), disk.Remove(filepath.Join(s.dataDir(), "DISCARD")))
}

// current returns the value that one of Badger's own keys has now.
func (s *Store) current(key string) ([]byte, error) {
	records := snapshot{txn: s.db.NewTransaction(false)}
	defer records.discard()
	return records.value(key)
}

func updateNumber(value []byte) uint64 {
	if len(value) != 8 {
		return 0
	}
	return binary.BigEndian.Uint64(value)
}

// settings make Badger durable, and take it from gigabytes of mapped files to
// tens of megabytes. The memtable's size is part of the format: replaying a log
// into a smaller one ends the process.
func (s *Store) settings() badger.Options {
	return badger.DefaultOptions(s.dataDir()).
		WithSyncWrites(true).
		WithMemTableSize(8 << 20).
		WithNumMemtables(2).
		WithValueLogFileSize(1 << 20).
		WithNumCompactors(2).
		WithCompactL0OnClose(true).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithDetectConflicts(false).
		WithMetricsEnabled(false).
		WithLogger(chatter{s.log})
}

// release closes whatever is open, the lock last.
func (s *Store) release() error {
	errs := []error{s.closeDatabase()}
	if s.receipt != nil {
		errs = append(errs, s.receipt.close())
	}
	if s.lock != nil {
		errs = append(errs, s.lock.Release())
	}
	return errors.Join(errs...)
}

// chatter is a [badger.Logger]. Whatever matters to a user also comes as an error.
type chatter struct {
	log zerolog.Logger
}

func (c chatter) Errorf(format string, args ...any)   { c.Debugf(format, args...) }
func (c chatter) Warningf(format string, args ...any) { c.Debugf(format, args...) }
func (c chatter) Infof(format string, args ...any)    { c.Debugf(format, args...) }

func (c chatter) Debugf(format string, args ...any) {
	c.log.Debug().Str("library", "badger").MsgFunc(func() string {
		return strings.TrimSpace(fmt.Sprintf(format, args...))
	})
}
