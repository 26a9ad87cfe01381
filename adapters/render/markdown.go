package render

import (
	"io"
	"regexp"
	"strings"

	"sbox/domain/experiment"
)

// Markdown writes a run's summary as GitHub-flavoured Markdown, without the answers.
func Markdown(w io.Writer, run experiment.Run) error {
	s := newStudy(run)
	var d document
	d.heading(1, s.name())
	d.paragraph(s.question())
	d.block("**Decision: " + escaped(s.decision()) + ".** Status " + escaped(s.progress()) + ".")
	d.list("Warnings", run.Report.Warnings)
	d.list("Notes", run.Report.Notes)
	d.table(2, s.failures())
	d.criteria(s.criteria())
	for _, t := range []table{s.accuracy(), s.otherMetrics(), s.perplexity(), s.transfers()} {
		d.table(2, t)
	}
	for _, t := range s.matrices() {
		t.Note = "accuracy on each part after each phase; bold where the part is first taught"
		d.table(3, t)
	}
	for _, t := range []table{s.diagnostics(), s.health(), s.studied(), s.unmet(), s.lives(), s.trainings(false), s.skips(), s.unexamined(), s.costs(), s.helperCosts()} {
		d.table(2, t)
	}
	if len(s.exams.all) > 0 {
		d.heading(2, "Values by seed")
	}
	for _, e := range s.exams.all {
		if !s.inMatrix[e] || e.phase == experiment.Overall {
			d.table(3, s.perSeed(e))
		}
	}
	d.table(2, s.settings())
	d.table(2, s.manifest())
	_, err := io.WriteString(w, strings.Join(d.blocks, "\n\n")+"\n")
	return err
}

// A document gathers Markdown. Its methods but block escape all text.
type document struct{ blocks []string }

func (d *document) block(markdown string) { d.blocks = append(d.blocks, markdown) }

func (d *document) heading(level int, text string) {
	d.block(strings.Repeat("#", level) + " " + escaped(text))
}

func (d *document) paragraph(text string) {
	if text = escapedBlock(text); text != "" {
		d.block(text)
	}
}

func (d *document) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	d.heading(2, title)
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + escapedBlock(item)
	}
	d.block(strings.Join(lines, "\n"))
}

// code writes text between fences that it cannot close.
func (d *document) code(text string) {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	d.block(fence + "hcl\n" + Printable(text) + "\n" + fence)
}

func (d *document) criteria(criteria []criterion) {
	if len(criteria) > 0 {
		d.heading(2, "Criteria")
	}
	for _, c := range criteria {
		d.heading(3, c.Name+when(c.Soft, " (soft)")+": "+string(c.Outcome))
		d.paragraph(c.Description)
		d.code(c.Condition)
		d.paragraph(c.Reason)
		d.paragraph(when(c.UnequalCompute, unequalCompute))
		d.table(0, c.Figures)
		d.table(0, c.Gaps)
	}
}

// table writes a table under a heading of a level, if it has a title.
func (d *document) table(level int, t table) {
	if len(t.Rows) == 0 {
		return
	}
	if t.Title != "" {
		d.heading(level, t.Title)
	}
	d.paragraph(sentence(t.Note))
	header, rule := "|", "|"
	for _, c := range t.Columns {
		header += " " + escaped(joined(": ", c.Group, c.Name)) + " |"
		rule += " ---" + when(c.Numeric, ":") + " |"
	}
	lines := []string{header, rule}
	for _, row := range t.Rows {
		line := "|"
		for _, c := range row {
			details := when(len(c.Details) > 0, "("+strings.Join(c.Details, ", ")+")")
			line += " " + when(c.Marked, "**") + escaped(joined(" ", c.Text, c.Interval, details)) + when(c.Marked, "**") + " |"
		}
		lines = append(lines, line)
	}
	d.block(strings.Join(lines, "\n"))
}

// sentence makes one of a table's note, which is in ASCII.
func sentence(note string) string {
	if note == "" {
		return ""
	}
	return strings.ToUpper(note[:1]) + note[1:] + "."
}

// inert disarms inline markup. Brackets stay readable, as in replay[3]: they make
// a link only with what follows them. An address is linked however it is escaped,
// so a word joiner splits it.
var inert = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "~", `\~`, "#", `\#`, "$", `\$`, "|", "&#124;", "<", "&lt;", ">", "&gt;", "&", "&amp;",
	"](", `]\(`, "]:", `]\:`, "[[", `\[\[`, "@", "@&#8288;",
)

var (
	// looseUnderscore leaves those inside a word, which never mark emphasis.
	looseUnderscore = regexp.MustCompile(`[[:alnum:]]+(_[[:alnum:]]+)*|_`)
	bareLink        = regexp.MustCompile(`(?i)(www)(\.)|()(:/)`)
	blockOpening    = regexp.MustCompile(`^(\d*)([-+=.)\[])`)
)

// escaped returns Markdown that shows text, on one line.
func escaped(text string) string {
	text = inert.Replace(strings.Join(strings.Fields(Printable(text)), " "))
	if strings.Contains(text, "_") {
		text = looseUnderscore.ReplaceAllStringFunc(text, func(match string) string { return when(match == "_", `\`) + match })
	}
	return bareLink.ReplaceAllString(text, `$1$3\$2$4`)
}

// escapedBlock is [escaped] for the start of a line, where more is markup.
func escapedBlock(text string) string {
	return blockOpening.ReplaceAllString(escaped(text), `$1\$2`)
}
