package workspace

import (
	"errors"
	"fmt"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/domain/experiment"
	"sbox/ports"
)

// A LockFile implements [ports.LockFile].
type LockFile struct {
	path string
}

// NewLockFile returns the lock file of the experiment with a name, in its folder.
func NewLockFile(dir, name string) LockFile {
	return LockFile{filepath.Join(dir, name+".lock.json")}
}

// Load implements [ports.LockFile].
func (f LockFile) Load() (lock experiment.Lock, err error) {
	switch err = read(f.path, experiment.LockHeader(), &lock); {
	case errors.Is(err, ports.ErrNotFound):
		return lock, nil
	case errors.Is(err, ports.ErrDamaged):
		return lock, ports.Invalid(fmt.Errorf("%w; restore it, or delete it to pin the inputs afresh", err))
	}
	return lock, err
}

// Save implements [ports.LockFile].
func (f LockFile) Save(lock experiment.Lock) error {
	defer disk.Tidy(filepath.Dir(f.path))
	return write(f.path, lock)
}
