// Package memory keeps a learner's lessons, episodes, facts and journal in a
// store, and keeps its indexes in step with them.
package memory

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"sbox/domain/event"
	"sbox/ports"
)

// A Memory is safe for concurrent use. It does not own its box.
type Memory struct {
	store    ports.Store
	text     ports.TextIndex
	adapters ports.Blobs
	clock    ports.Clock
	// vectors and embedder may be nil.
	vectors  ports.VectorIndex
	embedder ports.Embedder
	// words and meanings follow the journal for the two indexes.
	words, meanings *follower
	// kept has the vectors of recent queries.
	kept   map[string][]float32
	keptMu sync.Mutex
}

// Open returns the memory in a box, once the text index has caught up with it.
func Open(ctx context.Context, box ports.Box, clock ports.Clock) (*Memory, error) {
	m := &Memory{store: box.Store(), text: box.Text(), vectors: box.Vectors(), adapters: box.Adapters(), clock: clock, words: textFollower(box.Text())}
	if err := m.erase(ctx); err != nil {
		return nil, err
	}
	if err := m.catchUp(ctx); err != nil {
		return nil, err
	}
	return m, nil
}

// Now returns the learner's time.
func (m *Memory) Now() time.Time { return m.clock.Now().UTC() }

// View calls read with the memory as it stands between two updates.
func (m *Memory) View(ctx context.Context, read func(View) error) error {
	return m.store.View(ctx, func(r ports.Reader) error { return read(View{r}) })
}

// Update keeps all that change writes, with its journal events, or nothing.
func (m *Memory) Update(ctx context.Context, change func(*Change) error) error {
	err := m.store.Update(ctx, func(w ports.Writer) error {
		c := &Change{View: View{w}, writer: w, now: m.Now()}
		var err error
		if c.head, err = c.View.head(); err != nil {
			return err
		}
		before := c.head
		if c.head.Sequence == 0 {
			if err := c.Journal(event.Created, map[string]any{"format": "sbox.journal", "version": 1}); err != nil {
				return err
			}
		}
		if err := change(c); err != nil {
			return err
		}
		if len(c.facts)+len(c.episodes) > 0 {
			return fmt.Errorf("%d records were changed without a journal event", len(c.facts)+len(c.episodes))
		}
		if c.head == before {
			return nil
		}
		return put(w, stateTable, headID, c.head)
	})
	if err != nil {
		return err
	}
	// The change is kept by now, so an interruption must not report it as lost.
	return m.catchUp(context.WithoutCancel(ctx))
}

// Record journals one event of a kind for each payload, and changes nothing else.
func Record[T any](ctx context.Context, m *Memory, kind event.Kind, payloads ...T) error {
	return m.Update(ctx, func(c *Change) error {
		for _, payload := range payloads {
			if err := c.Journal(kind, payload); err != nil {
				return err
			}
		}
		return nil
	})
}

// Journal visits every event in order. It fails with [ports.ErrDamaged] where the
// hash chain is broken or stops short, or a payload is gone that no purge erased.
func (m *Memory) Journal(ctx context.Context, visit func(event.Event) error) error {
	return m.View(ctx, func(v View) error { return v.journal(visit) })
}

func (v View) journal(visit func(event.Event) error) error {
	var previous event.Event
	erased := map[uint64]bool{}
	err := v.events(0, func(e event.Event) error {
		if err := e.Follows(previous); err != nil {
			return fmt.Errorf("the box is %w: %w", ports.ErrDamaged, err)
		}
		if previous = e; e.Erased() {
			erased[e.Sequence] = true
		}
		var purged Purged
		if e.Kind == event.Purged && json.Unmarshal(e.Payload, &purged) == nil {
			for _, sequence := range purged.Events {
				delete(erased, sequence)
			}
		}
		return visit(e)
	})
	if err != nil {
		return err
	}
	if len(erased) > 0 {
		return fmt.Errorf("the box is %w: journal event %d has lost its payload", ports.ErrDamaged, slices.Min(slices.Collect(maps.Keys(erased))))
	}
	head, err := v.head()
	if err == nil && head.Hash != previous.Hash {
		err = fmt.Errorf("the box is %w: its journal ends at event %d of %d", ports.ErrDamaged, previous.Sequence, head.Sequence)
	}
	return err
}
