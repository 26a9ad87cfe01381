package badger

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"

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
	// An update of rewriteFrom bytes, and a rewriteShare'th of the store, rewrites the
	// store. That is quicker than Badger's log, memtables and compactions would be.
	rewriteFrom  = 4 << 20
	rewriteShare = 8
)

func cost(write overlay.Entry) int {
	return len(write.Key) + len(write.Data) + writeOverhead
}

// split cuts writes into batches that each fit a transaction, and sums their size.
func split(writes []overlay.Entry) (batches [][]overlay.Entry, total int64) {
	start, size := 0, 0
	for i, write := range writes {
		if size+cost(write) > batchSize {
			batches, start, size = append(batches, writes[start:i]), i, 0
		}
		size += cost(write)
		total += int64(cost(write))
	}
	return append(batches, writes[start:]), total
}

// commit makes all of an update or none.
func (s *Store) commit(ctx context.Context, u update) error {
	writes := u.writes(overlay.Entry{Key: committedKey, Data: binary.BigEndian.AppendUint64(nil, s.committed+1)})
	chosen, err := s.commitByRewriting(ctx, writes, u.size)
	if !chosen {
		err = s.commitByTransactions(ctx, writes)
	}
	if err != nil {
		return err
	}
	s.committed++
	if err := s.receipt.note(s.committed); err != nil {
		// The update is safe. A receipt that lags only detects less.
		s.log.Warn().Err(err).Msg("cannot write the store's receipt")
	}
	return nil
}

// commitByRewriting declines unless it pays, there is room, and no view is running.
func (s *Store) commitByRewriting(ctx context.Context, writes iter.Seq[overlay.Entry], size int64) (chosen bool, err error) {
	if size < rewriteFrom {
		return false, nil
	}
	s.state.Lock()
	defer s.state.Unlock()
	present := s.tablesSize()
	if chosen = s.running == 1 && size >= present/rewriteShare && s.needSpace(present+size) == nil; chosen {
		err = s.rewrite(ctx, writes, s.committed+1)
	}
	return chosen, err
}

func (s *Store) commitByTransactions(ctx context.Context, numberFirst iter.Seq[overlay.Entry]) error {
	var writes []overlay.Entry
	for write := range numberFirst {
		write.Data = bytes.Clone(write.Data)
		writes = append(writes, write)
	}
	writes = append(writes[1:], writes[0]) // A staged update's number is its last write.
	batches, size := split(writes)
	// Staged, written and being compacted, the data can be on disk three times.
	if err := s.needSpace(3 * size); err != nil {
		return err
	}
	if len(batches) == 1 {
		return s.exclusively(func() error { return s.transact(writes...) })
	}
	if err := cmp.Or(s.stage(writes, size), ctx.Err()); err != nil {
		return errors.Join(err, s.sweep())
	}
	return s.exclusively(func() error { return s.publish(batches) })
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
