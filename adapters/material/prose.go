package material

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"

	"sbox/domain/curriculum"
	"sbox/ports"
)

// proseLessons makes a lesson of each passage. Its id is a digest of its source,
// title and text, so it outlasts edits elsewhere and the file's being renamed.
func proseLessons(text string, form format, options ports.LessonOptions, found *problems) []curriculum.Lesson {
	if options.SourceURL == "" {
		found.add(0, `plain text and Markdown have no "source_url"; give one with --source or the curriculum's source_url`)
	}
	if options.License == "" {
		found.add(0, `plain text and Markdown have no "license"; give one with --license or the curriculum's license`)
	}
	all := passages(text, form == markdownFormat, found)
	lessons := newDistinct[curriculum.Lesson](len(all))
	for _, p := range all {
		digest := sha256.Sum256([]byte(options.SourceURL + "\n" + p.title + "\n" + p.text))
		lesson := curriculum.Lesson{
			ID: "p-" + hex.EncodeToString(digest[:8]), Summary: p.text, Title: p.title,
			SourceURL: options.SourceURL, License: options.License,
		}
		if err := lesson.Validate(); err != nil && options.SourceURL != "" && options.License != "" {
			found.add(0, "in the paragraph %s, %v", excerpt(p.text), err)
		}
		lessons.add(lesson.ID, lesson, 0, found)
	}
	if len(lessons.values) == 0 {
		found.add(0, "the file has no paragraph or list item to teach; headings and code are not lessons")
	}
	return lessons.values
}

// A passage is a paragraph, a list item or a table's row, under its heading.
type passage struct{ title, text string }

var (
	frontMatter  = regexp.MustCompile(`\A---[ \t]*\n[\w-]+:(?s:.*?)\n(---|\.\.\.)[ \t]*(\n|\z)`)
	hashHeading  = regexp.MustCompile(`^#{1,6}(?:\s+(.*?))?(?:\s+#+)?$`)
	underline    = regexp.MustCompile(`^(=+|--+)$`)
	rule         = regexp.MustCompile(`^([-*_] *){3,}$`)
	listItem     = regexp.MustCompile(`^(?:[-*+•]|(\d{1,3})[.)])\s+(?:\[[ xX]\]\s+)?`)
	fenceOpening = regexp.MustCompile("^(```+|~~~+)[^`]*$")
	linkTarget   = regexp.MustCompile(`^\[[^\]^]+\]:\s*\S+(\s+["'(].*)?$`)
	tableRule    = regexp.MustCompile(`^\|?( *:?-+:? *\|)+( *:?-+:? *)?$`)
)

// An outline gathers passages from lines.
type outline struct {
	markdown bool
	passages []passage
	title    string
	// open has the lines of the passage being read, which may be a list's item.
	open   []string
	isItem bool
	// columns has the names of the table being read.
	columns []string
}

// passages leaves out front matter, comments and fenced code, and notes a comment
// or fence that is never closed, since it would hide the rest of the file.
func passages(text string, markdown bool, found *problems) []passage {
	o := outline{markdown: markdown}
	skipped, closer, opened := 0, "", 0 // closer ends the code or comment that opened
	if markdown {
		skipped = len(frontMatter.FindString(text))
	}
	number := strings.Count(text[:skipped], "\n")
	for line := range strings.SplitSeq(text[skipped:], "\n") {
		number++
		if line = tidy(line); markdown {
			line = strings.TrimLeft(line, "> \t")
		}
		if closer == "" && markdown && strings.HasPrefix(line, "<!--") {
			closer, opened = "-->", number
		}
		switch {
		case closer == "-->":
			if _, rest, closed := strings.Cut(line, closer); closed {
				closer = ""
				o.read(tidy(rest))
			}
		case closer != "":
			if strings.HasPrefix(line, closer) && strings.Trim(line, closer[:1]) == "" {
				closer = ""
			}
		case markdown && fenceOpening.MatchString(line):
			o.close()
			closer, opened = fenceOpening.FindStringSubmatch(line)[1], number
		default:
			o.read(line)
		}
	}
	if closer != "" {
		found.add(opened, "what opens here is never closed; end it with %s", closer)
	}
	o.close()
	return o.passages
}

func (o *outline) read(line string) {
	if !strings.Contains(line, "|") {
		o.columns = nil
	}
	item := listItem.FindStringSubmatch(line)
	switch {
	case len(o.open) == 1 && !o.isItem && underline.MatchString(line):
		o.title, o.open = o.plain(o.open[0]), nil
	case line == "", rule.MatchString(line), underline.MatchString(line), o.markdown && linkTarget.MatchString(line):
		o.close()
	case hashHeading.MatchString(line):
		o.close()
		o.title = o.plain(hashHeading.FindStringSubmatch(line)[1])
	case o.markdown && len(o.open) > 0 && tableRule.MatchString(line):
		header := o.open[len(o.open)-1]
		o.open = o.open[:len(o.open)-1]
		o.close()
		o.columns = o.cells(header)
	case o.columns != nil:
		o.row(line)
	// A wrapped sentence can put its last number first on a line, so only "1."
	// starts a list inside a paragraph.
	case item != nil && (len(o.open) == 0 || o.isItem || item[1] == "" || item[1] == "1"):
		o.close()
		o.open, o.isItem = []string{line[len(item[0]):]}, true
	default:
		o.open = append(o.open, line)
	}
}

func (o *outline) close() {
	if text := o.plain(strings.Join(o.open, " ")); text != "" {
		o.passages = append(o.passages, passage{o.title, text})
	}
	o.open, o.isItem = nil, false
}

// row makes a passage of a table's row, naming each cell by its column.
func (o *outline) row(line string) {
	var parts []string
	for i, text := range o.cells(line) {
		if text != "" && i < len(o.columns) && o.columns[i] != "" {
			parts = append(parts, o.columns[i]+": "+text)
		} else if text != "" {
			parts = append(parts, text)
		}
	}
	if len(parts) > 0 {
		o.passages = append(o.passages, passage{o.title, strings.Join(parts, "; ")})
	}
}

func (o *outline) cells(line string) []string {
	cells := strings.Split(strings.TrimPrefix(strings.ReplaceAll(line, `\|`, "&vert;"), "|"), "|")
	for i, text := range cells {
		cells[i] = o.plain(text)
	}
	return cells
}

func (o *outline) plain(text string) string {
	if o.markdown {
		text = withoutMarkup(text)
	}
	return strings.Join(strings.Fields(text), " ")
}
