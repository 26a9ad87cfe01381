package training_test

import (
	"fmt"
	"testing"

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
