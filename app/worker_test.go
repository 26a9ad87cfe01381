package app_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"sbox/adapters/folder"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

// stammerer is a fleet of one worker, which lives every job twice and tells of both.
type stammerer struct {
	worker *app.Worker
	jobs   []ports.Job
	starts int
}

func (s *stammerer) Start(_ context.Context, _ ports.Sweep, jobs []ports.Job) error {
	s.jobs, s.starts = jobs, s.starts+1
	return nil
}

func (s *stammerer) Cancel(context.Context, ports.Sweep) (bool, error) { return false, nil }

func (s *stammerer) Follow(ctx context.Context, sweep ports.Sweep, ended func(ports.Ending) error) error {
	outcomes := make([]string, len(s.jobs))
	for i, job := range s.jobs {
		for attempt := 1; attempt <= 2; attempt++ {
			var err error
			ending := ports.Ending{Job: i}
			assignment := app.Assignment{Brief: sweep.Brief, Job: i, Attempt: attempt}
			if job.After > 0 {
				assignment.Matched = outcomes[i-job.After]
			}
			if ending.Outcome, _, err = s.worker.Live(ctx, assignment, unwatched{}); errors.Is(err, ports.ErrInvalid) {
				ending.Failure, err = err.Error(), nil
			}
			if outcomes[i] = ending.Outcome; err != nil {
				return err
			} else if err := ended(ending); err != nil {
				return err
			}
		}
	}
	return nil
}

// onFleet returns a fleet, and what runs or resumes the fixture's experiment on it.
func (f *fixture) onFleet(t *testing.T) (*stammerer, func(detach bool) experiment.Run) {
	dir := t.TempDir()
	artifacts := folder.NewArtifacts(filepath.Join(dir, "artifacts"))
	bench, err := workspace.OpenBench(filepath.Join(dir, "bench"))
	if err != nil {
		t.Fatal(err)
	}
	fleet := &stammerer{worker: &app.Worker{
		Artifacts: artifacts,
		OpenLab:   func(map[string]ports.ModelParcel) (app.Lab, io.Closer) { return f.lab, io.NopCloser(nil) },
		OpenStage: func() (app.Stage, error) {
			archive, err := bench.Archive()
			box := newBox()
			return app.Stage{Archive: archive, Closer: archive, OpenBox: func(string, experiment.Arm, experiment.Lock) (ports.Box, error) { return box, nil }}, err
		},
	}}
	return fleet, func(detach bool) experiment.Run {
		archive, err := workspace.OpenArchive(filepath.Join(dir, "run"), workspace.ArchiveOptions{Experiment: f.spec.Name, Resume: true})
		if err != nil {
			t.Fatal(err)
		}
		defer archive.Close()
		request := f.request()
		request.OpenArchive = func() (ports.Archive, error) { return archive, nil }
		request.Remote = &app.Remote{
			Fleet: fleet, Artifacts: artifacts, Detach: detach,
			SendModel: func(context.Context, experiment.ModelRecord) (ports.ModelParcel, error) {
				return ports.ModelParcel{}, nil
			},
		}
		run, err := f.lab.Run(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return run
	}
}

func TestTrialThatIsLivedTwiceCountsOnce(t *testing.T) {
	f := newFixture()
	fleet, run := f.onFleet(t)
	if status := run(true).Report.Status; status != experiment.Running || f.steps > 0 {
		t.Fatalf("a detached run is %s after %d steps", status, f.steps)
	}
	attached := run(false)
	if len(attached.Trials) != 1 || attached.Report.Status != experiment.Finished || fleet.starts != 1 || attached.Trials[0].Worker.Attempt != 1 {
		t.Fatalf("%d sweeps gave %+v", fleet.starts, attached.Report.Trials)
	}
	got, want := attached.Trials[0], newFixture().run(t.Context(), t, experiment.Finished)
	record := func(trial experiment.Trial) string {
		data, _ := json.Marshal([]any{trial.Trainings, trial.Sittings, trial.Ledger.Total(experiment.Learner)})
		return string(data)
	}
	if record(got) != record(want) {
		t.Errorf("the trial gave\n%s, and on one machine\n%s", record(got), record(want))
	}

	// An arm that comes later is told what the finished one spent.
	matched := f.spec.Arms[0]
	matched.Name, matched.Budget = "matched", experiment.Budget{Match: "tuned", Unit: experiment.FLOPs}
	f.spec.Arms = append(f.spec.Arms, matched)
	if resumed := run(false); resumed.Report.Status != experiment.Finished || len(fleet.jobs) != 1 || resumed.Trials[1].Ledger.Learning().Steps != steps {
		t.Errorf("a sweep of %d jobs gave %+v", len(fleet.jobs), resumed.Report.Trials)
	}
}

func TestWorkerRefusesAnotherBuild(t *testing.T) {
	f := newFixture()
	fleet, run := f.onFleet(t)
	fleet.worker.Build.SHA256 = "another"
	if trial := run(false).Trials[0]; trial.Status != experiment.Failed || !strings.Contains(trial.Error, "refuses") || f.steps > 0 {
		t.Errorf("after %d steps the trial is %s: %s", f.steps, trial.Status, trial.Error)
	}
}
