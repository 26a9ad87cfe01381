package app

import (
	"context"
	"errors"

	"sbox/domain/consolidate"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
)

// Target sorts names into the ids of facts or lessons, and texts.
func (b *Box) Target(ctx context.Context, names []string) (target memory.Target, _ error) {
	err := b.learner.Memory.View(ctx, func(v memory.View) error {
		for _, name := range names {
			switch _, err := v.Named(name); {
			case errors.Is(err, ports.ErrInvalid):
				target.Texts = append(target.Texts, name)
			case err != nil:
				return err
			default:
				target.IDs = append(target.IDs, name)
			}
		}
		return nil
	})
	return target, err
}

// Matching returns the facts that [Box.Retire] would be given to forget a target.
func (b *Box) Matching(ctx context.Context, target memory.Target) ([]fact.Fact, error) {
	return b.view(ctx, func(v memory.View) ([]fact.Fact, error) { return v.Matching(target) })
}

// Purge is [memory.Memory.Purge], after which summaries are written again.
func (b *Box) Purge(ctx context.Context, target memory.Target, approve func(memory.Purged) bool) (memory.Purged, error) {
	approved := false
	purged, err := b.learner.Memory.Purge(ctx, target, func(p memory.Purged) bool {
		approved = approve(p)
		return approved
	})
	if err == nil && approved {
		_, err = consolidate.Distil(context.WithoutCancel(ctx), b.learner.Memory)
	}
	return purged, err
}
