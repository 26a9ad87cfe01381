package conviction

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/event"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

// Fold writes the insights into a new snapshot, finds features and forgets faded episodes: if told to, if so many turns have passed, or if
// the snapshot states a side that a belief no longer has. With beliefs off it only forgets. It adds what it did to a report.
func (h Holder) Fold(ctx context.Context, now bool, report *reflection.Report) error {
	const fewestForInterest = 3
	if !h.Settings.Beliefs {
		return h.fade(ctx, now, report)
	}
	s, err := h.Self(ctx)
	since := s.moment.Turns - s.marks.Folded
	if err != nil || !now && since < h.Settings.FoldTurns && !s.outdated() {
		return err
	}
	turns, err := h.Weighed(ctx, s)
	found, contradicted, helpErr := h.helped(ctx, s, turns[max(0, len(turns)-since):])
	snapshot, writeErr := h.narrate(ctx, s)
	if err = errors.Join(err, helpErr, writeErr); err != nil {
		return err
	}
	for _, t := range Topics(turns) {
		if len(t.earnest) >= fewestForInterest {
			found = append(found, feature("preferences/interests", "I take an interest in "+t.Topic+".", t.Topic, t.earnest[:fewestForInterest]...))
		}
	}
	var written, faded []notebook.Note
	err = h.Memory.Update(ctx, func(c *memory.Change) error {
		var errs [3]error
		if written, errs[0] = adopt(c, false, found...); snapshot.Text != s.Snapshot.Text || s.outdated() {
			snapshot, errs[1] = c.PutNote(snapshot)
			written = append(written, snapshot)
		}
		faded, errs[2] = h.faded(c.View)
		return errors.Join(errors.Join(errs[:]...), mark(c, notebook.Done, s.Insights...), mark(c, notebook.Retired, slices.Concat(contradicted, faded)...),
			c.Mark(func(m *memory.Marks) { m.Folded = s.moment.Turns }), c.Journal(event.Reflected, map[string]int{"folded": len(s.Insights), "faded": len(faded)}))
	})
	if err == nil {
		report.Written, report.Retired = append(report.Written, written...), slices.Concat(report.Retired, contradicted, faded)
	}
	return err
}

func (s Self) outdated() bool {
	sides := map[string]int{}
	for _, stance := range s.Beliefs {
		if _, stated := s.Snapshot.Sides[stance.Topic]; stated {
			sides[stance.Topic] = stance.Side()
		}
	}
	return !maps.Equal(sides, s.Snapshot.Sides)
}

// narrate returns the next snapshot. It is written from the records each time, and never from the last one, so that nothing wears away. The strongest
// beliefs go in first, and the helper's wording is taken only if it states each of them, on its side.
func (h Holder) narrate(ctx context.Context, s Self) (notebook.Note, error) {
	const instruction, latest = "As the assistant, turn these into one short paragraph about yourself, in the first person. Keep every view, and add nothing.", 12
	snapshot := notebook.Note{Kind: notebook.Snapshot, Status: notebook.Active, Text: notebook.Seed, By: notebook.ByRules, Sides: map[string]int{}}
	add := func(sentence string, room int, turns ...string) bool {
		fits := len(snapshot.Text)+len(sentence) < room && !strings.Contains(snapshot.Text, sentence)
		if fits {
			snapshot.Text, snapshot.Turns = snapshot.Text+" "+sentence, append(snapshot.Turns, turns...)
		}
		return fits
	}
	strongest := slices.SortedStableFunc(slices.Values(s.Beliefs), func(a, b belief.Stance) int { return cmp.Compare(math.Abs(b.Position), math.Abs(a.Position)) })
	for _, stance := range strongest {
		if stance.Side() != 0 && add(stance.Sentence(), notebook.SnapshotLength*3/4, stance.Supporting[0]) {
			snapshot.Sides[stance.Topic] = stance.Side()
		}
	}
	var insights []notebook.Note
	err := h.Memory.View(ctx, func(v memory.View) (err error) {
		insights, err = v.Notes(notebook.Insight)
		return err
	})
	insights = notebook.Among(insights, notebook.Active, notebook.Done)
	for _, n := range insights[max(0, len(insights)-latest):] {
		add(n.Text, notebook.SnapshotLength, n.Turns...)
	}
	if err != nil || snapshot.Text == notebook.Seed {
		return snapshot, err
	} else if len(s.Insights) == 0 && maps.Equal(snapshot.Sides, s.Snapshot.Sides) && s.Snapshot.By == notebook.ByHelper {
		return s.Snapshot, nil
	}
	records := words.Sentences(snapshot.Text)
	reply, err := h.Helper.Ask(ctx, h.Memory, reflection.Request{
		Purpose: "snapshot", Instruction: instruction, Records: records, Cites: snapshot.Turns, Tokens: notebook.SnapshotLength / 4, Least: h.Settings.HelperTokens,
	})
	sentences := words.Sentences(reply)
	sound := len(sentences) > 0 && len(reply) <= notebook.SnapshotLength && !slices.ContainsFunc(sentences, func(sentence string) bool { return !reflection.Faithful(sentence, records) })
	for topic, side := range snapshot.Sides {
		at := slices.IndexFunc(sentences, func(sentence string) bool { return evidence.Mentions(sentence, topic) })
		sound = sound && at >= 0 && evidence.Direction(sentences[at], topic) == side
	}
	if sound {
		snapshot.Text, snapshot.By = strings.Join(sentences, " "), notebook.ByHelper
	}
	return snapshot, err
}

// Diff returns the sentences that the latest snapshot dropped and gained.
func (h Holder) Diff(ctx context.Context) (removed, added []string, _ error) {
	texts := []string{notebook.Seed, notebook.Seed}
	err := h.Memory.View(ctx, func(v memory.View) error {
		snapshots, err := v.Notes(notebook.Snapshot)
		for _, n := range notebook.Among(snapshots, notebook.Active) {
			texts = []string{texts[1], n.Text}
		}
		return err
	})
	only := func(in, other string) []string {
		return slices.DeleteFunc(append([]string{}, words.Sentences(in)...), func(sentence string) bool { return strings.Contains(other, sentence) })
	}
	return only(texts[0], texts[1]), only(texts[1], texts[0]), err
}
