package inmem

import (
	"maps"
	"slices"

	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

// A shelf is an inverted index. An id keeps its number when its text goes.
type shelf struct {
	numbers   map[string]int
	documents []document
	// counts says, by word and document number, how often the word occurs.
	counts map[string]map[int]int
	totals fulltext.Totals
}

type document struct {
	id    string
	words []string
}

func newShelf() *shelf {
	return &shelf{numbers: map[string]int{}, counts: map[string]map[int]int{}}
}

func (s *shelf) remove(id string) {
	number, known := s.numbers[id]
	if !known || len(s.documents[number].words) == 0 {
		return
	}
	words := s.documents[number].words
	for _, word := range words {
		if delete(s.counts[word], number); len(s.counts[word]) == 0 {
			delete(s.counts, word)
		}
	}
	s.documents[number].words = nil
	s.totals.Documents--
	s.totals.Words -= len(words)
}

// add gives words to an id that has none.
func (s *shelf) add(id string, words []string) {
	if len(words) == 0 {
		return
	}
	number, known := s.numbers[id]
	if !known {
		number = len(s.documents)
		s.numbers[id] = number
		s.documents = append(s.documents, document{id: id})
	}
	for _, word := range words {
		if s.counts[word] == nil {
			s.counts[word] = map[int]int{}
		}
		s.counts[word][number]++
	}
	s.documents[number].words = words
	s.totals.Documents++
	s.totals.Words += len(words)
}

func (s *shelf) search(words []string, limit int) ([]ports.Hit, error) {
	search := fulltext.Search{Totals: s.totals, ID: func(number int) (string, error) { return s.documents[number].id, nil }}
	for _, word := range words {
		search.Words = append(search.Words, postings{s.counts[word], s.documents})
	}
	return search.Best(limit)
}

// postings are the [fulltext.Postings] of one word.
type postings struct {
	counts    map[int]int
	documents []document
}

func (p postings) Len() int { return len(p.counts) }

func (p postings) Visit(visit func(fulltext.Posting)) error {
	return p.VisitAmong(slices.Collect(maps.Keys(p.counts)), visit)
}

func (p postings) VisitAmong(numbers []int, visit func(fulltext.Posting)) error {
	for _, number := range numbers {
		if count := p.counts[number]; count > 0 {
			visit(fulltext.Posting{Document: number, Count: count, Length: len(p.documents[number].words)})
		}
	}
	return nil
}
