package workspace

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sbox/adapters/internal/disk"
	"sbox/domain/pretraining"
	"sbox/ports"
)

// The checkpoint has a folder of its own, since tools take every safetensors file beside a config.json for weights.
const checkpointDir, recordName = "checkpoint", "pretraining.json"

// A ModelFolder is where a pretraining keeps its checkpoint and its model.
type ModelFolder struct {
	dir  string
	lock *disk.Lock
}

// OpenModelFolder takes a folder for one pretraining. It fails with [ports.ErrInvalid] if the folder is
// in other use, or has a checkpoint that is not to be resumed. One that is new is made by the first save.
func OpenModelFolder(dir string, resume bool) (*ModelFolder, error) {
	f := &ModelFolder{dir: dir}
	entries, err := os.ReadDir(dir)
	_, has := f.Checkpoint()
	switch {
	case has && !resume:
		return nil, ports.Invalid(fmt.Errorf("%s has a pretraining already; go on with it by --resume, or give --out a new folder", dir))
	case has:
		return f, f.take()
	case err != nil && !errors.Is(err, os.ErrNotExist), slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != checkpointDir }):
		return nil, ports.Invalid(fmt.Errorf("%s is not empty, and has no checkpoint to go on from; give --out a new folder", dir))
	}
	return f, nil
}

// Checkpoint returns the file's path, and whether it is there.
func (f *ModelFolder) Checkpoint() (path string, has bool) {
	path = filepath.Join(f.dir, checkpointDir, "state.safetensors")
	_, err := os.Stat(path)
	return path, err == nil
}

func (f *ModelFolder) take() (err error) {
	if f.lock, err = disk.TryLock(filepath.Join(f.dir, checkpointDir, "lock")); err != nil {
		return fmt.Errorf("%s: %w", f.dir, err)
	}
	return disk.RemoveUnfinished(filepath.Join(f.dir, checkpointDir))
}

// Save replaces the checkpoint, whole or not at all, and then what follows from it.
func (f *ModelFolder) Save(record pretraining.Record, checkpoint func(io.Writer) error, files map[string]func(io.Writer) error) error {
	path, _ := f.Checkpoint()
	if f.lock == nil {
		if err := f.take(); err != nil {
			return err
		} else if _, has := f.Checkpoint(); has {
			return errors.Join(fmt.Errorf("another pretraining has taken %s; give --out a new folder", f.dir), f.Close())
		}
	}
	if err := disk.Stream(path, checkpoint); err != nil {
		return fmt.Errorf("save the checkpoint: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := disk.Stream(filepath.Join(f.dir, name), files[name]); err != nil {
			return fmt.Errorf("save the model: %w", err)
		}
	}
	return errors.Join(write(filepath.Join(f.dir, recordName), record), disk.RemoveUnfinished(f.dir))
}

// Close lets another pretraining have the folder.
func (f *ModelFolder) Close() error {
	lock := f.lock
	if f.lock = nil; lock == nil {
		return nil
	}
	return lock.Release()
}
