package fulltext

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sbox/ports"
)

// BM25's usual settings: how soon a repeated word stops counting (k1), and how
// much a document's length counts against it (b).
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// Totals count one shelf. A text without words is not a document.
type Totals struct {
	Documents, Words int
}

// A Posting says that a word occurs Count times among a document's Length words.
// Document is the index's own number for it, from a dense range.
type Posting struct {
	Document, Count, Length int
}

// Postings are those of one word on one shelf. They are visited at most once.
type Postings interface {
	Len() int
	// Visit visits all of them, in any order.
	Visit(visit func(Posting)) error
	// VisitAmong visits those of the given documents, which are in ascending order.
	VisitAmong(documents []int, visit func(Posting)) error
}

// A Search ranks one shelf's documents for one query by Okapi BM25. Its inputs are
// whole numbers and it sums in a fixed order, so equal shelves give identical scores.
type Search struct {
	Totals Totals
	// Words has the postings of each of the query's words, in [QueryWords] order.
	Words []Postings
	// ID is asked only about documents that could be among the hits.
	ID func(document int) (string, error)
}

// Best returns at most limit hits, best first and then by id.
//
// It scores the rarest words first. Once the rest together cannot lift an unseen
// document among the hits, it reads them only for the documents still in the
// running (Turtle and Flood's max-score). That changes no score and no hit, and
// makes words such as "the" nearly free.
func (s Search) Best(limit int) ([]ports.Hit, error) {
	if limit <= 0 {
		return nil, nil
	}
	words := slices.DeleteFunc(slices.Clone(s.Words), func(word Postings) bool { return word.Len() == 0 })
	slices.SortStableFunc(words, func(a, b Postings) int { return cmp.Compare(a.Len(), b.Len()) })
	// reach[i] exceeds what words[i:] can add to a score, rounding included.
	reach := make([]float64, len(words)+1)
	for i, word := range slices.Backward(words) {
		reach[i] = reach[i+1] + s.rarity(word)*(saturation+1) + 1e-9
	}
	var scores scores
	average := float64(s.Totals.Words) / float64(s.Totals.Documents)
	for i, word := range words {
		rarity := s.rarity(word)
		add := func(posting Posting) {
			count := float64(posting.Count)
			damping := saturation * (1 - lengthWeight + lengthWeight*float64(posting.Length)/average)
			scores.add(posting.Document, rarity*count*(saturation+1)/(count+damping))
		}
		var err error
		if needed := scores.cutoff(limit) - reach[i]; needed > 0 {
			err = word.VisitAmong(scores.atLeast(needed), add)
		} else {
			err = word.Visit(add)
		}
		if err != nil {
			return nil, err
		}
	}
	return s.hits(scores, limit)
}

func (s Search) rarity(word Postings) float64 {
	documents, matches := float64(s.Totals.Documents), float64(word.Len())
	return math.Log1p((documents - matches + 0.5) / (matches + 0.5))
}

func (s Search) hits(scores scores, limit int) ([]ports.Hit, error) {
	best := leaders[ports.Hit]{places: limit, compare: func(a, b ports.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	}}
	for _, document := range scores.atLeast(scores.cutoff(limit)) {
		id, err := s.ID(document)
		if err != nil {
			return nil, err
		}
		best.offer(ports.Hit{ID: id, Score: scores[document]})
	}
	return best.sorted(), nil
}

// scores are by document number. Zero means no match.
type scores []float64

func (s *scores) add(document int, score float64) {
	if document >= len(*s) {
		*s = append(*s, make([]float64, document+1)...)
	}
	(*s)[document] += score
}

// cutoff returns the score in the given place, or zero if there are fewer matches.
func (s scores) cutoff(place int) float64 {
	best := leaders[float64]{places: place, compare: func(a, b float64) int { return cmp.Compare(b, a) }}
	for _, score := range s {
		if score > 0 {
			best.offer(score)
		}
	}
	if sorted := best.sorted(); len(sorted) == place {
		return sorted[place-1]
	}
	return 0
}

func (s scores) atLeast(lowest float64) (documents []int) {
	for document, score := range s {
		if score > 0 && score >= lowest {
			documents = append(documents, document)
		}
	}
	return documents
}

// leaders keeps the first few of many items, sorting a short list now and then.
type leaders[T any] struct {
	places  int
	compare func(a, b T) int
	items   []T
	// full means that items begins with a sorted item for every place.
	full bool
}

func (l *leaders[T]) offer(item T) {
	if l.full && l.compare(item, l.items[l.places-1]) >= 0 {
		return
	}
	if l.items = append(l.items, item); len(l.items)/2 >= l.places {
		l.items, l.full = l.sorted(), true
	}
}

func (l *leaders[T]) sorted() []T {
	slices.SortFunc(l.items, l.compare)
	return l.items[:min(l.places, len(l.items))]
}
