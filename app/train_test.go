package app_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/ports"
)

// failAfter runs the trial up to a step that fails, which like a kill saves nothing.
func (f *fixture) failAfter(t *testing.T, n int, err error) experiment.Trial {
	t.Helper()
	f.beforeStep = func(done int) error {
		if done == n {
			return err
		}
		return nil
	}
	defer func() { f.beforeStep = nil }()
	return f.run(t.Context(), t, experiment.Failed)
}

// interruptAfter runs the trial, and presses Ctrl-C after so many steps.
func (f *fixture) interruptAfter(t *testing.T, n int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	f.beforeStep = func(done int) error {
		if done == n {
			cancel()
		}
		return nil
	}
	defer func() { f.beforeStep = nil }()
	f.run(ctx, t, experiment.Interrupted)
}

func TestInterruptedTrainingTakesOnlyTheRemainingSteps(t *testing.T) {
	for _, stops := range [][]int{{0}, {1}, {7}, {steps - 1}, {3, 0, 6}} {
		f, left := newFixture(), steps
		for _, n := range stops {
			f.interruptAfter(t, n)
			left -= n
		}
		checkUnbroken(t, f.run(t.Context(), t, experiment.Finished))
		if f.steps != left {
			t.Errorf("after interruptions at %v, resuming took %d steps, want %d", stops, f.steps, left)
		}
	}
}

func TestFinishedTrainingLeavesNoCheckpoint(t *testing.T) {
	entries := func(f *fixture) int {
		cache := newListedCache()
		f.lab.Cache = cache
		f.run(t.Context(), t, experiment.Finished)
		return len(cache.keys)
	}
	slow, instant := newFixture(), newFixture()
	instant.stepTime = 0
	if got, want := entries(slow), entries(instant); got != want {
		t.Errorf("the cache has %d entries, and %d after a training too short for a checkpoint", got, want)
	}
}

func TestTrainingThatCannotBeDoneSavesNoAdapter(t *testing.T) {
	for _, c := range []struct {
		name, want string
		run        func(*testing.T, *fixture) experiment.Trial
	}{
		{"divergence", "after 9 steps: training diverged; lower learning_rate", func(t *testing.T, f *fixture) experiment.Trial {
			return f.failAfter(t, 9, ports.ErrDiverged)
		}},
		{"a row that is too long", `lesson "karsolin" cannot be trained on: too long`, func(t *testing.T, f *fixture) experiment.Trial {
			f.info.Context = 40
			lesson := &f.spec.Curricula[0].Lessons[1]
			lesson.Question, lesson.Answer = strings.Repeat("very ", f.info.Context)+"odd shape?", "spiral"
			return f.run(t.Context(), t, experiment.Failed)
		}},
		{"no verified fact", "verified = true", func(t *testing.T, f *fixture) experiment.Trial {
			f.spec.Curricula[0].Verified = false
			return f.run(t.Context(), t, experiment.Failed)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture()
			trial := c.run(t, f)
			if !strings.Contains(trial.Error, c.want) || !strings.HasPrefix(trial.Error, "phase only, train") {
				t.Errorf("the error is %q, want the step and %q", trial.Error, c.want)
			}
			journal := f.archive.journal
			if f.archive.box.adapters > 0 || len(trial.Trainings) > 0 || slices.Contains(journal, event.Trained) {
				t.Errorf("%d adapters were saved, with the trainings %+v and the journal %v", f.archive.box.adapters, trial.Trainings, journal)
			}
			if !slices.Contains(journal, event.Taught) {
				t.Errorf("the journal of the failed trial is %v, without what it was taught", journal)
			}
		})
	}
}

func TestTrialThatCannotBeSavedFails(t *testing.T) {
	f := newFixture()
	f.archive.failTrial = errDisk
	if trial := f.run(t.Context(), t, experiment.Failed); !strings.Contains(trial.Error, errDisk.Error()) {
		t.Errorf("the error is %q", trial.Error)
	}
}

func TestKillLosesAtMostThirtySecondsOfTraining(t *testing.T) {
	for n := range steps {
		f := newFixture()
		f.failAfter(t, n, errors.New("killed"))
		checkUnbroken(t, f.run(t.Context(), t, experiment.Finished))
		// The kill may have come at the very end of the step that was under way.
		if lost := time.Duration(f.steps-(steps-n)+1) * stepTime; lost > 30*time.Second {
			t.Errorf("a kill in step %d lost %v on the machine's clock", n+1, lost)
		}
	}
}

func TestUnusableCheckpointCostsOnlyTime(t *testing.T) {
	for name, edit := range map[string][2]string{
		"a state that the model refuses": {`"state":"`, `"state":"AAAA`},
		"no state":                       {`"state":`, `"other":`},
		"too many steps":                 {`"losses":[`, `"losses":[` + strings.Repeat("1,", steps)},
		"half readable":                  {`"peak_memory_bytes":0`, `"peak_memory_bytes":"none"`},
	} {
		t.Run(name, func(t *testing.T) {
			f, cache := newFixture(), newListedCache()
			f.lab.Cache = cache
			f.interruptAfter(t, 7)
			for key := range cache.keys {
				data, err := cache.Get(t.Context(), key)
				if err = errors.Join(err, cache.Put(t.Context(), key, []byte(strings.Replace(string(data), edit[0], edit[1], 1)))); err != nil {
					t.Fatal(err)
				}
			}
			checkUnbroken(t, f.run(t.Context(), t, experiment.Finished))
			if f.steps != steps || f.log.Len() == 0 {
				t.Errorf("resuming took %d steps of %d, with the warnings %q", f.steps, steps, &f.log)
			}
		})
	}
}
