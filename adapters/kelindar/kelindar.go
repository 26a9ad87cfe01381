//go:build kelindar

package kelindar

import (
	"slices"

	"github.com/kelindar/search"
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
	index, err := vectors.Open(dir, options.Log, func() vectors.Finder { return finder{search.NewIndex[int]()} })
	if err != nil {
		return nil, err
	}
	return index, nil
}

// A finder is a [vectors.Finder]. The library scales whatever it is given in place, so
// it gets copies. It would panic at wrong dimensions, which never reach a finder.
type finder struct {
	index *search.Index[int]
}

func (f finder) Add(unit []float32) {
	f.index.Add(slices.Clone(unit), f.index.Len())
}

// Near asks for more until it is past any tie, which the library would cut by order of arrival.
func (f finder) Near(query []float32, limit int) (near []int) {
	for count := 2 * limit; ; count *= 8 {
		results := f.index.Search(slices.Clone(query), min(count, f.index.Len()))
		lowest := results[limit-1].Relevance - vectors.Slack(len(query))
		if len(results) < f.index.Len() && results[len(results)-1].Relevance >= lowest {
			continue
		}
		for _, result := range results {
			near = append(near, result.Value)
		}
		return near
	}
}
