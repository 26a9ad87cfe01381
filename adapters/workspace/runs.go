package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sbox/domain/experiment"
	"sbox/ports"
)

// Runs implements [ports.Runs]. It follows no link, so nothing outside its folder is read.
type Runs struct {
	dir string

	mu sync.Mutex
	// known has each run by its id, and loaded the last few that have their trials.
	known  map[string]*listedRun
	loaded []*listedRun
}

type listedRun struct {
	entry ports.RunEntry
	run   experiment.Run
	// written is when its report was, and trials when each of those was that has been read.
	written time.Time
	trials  map[string]storedAt
}

type storedAt struct {
	experiment.Trial
	written time.Time
}

// NewRuns returns those in a folder, which need not exist yet.
func NewRuns(dir string) *Runs { return &Runs{dir: dir, known: map[string]*listedRun{}} }

// List implements [ports.Runs].
func (r *Runs) List() (entries []ports.RunEntry, _ error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	ids, err := r.ids()
	for _, id := range ids {
		entries = append(entries, r.look(id).entry)
	}
	slices.SortStableFunc(entries, func(a, b ports.RunEntry) int { return a.Started.Compare(b.Started) })
	return entries, err
}

func (r *Runs) ids() (ids []string, _ error) {
	const deepest = 3
	err := fs.WalkDir(os.DirFS(r.dir), ".", func(id string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return nil //nolint:nilerr // What cannot be listed has no runs to show.
		case !written(filepath.Join(r.dir, id, manifestFile)).IsZero():
			ids = append(ids, id)
			return fs.SkipDir
		case strings.Count(id, "/") >= deepest-1:
			return fs.SkipDir
		}
		return nil
	})
	return ids, err
}

// written returns when a plain file was, or zero.
func written(path string) time.Time {
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		return info.ModTime()
	}
	return time.Time{}
}

// look reads a run's report again if that has changed.
func (r *Runs) look(id string) *listedRun {
	dir, l := filepath.Join(r.dir, id), r.known[id]
	if at := written(filepath.Join(dir, reportFile)); l == nil || !at.Equal(l.written) {
		l = &listedRun{written: at, entry: ports.RunEntry{ID: id}}
		err := read(filepath.Join(dir, manifestFile), experiment.ManifestHeader(), &l.run.Manifest)
		if err == nil && !at.IsZero() {
			err = read(filepath.Join(dir, reportFile), experiment.ReportHeader(), &l.run.Report)
		}
		if m, report := l.run.Manifest, l.run.Report; err != nil {
			l.entry.Error = err.Error()
		} else {
			l.entry = ports.RunEntry{
				ID: id, Experiment: m.Spec.Name, Question: m.Spec.Question, Started: m.Started, Status: cmp.Or(report.Status, experiment.Running), Decision: report.Decision, Ended: len(report.Trials), Trials: m.Trials(""),
			}
		}
		if l.entry.Status == experiment.Running {
			l.entry.Decision = ""
		}
		r.known[id] = l
	}
	if l.entry.Status == experiment.Running {
		var progress progressRecord
		if !written(filepath.Join(dir, progressFile)).IsZero() {
			_ = read(filepath.Join(dir, progressFile), progressFormat, &progress) // It only informs.
		}
		l.entry.Tasks, l.entry.Updated, l.entry.Ended = progress.Tasks, progress.Updated, len(ended(filepath.Join(r.dir, id), l.run.Manifest))
	}
	return l
}

// Load implements [ports.Runs].
func (r *Runs) Load(id string) (ports.RunEntry, experiment.Run, error) {
	const mostLoaded = 4
	r.mu.Lock()
	defer r.mu.Unlock()
	if ids, _ := r.ids(); !slices.Contains(ids, id) {
		return ports.RunEntry{}, experiment.Run{}, fmt.Errorf("run %q: %w", id, ports.ErrNotFound)
	}
	l := r.look(id)
	if l.entry.Error != "" {
		return l.entry, experiment.Run{}, ports.Invalid(errors.New(l.entry.Error))
	} else if l.trials == nil {
		if l.trials, r.loaded = map[string]storedAt{}, append(r.loaded, l); len(r.loaded) > mostLoaded {
			r.loaded[0].trials, r.loaded = nil, r.loaded[1:]
		}
	}
	run := l.run
	for _, folder := range ended(filepath.Join(r.dir, id), run.Manifest) {
		if at := written(filepath.Join(r.dir, id, folder, trialFile)); !at.Equal(l.trials[folder].written) {
			trial, err := readTrial(filepath.Join(r.dir, id), folder)
			if err != nil {
				return l.entry, run, ports.Invalid(err)
			}
			l.trials[folder] = storedAt{trial, at}
		}
		run.Trials = append(run.Trials, l.trials[folder].Trial)
	}
	return l.entry, run, nil
}
