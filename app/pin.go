package app

import (
	"context"
	"fmt"
	"reflect"
	"strings"

	"sbox/domain/experiment"
	"sbox/ports"
)

// A Locking says what a run does with the experiment's lock file.
type Locking int

// The ways of using a lock file.
const (
	// PinNew pins the inputs that are new, and warns of those that have changed.
	PinNew Locking = iota
	// CheckOnly warns of inputs that have changed, and writes nothing.
	CheckOnly
	// Locked refuses to run unless every input is pinned and unchanged.
	Locked
	// UpdateLock pins the inputs as they are now.
	UpdateLock
)

const sinceLocked = "it was locked"

// pinned is what a run's inputs turned out to be.
type pinned struct {
	models []experiment.ModelRecord
	remarks
}

// pin opens the models, and holds them and the data files against the lock file.
func (r *runner) pin(ctx context.Context, arms []experiment.Arm) (p pinned, err error) {
	lock, err := r.Lock.Load()
	if err != nil {
		return p, err
	}
	revisions := lock
	if r.Locking == UpdateLock {
		revisions = experiment.Lock{}
	}
	if r.cast, err = r.openModels(ctx, arms, revisions); err != nil {
		return p, err
	}
	p.models = r.records
	now := experiment.Lock{Models: p.models, Files: r.Spec.Inputs}
	changes, next := lock.Changes(now, sinceLocked), lock.Union(now)
	unpinned := !reflect.DeepEqual(next, lock.Union(experiment.Lock{}))
	switch {
	case r.Locking == UpdateLock:
		next = now.Union(lock)
		for _, change := range changes {
			p.notes = append(p.notes, change+"; it is now pinned as it is")
		}
	case r.Locking == Locked && len(changes) > 0:
		return p, ports.Invalid(fmt.Errorf("%s.\nRestore what changed, or run with --update-lock to accept it", strings.Join(changes, ".\n")))
	case r.Locking == Locked && unpinned:
		return p, ports.Invalid(fmt.Errorf("the lock file does not pin every input; run once without --locked"))
	default:
		for _, change := range changes {
			p.warnings = append(p.warnings, change+"; run with --update-lock to accept it")
			r.Log.Warn().Msg(p.warnings[len(p.warnings)-1])
		}
	}
	if r.Locking != CheckOnly && r.Locking != Locked && !reflect.DeepEqual(next, lock) {
		if err := r.Lock.Save(next); err != nil {
			p.warnings = append(p.warnings, "the inputs are not pinned: "+err.Error())
		}
	}
	return p, nil
}
