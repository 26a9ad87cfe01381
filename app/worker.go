package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"sbox/domain/experiment"
	"sbox/ports"
)

// A Worker lives the trials of sweeps, knowing only what their briefs say. It is safe for concurrent use.
type Worker struct {
	// Self goes in each trial's record.
	Self      experiment.Worker
	Build     experiment.Build
	Artifacts ports.Artifacts
	// OpenLab returns a lab whose openers know these models, and what closes those that it opens. The
	// worker gives the lab its cache, snapshots and progress.
	OpenLab func(models map[string]ports.ModelParcel) (Lab, io.Closer)
	// OpenStage returns room for one trial.
	OpenStage func() (Stage, error)

	mu     sync.Mutex
	sweeps map[string]*engagement
}

// A Stage is where a worker lives one trial. Closing it removes all that it holds.
type Stage struct {
	Archive ports.SweepArchive
	// OpenBox is as a [RunRequest]'s.
	OpenBox func(folder string, arm experiment.Arm, used experiment.Lock) (ports.Box, error)
	io.Closer
}

// An Assignment is one attempt at a job of a sweep.
type Assignment struct {
	Brief string `json:"brief"`
	Job   int    `json:"job"`
	// Matched is the outcome of the job that it waited for, if that left one.
	Matched string `json:"matched,omitempty"`
	// Attempt counts from 1.
	Attempt int `json:"-"`
}

// An engagement is what a worker keeps open for one sweep.
type engagement struct {
	brief
	lab    Lab
	models io.Closer
	users  int

	mu sync.Mutex
	// cast has the models that the sweep's trials have needed so far.
	cast cast
}

// Jobs returns some of a sweep's.
func (w *Worker) Jobs(ctx context.Context, digest string, from, to int) ([]ports.Job, error) {
	b, err := w.read(ctx, digest)
	if err != nil {
		return nil, err
	} else if from < 0 || to < from || to > len(b.Tickets) {
		return nil, ports.Invalid(fmt.Errorf("the sweep has no jobs from %d to %d", from, to))
	}
	return jobsOf(b.Tickets[from:to]), nil
}

func (w *Worker) read(ctx context.Context, digest string) (brief, error) {
	b, err := fetch[brief](ctx, w.Artifacts, briefFormat, digest)
	if errors.Is(err, ports.ErrNewerFormat) || err == nil && b.Build.Lineage() != w.Build.Lineage() {
		return b, ports.Invalid(fmt.Errorf("worker %s refuses a trial that another build of sbox planned: it is %s (%s); give the submitter and the workers the same one",
			w.Self.Name, w.Build.Version, w.Build.Lineage()))
	}
	return b, err
}

// Live lives a trial, and returns the digest of its outcome, and why the trial failed if it did. An error means
// that there is no outcome; if it is [ports.ErrInvalid], another attempt would have none either.
func (w *Worker) Live(ctx context.Context, a Assignment, progress ports.Progress) (digest, failure string, err error) {
	e, err := w.engage(ctx, a.Brief)
	if err != nil {
		return "", "", err
	}
	defer w.release(e)
	if a.Job < 0 || a.Job >= len(e.Tickets) {
		return "", "", ports.Invalid(fmt.Errorf("the sweep has no job %d", a.Job))
	}
	ticket := e.Tickets[a.Job]
	var earlier []experiment.Trial
	if matched := cmp.Or(a.Matched, ticket.Matched); matched != "" {
		left, err := fetch[outcome](ctx, w.Artifacts, outcomeFormat, matched)
		if earlier = append(earlier, left.Trial); err != nil {
			return "", "", err
		}
	}
	stage, err := w.OpenStage()
	if err != nil {
		return "", "", err
	}
	defer func() { _ = stage.Close() }() // What stays is cleared when a worker next starts.
	r := runner{Lab: e.lab, RunRequest: RunRequest{Spec: e.Spec, OpenBox: stage.OpenBox}, archive: stage.Archive}
	r.Progress = progress
	t, err := e.trial(ctx, &r, ticket)
	if err != nil {
		return "", "", err
	}
	t.Worker = new(w.Self)
	t.Worker.Attempt = a.Attempt
	if r.conduct(ctx, t, earlier, "a trial of "+e.Spec.Name); t.Status == experiment.Interrupted {
		return "", "", ctx.Err()
	}
	files, err := stage.Archive.Pack(ctx, w.Artifacts, t.Folder)
	if err == nil {
		digest, err = store(ctx, w.Artifacts, outcome{outcomeFormat, t.Trial, files})
	}
	return digest, t.Error, err
}

// trial opens the models that a ticket needs, and returns its trial.
func (e *engagement) trial(ctx context.Context, r *runner, ticket ticket) (*trial, error) {
	at := slices.IndexFunc(e.Spec.Arms, func(arm experiment.Arm) bool { return arm.Name == ticket.Arm })
	if at < 0 {
		return nil, ports.Invalid(fmt.Errorf("the sweep has no arm %s", ticket.Arm))
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if err := r.equip(ctx, &e.cast, e.Spec.Arms[at], experiment.Lock{}); err != nil {
		return nil, err
	}
	r.cast = e.cast
	t := r.newTrial(e.Spec.Arms[at], ticket.Seed)
	t.Key = ticket.Key
	return t, nil
}

// engage returns what is open for a sweep. A new one takes the place of those that are idle.
func (w *Worker) engage(ctx context.Context, digest string) (*engagement, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e := w.sweeps[digest]
	if e == nil {
		b, err := w.read(ctx, digest)
		if err = errors.Join(err, w.closeIdle()); err != nil {
			return nil, err
		}
		e = &engagement{brief: b, cast: newCast()}
		e.lab, e.models = w.OpenLab(b.Models)
		own := apart{w.Artifacts, b.Run}
		if e.lab.Cache = w.Artifacts.Cache(); b.Private {
			e.lab.Cache = own
		}
		e.lab.turns = &turns{}
		e.lab.snapshots = &snapshots{open: e.lab.OpenEngine, blobs: w.Artifacts, lock: sentLock(b.Snapshots), shared: &own, seen: map[string]snapshot{}}
		if b.Locked {
			e.lab.snapshots.locking = Locked
		}
		if w.sweeps == nil {
			w.sweeps = map[string]*engagement{}
		}
		w.sweeps[digest] = e
	}
	e.users++
	return e, nil
}

func (w *Worker) release(e *engagement) {
	w.mu.Lock()
	defer w.mu.Unlock()
	e.users--
}

// Close closes the models that no trial is using.
func (w *Worker) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.closeIdle()
}

func (w *Worker) closeIdle() (err error) {
	for digest, e := range w.sweeps {
		if e.users == 0 {
			delete(w.sweeps, digest)
			err = errors.Join(err, e.models.Close())
		}
	}
	return err
}
