package render_test

import (
	"encoding/csv"
	"errors"
	"io"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"sbox/adapters/render"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/score"
)

var views = map[string]func(io.Writer, experiment.Run) error{
	"html": render.HTML, "markdown": render.Markdown, "text": render.Text, "results": render.ResultsCSV, "answers": render.AnswersCSV,
}

func show[T any](t *testing.T, view func(io.Writer, T) error, value T) string {
	t.Helper()
	var out strings.Builder
	if err := view(&out, value); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// holds checks that out has each of want, however it is spaced.
func holds(t *testing.T, out string, want ...string) {
	t.Helper()
	out = strings.Join(strings.Fields(out), " ")
	for _, text := range want {
		if !strings.Contains(out, text) {
			t.Errorf("the view lacks %q", text)
		}
	}
}

var tag = regexp.MustCompile(`<[^>]*>`)

func rowsOf(t *testing.T, text string) []map[string]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []map[string]string
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestSummariesGiveTheSameFigures(t *testing.T) {
	run := fiveArms()
	for _, summary := range []string{
		show(t, render.Text, run),
		strings.ReplaceAll(show(t, render.Markdown, run), "|", " "),
		tag.ReplaceAllString(show(t, render.HTML, run), " "),
	} {
		holds(t, summary, "Where should a small model keep what it is taught?", "Decision: fail", "14 of 15 trials finished",
			"0.917 [0.74, 1.00]", "weights 66/72", "memory 63/63", "none 24/33", "known_accuracy", "28.48 [20.72, 39.14]",
			"0.833 [0.641, 0.994]", "0.750 [0.563, 0.937]", "Unequal compute", "a trial of episodes failed",
			"second 60 12 12 240 240", "lora[8] 120 23,040 9.22 T 57.6s", "episodes embedder 600",
			"the disk is full", "the arm has no lora block", "The soft criterion large_gain failed.", "Nine trials came from the cache.")
		if strings.Contains(summary, " teacher 0") {
			t.Error("a teacher who did nothing is billed")
		}
	}
}

func TestReportsHaveTheDetail(t *testing.T) {
	run := fiveArms()
	markdown, page := strings.ReplaceAll(show(t, render.Markdown, run), "|", " "), tag.ReplaceAllString(show(t, render.HTML, run), " ")
	for _, report := range []string{markdown, page} {
		holds(t, report, "essay-1, essay-2", "c0ffee, with uncommitted changes", "var.rank 8 var.steps 60", "forced_loss",
			"first 240", "episodes 0.583 [0.37, 0.80] 0.000 24 0.583 0.583 –")
	}
	holds(t, page, "What colour is mineral 3? expected: orange · amber rock-3, seed 2024 orange model wrote: orange\\n right gives the answer"+
		" context confidence 0.700 Mineral 3 is orange. (supports; rock-3, https://example.org/rocks )", "28 of 48 right, 24 not counted")
	if strings.Contains(markdown, "What colour") {
		t.Error("the Markdown has answers")
	}
}

func TestALargeRun(t *testing.T) {
	run := twelveArms()
	text := show(t, render.Text, run)
	holds(t, text, "backward_transfer", "grid[rank=4,ratio=0] 0.254 [0.07, 0.59] -0.829", "all 10 600 120 12 2,640 2,160")
	if lines := strings.Count(text, "\n"); lines > 80 {
		t.Errorf("the text has %d lines", lines)
	}
	holds(t, show(t, render.Markdown, run), "| week[2] | 0.62 | **1.00** | 0.08 |")

	page := show(t, render.HTML, run)
	for text, want := range map[string]int{"<tr data-grade": 31_680, `class="n marked"`: 12 * 10, `<svg viewBox`: 10 + 12} {
		if got := strings.Count(page, text); got != want {
			t.Errorf("the page has %d of %s, want %d", got, text, want)
		}
	}
	ids := map[string]int{}
	for _, match := range regexp.MustCompile(` id="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		ids[match[1]]++
	}
	for _, match := range regexp.MustCompile(`href="#([^"]*)"`).FindAllStringSubmatch(page, -1) {
		if ids[match[1]] != 1 {
			t.Fatalf("a link to %s has %d targets", match[1], ids[match[1]])
		}
	}
}

func TestAResultLinksToItsOwnAnswers(t *testing.T) {
	page := show(t, render.HTML, fiveArms())
	anchor := regexp.MustCompile(`href="#([^"]*)">0\.917<`).FindStringSubmatch(page)[1]
	holds(t, page, `lora[8] · first.old <span class="quiet">66 of 72 right</span></summary><div id="`+anchor+`">`)
}

func TestTextFitsTheScreen(t *testing.T) {
	run := fiveArms()
	run.Report.Notes = []string{strings.Repeat("A long note. ", 40)}
	for i := range 12 {
		key := experiment.Key{Arm: "alone", Phase: "second", Exam: "extra" + strconv.Itoa(i), Metric: experiment.Accuracy}
		run.Report.Results = append(run.Report.Results, experiment.Result{Key: key})
	}
	text := show(t, render.Text, run)
	holds(t, text, "extra0", "extra11")
	for line := range strings.SplitSeq(text, "\n") {
		if utf8.RuneCountInString(line) > 110 {
			t.Errorf("too wide: %s", line)
		}
	}
}

