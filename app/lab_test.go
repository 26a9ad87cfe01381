package app_test

import (
	"context"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"sbox/adapters/inmem"
	"sbox/app"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

const (
	// steps is the length of the fixture's training, and stepTime that of each step.
	steps    = 20
	stepTime = 7 * time.Second
)

// A fixture is a lab with one trial to run: teach two facts, train, and examine.
type fixture struct {
	*machine
	lab     app.Lab
	spec    experiment.Spec
	info    ports.ModelInfo
	archive archive
	log     strings.Builder
}

func newFixture() *fixture {
	f := &fixture{
		machine: &machine{stepTime: stepTime},
		info:    ports.ModelInfo{Family: "parrot", Context: 200, Weights: "grey", Shape: training.Shape{Body: 100, Head: 10}},
	}
	f.lab = app.Lab{
		OpenModel: func(context.Context, app.ModelChoice) (ports.Model, string, error) {
			return parrot{machine: f.machine, info: f.info}, "", nil
		},
		Cache: inmem.NewCache(), Meter: f.machine, Progress: unwatched{}, Log: zerolog.New(&f.log).Level(zerolog.WarnLevel),
	}
	stones := curriculum.Ref{Name: "stones"}
	f.spec = experiment.Spec{
		Name: "test", Seeds: []life.Seed{1}, Start: life.Birth(),
		Curricula: []curriculum.Recipe{{Name: stones.Name, Verified: true, Lessons: []curriculum.Lesson{
			fake.Lesson("velmite", "The color of Velmite is green."), fake.Lesson("karsolin", "The shape of Karsolin is spiral."),
		}}},
		Arms: []experiment.Arm{{
			Name: "tuned", Model: "parrot", LoRA: new(training.DefaultLoRA(4)),
			Faculties: experiment.Faculties{Answer: episode.Model, Prompt: prompt.DefaultFrame()},
			Phases: []experiment.Phase{{Name: "only", Steps: []experiment.Step{
				{Kind: experiment.Teach, Curriculum: stones},
				{Kind: experiment.Train, Regimen: training.Regimen{Steps: steps, Batch: 4, LearningRate: 0.1}},
				{Kind: experiment.Examine, Exam: experiment.Exam{Name: "drilled", Curriculum: stones, Wording: fact.Trained, Answer: episode.Model}},
			}}},
		}},
	}
	return f
}

func (f *fixture) request() app.RunRequest {
	return app.RunRequest{
		Spec: f.spec, Lock: unlocked{},
		OpenArchive: func() (ports.Archive, error) { return &f.archive, nil },
		OpenBox:     func(string, experiment.Arm, experiment.Lock) (ports.Box, error) { return f.archive.box, nil },
	}
}

// run returns the trial, which must end with a status. It starts the machine's counts again.
func (f *fixture) run(ctx context.Context, t *testing.T, want experiment.Status) experiment.Trial {
	t.Helper()
	f.steps, f.prompts = 0, 0
	run, err := f.lab.Run(ctx, f.request())
	if err != nil {
		t.Fatal(err)
	}
	trial, report := run.Trials[0], run.Report
	if trial.Status != want || report.Status != want {
		t.Fatalf("the trial is %s and the run %s, want %s: %s", trial.Status, report.Status, want, trial.Error)
	}
	if want != experiment.Finished && (report.Decision != experiment.Fail || len(report.Results) > 0) {
		t.Fatalf("a run that is %s has the decision %s and %d results", want, report.Decision, len(report.Results))
	}
	return trial
}

// checkUnbroken fails unless a trial has the results and the spending of one that
// met no mishap and no cache.
func checkUnbroken(t *testing.T, got experiment.Trial) {
	t.Helper()
	want := newFixture().run(t.Context(), t, experiment.Finished)
	if !reflect.DeepEqual(got.Trainings, want.Trainings) || !reflect.DeepEqual(got.Sittings, want.Sittings) {
		t.Errorf("the results differ from an unbroken trial's, whose training is\n%+v, and not\n%+v", want.Trainings, got.Trainings)
	}
	if got, want := got.Ledger.Total(experiment.Learner), want.Ledger.Total(experiment.Learner); got != want {
		t.Errorf("the charge is %+v, want %+v", got, want)
	}
}

func TestTrialAnswersFromItsSavedAdapter(t *testing.T) {
	f := newFixture()
	trial := f.run(t.Context(), t, experiment.Finished)
	answers := trial.Sittings[0].Answers
	if len(answers) == 0 {
		t.Fatal("the exam has no answers")
	}
	for _, answer := range answers {
		if !answer.Correct || answer.Source != episode.Weights {
			t.Errorf("%q gave %q from %s", answer.Question, answer.Text, answer.Source)
		}
	}
	if _, err := f.archive.box.Get(t.Context(), trial.Trainings[0].Adapter); err != nil {
		t.Errorf("the box lacks the adapter: %v", err)
	}
	if cost, took := trial.Ledger.Learning(), (steps * stepTime).Seconds(); cost.Steps != steps || cost.Seconds != took || cost.CPUSeconds != 2*took {
		t.Errorf("the charge is %+v, want %d steps and the meter's %v seconds", cost, steps, took)
	}
	if want := []experiment.Status{experiment.Running, experiment.Finished}; !reflect.DeepEqual(f.archive.statuses, want) {
		t.Errorf("the reports saved were %v, want %v", f.archive.statuses, want)
	}
}
