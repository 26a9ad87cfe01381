package workspace

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"sbox/domain/experiment"
	"sbox/ports"
)

// LoadRun reads a run from its folder, its report.json, or a folder of numbered
// runs, of which it takes the latest. A path that is none of these fails with
// [ports.ErrInvalid].
func LoadRun(path string) (run experiment.Run, err error) {
	dir := path
	if filepath.Base(path) == reportFile {
		dir = filepath.Dir(path)
	} else if n := latest(path); n > 0 {
		dir = filepath.Join(path, strconv.Itoa(n))
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return run, ports.Invalid(fmt.Errorf("%s is not a run; give the folder that sbox run wrote", path))
	}
	if err = read(filepath.Join(dir, manifestFile), experiment.ManifestHeader(), &run.Manifest); errors.Is(err, ports.ErrNotFound) {
		return run, ports.Invalid(fmt.Errorf("%s is not a run: it has no %s; give the folder that sbox run wrote", path, manifestFile))
	} else if err != nil {
		return run, err
	}
	if err = read(filepath.Join(dir, reportFile), experiment.ReportHeader(), &run.Report); err != nil {
		return run, err
	}
	for _, listed := range run.Report.Trials {
		trial, err := readTrial(dir, experiment.Folder(listed.Arm, listed.Seed))
		if err != nil {
			return run, err
		}
		run.Trials = append(run.Trials, trial)
	}
	return run, nil
}

// RunDir returns the folder for an experiment's next run, runs/NAME/N, or that of
// its latest if there is one to resume.
func RunDir(name string, resume bool) string {
	parent := filepath.Join("runs", name)
	n := latest(parent)
	if !resume || n == 0 {
		n++
	}
	return filepath.Join(parent, strconv.Itoa(n))
}

// latest returns the highest number that names a folder in dir, or zero.
func latest(dir string) (highest int) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if n, err := strconv.Atoi(entry.Name()); err == nil && entry.IsDir() {
			highest = max(highest, n)
		}
	}
	return highest
}
