package experiment_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/score"
)

// graded returns an answer for each letter: right for "y", and else wrong.
func graded(about, marks string) (answers []experiment.Graded) {
	for i, mark := range marks {
		answers = append(answers, experiment.Graded{About: fmt.Sprint(about, i), Answer: episode.Answer{Source: episode.Weights}, Grade: score.Grade{Correct: mark == 'y'}})
	}
	return answers
}

// study tabulates a life that teaches three parts in three phases. The marks are by
// phase, from the baseline, and then by part. Any later ones are of phases that teach nothing.
func study(marks [4][3]string, later ...[3]string) *experiment.Table {
	parts := []string{"1", "2", "3"}
	arm := experiment.Arm{Name: "a"}
	for _, part := range parts {
		teach := experiment.Step{Kind: experiment.Teach, Curriculum: curriculum.Ref{Name: "c", Part: part}}
		arm.Phases = append(arm.Phases, experiment.Phase{Name: "p" + part, Steps: []experiment.Step{teach}})
	}
	for i := range later {
		arm.Phases = append(arm.Phases, experiment.Phase{Name: fmt.Sprint("rest", i)})
	}
	all := append(marks[:], later...)
	arm = arm.Examining("c", parts)
	trial := experiment.Trial{Arm: "a", Seed: 1, Status: experiment.Finished}
	for i, phase := range arm.Phases {
		for j, part := range parts {
			trial.Sittings = append(trial.Sittings, experiment.Sitting{Phase: phase.Name, Exam: experiment.Instance("c", part), Answers: graded(part, all[i][j])})
		}
	}
	recipe := curriculum.Recipe{Name: "c", Generate: []curriculum.Generator{{Kind: curriculum.Facts, Count: 6}}, Split: curriculum.Split{Parts: 3}}
	return experiment.Tabulate(experiment.Spec{Matrix: "c", Curricula: []curriculum.Recipe{recipe}, Arms: []experiment.Arm{arm}}, []experiment.Trial{trial})
}

// means checks the results of arm "a" in one exam.
func means(t *testing.T, table *experiment.Table, phase, exam string, want map[experiment.Metric]float64) {
	t.Helper()
	for metric, mean := range want {
		got, ok := table.Result(experiment.Key{Arm: "a", Phase: phase, Exam: exam, Metric: metric})
		if !ok || math.Abs(got.Mean-mean) > 1e-9 || got.Low > got.Mean || got.High < got.Mean {
			t.Errorf("%s is %+v, want %v", metric, got.Summary, mean)
		}
	}
}

func TestAMissingExamDoesNotBendTransfer(t *testing.T) {
	table := study([4][3]string{{"--", "", "--"}, {"yy", "yy", "--"}, {"yy", "yy", "y-"}, {"y-", "", "yy"}})
	means(t, table, experiment.Overall, "c", map[experiment.Metric]float64{
		experiment.BackwardTransfer: -0.5, experiment.Forgetting: 0.5, experiment.ForwardTransfer: 0.5,
	})
}

func TestTransferWorkedByHand(t *testing.T) {
	table := study([4][3]string{
		{"----", "y---", "--"},
		{"yyy-", "yy--", "y-"},
		{"yyyy", "yyyy", "yy"},
		{"y---", "yyy-", "y-"},
	})
	means(t, table, experiment.Overall, "c", map[experiment.Metric]float64{
		experiment.ACC:              (0.25 + 0.75 + 0.5) / 3,
		experiment.BackwardTransfer: ((0.25 - 0.75) + (0.75 - 1)) / 2,
		experiment.ForwardTransfer:  ((0.5 - 0.25) + (1 - 0)) / 2,
		experiment.Forgetting:       ((1 - 0.25) + (1 - 0.75)) / 2,
	})
	m := table.Matrices()[0]
	if m.Phases[0] != experiment.Baseline || !slices.Equal(m.TaughtIn, []int{1, 2, 3}) || *m.Accuracy[1][0] != 0.75 || *m.Accuracy[0][1] != 0.25 {
		t.Errorf("got %+v", m)
	}
}

func TestAClosingPhaseThatTeachesNothingDoesNotDiluteForgetting(t *testing.T) {
	final := [3]string{"--", "--", "yy"}
	table := study([4][3]string{{"--", "--", "--"}, {"yy", "--", "--"}, {"--", "yy", "--"}, final}, final)
	means(t, table, experiment.Overall, "c", map[experiment.Metric]float64{experiment.BackwardTransfer: -1, experiment.Forgetting: 1})
}
