package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sbox/adapters/internal/disk"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/ports"
)

const (
	manifestFile = "manifest.json"
	reportFile   = "report.json"
	answersFile  = "answers.jsonl"
	trialFile    = "trial.json"
	journalFile  = "journal.jsonl"
	lockFile     = ".lock"
	boxFolder    = "box"
)

var trialFormat = experiment.Header{Format: "sbox.trial", Version: 1}

type storedTrial struct {
	experiment.Header
	experiment.Trial
}

// An Archive is a run's folder. It implements [ports.Archive].
type Archive struct {
	dir   string
	views map[string]View
	lock  *disk.Lock
	// scratch is true of one that closing removes.
	scratch bool
}

// A View writes a run in some form.
type View func(io.Writer, experiment.Run) error

// ArchiveOptions say which run a folder is for.
type ArchiveOptions struct {
	Experiment string
	// Resume allows a folder that holds a run of the experiment already.
	Resume bool
	// Views are written beside the report, by file name.
	Views map[string]View

	scratch bool
}

// CheckArchive returns the manifest of the run that would be resumed in dir, if any.
// It fails with [ports.ErrInvalid] if dir holds anything that a run would overwrite.
func CheckArchive(dir string, options ArchiveOptions) (*experiment.Manifest, error) {
	free, err := vacant(dir)
	if err != nil || free {
		return nil, ports.Invalid(err)
	}
	var manifest experiment.Manifest
	switch err = read(filepath.Join(dir, manifestFile), experiment.ManifestHeader(), &manifest); {
	case errors.Is(err, ports.ErrNotFound):
		err = fmt.Errorf("%s is not empty; give --out a new or empty folder", dir)
	case err != nil:
	case manifest.Spec.Name != options.Experiment:
		err = fmt.Errorf("%s holds a run of another experiment, %q; give --out a new folder", dir, manifest.Spec.Name)
	case !options.Resume:
		err = fmt.Errorf("%s holds a run already; add --resume to finish it or judge it again, or give --out a new folder", dir)
	}
	return &manifest, ports.Invalid(err)
}

// OpenArchive takes dir for a run, making it if need be. It fails as [CheckArchive]
// does, or with [ports.ErrLocked] while another run has it.
func OpenArchive(dir string, options ArchiveOptions) (*Archive, error) {
	if _, err := CheckArchive(dir, options); err != nil && !options.scratch {
		return nil, err
	}
	lock, err := disk.TryLock(filepath.Join(dir, lockFile))
	if err != nil {
		return nil, fmt.Errorf("open the run in %s: %w", dir, disk.Explain(dir, err))
	}
	return &Archive{dir: dir, views: options.Views, lock: lock, scratch: options.scratch}, nil
}

// Close lets another run have the folder.
func (a *Archive) Close() (err error) {
	if a.scratch {
		err = os.RemoveAll(a.dir)
	}
	return errors.Join(err, a.lock.Release())
}

// BoxDir returns where a trial's box belongs.
func (a *Archive) BoxDir(folder string) string { return filepath.Join(a.dir, folder, boxFolder) }

// Trial implements [ports.Archive].
func (a *Archive) Trial(folder string) (experiment.Trial, error) {
	return readTrial(a.dir, folder)
}

func readTrial(dir, folder string) (experiment.Trial, error) {
	var stored storedTrial
	err := read(filepath.Join(dir, folder, trialFile), trialFormat, &stored)
	return stored.Trial, err
}

// Clear implements [ports.Archive].
func (a *Archive) Clear(folder string) error {
	return os.RemoveAll(filepath.Join(a.dir, folder))
}

// BoxBytes implements [ports.Archive].
func (a *Archive) BoxBytes(folder string) int64 { return sizeOf(a.BoxDir(folder)) }

// SaveJournal implements [ports.Archive].
func (a *Archive) SaveJournal(folder string, journal func(visit func(event.Event) error) error) error {
	var lines bytes.Buffer
	encoder := newEncoder(&lines)
	if err := journal(func(e event.Event) error { return encoder.Encode(e) }); err != nil {
		return fmt.Errorf("read the journal: %w", err)
	}
	return disk.Write(filepath.Join(a.dir, folder, journalFile), lines.Bytes())
}

// SaveTrial implements [ports.Archive].
func (a *Archive) SaveTrial(trial experiment.Trial) error {
	return write(filepath.Join(a.dir, trial.Folder, trialFile), storedTrial{trialFormat, trial})
}

// SaveRun implements [ports.Archive]. A view that fails costs no other file.
func (a *Archive) SaveRun(run experiment.Run) error {
	if err := write(filepath.Join(a.dir, manifestFile), run.Manifest); err != nil {
		return err
	}
	errs := []error{write(filepath.Join(a.dir, reportFile), run.Report), a.saveView(answersFile, writeAnswers, run)}
	for _, name := range slices.Sorted(maps.Keys(a.views)) {
		errs = append(errs, a.saveView(name, a.views[name], run))
	}
	return errors.Join(errs...)
}

func (a *Archive) saveView(name string, view View, run experiment.Run) error {
	var data bytes.Buffer
	if err := view(&data, run); err != nil {
		return fmt.Errorf("make %s: %w", name, err)
	} else if data.Len() == 0 && name != answersFile {
		return nil
	}
	return disk.Write(filepath.Join(a.dir, name), data.Bytes())
}

func writeAnswers(w io.Writer, run experiment.Run) error {
	type row struct {
		Arm   string    `json:"arm"`
		Seed  life.Seed `json:"seed"`
		Phase string    `json:"phase"`
		Exam  string    `json:"exam"`
		experiment.Graded
	}
	encoder := newEncoder(w)
	for _, trial := range run.Trials {
		for _, sitting := range trial.Sittings {
			for _, answer := range sitting.Answers {
				if err := encoder.Encode(row{trial.Arm, trial.Seed, sitting.Phase, sitting.Exam, answer}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