func TestCSVReadsBack(t *testing.T) {
	run := fiveArms()
	results := rowsOf(t, show(t, render.ResultsCSV, run))
	if len(results) != len(run.Report.Results) {
		t.Fatalf("got %d rows for %d results", len(results), len(run.Report.Results))
	}
	for i, want := range run.Report.Results {
		for column, value := range map[string]float64{"mean": want.Mean, "low": want.Low, "high": want.High, "seed_2024": want.Values[1]} {
			if got, err := strconv.ParseFloat(results[i][column], 64); err != nil || got != value {
				t.Errorf("%s of %s is %q, want %v", column, want.Key, results[i][column], value)
			}
		}
		if failed := want.Arm == "episodes"; failed != (results[i]["seed_42"] == "") {
			t.Errorf("seed 42 of %s is %q", want.Key, results[i]["seed_42"])
		}
	}
	answers := rowsOf(t, show(t, render.AnswersCSV, run))
	if len(answers) != 15*(4*24+8) {
		t.Fatalf("got %d answers", len(answers))
	}
	got := []string{results[0]["weights_correct"], results[0]["weights_answers"], answers[0]["expected"], answers[0]["raw_model"], answers[0]["correct"]}
	if want := []string{"5", "72", "orange | amber", " orange\n", "true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestEveryViewShowsAnyRunAlikeEachTime(t *testing.T) {
	ragged := withFewAnswers(fiveArms())
	ragged.Report.Results[0].Summary = score.Summary{Mean: math.NaN(), High: math.Inf(1), Seeds: []life.Seed{7}}
	ragged.Report.Matrices = []experiment.Matrix{{Arm: "alone", Phases: []string{"a", "b"}, Parts: []string{"1", "2"}, Accuracy: [][]*float64{{nil}}}}
	ragged.Trials[9].Trainings = []experiment.Training{{}, {Losses: []float64{1, math.NaN(), math.Inf(1), math.MaxFloat64}}}
	failed := experiment.Run{Report: experiment.Report{Status: experiment.Failed, Trials: []experiment.Trial{{Arm: "a", Status: experiment.Failed, Error: "no model"}}}}
	for _, name := range slices.Sorted(maps.Keys(views)) {
		for _, run := range []experiment.Run{{}, failed, ragged} {
			out := show(t, views[name], run)
			if out == "" || out != show(t, views[name], run) {
				t.Errorf("%s is empty, or differs from one time to the next", name)
			}
			if drawn := regexp.MustCompile(`="[^"]*(NaN|Inf|ZgotmplZ)`).FindString(out); drawn != "" {
				t.Errorf("%s has the attribute %s", name, drawn)
			}
			if err := views[name](fullDisk{}, run); !errors.Is(err, io.ErrShortWrite) {
				t.Errorf("%s gave %v for a full disk", name, err)
			}
		}
	}
	for _, name := range []string{"html", "markdown", "text"} {
		holds(t, show(t, views[name], failed), "no model", "0 of 1 trial finished")
	}
}

func samplePlan() experiment.Plan {
	steps := []experiment.StepPlan{
		{Phase: "first", Kind: experiment.Teach, Summary: "24 lessons"},
		{Phase: "first", Kind: experiment.Train, Summary: "120 steps", Samples: []experiment.Sample{{Prompt: "Q: Hue?\nA:", Answer: " red"}}},
	}
	spend := experiment.Spend{Steps: 120, Tokens: 23_040, FLOPs: 9e12}
	return experiment.Plan{
		Experiment: "retention", Question: "Why?", Trials: 4, Total: spend, Left: experiment.Cost{Seconds: 4000}, Warnings: []string{"No baseline."},
		Arms: []experiment.ArmPlan{{Arm: "a", Model: "tiny", Seeds: []life.Seed{1, 2}, Steps: steps, Spend: spend}, {Arm: "b", Steps: steps}},
	}
}

func TestPlan(t *testing.T) {
	holds(t, show(t, render.Plan, samplePlan()), `Arm a: tiny, seeds 1, 2 first teach 24 lessons train 120 steps "Q: Hue?\nA:" -> " red"`,
		"Arm b the same steps as a", "a 2 120 23,040 9.00 T", "No baseline.", "4 trials, 120 steps", "Estimated time: 1h07m")
}

func TestComparisons(t *testing.T) {
	comparisons := fiveArms().Report.Criteria[1].Differences
	comparisons[0].Level = 0.9875
	holds(t, show(t, render.Comparisons, comparisons), "second.old.accuracy: paired difference [98.75% interval]",
		"lora[8] alone 0.833 0.083 3 +0.750 [0.563, 0.937] higher unequal", "more than 5%")
	holds(t, show(t, render.Comparisons, nil), "no results to compare")
}
