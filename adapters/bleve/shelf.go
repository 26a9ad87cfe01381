package bleve

import (
	"context"
	"math"
	"strings"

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

// addChange replaces any earlier change to the same document.
func addChange(batch *index.Batch, change ports.Document) {
	prefix := shelfPrefix(change.Shelf)
	words := fulltext.Words(change.Text)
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
	for i, term := range t {
		tokens[i] = &analysis.Token{Term: []byte(term), Position: i + 1}
	}
	return tokens
}

// A shelf reads one shelf's documents from a snapshot of the index.
type shelf struct {
	reader index.IndexReader
	name   string
}

func (s shelf) count(ctx context.Context) (fulltext.Totals, error) {
	postings, err := s.appendPostings(ctx, nil, everyDocument)
	totals := fulltext.Totals{Documents: len(postings)}
	for _, posting := range postings {
		totals.Words += posting.Length
	}
	return totals, err
}

func (s shelf) search(ctx context.Context, totals fulltext.Totals, query ports.Query) ([]ports.Hit, error) {
	ranking := fulltext.Ranking{Totals: totals}
	var postings []fulltext.Posting
	for _, word := range fulltext.QueryWords(query.Text) {
		var err error
		if postings, err = s.appendPostings(ctx, postings[:0], word); err != nil {
			return nil, err
		}
		ranking.Add(postings)
	}
	return ranking.Best(query.Limit, func(number int) (string, error) {
		id, err := s.reader.ExternalID(index.NewIndexInternalID(nil, uint64(number)))
		return strings.TrimPrefix(id, shelfPrefix(s.name)), err
	})
}

func (s shelf) appendPostings(ctx context.Context, postings []fulltext.Posting, term string) ([]fulltext.Posting, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	const withCounts, withNorms, withPlaces = true, true, false
	cursor, err := s.reader.TermFieldReader(ctx, []byte(term), shelfPrefix(s.name), withCounts, withNorms, withPlaces)
	if err != nil {
		return nil, err
	}
	defer func() { _ = cursor.Close() }()
	var reused index.TermFieldDoc
	for {
		match, err := cursor.Next(&reused)
		if match == nil || err != nil {
			return postings, err
		}
		// The norm is 1/√terms as a float32, which gives back up to millions exactly.
		length := int(math.Round(1/(match.Norm*match.Norm))) - 1
		postings = append(postings, fulltext.Posting{
			Document: int(match.ID.Value()), Count: int(match.Freq), Length: length,
		})
	}
}
