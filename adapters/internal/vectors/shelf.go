package vectors

import (
	"cmp"
	"slices"
	"strings"

	"sbox/ports"
)

// A Finder narrows a search of one shelf quickly, by rounded arithmetic. Its rows
// are numbered from zero as they come. It may keep the unit vectors that it is
// given, but not change them.
type Finder interface {
	Add(unit []float32)
	// Near returns at least limit distinct rows, among them every one whose exact
	// product with the query is as high as that in the limit'th place. limit is from
	// 1 to the number of rows. Several calls may run at once.
	Near(query []float32, limit int) []int
}

// Slack is how far below another a product of unit vectors can come out, summed as
// float32 in any order, when it is not truly lower. It has room for one more scaling
// of each vector.
func Slack(dimensions int) float64 {
	return float64(dimensions+8) * 0x1p-22
}

// A shelf has a row for each of its ids.
type shelf struct {
	ids     []string
	rows    [][]float32
	numbers map[string]int
	finder  Finder
}

func newShelf(finder Finder) *shelf {
	return &shelf{numbers: map[string]int{}, finder: finder}
}

func (s *shelf) add(id string, unit []float32) {
	s.numbers[id] = len(s.ids)
	s.ids, s.rows = append(s.ids, id), append(s.rows, unit)
	s.finder.Add(unit)
}

// find returns nil if there is no such id, or no shelf.
func (s *shelf) find(id string) []float32 {
	if s == nil {
		return nil
	}
	if row, known := s.numbers[id]; known {
		return s.rows[row]
	}
	return nil
}

// without returns a new shelf, since a finder cannot remove a row.
func (s *shelf) without(dropped map[string]bool, finder Finder) *shelf {
	kept := newShelf(finder)
	for row, id := range s.ids {
		if !dropped[id] {
			kept.add(id, s.rows[row])
		}
	}
	return kept
}

// search scores the finder's rows again, so that its rounding decides nothing.
func (s *shelf) search(query []float32, limit int) (hits []ports.Hit) {
	if limit = min(limit, len(s.ids)); limit <= 0 {
		return nil
	}
	for _, row := range s.finder.Near(query, limit) {
		hits = append(hits, ports.Hit{ID: s.ids[row], Score: max(-1, min(1, product(query, s.rows[row])))})
	}
	slices.SortFunc(hits, func(a, b ports.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	})
	return hits[:limit]
}
