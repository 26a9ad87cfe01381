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
	for name, data := range files {
		if err := disk.Write(filepath.Join(made, name), data); err != nil {
			return err
		}
	}
	_ = os.Remove(path) // It is empty or missing, and the rename says if it stayed.
	if err := errors.Join(disk.RemoveUnfinished(made), os.Rename(made, path)); err != nil {
		return err
	}
	return disk.SyncDir(parent)
}
