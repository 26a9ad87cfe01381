package ports

import (
	"sbox/domain/event"
	"sbox/domain/experiment"
)

// An Archive keeps what one run leaves behind. Each write is whole or not at all.
// A trial is named by its [experiment.Trial.Folder].
type Archive interface {
	// Trial returns a trial as it was last saved. It fails with [ErrNotFound].
	Trial(folder string) (experiment.Trial, error)
	// Clear removes all of a trial, its box included, so that it can start afresh.
	Clear(folder string) error
	// BoxBytes returns the size of a trial's box, or as much as can be read of it.
	BoxBytes(folder string) int64
	// SaveJournal keeps the events that journal visits.
	SaveJournal(folder string, journal func(visit func(event.Event) error) error) error
	SaveTrial(trial experiment.Trial) error
	// SaveRun keeps the manifest, the report and every view of them.
	SaveRun(run experiment.Run) error
}

// A LockFile keeps an experiment's pins.
type LockFile interface {
	// Load returns the zero lock if there is none yet.
	Load() (experiment.Lock, error)
	Save(lock experiment.Lock) error
}
