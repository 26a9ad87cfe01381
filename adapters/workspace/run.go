package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"sbox/adapters/internal/disk"
	"sbox/domain/experiment"
	"sbox/ports"
)

const runsFolder = "runs"

// LoadRun reads a run from its folder, its report.json, or a folder of numbered
// runs, of which it takes the latest. A path that is none of these fails with
// [ports.ErrInvalid].
func LoadRun(path string) (run experiment.Run, err error) {
	dir := runDir(path)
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
	var folders []string
	for _, listed := range run.Report.Trials {
		folders = append(folders, experiment.Folder(listed.Arm, listed.Seed))
	}
	if run.Report.Status == experiment.Running {
		folders = ended(dir, run.Manifest) // Its report lists none yet.
	}
	for _, folder := range folders {
		trial, err := readTrial(dir, folder)
		if err != nil {
			return run, err
		}
		run.Trials = append(run.Trials, trial)
	}
	return run, nil
}

// runDir returns the folder of the run that a path means to [LoadRun].
func runDir(path string) string {
	if filepath.Base(path) == reportFile {
		return filepath.Dir(path)
	} else if n := latest(path); n > 0 && written(filepath.Join(path, manifestFile)).IsZero() {
		return filepath.Join(path, strconv.Itoa(n))
	}
	return path
}

// ended returns the folders of a run's trials that have a record.
func ended(dir string, m experiment.Manifest) (folders []string) {
	for _, seed := range m.Seeds {
		for _, arm := range m.Arms {
			if folder := experiment.Folder(arm, seed); !written(filepath.Join(dir, folder, trialFile)).IsZero() {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// NewRunDir makes the folder for an experiment's next run, runs/NAME/N. Runs that
// start together get different ones.
func NewRunDir(name string) (string, error) {
	parent := filepath.Join(runsFolder, name)
	if err := disk.MakeDir(parent); err != nil {
		return "", err
	}
	for n := latest(parent) + 1; ; n++ {
		dir := filepath.Join(parent, strconv.Itoa(n))
		if err := os.Mkdir(dir, 0o777); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

// LatestRunDir returns the folder of an experiment's latest run, or "" if it has none.
func LatestRunDir(name string) string {
	parent := filepath.Join(runsFolder, name)
	if n := latest(parent); n > 0 {
		return filepath.Join(parent, strconv.Itoa(n))
	}
	return ""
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

// Reports returns those of an experiment's runs in runs/NAME, oldest first. A run whose report cannot be read is left out.
func Reports(name string) (reports []experiment.Report) {
	parent := filepath.Join(runsFolder, name)
	for n := range latest(parent) {
		var report experiment.Report
		if read(filepath.Join(parent, strconv.Itoa(n+1), reportFile), experiment.ReportHeader(), &report) == nil {
			reports = append(reports, report)
		}
	}
	return reports
}
