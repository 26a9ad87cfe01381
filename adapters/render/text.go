package render

import (
	"fmt"
	"io"
	"strings"

	"sbox/domain/experiment"
)

// A terminal shows this many rows of one kind; the report has them all.
const (
	mostTrainings = 24
	mostFigures   = 12
	mostArms      = 8
)

// Text writes a run's summary for a terminal, without colour and within 110
// columns where names allow. Its last line is the decision.
func Text(w io.Writer, run experiment.Run) error {
	s := newStudy(run)
	var out screen
	out.wrap("", joined(": ", oneLine(s.name()), s.question()))
	out.line("Status " + s.progress())
	if len(run.Report.Results) == 0 {
		out.heading("There are no results.", "")
	}
	if arms := s.settings(); len(arms.Rows) <= mostArms {
		out.table(arms)
	}
	out.table(s.accuracy())
	out.table(meansOnly(s.otherMetrics()))
	out.table(s.perplexity())
	out.table(s.transfers())
	out.table(s.lives())
	trained := s.trainings(false)
	if len(trained.Rows) > mostTrainings {
		trained = s.trainings(true)
		trained.Note = "summed over phases, with old facts as in the last; a range is over seeds"
	}
	out.table(trained.pick(func(i int) bool { return trained.Columns[i].Name != "by phase" }))
	out.criteria(s.criteria())
	out.table(s.costs())
	out.table(s.helperCosts())
	out.list("Skipped steps", sentences(s.skips(), "%s (%[3]s) for %[2]s: %[4]s"))
	out.list("Failed trials", sentences(s.failures(), "%s, seed %s, %s: %s"))
	out.list("Warnings", run.Report.Warnings)
	out.list("Notes", run.Report.Notes)
	out.heading("Decision", s.decision())
	return out.writeTo(w)
}

func meansOnly(t table) table {
	t.Note = "means"
	for i := t.Lead; i < len(t.Columns); i++ {
		t.Columns[i].Numeric = true
		for _, row := range t.Rows {
			row[i].Interval = ""
		}
	}
	return t
}

// sentences writes each row by a format, for text too long to stand in columns.
func sentences(t table, format string) []string {
	var all []string
	for _, row := range t.Rows {
		var texts []any
		for _, c := range row {
			texts = append(texts, c.Text)
		}
		all = append(all, strings.TrimSuffix(fmt.Sprintf(format, texts...), ": "))
	}
	return all
}

func (s *screen) criteria(criteria []criterion) {
	if len(criteria) > 0 {
		s.heading("Criteria", "")
	}
	margin := indent + strings.Repeat(" ", len(experiment.Unscored)) + indent
	for _, c := range criteria {
		s.wrap(indent+ruler.FillRight(strings.ToUpper(string(c.Outcome)), len(experiment.Unscored))+indent,
			joined(": ", oneLine(c.Name)+when(c.Soft, " (soft)"), c.Description))
		for _, text := range []string{strings.Join(strings.Fields(c.Condition), " "), c.Reason} {
			if text != "" {
				s.wrap(margin, text)
			}
		}
		for _, r := range c.Results[:min(len(c.Results), mostFigures)] {
			s.wrap(margin+indent, fmt.Sprintf("%s = %s %s", oneLine(r.String()), figure(r.Mean, 3), interval(r.Summary, 3)))
		}
		if rest := len(c.Results) - mostFigures; rest > 0 {
			s.line(margin + indent + "and " + counted(rest, "more result"))
		}
		for _, d := range c.Differences {
			s.wrap(margin+indent, fmt.Sprintf("%s minus %s = %s %s, %s",
				oneLine(d.A.String()), oneLine(nameOfB(d)), signed(d.Mean), interval(d.Summary, 3), d.Finding))
		}
		if c.UnequalCompute {
			s.wrap(margin, unequalCompute)
		}
	}
}

// Comparisons writes paired differences for a terminal.
func Comparisons(w io.Writer, comparisons []experiment.Comparison) error {
	var out screen
	if len(comparisons) == 0 {
		out.line("There are no results to compare.")
	}
	// Results of one exam and metric, at one level, share a table.
	var titles grouped[string, int]
	for i, c := range comparisons {
		title := resultName(c.A) + when(resultName(c.A) != resultName(c.B), " against "+resultName(c.B))
		titles.add(title+": paired difference ["+percent(c.Level)+" interval]", i)
	}
	unequal := false
	for _, title := range titles.keys.all {
		t := table{Title: title, Lead: 1, Columns: append(append(words("arm", "baseline"), numbers("", "its mean", "baseline's", "seeds")...),
			words("difference", "finding", "compute")...)}
		for _, i := range titles.of(title) {
			c := comparisons[i]
			t.add(c.A.Arm, c.B.Arm, figure(c.MeanA, 3), figure(c.MeanB, 3), count(c.N),
				signed(c.Mean)+" "+interval(c.Summary, 3), string(c.Finding), when(c.UnequalCompute, "unequal"))
			unequal = unequal || c.UnequalCompute
		}
		out.table(t.trimmed())
	}
	if unequal {
		out.heading("Where compute is unequal, the two differ by more than 5% in learning FLOPs.", "")
	}
	return out.writeTo(w)
}

// resultName is a key without its arm.
func resultName(key experiment.Key) string {
	return examOf(key).String() + "." + string(key.Metric)
}
