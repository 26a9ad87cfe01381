package ports

import (
	"context"
	"errors"

	"sbox/domain/experiment"
)

// ErrCancelled says that a sweep was stopped before all its jobs had ended.
var ErrCancelled = errors.New("the sweep was cancelled")

// A Fleet has workers on other machines do the jobs of a sweep.
type Fleet interface {
	// Start hands over a sweep, which then goes on without the caller.
	Start(ctx context.Context, sweep Sweep, jobs []Job) error
	// Follow calls ended once for each job that has ended, however often it was tried, until the
	// sweep ends. Calls may overlap, and an error of theirs ends only the following. Follow fails
	// with [ErrNotFound], or with [ErrCancelled] if that happens while it follows.
	Follow(ctx context.Context, sweep Sweep, ended func(Ending) error) error
	// Cancel stops a sweep's jobs, and reports whether it was still under way.
	Cancel(ctx context.Context, sweep Sweep) (bool, error)
}

// A Sweep is the trials of a run that a fleet was given.
type Sweep struct {
	ID string `json:"id"`
	// Brief is the digest, among the [Artifacts], of all that its workers need to know.
	Brief string `json:"brief"`
	// Cancelled is true once it is known to have been stopped. It may still have trials to fetch.
	Cancelled bool `json:"cancelled,omitempty"`
}

// A Job is what a fleet must know of a trial.
type Job struct {
	// Device is [experiment.CPU] or [experiment.CUDA].
	Device experiment.Device `json:"device"`
	// After, unless it is zero, is how many places earlier the job is that this one waits for.
	After int `json:"after,omitempty"`
}

// An Ending is how a job ended, with one of its two texts.
type Ending struct {
	// Job is its place in the sweep.
	Job int
	// Outcome is the digest of what its worker left among the [Artifacts], and Failure why none could.
	Outcome, Failure string
}
