package render

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/experiment"
)

// ResultsCSV writes a row for each result, at full precision. The split by source
// has two columns for each source, and the values have one for each seed.
func ResultsCSV(w io.Writer, run experiment.Run) error {
	seeds := newStudy(run).seeds.all
	header := []string{"arm", "phase", "exam", "metric", "mean", "stddev", "low", "high", "n", "observations", "facts"}
	for _, source := range episode.Sources() {
		header = append(header, string(source)+"_correct", string(source)+"_answers")
	}
	for _, seed := range seeds {
		header = append(header, fmt.Sprint("seed_", seed))
	}
	out := sheet{csv.NewWriter(w)}
	out.row(header...)
	for _, r := range run.Report.Results {
		row := []string{
			r.Arm, r.Phase, r.Exam, string(r.Metric), exact(&r.Mean), exact(&r.StdDev), exact(&r.Low), exact(&r.High),
			strconv.Itoa(r.N), strconv.Itoa(r.Observations), strconv.Itoa(r.Facts),
		}
		for _, source := range episode.Sources() {
			tally, tallied := r.Sources[source], len(r.Sources) > 0
			row = append(row, when(tallied, strconv.Itoa(tally.Correct)), when(tallied, strconv.Itoa(tally.Answers)))
		}
		for _, seed := range seeds {
			var value *float64
			if i := slices.Index(r.Seeds, seed); i >= 0 && i < len(r.Values) {
				value = &r.Values[i]
			}
			row = append(row, exact(value))
		}
		out.row(row...)
	}
	return out.close()
}

// AnswersCSV writes a row for each answer of each trial. Lists are joined by " | ".
// An unscored answer's "correct" is empty, and only the answers of a trial whose
// "status" is finished count towards results.
func AnswersCSV(w io.Writer, run experiment.Run) error {
	out := sheet{csv.NewWriter(w)}
	out.row("arm", "seed", "status", "phase", "exam", "id", "question", "expected", "unanswerable", "outdated", "lesson",
		"answer", "correct", "reason", "stale", "source", "abstained", "confidence", "raw_model", "forced_loss", "overlap",
		"evidence_lessons", "evidence", "evidence_urls")
	list := func(items []string) string { return strings.Join(items, " | ") }
	for _, trial := range trialsOf(run) {
		for _, sitting := range trial.Sittings {
			for _, g := range sitting.Answers {
				var lessons, texts, urls []string
				for _, e := range g.Evidence {
					lessons, texts, urls = append(lessons, e.Lesson), append(texts, e.Text), append(urls, e.SourceURL)
				}
				var raw, loss string
				if g.RawModel != nil {
					raw = *g.RawModel
				}
				if g.Forced != nil {
					loss = exact(&g.Forced.Loss)
				}
				out.row(trial.Arm, fmt.Sprint(trial.Seed), string(trial.Status), sitting.Phase, sitting.Exam, g.ID, g.Question,
					list(g.Expected), strconv.FormatBool(g.Unanswerable), list(g.Outdated), g.Lesson,
					g.Text, when(!g.Unscored, strconv.FormatBool(g.Correct)), g.Reason, strconv.FormatBool(g.Stale),
					string(g.Source), strconv.FormatBool(g.Abstained), exact(g.Confidence), raw, loss, exact(&g.Overlap),
					list(lessons), list(texts), list(urls))
			}
		}
	}
	return out.close()
}

// exact writes a number so that it reads back the same, or "" for none.
func exact(value *float64) string {
	if value == nil {
		return ""
	}
	return strings.TrimPrefix(strconv.FormatFloat(*value, 'g', -1, 64), "+")
}

var (
	plainNumber = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	formula     = regexp.MustCompile(`^[\s\p{Z}]*[-=+@－＝＋＠]`)
	// innerFormula would open a cell if the file were cut at semicolons or tabs, as
	// some locales' spreadsheets cut it.
	innerFormula = regexp.MustCompile(`([;\t\n])("*[-=+@])`)
)

// A sheet writes cells that no spreadsheet will run.
type sheet struct{ writer *csv.Writer }

func (s sheet) row(texts ...string) {
	for i, text := range texts {
		texts[i] = defused(Printable(text))
	}
	_ = s.writer.Write(texts) // the writer keeps its first error for close
}

func (s sheet) close() error {
	s.writer.Flush()
	return s.writer.Error()
}

// defused puts an apostrophe before whatever could be a formula and is no number.
func defused(text string) string {
	if !strings.ContainsAny(text, "-=+@－＝＋＠") || plainNumber.MatchString(text) {
		return text
	}
	return when(formula.MatchString(text), "'") + innerFormula.ReplaceAllString(text, "$1'$2")
}
