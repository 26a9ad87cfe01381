// Package disk writes files that survive a crash, locks them against other
// processes, and measures free space. It needs a Unix system.
package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"
)

const (
	// scratchName is the folder, beside a file's final place, in which it is
	// written. Keeping these apart makes a sweep cheap among many files.
	scratchName = ".incomplete"
	// abandonedAfter is far longer than any living writer pauses.
	abandonedAfter = time.Hour
)

// Write replaces the file at path with the joined parts, whole or not at all,
// and makes its folder if need be. Once it returns nil, a crash loses nothing.
// It also removes what killed writers left in that folder long ago.
func Write(path string, parts ...[]byte) error {
	return Stream(path, func(file io.Writer) error {
		for _, part := range parts {
			if _, err := file.Write(part); err != nil {
				return err
			}
		}
		return nil
	})
}

// Stream is [Write] for content too large to hold twice. It keeps nothing if fill fails.
func Stream(path string, fill func(io.Writer) error) (err error) {
	defer func() { err = Explain(path, err) }()
	dir := filepath.Dir(path)
	scratch := filepath.Join(dir, scratchName)
	if err := MakeDir(scratch); err != nil {
		return err
	}
	sweep(scratch)
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(scratch), renameio.WithPermissions(0o666))
	if err != nil {
		return err
	}
	defer func() { _ = file.Cleanup() }() // What stays is swept later.
	if err := fill(file); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return SyncDir(dir)
}

// sweep ignores errors, since another process may be sweeping too.
func sweep(scratch string) {
	entries, _ := os.ReadDir(scratch)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(scratch, entry.Name()))
		}
	}
}

// RemoveUnfinished removes what unfinished writes left in a folder, however recently.
// A write there that is still running may fail.
func RemoveUnfinished(dir string) error {
	return os.RemoveAll(filepath.Join(dir, scratchName))
}

// Tidy removes the folder in which writes are prepared, if it is empty. It is for a folder of the user's, where writes are rare: one that is just starting may fail.
func Tidy(dir string) { _ = os.Remove(filepath.Join(dir, scratchName)) }

// MakeDir makes a folder and its parents, so that they survive a crash.
func MakeDir(dir string) error {
	dir = filepath.Clean(dir)
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := MakeDir(parent); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return SyncDir(parent)
}

// SyncDir makes the names in a folder survive a crash, as they now stand.
func SyncDir(dir string) error {
	file, err := os.Open(dir)
	if err != nil {
		return err
	}
	err = file.Sync()
	if errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		err = nil // Some network file systems cannot sync a folder.
	}
	return errors.Join(err, file.Close())
}

// Remove removes a file, if there is one.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
