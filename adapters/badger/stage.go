package badger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/overlay"
	"sbox/ports"
)

// An update that exceeds one transaction is first staged in a file, which unlike
// staged keys leaves nothing to compact away. One record then publishes it, and
// from that moment it is rolled forward, at once or on the next opening. The
// update's number is its last write.

func (s *Store) stagedPath() string { return filepath.Join(s.dir, "staged", "update") }

func (s *Store) stage(writes []overlay.Entry, size int64) error {
	payload := make([]byte, 0, size)
	for _, write := range writes {
		payload = write.Append(payload)
	}
	return disk.Write(s.stagedPath(), storeFormat.Header(payload), payload)
}

func (s *Store) staged() ([]overlay.Entry, error) {
	file, err := os.ReadFile(s.stagedPath())
	if err != nil {
		return nil, err
	}
	payload, err := storeFormat.Open(file)
	if err != nil {
		return nil, err
	}
	return overlay.Decode(payload)
}

// publish commits the staged batches. If it is interrupted, running it again
// finishes the work.
func (s *Store) publish(batches [][]overlay.Entry) error {
	if err := s.transact(overlay.Entry{Key: publishedKey}); err != nil {
		return err
	}
	for _, batch := range batches {
		if err := s.transact(batch...); err != nil {
			return err
		}
	}
	if err := s.transact(overlay.Entry{Key: publishedKey, Deleted: true}); err != nil {
		return err
	}
	return s.sweep()
}

func (s *Store) sweep() error {
	return os.RemoveAll(filepath.Dir(s.stagedPath()))
}

// settle finishes a published update that a crash interrupted, and sweeps away
// one that was not published. If the rest of a published one is lost, it fails
// with [ports.ErrDamaged] unless the loss is accepted.
func (s *Store) settle(acceptLoss bool) error {
	if _, err := s.current(publishedKey); errors.Is(err, ports.ErrNotFound) {
		return s.sweep()
	} else if err != nil {
		return err
	}
	writes, err := s.staged()
	lost := errors.Is(err, fs.ErrNotExist) || errors.Is(err, ports.ErrDamaged)
	if lost && !acceptLoss {
		return s.lost("it holds only part of its last update")
	}
	if err != nil && !lost {
		return fmt.Errorf("read an unfinished update: %w", err)
	}
	batches, size := split(writes)
	if err := s.needSpace(2 * size); err != nil {
		return err
	}
	return s.publish(batches)
}
