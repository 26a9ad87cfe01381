package ports

import "context"

// A TextIndex finds documents by their words. It is derived from a [Store]: one
// that is found damaged or outdated opens empty, and is filled again. It is safe
// for concurrent use.
type TextIndex interface {
	// Position returns the one last applied, and zero for an empty index.
	Position() (Position, error)
	// Apply makes the changes, in order, and records the position with them.
	Apply(ctx context.Context, changes []Document, position Position) error
	// Search returns the documents that share a word with the query, best first
	// by BM25 and then by id. Neither scores nor order depend on other shelves,
	// or on the order and batches in which documents came and went.
	Search(ctx context.Context, query Query) ([]Hit, error)
	// Reset empties the index.
	Reset(ctx context.Context) error
	Close() error
}

// A Position names the last journal event that an index reflects.
type Position struct {
	Sequence uint64 `json:"sequence"`
	Hash     string `json:"hash"`
}

// A Document is a text on a shelf, which is a collection with a lower-case ASCII
// name. It replaces the one with the same shelf and id; an empty text removes it.
type Document struct {
	Shelf, ID, Text string
}

// A Query asks for at most Limit documents from one shelf. Its text is plain
// words, with no operators. Letter case and English inflection do not matter.
type Query struct {
	Shelf, Text string
	Limit       int
}

// A Hit is a document that matches a query.
type Hit struct {
	ID    string
	Score float64
}
