package memory

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/ports"
)

// The index's shelves.
const (
	// trustedShelf holds the facts that may be quoted.
	trustedShelf = "trusted"
	// readingShelf holds what the model may read: each episode until it is
	// distilled, and from then on those of its facts that are active.
	readingShelf = "reading"

	factPrefix, episodePrefix = "fact/", "episode/"
)

// batchSize bounds the documents in one write to the index.
const batchSize = 8000

func readable(e episode.Episode) bool { return e.Told() != "" && !e.Distilled }

// catchUp indexes what the journal has recorded since the index's position. An
// index that another journal filled starts again.
func (m *Memory) catchUp(ctx context.Context) error {
	m.indexing.Lock()
	defer m.indexing.Unlock()
	err := m.View(ctx, func(v View) error {
		position, err := m.resumeFrom(ctx, v)
		if err != nil {
			return err
		}
		var documents []ports.Document
		applied := position
		flush := func() error {
			batch := documents
			documents, applied = nil, position
			return m.index.Apply(ctx, batch, position)
		}
		err = v.events(position.Sequence, func(e event.Event) error {
			changed, err := v.documents(e)
			documents, position = append(documents, changed...), ports.Position{Sequence: e.Sequence, Hash: e.Hash}
			if err != nil || len(documents) < batchSize {
				return err
			}
			return flush()
		})
		if err != nil || position == applied {
			return err
		}
		return flush()
	})
	if err != nil {
		return fmt.Errorf("update the text index: %w", err)
	}
	return nil
}

func (m *Memory) resumeFrom(ctx context.Context, v View) (ports.Position, error) {
	position, err := m.index.Position()
	if err != nil || position.Sequence == 0 {
		return position, err
	}
	last, err := getOrZero[event.Event](v.reader, journalTable, ordinal(position.Sequence))
	if err != nil || last.Hash == position.Hash {
		return position, err
	}
	return ports.Position{}, m.index.Reset(ctx)
}

// documents returns what the index should hold for the records of an event.
func (v View) documents(e event.Event) ([]ports.Document, error) {
	var documents []ports.Document
	shelve := func(shelf, id, text string, wanted bool) {
		if !wanted {
			text = ""
		}
		documents = append(documents, ports.Document{Shelf: shelf, ID: id, Text: text})
	}
	for _, id := range e.Facts {
		f, err := v.Fact(id)
		if err != nil {
			return nil, err
		}
		text := searchText(f)
		shelve(trustedShelf, factPrefix+id, text, f.Trusted())
		shelve(readingShelf, factPrefix+id, text, f.Status == fact.Active && f.Consolidated)
	}
	for _, id := range e.Episodes {
		ep, err := v.Episode(id)
		if err != nil {
			return nil, err
		}
		shelve(readingShelf, episodePrefix+id, ep.Told(), readable(ep))
	}
	return documents, nil
}

// searchText returns a fact's sentence, and whatever else it can be found by.
func searchText(f fact.Fact) string {
	text := f.Text
	for _, more := range append([]string{f.Subject, f.Relation, f.Question}, f.Tags...) {
		if !strings.Contains(strings.ToLower(text), strings.ToLower(more)) {
			text += "\n" + more
		}
	}
	return text
}

// Trusted returns the verified, active facts that best match a query.
func (m *Memory) Trusted(ctx context.Context, query string, limit int) ([]fact.Fact, error) {
	var facts []fact.Fact
	err := m.search(ctx, ports.Query{Shelf: trustedShelf, Text: query, Limit: limit}, func(v View, hit ports.Hit) error {
		f, err := v.Fact(strings.TrimPrefix(hit.ID, factPrefix))
		if f.Trusted() {
			facts = append(facts, f)
		}
		return err
	})
	return facts, err
}

// A Passage is a text that matches a query, and how well.
type Passage struct {
	episode.Evidence
	Score float64
}

// Reading returns the episodes and consolidated facts that best match a query.
func (m *Memory) Reading(ctx context.Context, query string, limit int) ([]Passage, error) {
	var found []Passage
	err := m.search(ctx, ports.Query{Shelf: readingShelf, Text: query, Limit: limit}, func(v View, hit ports.Hit) error {
		if id, ok := strings.CutPrefix(hit.ID, factPrefix); ok {
			f, err := v.Fact(id)
			if f.Status == fact.Active {
				found = append(found, Passage{episode.Cite(f), hit.Score})
			}
			return err
		}
		e, err := v.Episode(strings.TrimPrefix(hit.ID, episodePrefix))
		evidence := episode.Evidence{Episode: e.ID, Lesson: e.Source.Lesson, Text: e.Told(), SourceURL: e.Source.URL}
		if readable(e) {
			found = append(found, Passage{evidence, hit.Score})
		}
		return err
	})
	return found, err
}

// search reads each hit from the store, which has the last word: the index may
// trail an update that is under way.
func (m *Memory) search(ctx context.Context, query ports.Query, read func(View, ports.Hit) error) error {
	hits, err := m.index.Search(ctx, query)
	if err != nil {
		return fmt.Errorf("search the text index: %w", err)
	}
	return m.View(ctx, func(v View) error {
		for _, hit := range hits {
			err = errors.Join(err, read(v, hit))
		}
		return err
	})
}
