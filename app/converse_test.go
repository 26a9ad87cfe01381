package app_test

import (
	"slices"
	"testing"

	"sbox/adapters/desk"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/notebook"
	"sbox/ports"
)

// A turnWatcher keeps the total of a task that counts turns, and each count that it is given.
type turnWatcher struct {
	unwatched
	total int64
	done  []int64
}

func (w *turnWatcher) Begin(_ string, total int64, unit ports.Unit) ports.Task {
	if unit != ports.Turns {
		return unwatched{}
	}
	w.total = total
	return w
}

func (w *turnWatcher) Set(done int64) { w.done = append(w.done, done) }

func TestAScriptReportsEachTurn(t *testing.T) {
	f, watcher := newFixture(), &turnWatcher{}
	f.lab.Progress, f.lab.NewDesk = watcher, func() ports.Desk { return desk.Scratch() }
	f.spec.Papers = map[string]experiment.Paper{"talk": {Lines: []curriculum.Line{{ID: "1", Say: "Hello.", Repeat: 2}, {ID: "2", Say: "Goodbye."}}}}
	arm := &f.spec.Arms[0]
	arm.Answer, arm.Chat = episode.Safe, new(notebook.DefaultSettings())
	arm.Phases[0].Steps = []experiment.Step{{Kind: experiment.Converse, Exam: experiment.Exam{Name: "turns", Script: "talk"}}}
	if f.run(t.Context(), t, experiment.Finished); watcher.total != 3 || !slices.Equal(watcher.done, []int64{1, 2, 3}) {
		t.Errorf("the progress was %v of %d", watcher.done, watcher.total)
	}
}
