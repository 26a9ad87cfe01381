package app_test

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/renameio/v2"

	"sbox/app"
	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/prompt"
	"sbox/ports"
	"sbox/ports/portstest"
	"sbox/ports/portstest/fake"
)

// A fileStore is a [ports.Store] that writes all its records to one file at each update.
type fileStore struct {
	path     string
	updating sync.Mutex
	// records is replaced and never changed, so a view needs no lock. It is nil once closed.
	records atomic.Pointer[map[string]string]
}

func openFileStore(path string) (*fileStore, error) {
	s, records := &fileStore{path: path}, map[string]string{}
	data, err := os.ReadFile(path)
	if err == nil {
		err = gob.NewDecoder(bytes.NewReader(data)).Decode(&records)
	}
	if s.records.Store(&records); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return s, err
}

func (s *fileStore) View(ctx context.Context, read func(ports.Reader) error) error {
	records := s.records.Load()
	if records == nil || ctx.Err() != nil {
		return errors.Join(fs.ErrClosed, ctx.Err())
	}
	return read(&draft{records: *records})
}

func (s *fileStore) Update(ctx context.Context, change func(ports.Writer) error) error {
	s.updating.Lock()
	defer s.updating.Unlock()
	return s.View(ctx, func(before ports.Reader) error {
		after := &draft{records: maps.Clone(before.(*draft).records), open: true}
		defer func() { after.open = false }()
		var file bytes.Buffer
		if err := errors.Join(change(after), ctx.Err(), gob.NewEncoder(&file).Encode(after.records)); err != nil {
			return err
		} else if err := renameio.WriteFile(s.path, file.Bytes(), 0o600); err != nil {
			return err
		}
		s.records.Store(&after.records)
		return nil
	})
}

// Erase has nothing to do, since the file never holds an old record.
func (s *fileStore) Erase(ctx context.Context) error {
	return s.View(ctx, func(ports.Reader) error { return nil })
}

func (s *fileStore) Close() error {
	s.records.Store(nil)
	return nil
}

// A draft has records under "table/id", and can be written to while it is open.
type draft struct {
	records map[string]string
	open    bool
}

func (d *draft) Get(table, id string) ([]byte, error) {
	if data, ok := d.records[table+"/"+id]; ok {
		return []byte(data), nil
	}
	return nil, ports.ErrNotFound
}

func (d *draft) Scan(table, after string, visit func(id string, data []byte) error) error {
	if d.open {
		d.open = false
		defer func() { d.open = true }()
	}
	for _, key := range slices.Sorted(maps.Keys(d.records)) {
		if id, ok := strings.CutPrefix(key, table+"/"); ok && id > after {
			if err := visit(id, []byte(d.records[key])); err != nil {
				return err
			}
		}
	}
	return nil
}

var tableName = regexp.MustCompile(`^[a-z_]+$`)

func (d *draft) Put(table, id string, data []byte) error {
	if err := d.Delete(table, id); err != nil {
		return err
	}
	d.records[table+"/"+id] = string(data)
	return nil
}

func (d *draft) Delete(table, id string) error {
	if !d.open || !tableName.MatchString(table) || id == "" {
		return fmt.Errorf("%q of %q cannot be written now", id, table)
	}
	delete(d.records, table+"/"+id)
	return nil
}

func TestFileStore(t *testing.T) {
	portstest.Store(t, func(t *testing.T) ports.Store {
		store, err := openFileStore(filepath.Join(t.TempDir(), "records"))
		if err != nil {
			t.Fatal(err)
		}
		return store
	})
}

// learnerIn opens a box, and returns it with what prints its answer to a question.
func learnerIn(storage ports.Box, mode episode.Mode) (*app.Box, func(question string)) {
	ctx, faculties := context.Background(), experiment.Faculties{Answer: mode, Recall: mode == episode.Safe, Prompt: prompt.DefaultFrame()}
	box := must(app.OpenBox(ctx, storage, app.BoxOptions{Faculties: faculties, Clock: life.NewClock(life.Birth())}))
	return box, func(question string) {
		must(0, box.Ask(ctx, []cognition.Turn{{Question: question}}, func(e episode.Episode) error {
			_, err := fmt.Fprintf(os.Stdout, "%s (%s)\n", e.Said.Text, e.Said.Source)
			return err
		}))
	}
}

func Example_store() {
	dir := must(os.MkdirTemp("", "example"))
	defer os.RemoveAll(dir)
	open := func() (*app.Box, func(string)) {
		storage := fake.NewBox()
		storage.Records = must(openFileStore(filepath.Join(dir, "records")))
		return learnerIn(storage, episode.Safe)
	}
	box, _ := open()
	must(box.Teach(context.Background(), []curriculum.Lesson{fake.Lesson("velmite", "The color of Velmite is green.")}, true))

	_, ask := open() // The indexes are empty, and catch up from the store.
	ask("What is the color of Velmite?")
	// Output: The color of Velmite is green. (memory)
}
