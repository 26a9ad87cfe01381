package reflection

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

// mostReviewed bounds the turns that one reflection looks back over, and mostShown those that a helper reads.
const mostReviewed, mostShown = 500, 12

// draw returns the lessons of the flagged turns since the last reflection, the gravest first.
func (r Reflector) draw(ctx context.Context, p progress) (lessons []notebook.Note, _ error) {
	var turns []episode.Episode
	err := r.Memory.View(ctx, func(v memory.View) (err error) {
		// The last turn that was reviewed may have been corrected since.
		turns, err = v.Turns(max(p.Reflected-1, p.turns-mostReviewed), p.turns)
		return err
	})
	if p.Reflected > 0 && len(turns) > 0 && (p.turns == p.Reflected || !turns[0].Chat.Has(episode.Corrected)) {
		turns = turns[1:]
	}
	turns = slices.DeleteFunc(turns, func(turn episode.Episode) bool { return len(turn.Chat.Flags) == 0 })
	if err != nil || len(turns) == 0 {
		return nil, err
	}
	for i := range turns {
		turns[i] = turns[i].Guarded()
	}
	slices.Reverse(turns)
	slices.SortStableFunc(turns, func(a, b episode.Episode) int {
		_, rankA := notebook.Gravest(a)
		_, rankB := notebook.Gravest(b)
		return rankA - rankB
	})
	if lessons, err = r.helped(ctx, turns[:min(len(turns), mostShown)]); err != nil {
		return nil, err
	}
	for _, turn := range turns {
		lesson, ok := notebook.Draw(turn)
		if !ok || slices.ContainsFunc(lessons, func(n notebook.Note) bool { return slices.Contains(n.Turns, turn.ID) }) {
			continue
		}
		if i := slices.IndexFunc(lessons, lesson.Repeats); i >= 0 {
			lessons[i].Turns = append([]string{turn.ID}, lessons[i].Turns...)
		} else {
			lessons = append(lessons, lesson)
		}
	}
	return lessons, nil
}

var (
	citation = regexp.MustCompile(`\s*\(?((?:#\d+[, ]*)+)\)?\.?$`)
	number   = regexp.MustCompile(`\d+`)
)

// helped returns the helper's lessons that cite only turns that it was shown.
func (r Reflector) helped(ctx context.Context, turns []episode.Episode) (lessons []notebook.Note, _ error) {
	const instruction = `These turns of yours were flagged. A flag is a hint, and a turn that was fine teaches nothing. Write at most three lessons ` +
		`about your own behaviour, specific enough to act on, and none that is a fact about the owner. Write each on one line, with the turns that it comes from:` +
		"\nLESSON: When ..., do ... (#12)"
	records := Transcript(turns)
	for i, turn := range turns {
		for _, flag := range turn.Chat.Flags {
			records[i] += strings.TrimRight(fmt.Sprintf(" | flag: %s %s %s", flag.Fault, flag.Tool, notebook.Brief(flag.Detail, notebook.LongestText/2)), " ")
		}
	}
	reply, err := r.Helper.Ask(ctx, r.Memory, Request{
		Purpose: "lessons", Instruction: instruction, Records: records, Cites: IDs(turns), Tokens: 200, Least: r.Settings.HelperTokens,
	})
	lines, _ := Labelled(reply, "LESSON:")
	for _, line := range lines {
		cited := citation.FindStringSubmatch(line)
		if cited == nil {
			continue
		}
		lesson := notebook.Note{Kind: notebook.Lesson, Text: notebook.Brief(strings.TrimSuffix(line, cited[0]), notebook.LongestText), By: notebook.ByHelper}
		sound := !strings.Contains(lesson.Text, "...") && Faithful(lesson.Text, records)
		for _, digits := range number.FindAllString(cited[1], -1) {
			n, _ := strconv.ParseUint(digits, 10, 64)
			i := slices.IndexFunc(turns, func(turn episode.Episode) bool { return turn.ID == episode.ID(n) })
			if sound = sound && i >= 0; sound {
				drawn, _ := notebook.Draw(turns[i])
				lesson.Turns, lesson.Cause, lesson.Topic = append(lesson.Turns, turns[i].ID), drawn.Cause, drawn.Topic
			}
		}
		if sound {
			lessons = append(lessons, lesson)
		}
	}
	return lessons, err
}

// Flag puts a flag on a turn, and records it against each lesson that was to prevent that. It leaves the turn for the caller to store.
func Flag(c *memory.Change, turn episode.Episode, flags ...episode.Flag) error {
	if turn.Chat.Flags = append(turn.Chat.Flags, flags...); len(flags) == 0 {
		return nil
	}
	lessons, err := c.Notes(notebook.Lesson)
	for _, lesson := range lessons {
		if err == nil && slices.ContainsFunc(flags, func(flag episode.Flag) bool { return lesson.Recurs(turn, flag) }) {
			lesson.Recurred = append(lesson.Recurred, turn.ID)
			_, err = c.PutNote(lesson)
		}
	}
	return err
}
