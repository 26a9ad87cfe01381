// Package desk gives a chat's tools one folder, and parses what they write there.
package desk

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing/fstest"
	"unicode/utf8"

	"sbox/ports"
)

// largest bounds the files that are read and written.
const largest = 1 << 20

// A Desk implements [ports.Desk].
type Desk struct {
	// HCL returns the syntax error of a file in that language. Without it, such a file is not checked.
	HCL func(name string, text []byte) error

	files fs.FS
	// root is nil for a desk that is on no disk.
	root *os.Root
}

// Open returns the desk in a folder, which must exist. It fails with [ports.ErrInvalid].
func Open(dir string) (*Desk, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, ports.Invalid(fmt.Errorf("%s cannot be the chat's folder: %w", dir, cause(err)))
	}
	return &Desk{files: root.FS(), root: root}, nil
}

// Scratch returns an empty desk that is on no disk.
func Scratch() *Desk { return &Desk{files: fstest.MapFS{}} }

// Close lets go of the folder.
func (d *Desk) Close() error {
	if d.root == nil {
		return nil
	}
	return d.root.Close()
}

// cause leaves out the paths of the machine.
func cause(err error) error {
	for inner := err; inner != nil; inner = errors.Unwrap(err) {
		err = inner
	}
	return err
}

func (d *Desk) local(name string) (string, error) {
	inside := name
	if d.root != nil && filepath.IsAbs(name) {
		inside, _ = filepath.Rel(d.root.Name(), name)
	}
	if !filepath.IsLocal(inside) || strings.HasPrefix(inside, "~") {
		return "", fmt.Errorf("%q is not inside the folder", name)
	}
	return path.Clean(filepath.ToSlash(inside)), nil
}

func failed(name string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s was %w", name, ports.ErrNotFound)
	} else if err != nil {
		return fmt.Errorf("%s: %w", name, cause(err))
	}
	return nil
}

// List implements [ports.Desk].
func (d *Desk) List(folder string) (names []string, _ error) {
	folder, err := d.local(folder)
	if err != nil {
		return nil, err
	}
	if info, err := fs.Stat(d.files, folder); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", folder)
	}
	entries, err := fs.ReadDir(d.files, folder)
	for _, entry := range entries {
		if names = append(names, entry.Name()); entry.IsDir() {
			names[len(names)-1] += "/"
		}
	}
	return names, failed(folder, err)
}

// Read implements [ports.Desk].
func (d *Desk) Read(name string) (string, error) {
	name, err := d.local(name)
	if err != nil {
		return "", err
	}
	switch info, err := fs.Stat(d.files, name); {
	case err != nil:
		return "", failed(name, err)
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file", name)
	case info.Size() > largest:
		return "", fmt.Errorf("%s is larger than 1 MB", name)
	}
	data, err := fs.ReadFile(d.files, name)
	if err == nil && (!utf8.Valid(data) || strings.ContainsRune(string(data), 0)) {
		return "", fmt.Errorf("%s is not text in UTF-8", name)
	}
	return string(data), failed(name, err)
}

// Write implements [ports.Desk]. A file keeps its permissions, and a new one cannot be executed.
func (d *Desk) Write(name, text string) error {
	name, err := d.local(name)
	if err != nil {
		return err
	} else if len(text) > largest {
		return errors.New("the text is larger than 1 MB")
	}
	if d.root == nil {
		d.files.(fstest.MapFS)[name] = &fstest.MapFile{Data: []byte(text)}
		return nil
	}
	mode := fs.FileMode(0o644)
	if info, err := d.root.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", name)
	} else if err == nil {
		mode = info.Mode().Perm()
	}
	if err := d.root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return failed(name, err)
	}
	scratch := path.Join(path.Dir(name), ".sbox-"+rand.Text())
	file, err := d.root.OpenFile(scratch, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return failed(name, err)
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = d.root.Rename(scratch, name)
	}
	if err != nil {
		_ = d.root.Remove(scratch) // The first failure is the one to tell.
	}
	return failed(name, err)
}
