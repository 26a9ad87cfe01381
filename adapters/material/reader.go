// Package material reads lessons, exams and texts as people save them.
//
// A file is decoded to UTF-8, cut into records by its format, and only then given
// a meaning, so every format has the same keys, rules and messages. Whatever can
// be read in one way only is accepted; whatever would need a guess is refused.
package material

import (
	"encoding/json/jsontext"
	"slices"
	"strings"

	"sbox/ports"
)

// A Reader is a [ports.MaterialReader] for JSON Lines, JSON, CSV, TSV, Markdown
// and plain text. It is safe for concurrent use.
type Reader struct{}

var _ ports.MaterialReader = Reader{}

// Text returns a file's text, changed in nothing but encoding and line ends.
func (Reader) Text(name string, data []byte) (string, error) {
	found := &problems{file: name}
	text := decode(data, found)
	return text, found.err()
}

// A record is one row of a file, before its keys have a meaning.
type record struct {
	line   int
	fields []field
}

// A field is a value under the name that the file gives it.
type field struct {
	name string
	kind kind
	// text is a scalar as written. For a list or a nested value it is what a
	// lesson's other columns hold.
	text  string
	items []string
	// raw is the value in a JSON file.
	raw jsontext.Value
}

// A kind says how a value was written.
type kind int

const (
	absent kind = iota
	// cell comes from a spreadsheet, which has no way to write a null or a list.
	cell
	quoted
	// literal is a JSON number or boolean.
	literal
	null
	list
	nested
)

const mostRows, mostFields = 10_000_000, 10_000

// records returns the rows of a file that has keys. It notes a problem if there
// are none.
func records(text string, form format, keys *schema, found *problems) []record {
	var rows []record
	switch form {
	case jsonFormat:
		rows = jsonRecords(unfenced(text), found)
	case tableFormat:
		rows = tableRecords(unfenced(text), keys, found)
	case markdownFormat, plainFormat:
		found.add(0, "this is plain text; give JSON Lines, or CSV with a header row, with the keys %s", keys.needs)
	}
	if i := slices.IndexFunc(rows, func(row record) bool { return len(row.fields) > mostFields }); i >= 0 {
		found.add(rows[i].line, "the row has %d keys or columns, and the limit is %d; remove those that are not needed", len(rows[i].fields), mostFields)
		return nil
	} else if len(rows) > mostRows {
		found.add(0, "the file has %d rows, and the limit is %d; split it", len(rows), mostRows)
		return nil
	}
	if len(rows) == 0 && found.none() {
		found.add(0, "the file has no rows; each needs %s", keys.needs)
	}
	return rows
}

// unfenced drops the code fence that a file pasted from a page still has round
// it. Lines keep their numbers.
func unfenced(text string) string {
	trimmed := strings.TrimSpace(text)
	opening, closing := strings.IndexByte(trimmed, '\n'), strings.LastIndexByte(trimmed, '\n')
	if !strings.HasPrefix(trimmed, "```") || opening == closing || trimmed[closing+1:] != "```" {
		return text
	}
	blank, _, _ := strings.Cut(text, "```")
	return blank + trimmed[opening:closing+1]
}
