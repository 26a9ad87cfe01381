package experiment_test

import (
	"fmt"
	"slices"
	"testing"

	"sbox/domain/experiment"
	"sbox/domain/training"
)

func TestRowsAreShuffledWithinLivesThatNoTrainingComesBetween(t *testing.T) {
	live := experiment.Step{Kind: experiment.Live}
	arm := experiment.Arm{LoRA: &training.LoRA{}, Phases: []experiment.Phase{{Steps: []experiment.Step{live, live, {Kind: experiment.Train}, live}}}}
	matched := make([]experiment.Lived, 3)
	var own, dealt [3][]string
	for i := range matched {
		for night := range 3 {
			step := training.Step{LearningRate: float64(night)}
			for row := range 4 + i {
				own[i] = append(own[i], fmt.Sprint(i, night, row))
				step.Rows = append(step.Rows, training.Row{Lesson: fmt.Sprint(i, night, row)})
			}
			matched[i].Nights = append(matched[i].Nights, []training.Step{step})
		}
	}
	for i := range matched {
		for night, steps := range arm.Reshuffled(matched, i, 1) {
			if len(steps) != 1 || steps[0].LearningRate != float64(night) || len(steps[0].Rows) != 4+i {
				t.Fatalf("night %d of life %d is %+v", night, i, steps)
			}
			for _, row := range steps[0].Rows {
				dealt[i] = append(dealt[i], row.Lesson)
			}
		}
	}
	same := func(a, b []string) bool { return slices.Equal(slices.Sorted(slices.Values(a)), b) }
	if !same(slices.Concat(dealt[0], dealt[1]), slices.Concat(own[0], own[1])) || same(dealt[0], own[0]) || !same(dealt[2], own[2]) || slices.Equal(dealt[2], own[2]) {
		t.Errorf("%q is dealt as %q", own, dealt)
	}
}
