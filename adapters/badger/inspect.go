package badger

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// inspect checks the files before Badger opens them. Given a damaged table,
// Badger skips records or panics where nothing can recover, and given a missing
// or shortened manifest it deletes the tables.
func (s *Store) inspect(acknowledged uint64) error {
	if err := disk.MakeDir(s.dataDir()); err != nil {
		return err
	}
	kinds, err := tidy(s.dataDir())
	if err != nil {
		return err
	}
	committed, err := s.checkTables()
	if errors.Is(err, fs.ErrNotExist) && !kinds[".sst"] && !kinds[".mem"] {
		err = nil // The store is new, or all of it has gone.
	}
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	if err != nil {
		return fmt.Errorf("it is %w: %s; %s", ports.ErrDamaged, err.Error(), restore)
	}
	// A log, which only a crash leaves, may hold later updates than the tables.
	if committed < acknowledged && !kinds[".mem"] {
		return s.behind(committed, acknowledged)
	}
	return nil
}

// tidy removes the files that hold no data and stop Badger from opening: empty
// logs, which a kill can leave, and the "._" files that macOS adds to a copy. It
// returns the extensions of the others.
func tidy(dir string) (kinds map[string]bool, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	kinds = map[string]bool{}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		kind := filepath.Ext(entry.Name())
		emptyLog := info.Size() == 0 && (kind == ".mem" || kind == ".vlog")
		if !emptyLog && !strings.HasPrefix(entry.Name(), "._") {
			kinds[kind] = true
		} else if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
			return nil, err
		}
	}
	return kinds, nil
}

// checkTables verifies every table that the manifest lists, and returns the
// number of the last update in them.
func (s *Store) checkTables() (committed uint64, err error) {
	file, err := os.Open(filepath.Join(s.dataDir(), badger.ManifestFilename))
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	manifest, _, err := badger.ReplayManifestFile(file, 0, s.settings())
	if err != nil {
		return 0, fmt.Errorf("%s: %w", file.Name(), err)
	}
	var data bytes.Buffer // Fresh memory for each table would cost more than its check.
	for id := range manifest.Tables {
		path := table.NewFilename(id, s.dataDir())
		if err := readInto(&data, path); err != nil {
			return 0, err
		}
		err := guard(func() error {
			number, err := checkTable(id, slices.Clip(data.Bytes()))
			committed = max(committed, number)
			return err
		})
		if err != nil {
			s.log.Debug().Err(err).Str("table", path).Msg("a table failed its check")
			return 0, fmt.Errorf("%s fails its checksum", path)
		}
	}
	return committed, nil
}

func readInto(data *bytes.Buffer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	data.Reset()
	_, err = data.ReadFrom(file)
	return errors.Join(err, file.Close())
}

func checkTable(id uint64, data []byte) (committed uint64, err error) {
	opened, err := table.OpenInMemoryTable(data, id, &table.Options{})
	if err != nil {
		return 0, err
	}
	if err := opened.VerifyChecksum(); err != nil {
		return 0, err
	}
	cursor := opened.NewIterator(0)
	cursor.Seek(y.KeyWithTs([]byte(committedKey), math.MaxUint64))
	if cursor.Valid() && string(y.ParseKey(cursor.Key())) == committedKey {
		committed = updateNumber(cursor.Value().Value)
	}
	return committed, cursor.Close()
}
