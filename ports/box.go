package ports

import "encoding/json"

// A Box is one learner's storage, open. Closing it closes its parts.
type Box interface {
	Store() Store
	Text() TextIndex
	// Vectors is nil for a box that keeps none.
	Vectors() VectorIndex
	Adapters() Blobs
	Close() error
}

// A Snapshot is all that a box holds, apart from any store.
type Snapshot struct {
	Records []Record
	// Adapters has the bytes of each version, oldest first.
	Adapters [][]byte
}

// A Record is one record of a [Store], as the domain wrote it.
type Record struct {
	Table string          `json:"table"`
	ID    string          `json:"id"`
	Data  json.RawMessage `json:"data"`
}
