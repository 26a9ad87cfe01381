package conviction

import (
	"context"
	"errors"

	"sbox/domain/event"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

// fade forgets the faded episodes, as often as a fold would.
func (h Holder) fade(ctx context.Context, now bool, report *reflection.Report) error {
	if !h.Settings.Episodes {
		return nil
	}
	var turns int
	var marks memory.Marks
	err := h.Memory.View(ctx, func(v memory.View) error {
		var errs [2]error
		turns, errs[0] = v.TurnCount()
		marks, errs[1] = v.Marks()
		return errors.Join(errs[:]...)
	})
	if err != nil || !now && turns-marks.Folded < h.Settings.FoldTurns {
		return err
	}
	var faded []notebook.Note
	err = h.Memory.Update(ctx, func(c *memory.Change) (err error) {
		if faded, err = h.faded(c.View); len(faded) > 0 {
			err = errors.Join(err, mark(c, notebook.Retired, faded...), c.Journal(event.Reflected, map[string]int{"folded": 0, "faded": len(faded)}))
		}
		return errors.Join(err, c.Mark(func(m *memory.Marks) { m.Folded = turns }))
	})
	if err == nil {
		report.Retired = append(report.Retired, faded...)
	}
	return err
}

// faded returns the episodes that are to be forgotten. The latest never is.
func (h Holder) faded(v memory.View) (faded []notebook.Note, _ error) {
	summaries, err := v.Notes(notebook.Summary)
	summaries = notebook.Among(summaries, notebook.Active)
	for _, n := range summaries[:max(0, len(summaries)-1)] {
		score := 0.0
		for i := 0; i < len(n.Turns) && n.Faded(h.Memory.Now(), h.Settings.ForgetDays, score); i++ {
			turn, readErr := v.Episode(n.Turns[i])
			if err = errors.Join(err, readErr); turn.Chat != nil && turn.Chat.Weighing != nil && turn.Chat.Weighing.Admitted {
				score = max(score, turn.Chat.Weighing.Score)
			}
		}
		if n.Faded(h.Memory.Now(), h.Settings.ForgetDays, score) {
			faded = append(faded, n)
		}
	}
	return faded, err
}
