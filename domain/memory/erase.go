package memory

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/event"
	"sbox/ports"
)

// erase clears the files of what the last purge took out of the records, unless that has
// been done.
func (m *Memory) erase(ctx context.Context) error {
	var removals []ports.Vector
	var withdrawn []Adapter
	var state head
	err := m.View(ctx, func(v View) (err error) {
		if state, err = v.head(); err != nil || state.Erasing == 0 {
			return err
		}
		if removals, err = v.purgedVectors(state.Erasing); err == nil {
			withdrawn, err = v.withdrawn()
		}
		return err
	})
	if err != nil || state.Erasing == 0 {
		return err
	}
	err = errors.Join(m.store.Erase(ctx), m.words.rebuild(ctx, m), m.dropVectors(ctx, removals))
	for _, adapter := range withdrawn {
		err = errors.Join(err, m.adapters.Delete(ctx, adapter.Digest))
	}
	if err != nil {
		return fmt.Errorf("clear the box's files of what was purged, which is tried again when it is next opened: %w", err)
	}
	return m.Update(ctx, func(c *Change) error {
		c.head.Erasing = 0
		return nil
	})
}

func (v View) purgedVectors(sequence uint64) (removals []ports.Vector, _ error) {
	purged, err := get[event.Event](v.reader, journalTable, ordinal(sequence))
	if err != nil {
		return nil, err
	}
	documents, err := v.documents(purged)
	for _, document := range documents {
		removals = append(removals, ports.Vector{Shelf: document.Shelf, ID: document.ID})
	}
	return removals, err
}

// withdrawn returns the adapters that were withdrawn, and whose files no other has.
func (v View) withdrawn() ([]Adapter, error) {
	every, err := all[Adapter](v.reader, adaptersTable)
	return slices.DeleteFunc(slices.Clone(every), func(a Adapter) bool {
		return slices.ContainsFunc(every, func(other Adapter) bool { return !other.Withdrawn && other.Digest == a.Digest })
	}), err
}

// dropVectors needs no embedder. It leaves the index's position, so that what remains of a
// shortened passage is embedded when the index next catches up.
func (m *Memory) dropVectors(ctx context.Context, removals []ports.Vector) error {
	if m.vectors == nil {
		return nil
	}
	position, _, err := m.vectors.Position()
	if err != nil || position.Sequence == 0 {
		return err
	}
	return m.vectors.Apply(ctx, removals, position)
}
