package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/ports"
)

// A RunRequest is an experiment to run, and where to keep what it leaves.
type RunRequest struct {
	Spec experiment.Spec
	Selection
	// Variables and Git go in the manifest.
	Variables map[string]string
	Git       experiment.Git
	Lock      ports.LockFile
	Locking   Locking
	// Jobs is how many trials may be lived at once. It changes no result.
	Jobs int
	// Remote is nil for a run on this machine.
	Remote *Remote
	// Earlier is the manifest of the run that is resumed, if one is.
	Earlier *experiment.Manifest
	// OpenArchive is called once the experiment is known to be able to start. The
	// finished trials that the archive holds are kept, and the others are lived.
	OpenArchive func() (ports.Archive, error)
	// OpenBox opens the box in a trial's folder, creating it if need be. Used has the
	// models of the arm.
	OpenBox func(folder string, arm experiment.Arm, used experiment.Lock) (ports.Box, error)
}

// Run lives every selected trial and reports on them. A trial that fails does not
// stop the others, and is no error: it shows in the report, as an interruption does.
// A run that leaves its trials to a fleet comes back as [experiment.Running].
func (l Lab) Run(ctx context.Context, request RunRequest) (experiment.Run, error) {
	start := l.Meter.Read()
	arms, seeds, err := request.resolve(request.Spec)
	if err != nil {
		return experiment.Run{}, err
	}
	l.turns, l.snapshots = &turns{}, &snapshots{open: l.OpenEngine, blobs: l.Snapshots, lock: request.Lock, locking: request.Locking, seen: map[string]snapshot{}}
	r := runner{Lab: l, RunRequest: request}
	pinned, err := r.pin(ctx, arms)
	if err != nil {
		return experiment.Run{}, err
	}
	run := experiment.Run{Manifest: experiment.Manifest{
		Header: experiment.ManifestHeader(), Started: start.Now.UTC(), Spec: request.Spec, Seeds: seeds,
		Variables: request.Variables, Models: pinned.models, Git: request.Git, Build: l.Build, Hardware: l.Hardware,
	}}
	for _, arm := range arms {
		run.Manifest.Arms = append(run.Manifest.Arms, arm.Name)
	}
	if run.Manifest.SpecSHA256, err = digest(request.Spec); err != nil {
		return run, err
	}
	if request.Remote != nil { // Each trial says what computed it.
		run.Manifest.Models = slices.Clone(pinned.models)
		for i := range run.Manifest.Models {
			run.Manifest.Models[i].Device, run.Manifest.Models[i].Kernels = "", ""
		}
	}
	if request.Earlier != nil {
		run.Manifest = run.Manifest.Resuming(*request.Earlier)
	}
	if r.archive, err = request.OpenArchive(); err != nil {
		return run, err
	}
	trials, err := r.prepare(arms, seeds)
	if err != nil {
		return run, err
	}
	// Until the report is replaced, it says that the run has not finished.
	run.Report = l.report(run, experiment.Running, pinned.remarks)
	if err := r.archive.SaveRun(run); err != nil {
		return run, err
	}

	status := experiment.Finished
	if request.Remote == nil {
		run.Trials = r.conductAll(ctx, trials)
	} else if run.Trials, err = r.sweep(ctx, trials, run.Manifest.Started); errors.Is(err, errDetached) {
		return run, nil
	} else if err != nil {
		return run, err
	}
	for _, t := range run.Trials {
		if t.Status != experiment.Finished && status != experiment.Interrupted {
			status = t.Status
		}
	}
	if len(run.Trials) < len(trials) {
		status = experiment.Interrupted
	}
	if min(request.Jobs, len(trials)) > 1 && request.Remote == nil {
		pinned.notes = append(pinned.notes, "trials ran side by side, so each one's times and memory include the others'; --jobs 1 keeps them apart")
	}
	run.Report = l.report(run, status, pinned.remarks)
	run.Report.Seconds = between(start, l.Meter.Read()).Seconds
	return run, r.archive.SaveRun(run)
}

type runner struct {
	Lab
	RunRequest
	cast
	archive ports.Archive
}

