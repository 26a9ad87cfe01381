package bleve

import (
	"context"
	"math"
	"runtime"
	"strings"
	"sync"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/document"
	index "github.com/blevesearch/bleve_index_api"

	"sbox/adapters/internal/fulltext"
	"sbox/ports"
)

// everyDocument is a term that no word can be, which every document has once.
// Its postings give a shelf's exact totals, whatever has been deleted.
const everyDocument = " "

// shelfPrefix names a shelf's field, and begins the ids of its documents.
func shelfPrefix(shelf string) string {
	return shelf + " "
}

// cut returns the words of each document, using every core. It stops when ctx is done.
func cut(ctx context.Context, documents []ports.Document) [][]string {
	words := make([][]string, len(documents))
	var cutters sync.WaitGroup
	cores := min(runtime.GOMAXPROCS(0), len(documents))
	for core := range cores {
		cutters.Go(func() {
			for i := core; i < len(documents) && ctx.Err() == nil; i += cores {
				words[i] = fulltext.Words(documents[i].Text)
			}
		})
	}
	cutters.Wait()
	return words
}

// addChange replaces any earlier change to the same document.
func addChange(batch *index.Batch, change ports.Document, words []string) {
	prefix := shelfPrefix(change.Shelf)
	if len(words) == 0 {
		batch.Delete(prefix + change.ID)
		return
	}
	field := document.NewTextFieldCustom(prefix, nil, nil, index.IndexField, terms(append(words, everyDocument)))
	batch.Update(document.NewDocument(prefix + change.ID).AddField(field))
}

// terms is an analyser for one text, which has been cut already.
type terms []string

func (t terms) Analyze([]byte) analysis.TokenStream {
	tokens := make(analysis.TokenStream, len(t))
	// The tokens share their memory, which spares two allocations each.
	slots, text := make([]analysis.Token, len(t)), []byte(strings.Join(t, ""))
	for i, term := range t {
		slots[i] = analysis.Token{Term: text[:len(term):len(term)], Position: i + 1}
		tokens[i], text = &slots[i], text[len(term):]
	}
	return tokens
}

// A shelf reads one shelf's documents from a snapshot of the index.
type shelf struct {
	reader index.IndexReader
	name   string
}

func (s shelf) count(ctx context.Context) (totals fulltext.Totals, err error) {
	all, err := s.postings(ctx, everyDocument)
	if err != nil {
		return totals, err
	}
	defer all.close()
	err = all.Visit(func(posting fulltext.Posting) {
		totals.Documents++
		totals.Words += posting.Length
	})
	return totals, err
}

func (s shelf) search(ctx context.Context, totals fulltext.Totals, query ports.Query) ([]ports.Hit, error) {
	search := fulltext.Search{Totals: totals, ID: func(number int) (string, error) {
		id, err := s.reader.ExternalID(index.NewIndexInternalID(nil, uint64(number)))
		return strings.TrimPrefix(id, shelfPrefix(s.name)), err
	}}
	for _, word := range fulltext.QueryWords(query.Text) {
		postings, err := s.postings(ctx, word)
		if err != nil {
			return nil, err
		}
		defer postings.close()
		search.Words = append(search.Words, postings)
	}
	return search.Best(query.Limit)
}

func (s shelf) postings(ctx context.Context, term string) (postings, error) {
	const withCounts, withNorms, withPlaces = true, true, false
	cursor, err := s.reader.TermFieldReader(ctx, []byte(term), shelfPrefix(s.name), withCounts, withNorms, withPlaces)
	if err != nil {
		return postings{}, err
	}
	return postings{cursor, int(cursor.Count())}, nil
}

// postings are the [fulltext.Postings] of one term, without deleted documents.
type postings struct {
	cursor index.TermFieldReader
	count  int
}

func (p postings) close() { _ = p.cursor.Close() }

func (p postings) Len() int { return p.count }

func (p postings) Visit(visit func(fulltext.Posting)) error {
	var reused index.TermFieldDoc
	for {
		match, err := p.cursor.Next(&reused)
		if match == nil || err != nil {
			return err
		}
		visit(postingOf(match))
	}
}

func (p postings) VisitAmong(documents []int, visit func(fulltext.Posting)) error {
	var (
		reused index.TermFieldDoc
		wanted index.IndexInternalID
	)
	current := fulltext.Posting{Document: -1}
	for _, document := range documents {
		if current.Document < document {
			wanted = index.NewIndexInternalID(wanted, uint64(document))
			match, err := p.cursor.Advance(wanted, &reused)
			if match == nil || err != nil {
				return err
			}
			current = postingOf(match)
		}
		if current.Document == document {
			visit(current)
		}
	}
	return nil
}

func postingOf(match *index.TermFieldDoc) fulltext.Posting {
	// The norm is 1/√terms as a float32, which gives back up to millions exactly.
	terms := int(math.Round(1 / (match.Norm * match.Norm)))
	return fulltext.Posting{Document: int(match.ID.Value()), Count: int(match.Freq), Length: terms - 1}
}
