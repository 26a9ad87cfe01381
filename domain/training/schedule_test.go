package training_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/life"
	"sbox/domain/training"
)

// facts returns n facts with a number of rows each.
func facts(n, rows int, old bool) [][]training.Row {
	all := make([][]training.Row, n)
	for i := range all {
		for j := range rows {
			id := fmt.Sprint(old, i)
			all[i] = append(all[i], training.Row{Fact: id, Old: old, Example: training.Example{Prompt: fmt.Sprint(id, " ", j)}})
		}
	}
	return all
}

func TestNoStepsMeansNone(t *testing.T) {
	steps := training.Schedule(training.Regimen{Batch: 8}, training.Replay{Ratio: 1}, facts(1, 1, false), facts(1, 1, true), life.Seed(1).Stream())
	if len(steps) != 0 {
		t.Errorf("got %v", steps)
	}
}

// tally counts a schedule's rows by each of their ids, and under "old" and "new".
func tally(steps []training.Step) map[string]int {
	counts := map[string]int{}
	for _, step := range steps {
		for _, row := range step.Rows {
			counts[row.Fact]++
			counts[row.Prompt]++
			counts[map[bool]string{true: "old", false: "new"}[row.Old]]++
		}
	}
	return counts
}

func TestDeclaredCounts(t *testing.T) {
	for _, c := range []struct {
		replay                   training.Replay
		known, steps, fresh, old int
	}{
		{training.Replay{Ratio: 1}, 5, 101, 404, 404},
		{training.Replay{Ratio: 3, Hold: training.HoldSteps}, 5, 101, 202, 606},
		{training.Replay{Ratio: 0.3 / 0.7}, 5, 101, 566, 242},
		{training.Replay{Ratio: 1e9}, 5, 101, 1, 807},
		{training.Replay{}, 5, 101, 808, 0},
		{training.Replay{Ratio: 1}, 0, 101, 808, 0},
		{training.Replay{Ratio: 1, Hold: training.HoldExposures}, 5, 202, 808, 808},
		{training.Replay{Ratio: 0.5, Hold: training.HoldExposures}, 5, 152, 808, 404},
	} {
		steps := training.Schedule(training.Regimen{Steps: 101, Batch: 8}, c.replay, facts(3, 4, false), facts(c.known, 4, true), life.Seed(1).Stream())
		if got := tally(steps); len(steps) != c.steps || got["new"] != c.fresh || got["old"] != c.old {
			t.Errorf("%+v gives %d steps, %d new rows and %d old", c, len(steps), got["new"], got["old"])
		}
	}
}

func TestFactsAndRowsTakeEvenTurns(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		draw := func(label string) int { return rapid.IntRange(1, 12).Draw(t, label) }
		regimen := training.Regimen{Steps: 3 * draw("steps"), Batch: draw("batch"), LearningRate: 0.5}
		replay := training.Replay{Ratio: float64(draw("ratio")) / 3, Hold: rapid.SampledFrom([]training.Hold{training.HoldSteps, training.HoldExposures}).Draw(t, "hold")}
		fresh, old := facts(draw("fresh"), draw("rows"), false), facts(draw("old"), draw("rows"), true)
		steps := training.Schedule(regimen, replay, fresh, old, life.Seed(1).Stream())
		if !reflect.DeepEqual(steps, training.Schedule(regimen, replay, fresh, old, life.Seed(1).Stream())) {
			t.Error("one seed gives two schedules")
		}
		for i, step := range steps {
			if len(step.Examples()) != regimen.Batch && i < len(steps)-1 || step.LearningRate <= 0 || step.LearningRate > 0.5 {
				t.Errorf("step %d is %+v", i, step)
			}
		}
		counts := tally(steps)
		for _, group := range [][][]training.Row{fresh, old} {
			for _, rows := range group {
				for _, row := range rows {
					ofFact := float64(counts[row.Fact])
					fair := float64(counts[map[bool]string{true: "old", false: "new"}[row.Old]]) / float64(len(group))
					if math.Abs(ofFact-fair) >= 1 || math.Abs(float64(counts[row.Prompt])-ofFact/float64(len(rows))) >= 1 {
						t.Fatalf("uneven: %v", counts)
					}
				}
			}
		}
	})
}

