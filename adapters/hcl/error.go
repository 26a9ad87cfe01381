package hcl

import (
	"strings"

	"sbox/adapters/hcl/internal/source"
	"sbox/ports"
)

// An Error holds all the mistakes in an experiment. It is a [ports.ErrInvalid].
type Error struct {
	// Diagnostics are in the order of files and lines.
	Diagnostics []Diagnostic `json:"diagnostics"`
	text        string
}

// A Diagnostic is one mistake. File is empty, and Line and Column are zero, for a
// mistake that is in no line, such as one on the command line.
type Diagnostic struct {
	Summary string `json:"summary"`
	Detail  string `json:"detail"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
}

// Error returns every diagnostic, each with its lines of source and its remedy.
func (e *Error) Error() string { return e.text }

// Unwrap returns [ports.ErrInvalid].
func (e *Error) Unwrap() error { return ports.ErrInvalid }

func newError(files *source.Files) *Error {
	var e Error
	var texts []string
	for _, entry := range files.Entries() {
		texts = append(texts, entry.Text)
		e.Diagnostics = append(e.Diagnostics, Diagnostic{
			Summary: entry.Summary, Detail: entry.Detail,
			File: entry.Where.Filename, Line: entry.Where.Start.Line, Column: entry.Where.Start.Column,
		})
	}
	e.text = strings.Join(texts, "\n\n")
	return &e
}
