package main

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"sbox/domain/notebook"
)

// moves has the status that each verb gives a note.
var moves = map[string]notebook.Status{
	"forget": notebook.Retired, "drop": notebook.Retired, "cancel": notebook.Retired, "restore": notebook.Active, "approve": notebook.Active,
	"resume": notebook.Active, "pause": notebook.Paused, "done": notebook.Done,
}

// notes lists or edits those of a kind.
func (c *chat) notes(ctx context.Context, kind notebook.Kind, text string) error {
	verb, rest := word(text)
	digits, wording := word(rest)
	number, numberErr := strconv.Atoi(strings.TrimPrefix(digits, "#"))
	status, moved := moves[verb]
	var n notebook.Note
	var err error
	switch {
	case rest == "" && (verb == "" || verb == "all" || verb == "retired" || verb == "dropped"):
		return c.listNotes(ctx, kind, verb)
	case kind == notebook.Feature && (verb == "add" || verb == "edit"):
		return usagef("a feature comes from a conversation; say what you find the learner to be")
	case verb == "add":
		n, err = c.Add(ctx, kind, rest)
	case numberErr != nil || !moved && verb != "show" && verb != "edit" || verb != "edit" && wording != "" || kind != notebook.Project && (verb == "pause" || verb == "done"):
		return usagef("that is no way to use /%ss; /help lists them", kind.Name())
	default:
		if n, err = c.Note(ctx, kind, number); err == nil && moved {
			n, err = c.Move(ctx, n, status)
		} else if err == nil && verb == "edit" {
			n, err = c.Edit(ctx, n, wording)
		}
	}
	if err != nil {
		return err
	}
	shown := c.listed(n)
	if _, more, _ := strings.Cut(n.Whole(c.Clock.Now()), "\n"); verb == "show" {
		shown += fmt.Sprintf("\n%s\n  written by the %s, %s", more, n.By, notebook.Relative(n.Created, c.Clock.Now()))
		if len(n.Tools) > 0 {
			shown += ", with " + notebook.Listed(n.Tools)
		}
	}
	c.emit(n, strings.ReplaceAll(shown, "\n\n", "\n"))
	return nil
}

func (c *chat) listNotes(ctx context.Context, kind notebook.Kind, which string) error {
	const latest = 8
	notes, err := c.Notes(ctx, kind)
	switch which {
	case "retired", "dropped":
		notes = notebook.Among(notes, notebook.Retired)
	case "":
		notes = notebook.Among(notes, notebook.Active, notebook.Proposed, notebook.Paused)
	}
	var lines []string
	for _, n := range notes {
		if lines = append(lines, c.listed(n)); kind == notebook.Summary {
			lines = append(lines[len(lines)-1:], lines[:len(lines)-1]...)
		}
	}
	if kind == notebook.Summary && which == "" {
		notes, lines = notes[max(0, len(notes)-latest):], lines[:min(len(lines), latest)]
	}
	c.emit(map[string]any{kind.Name() + "s": append([]notebook.Note{}, notes...)}, cmp.Or(strings.Join(lines, "\n"), "There are none."))
	return err
}