func TestOldRowsAreSpreadThroughout(t *testing.T) {
	steps := training.Schedule(training.Regimen{Steps: 100, Batch: 8}, training.Replay{Ratio: 1}, facts(3, 4, false), facts(3, 4, true), life.Seed(1).Stream())
	for quarter := range slices.Chunk(steps, 25) {
		if old := tally(quarter)["old"]; old < 75 || old > 125 {
			t.Errorf("%d of a quarter's 200 rows are old", old)
		}
	}
}

func TestNominalFLOPs(t *testing.T) {
	shape, size := training.Shape{Body: 100, Head: 7}, training.Size{Tokens: 10, Targets: 3}
	if shape.Forward(size) != 2042 || shape.Step(size) != 4084 {
		t.Errorf("got %d and %d", shape.Forward(size), shape.Step(size))
	}
}

func TestPoliciesShareOutTheOldRows(t *testing.T) {
	old := facts(4, 2, true)
	for i := range old[3] {
		old[3][i].Phase = "later"
	}
	for _, c := range []struct {
		replay training.Replay
		want   []int
	}{
		{training.Replay{Ratio: 1}, []int{15, 15, 15, 15}},
		{training.Replay{Ratio: 1, Policy: training.Balanced}, []int{10, 10, 10, 30}},
		{training.Replay{Ratio: 1, Policy: training.Weakest}, []int{24, 18, 12, 6}},
		{training.Replay{Ratio: 0.01, Policy: training.Weakest}, []int{1, 0, 0, 0}},
		{training.Replay{Policy: training.Retrain}, []int{24, 24, 24, 24}},
		{training.Replay{PerFact: 0.25}, []int{15, 15, 15, 15}},
	} {
		counts := tally(training.Schedule(training.Regimen{Steps: 15, Batch: 8}, c.replay, facts(1, 2, false), old, life.Seed(1).Stream()))
		if got := []int{counts["true 0"], counts["true 1"], counts["true 2"], counts["true 3"]}; !slices.Equal(got, c.want) {
			t.Errorf("%+v gives %v, want %v", c.replay, got, c.want)
		}
	}
}

func TestExposuresAreEachNewFactsRows(t *testing.T) {
	for _, replay := range []training.Replay{{}, {Ratio: 2}, {Ratio: 2, Hold: training.HoldExposures}, {PerFact: 0.5}, {Policy: training.Retrain}} {
		regimen := training.Regimen{Exposures: 100, Batch: 4}
		regimen.Steps = regimen.Length(replay, 4, 6)
		if got := tally(training.Schedule(regimen, replay, facts(4, 3, false), facts(6, 3, true), life.Seed(1).Stream())); got["false 0"] != 100 {
			t.Errorf("%+v gives a new fact %d rows", replay, got["false 0"])
		}
	}
}

func TestCurves(t *testing.T) {
	for curve, want := range map[training.Curve]string{
		training.Constant:  "[0.50 1.00 1.00 1.00 1.00 1.00 1.00 1.00 1.00 1.00]",
		training.Trapezoid: "[0.50 1.00 1.00 1.00 1.00 1.00 1.00 1.00 0.67 0.33]",
		training.Linear:    "[0.50 1.00 1.00 0.87 0.75 0.62 0.50 0.37 0.25 0.12]",
		training.Cosine:    "[0.50 1.00 1.00 0.96 0.85 0.69 0.50 0.31 0.15 0.04]",
	} {
		var rates []float64
		for _, step := range training.Schedule(training.Regimen{Steps: 10, Batch: 1, LearningRate: 1, Warmup: 0.2, Curve: curve}, training.Replay{}, facts(1, 1, false), nil, life.Seed(1).Stream()) {
			rates = append(rates, step.LearningRate-1e-9)
		}
		if got := fmt.Sprintf("%.2f", rates); got != want {
			t.Errorf("%s gives %s", curve, got)
		}
	}
}
