package portstest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sbox/ports"
)

var errDeliberate = errors.New("deliberate failure")

func mustSucceed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustFailWith(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("got the error %v, want %v", err, want)
	}
}

// expectBytes searches every file under dir for each of texts.
func expectBytes(t *testing.T, dir string, present bool, texts ...string) {
	t.Helper()
	found := map[string]string{}
	mustSucceed(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		for _, text := range texts {
			if bytes.Contains(data, []byte(text)) {
				found[text] = path
			}
		}
		return err
	}))
	for _, text := range texts {
		if path, is := found[text]; is && !present {
			t.Errorf("%q is still in %s", text, path)
		} else if !is && present {
			t.Errorf("%q is in no file, so a search for it proves nothing", text)
		}
	}
}

// records are what a table should hold, by id. put and check use the table "facts".
type records map[string]string

func (r records) put(t *testing.T, store ports.Store) {
	t.Helper()
	mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error {
		for id, data := range r {
			if err := w.Put("facts", id, []byte(data)); err != nil {
				return err
			}
		}
		return nil
	}))
}

func (r records) check(t *testing.T, store ports.Store) {
	t.Helper()
	mustSucceed(t, store.View(t.Context(), func(reader ports.Reader) error { return r.compare(reader, "facts", "") }))
}

// compare fails unless a scan from after, and a Get of each id in it, give the records.
func (r records) compare(reader ports.Reader, table, after string) error {
	want := slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(id string) bool { return id <= after })
	var got []string
	err := reader.Scan(table, after, func(id string, scanned []byte) error {
		got = append(got, id)
		data, err := reader.Get(table, id)
		if err == nil && (string(data) != r[id] || string(scanned) != r[id]) {
			err = fmt.Errorf("%.20q in %s holds %.20q and scans as %.20q, want %.20q", id, table, data, scanned, r[id])
		}
		return err
	})
	if err == nil && !slices.Equal(got, want) {
		err = fmt.Errorf("after %q, %s has the ids %.20q, want %.20q", after, table, got[:min(20, len(got))], want[:min(20, len(want))])
	}
	return err
}

// storeActsAsSortedMaps makes seeded changes, with names and ids that are
// prefixes of one another, and compares every state with plain maps.
func storeActsAsSortedMaps(t *testing.T, store ports.Store) {
	tables := []string{"fact", "facts", "fact_a"}
	ids := []string{"a", "a\x00", "a\x00b", "ab", "s", "sa", "\x00", "\xff", "\xff\xff", "é"}
	chance := rand.New(rand.NewPCG(1, 2))
	pick := func(from []string) string { return from[chance.IntN(len(from))] }
	committed := map[string]records{}
	for round := range 80 {
		pending := map[string]records{}
		for _, table := range tables {
			pending[table] = records{}
			maps.Copy(pending[table], committed[table])
		}
		err := store.Update(t.Context(), func(w ports.Writer) error {
			for step := range chance.IntN(12) {
				table, id := pick(tables), pick(ids)
				if chance.IntN(3) == 0 {
					delete(pending[table], id)
					mustSucceed(t, w.Delete(table, id))
					_, err := w.Get(table, id)
					mustFailWith(t, err, ports.ErrNotFound)
				} else {
					pending[table][id] = pick([]string{"", fmt.Sprint(round, step)})
					mustSucceed(t, w.Put(table, id, []byte(pending[table][id])))
				}
				mustSucceed(t, errors.Join(pending[table].compare(w, table, ""), pending[table].compare(w, table, pick(ids))))
			}
			if chance.IntN(5) == 0 {
				return errDeliberate
			}
			return nil
		})
		if !errors.Is(err, errDeliberate) {
			mustSucceed(t, err)
			committed = pending
		}
		mustSucceed(t, store.View(t.Context(), func(r ports.Reader) error {
			for _, table := range tables {
				mustSucceed(t, errors.Join(committed[table].compare(r, table, ""), committed[table].compare(r, table, pick(ids))))
				id := pick(ids)
				if _, exists := committed[table][id]; !exists {
					_, err := r.Get(table, id)
					mustFailWith(t, err, ports.ErrNotFound)
				}
			}
			return nil
		}))
	}
}
