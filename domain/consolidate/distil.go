// Package consolidate turns experience into lasting form: episodes into facts,
// and verified facts into training for the weights.
package consolidate

import (
	"context"
	"time"

	"sbox/domain/event"
	"sbox/domain/fact"
	"sbox/domain/memory"
)

// Distilled counts what a consolidation did.
type Distilled struct {
	Episodes int `json:"episodes"`
	// Of the facts that those episodes stated, Facts took their place. Merged were
	// duplicates and Superseded were outdated, so neither is read again.
	Facts      int `json:"facts"`
	Merged     int `json:"merged"`
	Superseded int `json:"superseded"`
}

// Distil puts facts in the place of the episodes that stated them. Until then a
// model reads episodes as they happened, repeats and outdated ones too; after it,
// each active fact once. The episodes stay in the store.
func Distil(ctx context.Context, m *memory.Memory) (Distilled, error) {
	var done Distilled
	err := m.Update(ctx, func(c *memory.Change) error {
		var pending []string
		err := c.Pending(func(id string, _ time.Time) error {
			pending = append(pending, id)
			return nil
		})
		if err != nil || len(pending) == 0 {
			return err
		}
		for _, id := range pending {
			if err := done.distil(c, id); err != nil {
				return err
			}
		}
		return c.Journal(event.Consolidated, done)
	})
	return done, err
}

func (d *Distilled) distil(c *memory.Change, episode string) error {
	e, err := c.Episode(episode)
	if err != nil {
		return err
	}
	for _, id := range e.Facts {
		f, err := c.Fact(id)
		if err != nil {
			return err
		}
		if f.Consolidated {
			continue
		}
		switch f.Consolidated = true; f.Status {
		case fact.Active:
			d.Facts++
		case fact.Merged:
			d.Merged++
		case fact.Superseded:
			d.Superseded++
		}
		if err := c.PutFact(f); err != nil {
			return err
		}
	}
	d.Episodes++
	e.Distilled = true
	return c.PutEpisode(e)
}
