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

// A Ranking scores one shelf's documents for one query by Okapi BM25. All its
// inputs are whole numbers, so equal shelves give bit-identical scores.
type Ranking struct {
	Totals Totals
	scores []float64 // by document number; zero means no match
}

// Add scores all the postings of the query's next word, in [QueryWords] order.
func (r *Ranking) Add(postings []Posting) {
	documents, matches := float64(r.Totals.Documents), float64(len(postings))
	rarity := math.Log1p((documents - matches + 0.5) / (matches + 0.5))
	average := float64(r.Totals.Words) / documents
	for _, posting := range postings {
		if missing := posting.Document + 1 - len(r.scores); missing > 0 {
			r.scores = append(r.scores, make([]float64, missing)...)
		}
		count := float64(posting.Count)
		damping := saturation * (1 - lengthWeight + lengthWeight*float64(posting.Length)/average)
		r.scores[posting.Document] += rarity * count * (saturation + 1) / (count + damping)
	}
}

// Best returns at most limit hits, best first and then by id. It asks for the
// ids only of documents that could be among them.
func (r *Ranking) Best(limit int, idOf func(document int) (string, error)) ([]ports.Hit, error) {
	if limit <= 0 {
		return nil, nil
	}
	var hits []ports.Hit
	lowest := r.cutoff(limit)
	for document, score := range r.scores {
		if score == 0 || score < lowest {
			continue
		}
		id, err := idOf(document)
		if err != nil {
			return nil, err
		}
		hits = append(hits, ports.Hit{ID: id, Score: score})
	}
	slices.SortFunc(hits, func(a, b ports.Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), strings.Compare(a.ID, b.ID))
	})
	return slices.Clip(hits[:min(limit, len(hits))]), nil
}

// cutoff returns the score in the given place from the top, or zero if there
// are fewer matches. It sorts only a short list of contenders, now and then.
func (r *Ranking) cutoff(place int) float64 {
	var (
		lowest     float64
		contenders []float64
	)
	narrow := func() {
		if len(contenders) >= place {
			slices.Sort(contenders)
			contenders = slices.Delete(contenders, 0, len(contenders)-place)
			lowest = contenders[0]
		}
	}
	for _, score := range r.scores {
		if score > lowest {
			if contenders = append(contenders, score); len(contenders)/2 >= place {
				narrow()
			}
		}
	}
	narrow()
	return lowest
}
