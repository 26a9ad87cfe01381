// Package consolidate turns experience into lasting form: episodes into facts, links and
// summaries, and verified facts into training for the weights.
package consolidate

import (
	"cmp"
	"context"
	"maps"
	"slices"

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
	// Links join facts to concepts, and Summaries were written or changed.
	Links     int `json:"links"`
	Summaries int `json:"summaries"`
	// Contradictions were settled by retiring one side.
	Contradictions []memory.Conflict `json:"contradictions,omitempty"`
}

// Distil puts facts in the place of the episodes that stated them. Until then a model reads
// episodes as they happened, repeats and outdated ones too; after it, each active fact once.
// It then goes over whatever has changed: it links concepts, retires the losing side of each
// contradiction, and writes summaries. The episodes stay in the store.
func Distil(ctx context.Context, m *memory.Memory) (Distilled, error) {
	var d distilling
	err := m.Update(ctx, func(c *memory.Change) (err error) {
		d = distilling{Change: c, concepts: map[string]*concept{}}
		taught, changed, err := d.news()
		if err != nil {
			return err
		}
		if d.Episodes, _, err = c.Waiting(); err != nil || d.Episodes+len(changed) == 0 {
			return err
		}
		for _, id := range changed {
			if err := d.note(id, taught[id]); err != nil {
				return err
			}
		}
		for _, key := range slices.Sorted(maps.Keys(d.concepts)) {
			if err := cmp.Or(ctx.Err(), d.review(d.concepts[key])); err != nil {
				return err
			}
		}
		return c.Distil(d.Distilled)
	})
	return d.Distilled, err
}

type distilling struct {
	*memory.Change
	Distilled
	// concepts are those that a changed fact concerns, by key.
	concepts map[string]*concept
}

type concept struct {
	name string
	// changed has the ids of the last few of those facts.
	changed []string
	// tagged is true if the concept is a lesson's own, and not only a subject.
	tagged bool
}

// news returns the ids of the facts that have changed since the last consolidation, and which
// of them are new.
func (d *distilling) news() (taught map[string]bool, changed []string, _ error) {
	taught = map[string]bool{}
	err := d.Unreviewed(func(e event.Event) error {
		for _, id := range e.Facts {
			if _, seen := taught[id]; !seen && e.Kind != event.Used {
				taught[id], changed = false, append(changed, id)
			}
			// A purged fact can be taught again, so that need not be its first event.
			if e.Kind == event.Taught {
				taught[id] = true
			}
		}
		return nil
	})
	return taught, changed, err
}

func (d *distilling) note(id string, isNew bool) error {
	f, err := d.Fact(id)
	if err != nil || f.Status == fact.Purged {
		return err
	}
	for i, name := range append([]string{f.Subject}, f.Tags...) {
		if name == "" {
			continue
		}
		key := fact.SubjectKey(name)
		c := cmp.Or(d.concepts[key], &concept{name: name})
		c.changed, c.tagged = append(c.changed[max(0, len(c.changed)-mostReviewed):], id), c.tagged || i > 0
		d.concepts[key] = c
	}
	if !isNew {
		return nil
	}
	switch f.Status {
	case fact.Active:
		d.Facts++
	case fact.Merged:
		d.Merged++
	case fact.Superseded:
		d.Superseded++
	}
	links, err := d.Link(f)
	d.Links += links
	return err
}