// prepare returns the trials in the order in which to live them. One that the
// archive has finished comes back as it is.
func (r *runner) prepare(arms []experiment.Arm, seeds []life.Seed) ([]*trial, error) {
	var trials []*trial
	for n, seed := range seeds {
		keys := map[string]string{}
		for _, arm := range arms {
			if !arm.Takes(n) {
				continue
			}
			t := r.newTrial(arm, seed)
			var err error
			t.Key, err = digest(r.Build, r.Hardware.Kernels, t.used.Models, arm, seed, r.Spec.Start, r.Spec.Curricula, r.Spec.Procedures, r.Spec.Papers, keys[arm.Budget.Match])
			if err != nil {
				return nil, err
			}
			keys[arm.Name] = t.Key
			switch saved, err := r.archive.Trial(t.Folder); {
			case errors.Is(err, ports.ErrNotFound), errors.Is(err, ports.ErrDamaged), err == nil && saved.Status != experiment.Finished:
			case err != nil:
				return nil, err
			case saved.Key != t.Key:
				return nil, ports.Invalid(fmt.Errorf("this run cannot be resumed: arm %s, its data, its model or sbox itself has changed since its trial with seed %d finished. "+
					"Start a new run, which reuses whatever cached work still applies", arm.Name, seed))
			default:
				t.Trial = saved
			}
			trials = append(trials, t)
		}
	}
	return trials, nil
}

// newTrial returns an arm's, with the models that the runner has open.
func (r *runner) newTrial(arm experiment.Arm, seed life.Seed) *trial {
	t := &trial{lab: r.Lab, spec: r.Spec, arm: arm}
	// A trial's key must not depend on what the other arms have opened.
	if arm.NeedsModel() {
		t.base = r.models[modelOf(arm)]
	}
	t.Arm, t.Seed, t.Folder = arm.Name, seed, experiment.Folder(arm.Name, seed)
	var used []experiment.ModelRecord
	t.encoders, used = r.encoders(arm)
	used, t.voices = append(used, t.base.record), map[string]cognition.Model{}
	for _, choice := range voicesOf(arm) {
		t.voices[choice.Source], used = r.models[choice].Model, append(used, r.models[choice].record)
	}
	t.used = experiment.Lock{Models: used}
	t.openBox = func() (ports.Box, error) { return r.OpenBox(t.Folder, arm, t.used) }
	return t
}

// conduct lives a trial, unless it has finished, and saves it however it ends.
func (r *runner) conduct(ctx context.Context, t *trial, earlier []experiment.Trial, title string) {
	if t.Status == experiment.Finished {
		r.Log.Info().Msgf("%s: %s, seed %d, had finished", title, t.Arm, t.Seed)
		return
	}
	r.Log.Info().Msgf("%s: %s, seed %d", title, t.Arm, t.Seed)
	err := errors.Join(r.archive.Clear(t.Folder), t.match(earlier))
	if err == nil {
		err = t.live(ctx)
	}
	if t.box != nil && t.learner.Memory != nil {
		err = errors.Join(err, r.archive.SaveJournal(t.Folder, func(visit func(event.Event) error) error {
			return t.learner.Memory.Journal(context.WithoutCancel(ctx), visit)
		}))
	}
	err = errors.Join(err, t.close())
	t.Ledger.StorageBytes, t.Ledger.PeakMemoryBytes = r.archive.BoxBytes(t.Folder), r.Meter.Read().PeakMemoryBytes
	if t.engine != nil {
		t.Ledger.PeakMemoryBytes, t.CutPrompts = max(t.Ledger.PeakMemoryBytes, t.engine.peakMemory), t.engine.cut
	}
	t.end(ctx, err)
	if saveErr := r.archive.SaveTrial(t.Trial); saveErr != nil {
		t.end(ctx, errors.Join(err, saveErr))
	}
	if t.Status == experiment.Failed {
		r.Log.Error().Msgf("%s failed: %s", title, t.Error)
	}
	// A run may have thousands of trials, and needs only their records from here on.
	*t = trial{Trial: t.Trial}
}

func (t *trial) end(ctx context.Context, err error) {
	switch {
	case err == nil:
		t.Status = experiment.Finished
	case ctx.Err() != nil:
		t.Status, t.Error = experiment.Interrupted, "resume the run to finish it"
	default:
		t.Status, t.Error = experiment.Failed, err.Error()
	}
}

// match finds what the arm whose budget this one matches has spent.
func (t *trial) match(earlier []experiment.Trial) error {
	name := t.arm.Budget.Match
	if name == "" {
		return nil
	}
	i := slices.IndexFunc(earlier, func(e experiment.Trial) bool { return e.Arm == name && e.Seed == t.Seed })
	if i < 0 || earlier[i].Status != experiment.Finished {
		return fmt.Errorf("its budget matches arm %s, which did not finish", name)
	}
	t.matched, t.matchedLives = earlier[i].Ledger.Learning().Spend, earlier[i].Lives
	return nil
}
