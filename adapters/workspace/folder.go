package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// WriteFolder makes a folder of files, whole or not at all. It fails with [ports.ErrInvalid]
// if anything but an empty folder is there.
func WriteFolder(path string, files map[string][]byte) error {
	path = filepath.Clean(path)
	if entries, err := os.ReadDir(path); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return ports.Invalid(fmt.Errorf("%s is in use; name a new folder", path))
	}
	return makeFolder(path, func(made string) error {
		for name, data := range files {
			if err := disk.Write(filepath.Join(made, name), data); err != nil {
				return err
			}
		}
		return disk.RemoveUnfinished(made)
	})
}

// makeFolder has fill make a folder elsewhere, and then moves that to path, which is missing or empty.
func makeFolder(path string, fill func(dir string) error) error {
	parent := filepath.Dir(path)
	if err := disk.MakeDir(parent); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".sbox-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // It is only left-overs by then.
	made := filepath.Join(scratch, "folder")
	if err := errors.Join(os.Mkdir(made, 0o777), fill(made)); err != nil {
		return err
	}
	_ = os.Remove(path) // The rename says if it stayed.
	if err := os.Rename(made, path); err != nil {
		return err
	}
	return disk.SyncDir(parent)
}
