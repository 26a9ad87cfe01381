package badger

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/dgraph-io/badger/v4"

	"sbox/adapters/internal/overlay"
)

const (
	// batchSize fits one transaction, which may take 15% of a memtable.
	batchSize = 1 << 20
	// writeOverhead is added to each write's size. It is what Badger reserves for
	// a key, so a batch keeps within its limit on their number too.
	writeOverhead = 96
	// spareSpace is for Badger's logs and compactions. It maps its files into
	// memory, so a full disk would kill the process and not fail a call.
	spareSpace = 64 << 20
)

// split cuts writes into batches that each fit a transaction, and sums their size.
func split(writes []overlay.Entry) (batches [][]overlay.Entry, total int64) {
	start, size := 0, 0
	for i, write := range writes {
		cost := len(write.Key) + len(write.Data) + writeOverhead
		if size+cost > batchSize {
			batches, start, size = append(batches, writes[start:i]), i, 0
		}
		size += cost
		total += int64(cost)
	}
	return append(batches, writes[start:]), total
}

// A batcher makes writes in as few transactions as will hold them.
type batcher struct {
	store   *Store
	pending []overlay.Entry
	size    int
}

func cost(write overlay.Entry) int {
	return len(write.Key) + len(write.Data) + writeOverhead
}

func (b *batcher) add(write overlay.Entry) (err error) {
	if b.size+cost(write) > batchSize {
		err = b.flush()
	}
	b.pending, b.size = append(b.pending, write), b.size+cost(write)
	return err
}

func (b *batcher) flush() error {
	err := b.store.transact(b.pending...)
	b.pending, b.size = b.pending[:0], 0
	return err
}

// commit makes all the writes or none.
func (s *Store) commit(ctx context.Context, writes []overlay.Entry) error {
	writes = append(writes, overlay.Entry{Key: committedKey, Data: binary.BigEndian.AppendUint64(nil, s.committed+1)})
	batches, size := split(writes)
	// Staged, written and being compacted, the data can be on disk three times.
	if err := s.needSpace(3 * size); err != nil {
		return err
	}
	write := func() error { return s.transact(writes...) }
	if len(batches) > 1 {
		if err := cmp.Or(s.stage(writes, size), ctx.Err()); err != nil {
			return errors.Join(err, s.sweep())
		}
		write = func() error { return s.publish(batches) }
	}
	if err := s.exclusively(write); err != nil {
		return err
	}
	s.committed++
	if err := s.receipt.note(s.committed); err != nil {
		// The update is safe. A receipt that lags only detects less.
		s.log.Warn().Err(err).Msg("cannot write the store's receipt")
	}
	return nil
}

// exclusively keeps new snapshots waiting while write runs, and refuses them if it fails.
func (s *Store) exclusively(write func() error) error {
	s.state.Lock()
	defer s.state.Unlock()
	s.broken = write()
	return s.broken
}

func (s *Store) needSpace(size int64) error {
	free, err := s.free(s.dir)
	if need := size + spareSpace; err == nil && free < need {
		return fmt.Errorf("the disk is nearly full, with %d MiB free where %d MiB are needed; free some space and try again",
			free>>20, need>>20)
	}
	return err
}

// transact makes the writes in one synced transaction.
func (s *Store) transact(writes ...overlay.Entry) error {
	return guard(func() error {
		return s.db.Update(func(txn *badger.Txn) (err error) {
			for _, write := range writes {
				if write.Deleted {
					err = txn.Delete([]byte(write.Key))
				} else {
					err = txn.Set([]byte(write.Key), write.Data)
				}
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
}
