package material

import (
	"encoding/csv"
	"errors"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// deepestHeader is how many rows, titles included, are searched for the header.
const deepestHeader = 30

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^\s*"?(?i:sep)=([^"\n\x00\x{FFFD}])"?[,;\t ]*\n`)

// A line is one row of a table. It has no cells if its quotes are broken.
type line struct {
	number int
	cells  []string
}

// A layout says how a table is written.
type layout struct {
	separator rune
	header    line
	// known counts the header's names that have a meaning.
	known int
}

// layoutOf picks the separator and the row that give the most known names, and
// failing that the most cells.
func layoutOf(text string, keys *schema) layout {
	separators, start := ",;\t|", 0
	if match := separatorLine.FindStringSubmatch(text); match != nil {
		separators, start = match[1], strings.Count(match[0], "\n")
	}
	best := layout{separator: ','}
	for _, separator := range separators {
		searched := 0
		for row := range lines(text, separator) {
			if row.number <= start {
				continue
			}
			known := map[int]bool{}
			for _, name := range row.cells {
				for _, m := range keys.meanings(name) {
					known[m.key] = true
				}
			}
			if len(known) > best.known || best.known == 0 && len(row.cells) > len(best.header.cells) {
				best = layout{separator, row, len(known)}
			}
			if searched++; searched == deepestHeader {
				break
			}
		}
	}
	return best
}

// looksTabular reports whether a file that its name says nothing of is a table.
// One with unknown columns counts, so that its rows are not taught as sentences.
func looksTabular(text string, keys *schema) bool {
	table := layoutOf(text, keys)
	names := table.header.cells
	switch {
	case table.separator == '|':
		return table.known > 1 && names[0] != "" // Markdown's tables open with a bar
	case table.known > 1:
		return table.known > 2 || areNames(names)
	case len(names) == 1:
		return table.known == 1 && table.header.number == 1 && len(keys.keys) <= 2 // a column of questions
	}
	var widths []int
	for row := range lines(text, table.separator) {
		if widths == nil && !areNames(row.cells) {
			return false
		}
		if widths = append(widths, len(row.cells)); len(widths) == deepestHeader {
			break
		}
	}
	return len(widths) > 1 && widths[0] > 1 && slices.Min(widths) == slices.Max(widths)
}

// areNames tells a header from a sentence that has commas in it.
func areNames(cells []string) bool {
	return !slices.ContainsFunc(cells, func(text string) bool {
		return len(strings.Fields(text)) > 3 || strings.HasSuffix(text, ".")
	})
}

// tableRecords reads the rows below a table's header. A row may stop short of the
// last columns, but one that runs past them has a stray separator.
func tableRecords(text string, keys *schema, found *problems) []record {
	table := layoutOf(text, keys)
	names := table.header.cells
	var body []line
	for row := range lines(text, table.separator) {
		switch {
		case row.number <= table.header.number, row.cells != nil && slices.Equal(row.cells, names):
		case row.cells == nil:
			found.add(row.number, `a quoted cell is not closed properly; end it with " and double each " inside it`)
		default:
			body = append(body, row)
		}
	}
	if len(body) == 0 {
		return nil
	}
	// Some programs end every row but the header with a separator.
	narrowest := slices.MinFunc(body, func(a, b line) int { return len(a.cells) - len(b.cells) })
	width := max(len(names), len(narrowest.cells))
	rows := make([]record, 0, len(body))
	for _, l := range body {
		row, stray := record{line: l.number, fields: make([]field, 0, min(len(names), len(l.cells)))}, len(l.cells) > width
		for i, text := range l.cells {
			if i < len(names) && names[i] != "" {
				row.fields = append(row.fields, field{name: names[i], kind: cell, text: text})
			} else if i > 0 && text != "" { // an unnamed first column numbers the rows
				stray = true
			}
		}
		if stray {
			found.add(l.number, "the row has a cell that the header on line %d does not name; name its column, or put double quotes round text that holds %q",
				table.header.number, string(table.separator))
			continue
		}
		rows = append(rows, row)
	}
	return rows
}

// lines yields the rows that are not blank, with their cells tidied. A broken
// quote spoils only the line that it opens on.
func lines(text string, separator rune) iter.Seq[line] {
	return func(yield func(line) bool) {
		rest, passed := text, 0 // the reader's text, and the lines before it
		reader := csvReader(rest, separator)
		for {
			cells, err := reader.Read()
			row := line{cells: cells}
			if broken, ok := errors.AsType[*csv.ParseError](err); ok {
				var raw string
				for range broken.StartLine {
					raw, rest, _ = strings.Cut(rest, "\n")
				}
				passed += broken.StartLine
				row, reader = line{passed, looseCells(raw, separator, broken)}, csvReader(rest, separator)
			} else if err != nil {
				return
			} else {
				row.number, _ = reader.FieldPos(0)
				row.number += passed
			}
			blank := row.cells != nil
			for i, text := range row.cells {
				row.cells[i] = tidy(text)
				blank = blank && row.cells[i] == ""
			}
			if !blank && !yield(row) {
				return
			}
		}
	}
}

func csvReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = separator, -1
	reader.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return reader
}

// looseCells reads a line whose quotes are ordinary characters, as in 5" or in
// most tab-separated files. It returns nil if they are not.
func looseCells(raw string, separator rune, broken *csv.ParseError) []string {
	if separator == '\t' {
		return strings.Split(raw, "\t")
	}
	if !errors.Is(broken, csv.ErrBareQuote) || broken.Line != broken.StartLine {
		return nil
	}
	reader := csvReader(raw, separator)
	reader.LazyQuotes = true
	cells, err := reader.Read()
	if err != nil {
		return nil
	}
	return cells
}
