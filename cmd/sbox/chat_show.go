package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"sbox/adapters/render"
	"sbox/app"
	"sbox/domain/dialogue"
	"sbox/domain/episode"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

func (c *chat) line(text string) {
	c.endLine()
	fmt.Fprintln(c.editor, printable(text))
}

// printable keeps a text's lines, and nothing in it that could steer the terminal.
func printable(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = render.Printable(line)
	}
	return strings.Join(lines, "\n")
}

func (c *chat) stream(piece string) {
	fmt.Fprint(c.editor, printable(piece))
	c.midLine = !strings.HasSuffix(piece, "\n")
}

func (c *chat) endLine() {
	if c.midLine {
		c.stream("\n")
	}
}

// emit writes a result: as a line of JSON under --json, and else as some text, if there is any.
func (c *chat) emit(result any, text string) {
	if c.json {
		encoder := json.NewEncoder(c.editor)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(result) // It is plain data, and a closed pipe ends the process.
	} else if text != "" {
		c.line(strings.TrimRight(text, "\n"))
	}
}

func (c *chat) showReply(r dialogue.Reply) {
	if c.json {
		r.Text = r.Said()
		c.emit(r, "")
		return
	}
	if r.Streamed && r.Hedge != "" {
		c.stream(" " + r.Hedge)
	} else if r.Said() != "" && (!r.Streamed || r.Text == episode.Refusal && r.RawModel != nil && strings.TrimSpace(*r.RawModel) != r.Text) {
		c.line(r.Said())
	}
	if r.Said() != "" {
		c.aside("source: %s", sourceOf(r))
	}
	for _, learned := range r.Learned {
		switch quoted := r.Source == episode.Memory && strings.HasPrefix(r.Text, "Noted."); {
		case !learned.Verified:
			c.aside("kept, unverified: %s", learned.Text)
		case !quoted:
			c.aside("remembered: %s", dialogue.Addressed(learned.Text))
		}
		for _, old := range learned.Replaces {
			c.aside("in the place of: %s (/undo takes that back)", dialogue.Addressed(old))
		}
	}
	c.showWeighing(r)
	for _, flag := range r.Flags {
		if flag.Fault != episode.LowConfidence && r.Source != episode.Tool {
			c.aside("flag: %s", flagged(flag))
		}
	}
	for _, notice := range r.Notices {
		c.aside("%s", notice)
	}
}

func flagged(flag episode.Flag) string {
	return strings.TrimRight(strings.TrimSpace(strings.ReplaceAll(string(flag.Fault), "_", " ")+" "+flag.Tool)+": "+notebook.Brief(strings.TrimPrefix(strings.TrimPrefix(flag.Detail, "Failed: "), "Denied: "), 160), ": ")
}

// sourceOf says what an answer rests on.
func sourceOf(r dialogue.Reply) string {
	parts := []string{string(r.Source)}
	add := func(part string) {
		if !strings.Contains(strings.Join(parts, ", ")+",", part+",") {
			parts = append(parts, part)
		}
	}
	for _, call := range r.Calls {
		add(call.Tool)
	}
	for _, evidence := range r.Evidence {
		if turn, told := strings.CutPrefix(evidence.SourceURL, memory.TurnURL); told {
			add(fmt.Sprintf("your turn #%d", episode.Number(turn)))
		} else {
			add("lesson " + cmp.Or(evidence.Lesson, evidence.Fact))
		}
	}
	for _, id := range r.Cited {
		if r.Source != episode.Tool && len(r.Calls) == 0 {
			add(fmt.Sprintf("evidence of turn #%d", episode.Number(id)))
		}
	}
	if r.Sureness != nil {
		add(fmt.Sprintf("%.0f%% sure", 100*r.Sureness.Mean))
	}
	return strings.Join(parts, ", ")
}

func (c *chat) showChores(chores app.Chores) (shown bool) {
	var lines []string
	if chores.Last != nil {
		lines = append(lines, "  Last time "+chores.Last.Line(c.Clock.Now()))
	}
	for i, notes := range [][]notebook.Note{chores.Written, chores.Credited, chores.Retired} {
		for _, n := range notes {
			lines = append(lines, fmt.Sprintf("  %s %s %s", []string{"wrote", "credited", "retired"}[i], n.Kind.Name(), c.listed(n)))
		}
	}
	for _, t := range chores.Tidied {
		lines = append(lines, fmt.Sprintf("  retired fact %s, %q, which %s %q", t.Fact, t.Lost, map[bool]string{true: "repeats", false: "contradicts"}[t.Duplicate], t.Won))
	}
	if chores.Greeting != "" {
		lines = append(lines, chores.Greeting)
	}
	if len(lines) > 0 {
		c.emit(chores, strings.Join(lines, "\n"))
	}
	return len(lines) > 0
}

// listed returns a note's number, and the note.
func (c *chat) listed(n notebook.Note) string {
	text, _, _ := strings.Cut(n.Line(c.Clock.Now()), "\n")
	var about []string
	if n.Status != notebook.Active {
		about = append(about, string(n.Status))
	}
	switch {
	case n.Kind == notebook.Lesson:
		for _, turn := range n.Turns {
			about = append(about, fmt.Sprintf("#%d", episode.Number(turn)))
		}
		about = append(about, fmt.Sprintf("used %d, credited %d, recurred %d", n.Uses, n.Credit, len(n.Recurred)))
	case n.Kind == notebook.Snapshot:
		text = "/diff shows what changed"
	case n.Kind == notebook.Feature:
		if about = append(about, n.Tag); n.Contradiction != "" {
			about = append(about, fmt.Sprintf("you said %q", n.Contradiction))
		}
	case n.Kind == notebook.Project && n.Next != "":
		about = append(about, "next: "+n.Next)
	}
	if len(about) > 0 {
		text += " (" + strings.Join(about, ", ") + ")"
	}
	return fmt.Sprintf("%d. %s", n.Number, text)
}
