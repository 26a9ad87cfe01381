// Package overlay gives every store the same transactions: reads come from a
// snapshot, and writes collect above it until the store commits them together.
package overlay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/ports"
)

// The limits keep a key within what Badger accepts.
const (
	maxTable = 255
	maxID    = 60_000
)

var (
	errEnded       = errors.New("the transaction has ended")
	errWriteInScan = errors.New("cannot write during a scan; collect the changes and make them afterwards")
)

// A Snapshot is a store's records between two updates, by [Entry] key. The data
// that it hands out belongs to the caller.
type Snapshot interface {
	// Get fails with [ports.ErrNotFound].
	Get(key string) ([]byte, error)
	// Scan visits the keys that [Tree.Range] would, and returns visit's first error.
	Scan(prefix, from string, visit func(key string, data []byte) error) error
}

// Read calls read with a reader of snapshot that works until read returns.
func Read(ctx context.Context, snapshot Snapshot, read func(ports.Reader) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	r := &reader{snapshot: snapshot, live: ctx.Err}
	defer r.end()
	return read(r)
}

// Collect calls change with a writer above snapshot, and returns what it wrote.
// It fails if change does, or if ctx is done by then.
func Collect(ctx context.Context, snapshot Snapshot, change func(ports.Writer) error) (*Changes, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := &writer{reader: reader{snapshot: snapshot, live: ctx.Err}}
	defer w.end()
	if err := change(w); err != nil {
		return nil, err
	}
	return &w.changes, ctx.Err()
}

type reader struct {
	snapshot Snapshot
	changes  Changes
	// live fails once the transaction is cancelled or over.
	live func() error
}

func (r *reader) end() {
	r.live = func() error { return errEnded }
}

func (r *reader) prefix(table string) (string, error) {
	if err := r.live(); err != nil {
		return "", err
	}
	odd := func(c rune) bool { return c <= ' ' || c > '~' || 'A' <= c && c <= 'Z' }
	if table == "" || len(table) > maxTable || strings.ContainsFunc(table, odd) {
		return "", fmt.Errorf("%q cannot name a table: use lower-case ASCII without spaces", table)
	}
	return table + "\x00", nil
}

func (r *reader) key(table, id string) (string, error) {
	prefix, err := r.prefix(table)
	if err != nil {
		return "", err
	}
	if id == "" || len(id) > maxID {
		return "", fmt.Errorf("an id in %s has %d bytes, and must have 1 to %d", table, len(id), maxID)
	}
	return prefix + id, nil
}

func (r *reader) Get(table, id string) ([]byte, error) {
	key, err := r.key(table, id)
	if err != nil {
		return nil, err
	}
	var data []byte
	switch change := r.changes.find(key); {
	case change == nil:
		data, err = r.snapshot.Get(key)
	case change.Deleted:
		err = ports.ErrNotFound
	default:
		data = bytes.Clone(change.Data)
	}
	if err != nil {
		return nil, &recordError{table, id, err}
	}
	return data, nil
}

// A recordError is worded only if it is shown, since most are expected misses.
type recordError struct {
	table, id string
	cause     error
}

func (e *recordError) Error() string {
	return fmt.Sprintf("record %q in %s: %v", e.id, e.table, e.cause)
}
func (e *recordError) Unwrap() error { return e.cause }

func (r *reader) Scan(table, after string, visit func(id string, data []byte) error) error {
	prefix, err := r.prefix(table)
	if err != nil {
		return err
	}
	// No id lies between after and after with a zero byte added.
	return r.merge(prefix, prefix+after+"\x00", func(key string, data []byte) error {
		if err := r.live(); err != nil {
			return err
		}
		return visit(key[len(prefix):], data)
	})
}

// merge scans the snapshot as the changes would leave it.
func (r *reader) merge(prefix, from string, visit func(key string, data []byte) error) error {
	next := r.changes.seek(from)
	change := r.changes.at(next)
	visitChangesBefore := func(end string) error {
		for ; change != nil && change.Key < end; change = r.changes.at(next) {
			next = r.changes.after(next)
			if change.Deleted {
				continue
			}
			if err := visit(change.Key, bytes.Clone(change.Data)); err != nil {
				return err
			}
		}
		return nil
	}
	err := r.snapshot.Scan(prefix, from, func(key string, data []byte) error {
		if err := visitChangesBefore(key); err != nil || change != nil && change.Key == key {
			return err
		}
		return visit(key, data)
	})
	if err != nil {
		return err
	}
	return visitChangesBefore(prefix[:len(prefix)-1] + "\x01") // The table's keys have a zero there.
}

type writer struct {
	reader
	scans int
}

func (w *writer) Scan(table, after string, visit func(id string, data []byte) error) error {
	w.scans++
	defer func() { w.scans-- }()
	return w.reader.Scan(table, after, visit)
}

func (w *writer) Put(table, id string, data []byte) error {
	return w.write(table, id, Entry{Data: bytes.Clone(data)})
}

func (w *writer) Delete(table, id string) error {
	return w.write(table, id, Entry{Deleted: true})
}

func (w *writer) write(table, id string, change Entry) (err error) {
	if w.scans > 0 {
		return errWriteInScan
	}
	if change.Key, err = w.key(table, id); err != nil {
		return err
	}
	w.changes.set(change)
	return nil
}
