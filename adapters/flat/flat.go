// Package flat is an exact vector index. It holds every vector in memory once, and
// compares a query with all those of its shelf, on every core.
package flat

import (
	"github.com/rs/zerolog"

	"sbox/adapters/internal/vectors"
	"sbox/ports"
)

// Options adjust an index. The zero value is silent.
type Options struct {
	// Log gets a warning when part of an index is discarded.
	Log zerolog.Logger
}

// Open opens the index in dir, making it if need be. One that is damaged opens at
// the last position before the damage. Open fails with [ports.ErrLocked] or
// [ports.ErrNewerFormat], and then leaves the index as it was.
func Open(dir string, options Options) (ports.VectorIndex, error) {
	index, err := vectors.Open(dir, options.Log, newFinder)
	if err != nil {
		return nil, err
	}
	return index, nil
}

// New returns an empty index that never touches the disk.
func New() ports.VectorIndex {
	return vectors.New(newFinder)
}
