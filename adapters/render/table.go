package render

import (
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/score"
)

// A table is what the page, Markdown and the terminal have in common. Its text is
// not escaped. One without rows is not shown.
type table struct {
	Title, Note string
	Columns     []column
	// Lead counts the first columns, which say what a row is about.
	Lead int
	Rows [][]cell
}

// A column has a name, and may have a group, such as an exam's phase.
type column struct {
	Group, Name string
	// Numeric columns are aligned on the right.
	Numeric bool
}

// A cell has text, and what a richer view can add to it.
type cell struct {
	Text string
	// Interval follows the text, and Details go below it.
	Interval string
	Details  []string
	// Key is the result that the cell shows, and Drawn a share to draw.
	Key   experiment.Key
	Drawn *score.Summary
	// Shade, from 0 to 1, tints a matrix's cell, and Marked outlines it.
	Shade  *float64
	Marked bool
}

func words(names ...string) []column {
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = column{Name: name}
	}
	return columns
}

func numbers(group string, names ...string) []column {
	columns := make([]column, len(names))
	for i, name := range names {
		columns[i] = column{Group: group, Name: name, Numeric: true}
	}
	return columns
}

func cells(texts ...string) []cell {
	row := make([]cell, len(texts))
	for i, text := range texts {
		row[i] = cell{Text: text}
	}
	return row
}

func (t *table) add(texts ...string) { t.Rows = append(t.Rows, cells(texts...)) }

// pick returns the table with only some of its columns.
func (t table) pick(keep func(column int) bool) table {
	picked := table{Title: t.Title, Note: t.Note, Rows: make([][]cell, len(t.Rows))}
	for i, c := range t.Columns {
		if !keep(i) {
			continue
		}
		if picked.Columns = append(picked.Columns, c); i < t.Lead {
			picked.Lead++
		}
		for j, row := range t.Rows {
			picked.Rows[j] = append(picked.Rows[j], row[i])
		}
	}
	return picked
}

// trimmed leaves out the columns that hold nothing.
func (t table) trimmed() table {
	return t.pick(func(i int) bool {
		return slices.ContainsFunc(t.Rows, func(row []cell) bool { return row[i].Text != "" })
	})
}

// bands cuts a wide table into several that each repeat the lead columns, and whose
// columns' widths add up to no more than room unless a single one is too wide.
func (t table) bands(room int, width func(column int) int) []table {
	if len(t.Rows) == 0 {
		return nil
	}
	for i := range t.Lead {
		room -= width(i)
	}
	var bands []table
	for from := t.Lead; from < len(t.Columns) || bands == nil; {
		to, used := from, 0
		for to < len(t.Columns) && (to == from || used+width(to) <= room) {
			used += width(to)
			to++
		}
		bands = append(bands, t.pick(func(i int) bool { return i < t.Lead || i >= from && i < to }))
		from = to
	}
	return bands
}

// repeats reports whether a lead cell, and all before it, are as in the row above.
func (t table) repeats(row, column int) bool {
	return row > 0 && column < t.Lead-1 && slices.EqualFunc(t.Rows[row][:column+1], t.Rows[row-1][:column+1],
		func(a, b cell) bool { return a.Text == b.Text })
}
