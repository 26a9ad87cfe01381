package memory

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"sbox/domain/event"
	"sbox/ports"
)

// shelf holds each chunk of all that the learner was told. What is verified, outdated or
// retired is read from the store at each search, so no such change costs an embedding.
const shelf = "told"

// SaidShelf holds each turn of chat, and is searched by words alone.
const SaidShelf = "said"

const (
	// textBatch and vectorBatch bound the documents in one write to an index, and so
	// what an interruption loses.
	textBatch, vectorBatch = 8000, 512
	// longestLag is how many events without documents an index may trail by. It saves a
	// write for each question.
	longestLag = 256
)

// A follower keeps an index in step with the journal.
type follower struct {
	// position returns how far the index has got, and reset empties it.
	position func(context.Context) (ports.Position, error)
	reset    func(context.Context) error
	apply    func(context.Context, []ports.Document, ports.Position) error
	batch    int
	// progress, if set, is shown a long way to go.
	progress ports.Progress

	// mu keeps an older state from overtaking a newer one into the index.
	mu sync.Mutex
	// applied is the index's position, and seen the last event that was read. Both are
	// zero until the index has been held against the journal.
	applied, seen ports.Position
}

func textFollower(index ports.TextIndex) *follower {
	position := func(context.Context) (ports.Position, error) { return index.Position() }
	return &follower{position: position, reset: index.Reset, apply: index.Apply, batch: textBatch}
}

// catchUp indexes what the journal has recorded since the index's position.
func (f *follower) catchUp(ctx context.Context, m *Memory) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := m.View(ctx, func(v View) error {
		head, err := v.head()
		if err == nil && f.seen.Sequence == 0 {
			err = f.resume(ctx, v)
		}
		if err != nil || f.seen == head.Position {
			return err
		}
		return f.read(ctx, v, head.Sequence-f.seen.Sequence)
	})
	if err != nil {
		f.seen = ports.Position{}
	}
	return err
}

// resume finds the index's position. One that another journal filled starts again.
func (f *follower) resume(ctx context.Context, v View) error {
	position, err := f.position(ctx)
	if err != nil {
		return err
	}
	last, err := getOrZero[event.Event](v.reader, journalTable, ordinal(position.Sequence))
	if err == nil && last.Hash != position.Hash {
		position, err = ports.Position{}, f.reset(ctx)
	}
	f.applied, f.seen = position, position
	return err
}

func (f *follower) read(ctx context.Context, v View, events uint64) error {
	start, report := f.seen.Sequence, func(int64) {}
	if f.progress != nil && events > 2*vectorBatch {
		task := f.progress.Begin("embedding", int64(events), ports.Events)
		defer task.End()
		report = task.Set
	}
	// One batch is applied while the next is read.
	var documents []ports.Document
	applying := make(chan error, 1)
	applying <- nil
	flush := func() error {
		err := <-applying
		if err != nil {
			applying <- nil
			return err
		}
		go func(batch []ports.Document, position ports.Position) {
			err := f.apply(ctx, batch, position)
			report(int64(position.Sequence - start))
			applying <- err
		}(documents, f.seen)
		documents, f.applied = nil, f.seen
		return nil
	}
	err := v.events(start, func(e event.Event) error {
		changed, err := v.documents(e)
		documents, f.seen = append(documents, changed...), ports.Position{Sequence: e.Sequence, Hash: e.Hash}
		if err != nil || len(documents) < f.batch {
			return err
		}
		return flush()
	})
	if err == nil && (len(documents) > 0 || f.seen.Sequence-f.applied.Sequence >= longestLag) {
		err = flush()
	}
	return errors.Join(err, <-applying)
}

// rebuild fills the index again from nothing.
func (f *follower) rebuild(ctx context.Context, m *Memory) error {
	f.mu.Lock()
	f.seen = ports.Position{}
	err := f.reset(ctx)
	f.mu.Unlock()
	if err != nil {
		return err
	}
	return f.catchUp(ctx, m)
}

// documents returns what an index should hold for the episodes and notes that an event added or
// erased.
func (v View) documents(e event.Event) ([]ports.Document, error) {
	documents, err := v.noteDocuments(e)
	if err != nil || e.Kind != event.Taught && e.Kind != event.Answered && e.Kind != event.Purged {
		return documents, err
	}
	for _, id := range e.Episodes {
		ep, err := v.Episode(id)
		if err != nil {
			return nil, err
		}
		if ep.Chat != nil && ep.Said != nil {
			documents = append(documents, ports.Document{Shelf: SaidShelf, ID: id, Text: ep.Seen + "\n" + ep.Guarded().Said.Text})
		}
		if ep.Told() == "" && e.Kind != event.Purged {
			continue
		}
		for n := range ep.Pieces() {
			passage, err := v.passage(ep, n)
			if err != nil {
				return nil, err
			}
			documents = append(documents, ports.Document{Shelf: shelf, ID: passage.ID, Text: passage.Described(passage.Facts)})
		}
	}
	return documents, nil
}

func (m *Memory) catchUp(ctx context.Context) error {
	if err := m.words.catchUp(ctx, m); err != nil {
		return fmt.Errorf("update the text index: %w", err)
	}
	return nil
}

// ByWords returns the ids of the passages that best match a query by BM25. They may be
// of any standing: [View.Passage] has the last word.
func (m *Memory) ByWords(ctx context.Context, query string, limit int) ([]ports.Hit, error) {
	hits, err := m.text.Search(ctx, ports.Query{Shelf: shelf, Text: query, Limit: limit})
	if err != nil {
		return nil, fmt.Errorf("search the text index: %w", err)
	}
	return hits, nil
}

// Shelved returns the ids on a shelf of notes or turns that best match some words and, if it is asked to, the meaning of a text.
func (m *Memory) Shelved(ctx context.Context, shelf, keywords, text string, meaning bool, limit int) (byWords, byMeaning []ports.Hit, err error) {
	if byWords, err = m.text.Search(ctx, ports.Query{Shelf: shelf, Text: keywords, Limit: limit}); err == nil && meaning {
		byMeaning, err = m.nearest(ctx, shelf, text, limit)
	}
	return byWords, byMeaning, err
}
