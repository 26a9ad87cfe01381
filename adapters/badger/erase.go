package badger

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/adapters/internal/overlay"
)

// Erase implements [ports.Store]. No compaction is sure to drop an old key, so it
// rewrites the database, while views and updates wait. It needs room for a copy of
// the store, and changes nothing without.
func (s *Store) Erase(ctx context.Context) error {
	s.state.Lock()
	defer s.state.Unlock()
	defer context.AfterFunc(ctx, s.wake)()
	// New views still start meanwhile, since a running one may be waiting for them.
	for s.running > 0 && ctx.Err() == nil {
		s.idle.Wait()
	}
	if err := errors.Join(ctx.Err(), s.usable()); err != nil {
		return err
	}
	err := errors.Join(s.sweep(), s.needSpace(s.tablesSize()))
	if err == nil {
		err = s.rewrite(ctx, slices.Values([]overlay.Entry{}), s.committed)
	}
	if err != nil {
		return fmt.Errorf("erase what was deleted from the store in %s: %w", s.dir, err)
	}
	return nil
}

func (s *Store) wake() {
	s.state.Lock()
	defer s.state.Unlock()
	s.idle.Broadcast()
}
