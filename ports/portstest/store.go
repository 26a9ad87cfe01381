package portstest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sbox/ports"
)

// Store checks the contract of [ports.Store]. create returns an empty store,
// which the suite closes.
func Store(t *testing.T, create func(t *testing.T) ports.Store) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, ports.Store)
	}{
		{"acts as sorted maps", storeActsAsSortedMaps},
		{"keeps nothing of a failed update", storeKeepsNothingOfFailure},
		{"shares no bytes with its caller", storeCopiesData},
		{"refuses misuse", storeRefusesMisuse},
		{"stops a scan at the first error", storeStopsScan},
		{"shows views whole updates", storeIsolatesViews},
		{"runs updates one at a time", storeSerializesUpdates},
		{"keeps records of any size", storeKeepsLargeRecords},
		{"erases among views and updates", storeErasesAmongOthers},
	} {
		t.Run(check.name, func(t *testing.T) {
			store := create(t)
			check.run(t, store)
			mustSucceed(t, store.Close())
			if store.View(t.Context(), func(ports.Reader) error { return nil }) == nil ||
				store.Update(t.Context(), func(ports.Writer) error { return nil }) == nil || store.Erase(t.Context()) == nil {
				t.Error("a closed store still works")
			}
		})
	}
}

// LastingStore checks what a [ports.Store] that lives in a folder adds to the
// contract: it is there when opened again, has one opener at a time, and keeps
// nothing of what it has erased.
func LastingStore(t *testing.T, open func(dir string) (ports.Store, error)) {
	t.Run("lasts", func(t *testing.T) { storeLasts(t, open) })
	t.Run("erases", func(t *testing.T) { storeErases(t, open) })
}

func storeLasts(t *testing.T, open func(dir string) (ports.Store, error)) {
	dir := t.TempDir() + "/not/yet"
	want := records{}
	for round := range 3 {
		store, err := open(dir)
		mustSucceed(t, err)
		want.check(t, store)
		_, err = open(dir)
		if !errors.Is(err, ports.ErrLocked) || !strings.Contains(err.Error(), "process id "+strconv.Itoa(os.Getpid())) {
			t.Fatalf("a second opener got %v, want ErrLocked and the holder's process id", err)
		}
		added := records{fmt.Sprint("kept", round): "\x00\xff\n", fmt.Sprint("empty", round): "", "latest": strconv.Itoa(round)}
		added.put(t, store)
		for id, data := range added {
			want[id] = data
		}
		gone := fmt.Sprint("kept", round-1)
		mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error { return w.Delete("facts", gone) }))
		delete(want, gone)
		mustSucceed(t, store.Close())
	}
}

// storeErases deletes records that were saved long ago, and others just written.
func storeErases(t *testing.T, open func(dir string) (ports.Store, error)) {
	dir := t.TempDir()
	store, err := open(dir)
	mustSucceed(t, err)
	mustSucceed(t, store.Erase(t.Context()))
	padding := strings.Repeat(".", 2<<20)
	// A store may leave out what an id shares with the one before it.
	records{"1 old-id": "old-data", "large": padding + "large-data", "replaced": "old-value", "kept": padding + "kept-data"}.put(t, store)
	mustSucceed(t, store.Close())
	expectBytes(t, dir, true, "old-id", "old-data", "large-data", "old-value")

	store, err = open(dir)
	mustSucceed(t, err)
	records{"2 new-id": "new-data", "replaced": "new-value", "empty": ""}.put(t, store)
	mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error {
		return errors.Join(w.Delete("facts", "1 old-id"), w.Delete("facts", "2 new-id"), w.Delete("facts", "3 unknown-id"),
			w.Put("facts", "large", []byte("small")), w.Put("facts", "replaced", []byte("last-value")))
	}))
	mustSucceed(t, store.Erase(t.Context()))
	gone := []string{"old-id", "old-data", "large-data", "old-value", "new-id", "new-data", "new-value", "unknown-id"}
	expectBytes(t, dir, false, gone...)
	expectBytes(t, dir, true, "kept-data", "last-value")
	_, err = open(dir)
	mustFailWith(t, err, ports.ErrLocked)
	records{"later": "1"}.put(t, store)
	mustSucceed(t, store.Close())

	store, err = open(dir)
	mustSucceed(t, err)
	records{"large": "small", "replaced": "last-value", "kept": padding + "kept-data", "empty": "", "later": "1"}.check(t, store)
	mustSucceed(t, store.Close())
	expectBytes(t, dir, false, gone...)
}

// storeErasesAmongOthers has views that update, which a careless lock would deadlock.
func storeErasesAmongOthers(t *testing.T, store ports.Store) {
	records{"tally": ""}.put(t, store)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	mustFailWith(t, store.Erase(cancelled), context.Canceled)
	count := func(r ports.Reader) error {
		err := store.Update(t.Context(), func(w ports.Writer) error {
			tally, err := w.Get("facts", "tally")
			return errors.Join(err, w.Put("facts", "tally", append(tally, '|')))
		})
		_, getErr := r.Get("facts", "tally")
		return errors.Join(err, getErr)
	}
	var users sync.WaitGroup
	for range 3 {
		users.Go(func() {
			for range 2 {
				if err := errors.Join(store.View(t.Context(), count), store.Erase(t.Context())); err != nil {
					t.Error(err)
				}
			}
		})
	}
	users.Wait()
	records{"tally": "||||||"}.check(t, store)
}

