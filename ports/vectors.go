package ports

import "context"

// A VectorIndex finds the documents whose vectors lie nearest to one. It is derived
// from a [Store]: one that is found damaged opens empty, or at an earlier position
// with the vectors of that position. It is safe for concurrent use.
type VectorIndex interface {
	// Position returns the one last applied, and the name that Reset last gave the
	// vectors' space. Both are zero for a new index.
	Position() (position Position, space string, err error)
	// Apply makes all of the changes, in order, and records the position with them, or
	// does nothing. It refuses a vector that is zero or not finite, or whose dimensions
	// are not those of the first since Reset. A vector that it removes or replaces is
	// gone from the index's files when it returns. It neither keeps nor changes Values.
	Apply(ctx context.Context, changes []Vector, position Position) error
	// Search returns the nearest documents by exact cosine, which is their score, best
	// first and then by id. Neither scores nor order depend on other shelves, or on the
	// order and batches in which vectors came and went.
	Search(ctx context.Context, query VectorQuery) ([]Hit, error)
	// Reset empties the index, for the vectors of a space.
	Reset(ctx context.Context, space string) error
	Close() error
}

// A Vector stands for a [Document]. It replaces the one with the same shelf and id;
// with no values, it removes it.
type Vector struct {
	Shelf, ID string
	Values    []float32
}

// A VectorQuery asks for at most Limit documents from one shelf.
type VectorQuery struct {
	Shelf  string
	Values []float32
	Limit  int
}
