// Package workspace keeps the files that users see and commit: a box's settings, a
// run's folder and an experiment's lock file. All are JSON, and written whole or
// not at all.
package workspace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"sbox/adapters/internal/disk"
	"sbox/domain/experiment"
	"sbox/ports"
)

// The most bytes of a file that people edit, and of one that a run writes.
const largestSettings, largestRecord = 64 << 20, 16 << 30

// read decodes a file of a format. It fails with [ports.ErrNotFound],
// [ports.ErrNewerFormat] or [ports.ErrDamaged].
func read(path string, format experiment.Header, into any) error {
	limit := int64(largestRecord)
	if slices.Contains([]experiment.Header{boxFormat, accessFormat, experiment.LockHeader()}, format) {
		limit = largestSettings
	}
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return ports.Invalid(fmt.Errorf("%s is %w: it is larger than %d MB, which no %s file is", path, ports.ErrDamaged, limit>>20, format.Format))
	}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s was %w", path, ports.ErrNotFound)
	} else if err != nil {
		return err
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	var header experiment.Header
	switch err = json.Unmarshal(data, &header); {
	case err != nil:
	case header.Format != format.Format || header.Version < 1:
		err = fmt.Errorf("it is not an %s file", format.Format)
	case header.Version > format.Version:
		return fmt.Errorf("%s was %w", path, ports.ErrNewerFormat)
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s is %w: %w", path, ports.ErrDamaged, err)
	}
	return nil
}

func write(path string, value any) error {
	var data bytes.Buffer
	encoder := newEncoder(&data)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encode %s: %w", path, err)
	}
	return disk.Write(path, data.Bytes())
}

func newEncoder(into io.Writer) *json.Encoder {
	encoder := json.NewEncoder(into)
	encoder.SetEscapeHTML(false)
	return encoder
}

// vacant reports whether dir is missing or has only hidden files.
func vacant(dir string) (bool, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return true, nil
	}
	visible := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") && e.Name() != "lost+found" }
	return !slices.ContainsFunc(entries, visible), err
}

// Replace replaces a user's file, keeping its permissions and any link to it.
func Replace(path string, data []byte) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return disk.Explain(path, renameio.WriteFile(target, data, 0o644))
}

// CreateAll writes new files, given by their paths. If one fails, none of them stays.
func CreateAll(files map[string][]byte) error {
	var made []string
	create := func(path string) error {
		if err := disk.MakeDir(filepath.Dir(path)); err != nil {
			return err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err != nil {
			return err
		}
		made = append(made, path)
		_, err = file.Write(files[path])
		return errors.Join(err, file.Close())
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if err := disk.Explain(path, create(path)); err != nil {
			for _, path := range made {
				err = errors.Join(err, os.Remove(path))
			}
			return err
		}
	}
	return nil
}