func storeKeepsNothingOfFailure(t *testing.T, store ports.Store) {
	before := records{"a": "1", "b": "2"}
	before.put(t, store)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failing := func(end func() error) func(ports.Writer) error {
		return func(w ports.Writer) error {
			mustSucceed(t, errors.Join(w.Put("facts", "a", []byte("changed")), w.Delete("facts", "b"), w.Put("facts", "c", nil)))
			return end()
		}
	}
	mustFailWith(t, store.Update(ctx, failing(func() error { return errDeliberate })), errDeliberate)
	func() {
		defer func() {
			if cause := recover(); cause != "the caller's own" {
				t.Errorf("the caller recovered %v, want its own panic", cause)
			}
		}()
		_ = store.Update(ctx, failing(func() error { panic("the caller's own") }))
	}()
	mustFailWith(t, store.Update(ctx, failing(func() error { cancel(); return nil })), context.Canceled)
	mustFailWith(t, store.View(ctx, func(ports.Reader) error { return nil }), context.Canceled)
	before.check(t, store)
}

func storeCopiesData(t *testing.T, store ports.Store) {
	scribble := func(r ports.Reader) error {
		data, err := r.Get("facts", "a")
		clear(data)
		return errors.Join(err, r.Scan("facts", "", func(_ string, data []byte) error { clear(data); return nil }))
	}
	mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error {
		data := []byte("original")
		mustSucceed(t, w.Put("facts", "a", data))
		clear(data)
		return scribble(w)
	}))
	mustSucceed(t, store.View(t.Context(), scribble))
	records{"a": "original"}.check(t, store)
}

func storeRefusesMisuse(t *testing.T, store ports.Store) {
	var kept ports.Writer
	mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error {
		kept = w
		for _, bad := range [][2]string{{"", "a"}, {"Facts", "a"}, {"facts\x00a", "b"}, {"fäcts", "a"}, {"facts", ""}} {
			if w.Put(bad[0], bad[1], nil) == nil {
				t.Errorf("Put accepted the table %q with the id %q", bad[0], bad[1])
			}
		}
		return errors.Join(w.Put("facts", "a", nil), w.Scan("facts", "", func(string, []byte) error {
			if w.Put("facts", "b", nil) == nil {
				t.Error("Put worked during a scan")
			}
			return nil
		}))
	}))
	if kept.Put("facts", "late", nil) == nil {
		t.Error("Put worked after its update")
	}
	records{"a": ""}.check(t, store)
}

func storeStopsScan(t *testing.T, store ports.Store) {
	records{"a": "1", "c": "3", "e": "5"}.put(t, store)
	mustSucceed(t, store.Update(t.Context(), func(w ports.Writer) error {
		mustSucceed(t, errors.Join(w.Put("facts", "b", nil), w.Put("facts", "f", nil), w.Put("facts", "g", nil)))
		for _, want := range []string{"a", "ab", "abc", "abcef"} {
			var visited string
			err := w.Scan("facts", "", func(id string, _ []byte) error {
				_, err := w.Get("facts", id)
				mustSucceed(t, errors.Join(err, w.Scan("facts", id, func(string, []byte) error { return nil })))
				if visited += id; visited == want {
					return errDeliberate
				}
				return nil
			})
			if !errors.Is(err, errDeliberate) || visited != want {
				t.Errorf("the scan visited %q and returned %v, want %q and the visitor's error", visited, err, want)
			}
		}
		return nil
	}))
}

// storeIsolatesViews makes updates larger than a database's usual transaction.
func storeIsolatesViews(t *testing.T, store ports.Store) {
	const count = 15_000
	generation := func(mark string) records {
		all := records{}
		for i := range count {
			all[strconv.Itoa(i)] = strings.Repeat(mark, 100)
		}
		return all
	}
	checkWhole := func(r ports.Reader) (mark string) {
		marks := map[string]int{}
		err := r.Scan("facts", "", func(_ string, data []byte) error { mark = string(data[:1]); marks[mark]++; return nil })
		if err != nil || marks[mark] != count || len(marks) != 1 {
			t.Errorf("a view saw %v, with the error %v; want one whole update", marks, err)
		}
		return mark
	}
	generation("a").put(t, store)
	ctx, stop := context.WithCancel(t.Context())
	var watcher sync.WaitGroup
	defer watcher.Wait()
	defer stop()
	watcher.Go(func() {
		for ctx.Err() == nil {
			if err := store.View(t.Context(), func(r ports.Reader) error { checkWhole(r); return nil }); err != nil {
				t.Error(err)
				return
			}
		}
	})
	mustSucceed(t, store.View(t.Context(), func(early ports.Reader) error {
		generation("b").put(t, store)
		generation("c").put(t, store)
		if mark := checkWhole(early); mark != "a" {
			t.Errorf("a view saw the later update %q", mark)
		}
		return nil
	}))
	generation("c").check(t, store)
}

func storeSerializesUpdates(t *testing.T, store ports.Store) {
	records{"tally": ""}.put(t, store)
	var writers sync.WaitGroup
	for range 20 {
		writers.Go(func() {
			if err := store.Update(t.Context(), func(w ports.Writer) error {
				tally, err := w.Get("facts", "tally")
				return errors.Join(err, w.Put("facts", "tally", append(tally, '|')))
			}); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	records{"tally": strings.Repeat("|", 20)}.check(t, store)
}

func storeKeepsLargeRecords(t *testing.T, store ports.Store) {
	for _, size := range []int{20 << 20, 1 << 20, 1<<18 + 1, 1 << 18, 3} {
		want := records{"large": strings.Repeat("1234567", size/7+1)[:size], strings.Repeat("i", 50_000): "a long id"}
		want.put(t, store)
		want.check(t, store)
	}
}
