package badger

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"sbox/ports"
)

// The first byte of a key says what it holds.
const (
	// A record's value is the number of its further parts, and then its first part.
	recordPrefix = "r"
	partPrefix   = "p"
	// publishedKey exists while a staged update is being rolled forward.
	publishedKey = "m"
	// committedKey holds the number of the last committed update.
	committedKey = "c"
)

// partSize is the most of a record that one value holds. Cutting records up
// lifts Badger's limit on a value, and keeps all of them out of its value log,
// which hides read errors and is slow to give space back.
const partSize = 256 << 10

func partKey(key string, part uint64) string {
	sum := sha256.Sum256([]byte(key))
	return partPrefix + string(binary.BigEndian.AppendUint64(sum[:], part))
}

// A snapshot is an [overlay.Snapshot] of the database.
type snapshot struct {
	txn *badger.Txn
	// spare has an idle cursor for each prefix scanned. Making one costs more than a
	// short scan does.
	spare sync.Map
}

// discard may be called again.
func (s *snapshot) discard() {
	for _, spare := range s.spare.Range {
		if cursor, ok := spare.(*badger.Iterator); ok {
			cursor.Close()
		}
	}
	s.txn.Discard()
}

// value fails with [ports.ErrNotFound].
func (s *snapshot) value(key string) (value []byte, err error) {
	err = guard(func() error {
		item, err := s.txn.Get([]byte(key))
		if errors.Is(err, badger.ErrKeyNotFound) {
			return ports.ErrNotFound
		}
		if err == nil {
			value, err = item.ValueCopy(nil)
		}
		return err
	})
	return value, err
}

// values visits the keys that begin with prefix and do not come before from.
// A panic in visit is the caller's own, so it is not guarded.
func (s *snapshot) values(prefix, from string, visit func(key string, value []byte) error) error {
	spare, _ := s.spare.LoadAndDelete(prefix)
	cursor, found := spare.(*badger.Iterator)
	if !found {
		cursor = s.txn.NewIterator(badger.IteratorOptions{Prefix: []byte(prefix)})
	}
	defer func() {
		if _, taken := s.spare.LoadOrStore(prefix, cursor); taken {
			cursor.Close()
		}
	}()
	for advance := func() { cursor.Seek([]byte(from)) }; ; advance = cursor.Next {
		var (
			key   string
			value []byte
		)
		err := guard(func() (err error) {
			if advance(); cursor.Valid() {
				key = string(cursor.Item().Key())
				value, err = cursor.Item().ValueCopy(nil)
			}
			return err
		})
		if err != nil || key == "" {
			return err
		}
		if err := visit(key, value); err != nil {
			return err
		}
	}
}

func (s *snapshot) Get(key string) ([]byte, error) {
	value, err := s.value(recordPrefix + key)
	if err != nil {
		return nil, err
	}
	return s.join(key, value)
}

func (s *snapshot) Scan(prefix, from string, visit func(key string, data []byte) error) error {
	return s.values(recordPrefix+prefix, recordPrefix+from, func(key string, value []byte) error {
		key = key[len(recordPrefix):]
		data, err := s.join(key, value)
		if err != nil {
			return err
		}
		return visit(key, data)
	})
}

// join returns the whole record that value begins.
func (s *snapshot) join(key string, value []byte) ([]byte, error) {
	parts, width := binary.Uvarint(value)
	if width <= 0 {
		return nil, fmt.Errorf("the store is %w: the record %q is malformed; %s", ports.ErrDamaged, key, restore)
	}
	data := value[width:]
	for part := range parts {
		more, err := s.value(partKey(key, part))
		if errors.Is(err, ports.ErrNotFound) {
			return nil, fmt.Errorf("the store is %w: part of the record %q is gone; %s", ports.ErrDamaged, key, restore)
		}
		if err != nil {
			return nil, err
		}
		data = append(data, more...)
	}
	return data, nil
}
