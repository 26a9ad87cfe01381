package workspace

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/domain/experiment"
	"sbox/ports"
)

const sweepFile = "sweep.json"

var sweepFormat = experiment.Header{Format: "sbox.sweep", Version: 1}

type storedSweep struct {
	experiment.Header
	ports.Sweep
}

var _ ports.SweepArchive = (*Archive)(nil)

// SweepOf returns the sweep that the run in dir has not seen end, or the zero sweep.
func SweepOf(dir string) (ports.Sweep, error) {
	var stored storedSweep
	err := read(filepath.Join(runDir(dir), sweepFile), sweepFormat, &stored)
	switch {
	case errors.Is(err, ports.ErrNotFound):
		err = nil
	case errors.Is(err, ports.ErrDamaged):
		err = ports.Invalid(fmt.Errorf("%w; delete it to submit the unfinished trials afresh", err))
	}
	return stored.Sweep, err
}

// NoteCancelled marks the sweep of the run in dir as cancelled, and the run as interrupted, unless a submitter is attached to do so.
func NoteCancelled(dir string) error {
	dir = runDir(dir)
	lock, err := disk.TryLock(filepath.Join(dir, lockFile))
	if errors.Is(err, ports.ErrLocked) {
		return nil
	} else if err != nil {
		return err
	}
	archive := Archive{dir: dir, lock: lock}
	sweep, err := archive.Sweep()
	if sweep.Cancelled = true; err == nil && sweep.ID != "" {
		var report experiment.Report
		if err = read(filepath.Join(dir, reportFile), experiment.ReportHeader(), &report); err == nil {
			report.Status = experiment.Interrupted
			err = errors.Join(archive.SaveSweep(sweep), write(filepath.Join(dir, reportFile), report), disk.Remove(filepath.Join(dir, progressFile)))
		}
	}
	return errors.Join(err, archive.Close())
}

// Sweep implements [ports.SweepArchive].
func (a *Archive) Sweep() (ports.Sweep, error) { return SweepOf(a.dir) }

// SaveSweep implements [ports.SweepArchive].
func (a *Archive) SaveSweep(sweep ports.Sweep) error {
	if sweep == (ports.Sweep{}) {
		return disk.Remove(filepath.Join(a.dir, sweepFile))
	}
	return write(filepath.Join(a.dir, sweepFile), storedSweep{sweepFormat, sweep})
}

// Pack implements [ports.SweepArchive]. The trial's record stays behind, since it must be the last to arrive.
func (a *Archive) Pack(ctx context.Context, to ports.Artifacts, folder string) (ports.Parcel, error) {
	dir, files := filepath.Join(a.dir, folder), map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && name != trialFile {
			files[name] = filepath.Join(dir, name)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return pack(ctx, to, files, gzip.BestSpeed)
}

// Unpack implements [ports.SweepArchive].
func (a *Archive) Unpack(ctx context.Context, from ports.Artifacts, folder string, files ports.Parcel) error {
	if err := a.Clear(folder); err != nil {
		return err
	}
	return unpack(ctx, from, files, filepath.Join(a.dir, folder))
}
