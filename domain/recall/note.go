package recall

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/ports"
)

// A NoteHit is a note that matches a text. Its cosine is 0 if that is not known.
type NoteHit struct {
	notebook.Note
	Cosine float64
}

// Notes returns at most so many active notes of a kind, those that best match a text first.
func (r Recaller) Notes(ctx context.Context, kind notebook.Kind, text string, limit int) (hits []NoteHit, _ error) {
	embedder, _ := r.encoders()
	byWords, byMeaning, err := r.Memory.Shelved(ctx, string(kind), keywords(text), text, embedder != nil, limit)
	if err != nil {
		return nil, err
	}
	err = r.Memory.View(ctx, func(v memory.View) error {
		for _, id := range fused(byWords, byMeaning) {
			n, err := v.Note(id)
			if errors.Is(err, ports.ErrNotFound) || err == nil && n.Status != notebook.Active {
				continue
			} else if err != nil {
				return err
			}
			hits = append(hits, NoteHit{Note: n})
			if i := slices.IndexFunc(byMeaning, func(hit ports.Hit) bool { return hit.ID == id }); i >= 0 {
				hits[len(hits)-1].Cosine = byMeaning[i].Score
			}
		}
		return nil
	})
	return hits[:min(len(hits), limit)], err
}

// Turns returns at most so many turns of chat that have a text's words, the best first.
func (r Recaller) Turns(ctx context.Context, text string, limit int) (turns []episode.Episode, _ error) {
	hits, _, err := r.Memory.Shelved(ctx, memory.SaidShelf, keywords(text), "", false, limit)
	if err != nil {
		return nil, err
	}
	err = r.Memory.View(ctx, func(v memory.View) error {
		for _, hit := range hits {
			if e, err := v.Episode(hit.ID); err != nil {
				return err
			} else if e.Chat != nil {
				turns = append(turns, e)
			}
		}
		return nil
	})
	return turns, err
}
