package gomlx

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/ports"
)

// largestText bounds any file that is read whole.
const largestText = 128 << 20

// filesLike returns those of a folder's files whose last names match a pattern, sorted.
func filesLike(folder ports.ModelFolder, pattern string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folder.SHA256)), func(name string) bool {
		matched, _ := filepath.Match(pattern, filepath.Base(name))
		return !matched
	})
}

func readWhole(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > largestText {
		return nil, damaged(path, fmt.Errorf("it has %d bytes, where no such file has more than %d", info.Size(), largestText))
	}
	return os.ReadFile(path)
}

// readListed returns nil for a file that the model does not have.
func readListed(folder ports.ModelFolder, name string) ([]byte, error) {
	if folder.SHA256[name] == "" {
		return nil, nil
	}
	return readWhole(filepath.Join(folder.Path, name))
}

// openFiles are those from which a network reads its weights.
type openFiles []*os.File

func (o openFiles) Close() (err error) {
	for _, file := range o {
		err = errors.Join(err, file.Close())
	}
	return err
}

// loader opens some files of tensors, as one.
func (o *openFiles) loader(folder ports.ModelFolder, names []string, parse func(io.ReaderAt, int64) (*tensorfile.File, error)) (*layer.Loader, error) {
	var all *tensorfile.File
	for _, name := range names {
		weights, err := os.Open(filepath.Join(folder.Path, name))
		var stat os.FileInfo
		if err == nil {
			*o = append(*o, weights)
			stat, err = weights.Stat()
		}
		if err != nil {
			return nil, fmt.Errorf("open the model's weights: %w", err)
		}
		file, err := parse(weights, stat.Size())
		if all == nil {
			all = file
		} else if err == nil {
			err = all.Merge(file)
		}
		if err != nil {
			return nil, damaged(weights.Name(), err)
		}
	}
	place := filepath.Join(folder.Path, names[0])
	if len(names) > 1 {
		place += " and the other shards"
	}
	return layer.NewLoader(all, func(err error) error { return damaged(place, err) }), nil
}
