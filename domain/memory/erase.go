package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/event"
	"sbox/ports"
)

// erase clears the files of what purges took out of the records, unless that has been done.
func (m *Memory) erase(ctx context.Context) error {
	var withdrawn []Adapter
	var state head
	err := m.View(ctx, func(v View) (err error) {
		if state, err = v.head(); err == nil && state.Erasing > 0 {
			withdrawn, err = v.withdrawn()
		}
		return err
	})
	if err != nil || state.Erasing == 0 {
		return err
	}
	err = errors.Join(m.store.Erase(ctx), m.words.rebuild(ctx, m), m.dropVectors(ctx, state.Erasing))
	for _, adapter := range withdrawn {
		err = errors.Join(err, m.adapters.Delete(ctx, adapter.Digest))
	}
	if err != nil {
		return fmt.Errorf("clear the box's files of what was purged, which is tried again when it is next opened: %w", err)
	}
	return m.Update(ctx, func(c *Change) error {
		// Another purge may have come meanwhile.
		c.head.Erasing = 0
		return c.events(state.Sequence, func(e event.Event) error {
			if e.Kind == event.Purged {
				c.head.Erasing = cmp.Or(c.head.Erasing, e.Sequence)
			}
			return nil
		})
	})
}

// withdrawn returns the adapters that were withdrawn, and whose files no other has.
func (v View) withdrawn() ([]Adapter, error) {
	every, err := all[Adapter](v.reader, adaptersTable)
	return slices.DeleteFunc(slices.Clone(every), func(a Adapter) bool {
		return a.Digest == "" || slices.ContainsFunc(every, func(other Adapter) bool { return !other.Withdrawn && other.Digest == a.Digest })
	}), err
}

// dropVectors removes those of the purges from an event on that the index has yet to meet. It
// needs no embedder, and leaves the index's position, so that what remains of a shortened
// passage is embedded when the index next catches up.
func (m *Memory) dropVectors(ctx context.Context, from uint64) error {
	if m.vectors == nil {
		return nil
	}
	if m.meanings != nil {
		m.meanings.mu.Lock()
		defer m.meanings.mu.Unlock()
	}
	position, _, err := m.vectors.Position()
	if err != nil || position.Sequence == 0 {
		return err
	}
	var removals []ports.Vector
	err = m.View(ctx, func(v View) error {
		return v.events(max(from-1, position.Sequence), func(e event.Event) error {
			if e.Kind != event.Purged {
				return nil
			}
			documents, err := v.documents(e)
			for _, document := range documents {
				removals = append(removals, ports.Vector{Shelf: document.Shelf, ID: document.ID})
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	return m.vectors.Apply(ctx, removals, position)
}
