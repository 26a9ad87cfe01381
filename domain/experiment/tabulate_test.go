package experiment_test

import (
	"maps"
	"math"
	"strings"
	"testing"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/score"
)

func spec(arms ...string) (s experiment.Spec) {
	for _, name := range arms {
		steps := []experiment.Step{{Kind: experiment.Examine, Exam: experiment.Exam{Name: "e", Unknown: 1}}}
		s.Arms = append(s.Arms, experiment.Arm{Name: name, Phases: []experiment.Phase{{Name: "p", Steps: steps}, {Name: "later"}}})
	}
	return s
}

func trial(arm string, seed life.Seed, answers []experiment.Graded) experiment.Trial {
	return experiment.Trial{Arm: arm, Seed: seed, Status: experiment.Finished, Sittings: []experiment.Sitting{{Phase: "p", Exam: "e", Answers: answers}}}
}

func accuracy(arm string) experiment.Key {
	return experiment.Key{Arm: arm, Phase: "p", Exam: "e", Metric: experiment.Accuracy}
}

func TestMetricsWorkedByHand(t *testing.T) {
	g := graded("f", "yy---y--")
	for i, confidence := range []float64{1, 0.25, 0.9, 0.25, 0.5} {
		g[i].Confidence = &confidence
	}
	g[0].Lesson, g[0].Evidence, g[0].Source, g[1].Lesson = "a", []episode.Evidence{{Lesson: "a"}}, episode.Memory, "b"
	g[0].Forced, g[2].Forced = &experiment.Forced{Loss: 1, Likeliest: true}, &experiment.Forced{Loss: 4}
	g[1].Outdated, g[2].Outdated, g[3].Outdated, g[2].Stale = []string{"x"}, []string{"x"}, []string{"x"}, true
	g[3].Text, g[3].Overlap = "red red red", 0.7
	g[4].Abstained, g[5].Abstained, g[5].Unanswerable, g[6].Unanswerable, g[7].Unscored = true, true, true, true, true
	tr := trial("a", 1, g)
	tr.Sittings[0].Passages = []experiment.Forced{{Loss: math.Log(2), Tokens: 3}, {Loss: math.Log(32), Tokens: 1}}
	table := experiment.Tabulate(spec("a"), []experiment.Trial{tr})
	means(t, table, "p", "e", map[experiment.Metric]float64{
		experiment.Accuracy: 3.0 / 7, experiment.KnownAccuracy: 2.0 / 5, experiment.FalseRefusal: 1.0 / 5, experiment.Refusal: 0.5,
		experiment.Stale: 1.0 / 3, experiment.SourceMatch: 0.5, experiment.Repetition: 0.5 / 7, experiment.Overlap: 0.1,
		experiment.ForcedAccuracy: 0.5, experiment.ForcedLoss: 2.5, experiment.Perplexity: 4, experiment.Loss: math.Log(4),
		// Two bins, each half right, at confidences of 0.95 and 0.25.
		experiment.CalibrationError: (0.45 + 0.25) / 2,
		experiment.Brier:            (0.75*0.75 + 0.9*0.9 + 0.25*0.25) / 4,
	})
	want := map[episode.Source]experiment.Tally{episode.Memory: {Answers: 1, Correct: 1}, episode.Weights: {Answers: 6, Correct: 2}}
	if got := table.Results()[0]; got.Key != accuracy("a") || !maps.Equal(got.Sources, want) {
		t.Errorf("got %+v", got)
	}
}

func TestFailedTrialsAndEmptyExamsGiveNoResult(t *testing.T) {
	trials := []experiment.Trial{trial("a", 1, graded("f", "--")), trial("empty", 1, nil)}
	for i, status := range []experiment.Status{experiment.Failed, experiment.Interrupted, experiment.Running} {
		for _, arm := range []string{"a", "crashed"} {
			tr := trial(arm, life.Seed(i+2), graded("f", "yy"))
			tr.Status = status
			trials = append(trials, tr)
		}
	}
	table := experiment.Tabulate(spec("a", "empty", "crashed"), trials)
	means(t, table, "p", "e", map[experiment.Metric]float64{experiment.Accuracy: 0})
	for _, result := range table.Results() {
		if result.Arm != "a" || result.N != 1 {
			t.Errorf("got %+v", result)
		}
	}
	if c, ok := table.Compare(accuracy("a"), accuracy("crashed"), score.Level); ok || table.Finished("crashed") != 0 || len(table.Bills()) != 2 {
		t.Errorf("got %+v and %+v", c, table.Bills())
	}
}

func TestFindings(t *testing.T) {
	for _, c := range []struct {
		a, b   string
		facts  int
		margin float64
		want   experiment.Finding
	}{
		{"yyy-", "y---", 40, 0, experiment.Higher}, {"y---", "yyy-", 40, 0, experiment.Lower}, {"yyy-", "y---", 4, 0, experiment.Inconclusive},
		{"y", "-", 1, 0, experiment.Inconclusive}, {"y-", "y-", 100, 0, experiment.Inconclusive},
		{"y-", "y-", 100, 0.05, experiment.Equivalent}, {"y-", "y-", 10, 0.05, experiment.Inconclusive},
	} {
		of := func(arm, marks string) experiment.Trial {
			return trial(arm, 1, graded("f", strings.Repeat(marks, c.facts/len(marks))))
		}
		table := experiment.Tabulate(spec("a", "b"), []experiment.Trial{of("a", c.a), of("b", c.b)})
		if got, _ := table.CompareWith(accuracy("a"), table, accuracy("b"), score.Level, c.margin); got.Finding != c.want || got.Mean != got.MeanA-got.MeanB {
			t.Errorf("%+v gives %+v", c, got)
		}
	}
}

func TestOnlyLearningUpToTheExamCountsAsCompute(t *testing.T) {
	charge := func(party experiment.Party, phase string, step experiment.StepKind, flops int64) experiment.Charge {
		return experiment.Charge{Party: party, Phase: phase, Step: step, Cost: experiment.Cost{Spend: experiment.Spend{FLOPs: flops}}}
	}
	for flops, want := range map[int64]bool{96: false, 94: true, 0: true} {
		a, b := trial("a", 1, graded("f", "y-")), trial("b", 1, graded("f", "y-"))
		a.Ledger.Charges = []experiment.Charge{
			charge(experiment.Learner, "p", experiment.Train, 100), charge(experiment.Learner, "p", experiment.Examine, 20),
			charge(experiment.Teacher, "p", experiment.Teach, 30), charge(experiment.Learner, "later", experiment.Train, 40),
		}
		b.Ledger.Charges = []experiment.Charge{charge(experiment.Learner, "p", experiment.Train, flops)}
		table := experiment.Tabulate(spec("a", "b"), []experiment.Trial{a, b})
		c, _ := table.Compare(accuracy("a"), accuracy("b"), score.Level)
		if c.UnequalCompute != want || table.UnequalCompute([]experiment.Key{c.A, c.B}) != want {
			t.Errorf("100 against %d: want %v", flops, want)
		}
		if bill := table.Bills()[0]; bill.Learning.FLOPs != 140 || bill.Exams.FLOPs != 20 || bill.Teacher.FLOPs != 30 {
			t.Errorf("got %+v", bill)
		}
	}
}
