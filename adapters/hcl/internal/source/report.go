package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
)

// A mistake is reported once, however many instances of its block repeat it.
type mistake struct {
	where hcl.Range
	what  string
}

// Problem returns an error about a place. A zero range is no place.
func Problem(where hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &where}}
}

// Report records a [Problem].
func (f *Files) Report(where hcl.Range, summary, detail string, args ...any) {
	f.Add(Problem(where, summary, detail, args...))
}

// Add records diagnostics.
func (f *Files) Add(diagnostics hcl.Diagnostics) {
	if f.seen == nil {
		f.seen = map[mistake]bool{}
	}
	for _, d := range diagnostics {
		key := mistake{subject(d), d.Summary}
		if key.where.Filename == "" {
			key.what += d.Detail
		}
		if !f.seen[key] {
			f.seen[key] = true
			f.diagnostics = append(f.diagnostics, d)
		}
	}
}

// Failed reports whether anything was recorded.
func (f *Files) Failed() bool { return len(f.diagnostics) > 0 }

// An Entry is a diagnostic that is ready to show.
type Entry struct {
	Summary, Detail string
	Where           hcl.Range
	// Text has the summary, the place, its lines and the detail.
	Text string
}

// Entries returns what was recorded, in the order of files and lines.
func (f *Files) Entries() []Entry {
	entries := make([]Entry, len(f.diagnostics))
	for i, d := range f.diagnostics {
		text := "Error: " + d.Summary + "\n\n" + f.snippet(subject(d)) + d.Detail
		entries[i] = Entry{Summary: d.Summary, Detail: d.Detail, Where: subject(d), Text: printable(text)}
	}
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(f.index(a.Where.Filename)-f.index(b.Where.Filename), a.Where.Start.Byte-b.Where.Start.Byte)
	})
	return entries
}

func subject(d *hcl.Diagnostic) hcl.Range {
	if d.Subject == nil {
		return hcl.Range{}
	}
	return *d.Subject
}

func (f *Files) snippet(where hcl.Range) string {
	const mostLines, widest = 5, 200
	i := f.index(where.Filename)
	if i < 0 {
		return ""
	}
	var text strings.Builder
	fmt.Fprintf(&text, "  on %s line %d%s:\n", where.Filename, where.Start.Line, f.files[i].owner(where))
	last := min(where.End.Line, where.Start.Line+mostLines-1)
	if where.End.Column == 1 {
		last = max(where.Start.Line, min(last, where.End.Line-1))
	}
	number := 0
	for line := range strings.Lines(string(f.files[i].text)) {
		if number++; number > last {
			break
		}
		if number >= where.Start.Line {
			shown := strings.TrimRight(line, " \t\n")
			if runes := []rune(shown); len(runes) > widest {
				shown = string(runes[:widest]) + "..."
			}
			fmt.Fprintf(&text, "%4d: %s\n", number, shown)
		}
	}
	return text.String() + "\n"
}

func (f file) owner(where hcl.Range) string {
	for _, block := range f.blocks {
		if block.Range().ContainsOffset(where.Start.Byte) {
			if len(block.Labels) == 0 {
				return ", in " + block.Type
			}
			return fmt.Sprintf(", in %s %q", block.Type, block.Labels[0])
		}
	}
	return ""
}

// printable keeps a file's bytes from acting on the terminal that shows them.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
