package render

import (
	"io"
	"strings"

	"github.com/mattn/go-runewidth"
)

const (
	screenWidth = 110
	indent      = "  "
)

// ruler ignores the locale, so that output is the same everywhere.
var ruler = &runewidth.Condition{StrictEmojiNeutral: true}

// A screen gathers terminal text. Its methods make all text printable.
type screen struct{ text strings.Builder }

func (s *screen) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, s.text.String())
	return err
}

func (s *screen) line(text string) {
	s.text.WriteString(strings.TrimRight(oneLine(text), " ") + "\n")
}

// heading opens a section.
func (s *screen) heading(title, note string) {
	if s.text.Len() > 0 {
		s.line("")
	}
	s.line(joined(": ", title, note))
}

// wrap writes text after a prefix, with later lines indented as far.
func (s *screen) wrap(prefix, text string) {
	line := oneLine(prefix)
	margin := strings.Repeat(" ", min(ruler.StringWidth(line), screenWidth/2))
	for paragraph := range strings.SplitSeq(strings.TrimSpace(Printable(text)), "\n") {
		for i, word := range strings.Fields(paragraph) {
			if i > 0 && ruler.StringWidth(line+" "+word) > screenWidth {
				s.line(line)
				line = margin
			} else if i > 0 {
				line += " "
			}
			line += word
		}
		s.line(line)
		line = margin
	}
}

func (s *screen) list(title string, items []string) {
	if len(items) > 0 {
		s.heading(title, "")
	}
	for _, item := range items {
		s.wrap(indent+"- ", item)
	}
}

// table writes a table under its title, in as many bands as it needs to fit.
func (s *screen) table(t table) {
	if len(t.Rows) > 0 && t.Title != "" {
		s.heading(t.Title, t.Note)
	}
	for i, band := range t.bands(screenWidth, func(column int) int { return len(indent) + columnWidth(t, column) }) {
		if i > 0 {
			s.line("")
		}
		s.band(band)
	}
}

func (s *screen) band(t table) {
	widths := make([]int, len(t.Columns))
	var names, rules []string
	for i, c := range t.Columns {
		widths[i] = columnWidth(t, i)
		names, rules = append(names, oneLine(c.Name)), append(rules, strings.Repeat("-", widths[i]))
	}
	write := func(texts []string) {
		var line strings.Builder
		for i, text := range texts {
			if t.Columns[i].Numeric {
				line.WriteString(indent + ruler.FillLeft(text, widths[i]))
			} else {
				line.WriteString(indent + ruler.FillRight(text, widths[i]))
			}
		}
		s.line(line.String())
	}
	s.groups(t, widths)
	write(names)
	write(rules)
	for r, row := range t.Rows {
		var lines [][]string
		for i, c := range row {
			for depth, text := range cellLines(c) {
				if depth == len(lines) {
					lines = append(lines, make([]string, len(row)))
				}
				lines[depth][i] = when(!t.repeats(r, i), text)
			}
		}
		for _, texts := range lines {
			write(texts)
		}
	}
}

// groups writes the line above the columns' names, if any has a group. Dots show
// how far a group of several columns reaches.
func (s *screen) groups(t table, widths []int) {
	var line strings.Builder
	for i := 0; i < len(widths); i++ {
		label, width, filler := oneLine(t.Columns[i].Group), widths[i], " "
		for ; sharesGroup(t, i); i++ {
			width, filler = width+len(indent)+widths[i+1], "."
		}
		rest := width - ruler.StringWidth(label)
		line.WriteString(indent + label + when(rest > 0, " ") + strings.Repeat(filler, max(0, rest-1)))
	}
	if strings.TrimSpace(line.String()) != "" {
		s.line(line.String())
	}
}

// sharesGroup reports whether a numeric column is under one label with the next.
func sharesGroup(t table, column int) bool {
	c := t.Columns[column]
	return c.Numeric && c.Group != "" && column+1 < len(t.Columns) && t.Columns[column+1].Group == c.Group
}

func cellLines(c cell) []string {
	lines := []string{oneLine(joined(" ", c.Text, c.Interval))}
	for _, detail := range c.Details {
		lines = append(lines, oneLine(detail))
	}
	return lines
}

func columnWidth(t table, column int) int {
	c := t.Columns[column]
	width := ruler.StringWidth(oneLine(c.Name))
	if !sharesGroup(t, column) && (column == 0 || !sharesGroup(t, column-1)) {
		width = max(width, ruler.StringWidth(oneLine(c.Group)))
	}
	for _, row := range t.Rows {
		for _, line := range cellLines(row[column]) {
			width = max(width, ruler.StringWidth(line))
		}
	}
	return width
}
