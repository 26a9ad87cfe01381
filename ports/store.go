package ports

import (
	"context"
	"errors"
)

var (
	// ErrNotFound reports a record or a file that does not exist.
	ErrNotFound = errors.New("not found")
	// ErrLocked reports storage that is open elsewhere.
	ErrLocked = errors.New("in use by another process")
	// ErrDamaged reports storage that has lost or changed what it was given.
	ErrDamaged = errors.New("damaged")
	// ErrNewerFormat reports storage that a later release wrote.
	ErrNewerFormat = errors.New("written by a newer sbox; upgrade sbox to open it")
)

// A Store is a box's one source of truth: tables of records, ordered by id. What
// the records mean is the domain's business. It is safe for concurrent use.
type Store interface {
	// View calls read with the records as they stand between two updates.
	View(ctx context.Context, read func(Reader) error) error
	// Update calls change once, and keeps all that it wrote or nothing, however
	// much that is. It keeps nothing if change fails. Updates run one at a time,
	// and one that returned nil is there when the store is next opened.
	Update(ctx context.Context, change func(Writer) error) error
	// Erase rewrites the store's files to hold the records as they stand, and no byte of
	// any that was replaced or deleted, its id included. If it is cut short, no record is
	// lost, but it must run again. It may wait for views, so no view or update may call it.
	Erase(ctx context.Context) error
	Close() error
}

// A Reader reads records. Tables have lower-case ASCII names; ids are any bytes
// but not empty. The data that it hands out belongs to the caller.
type Reader interface {
	// Get fails with [ErrNotFound].
	Get(table, id string) ([]byte, error)
	// Scan visits the records whose ids come after the given one, in the byte
	// order of their ids, and stops at visit's first error, which it returns.
	// visit may read but not write.
	Scan(table, after string, visit func(id string, data []byte) error) error
}

// A Writer changes records, and reads its own changes.
type Writer interface {
	Reader
	Put(table, id string, data []byte) error
	// Delete does nothing if there is no such record.
	Delete(table, id string) error
}

// Blobs keeps what is too large for a [Store], under its hexadecimal SHA-256.
type Blobs interface {
	// Put keeps all of data or nothing.
	Put(ctx context.Context, data []byte) (digest string, err error)
	// Get fails with [ErrNotFound] or [ErrDamaged].
	Get(ctx context.Context, digest string) ([]byte, error)
	// Delete removes the blob, if there is one, and whatever any Put that was cut short
	// left behind. A Put that runs meanwhile may fail.
	Delete(ctx context.Context, digest string) error
}

// A Cache keeps finished work under a hexadecimal digest of all that determined
// it. Several processes may share one, and any entry may vanish.
type Cache interface {
	// Get fails with [ErrNotFound], for a damaged entry too.
	Get(ctx context.Context, key string) ([]byte, error)
	// Put replaces the entry whole or not at all.
	Put(ctx context.Context, key string, data []byte) error
	// Delete does nothing if there is no such entry.
	Delete(ctx context.Context, key string) error
}
