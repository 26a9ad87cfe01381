package badger

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"sbox/ports"
)

func contents(t *testing.T, store *Store) map[string]string {
	t.Helper()
	all := map[string]string{}
	must(t, store.View(t.Context(), func(r ports.Reader) error {
		return r.Scan("facts", "", func(id string, data []byte) error { all[id] = string(data); return nil })
	}))
	return all
}

func expectNoRewrite(t *testing.T, store *Store) {
	t.Helper()
	if _, err := os.Stat(store.copy().dir); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("looking for a rewrite's folder gives %v", err)
	}
}

func dataFolder(t *testing.T, store *Store) os.FileInfo {
	t.Helper()
	info, err := os.Stat(store.dataDir())
	must(t, err)
	return info
}

// Every other update runs inside a view, and so cannot rewrite.
func TestRewritingAndTransactionsAgree(t *testing.T) {
	store, want := open(t, t.TempDir()), map[string]string{}
	chance := rand.New(rand.NewPCG(1, 2))
	change := func(w ports.Writer) (err error) {
		for i := 0; i < 2000 && err == nil; i++ {
			id, size := fmt.Sprint(chance.IntN(3000)), chance.IntN(100)
			if i < 40 {
				id, size = fmt.Sprint("large", i), []int{0, partSize, partSize + 1, 2 * partSize, 2*partSize + 1}[chance.IntN(5)]
			}
			if delete(want, id); chance.IntN(4) == 0 {
				err = w.Delete("facts", id)
			} else {
				want[id] = strings.Repeat(fmt.Sprint(chance.IntN(900)+100), size/3+1)[:size]
				err = w.Put("facts", id, []byte(want[id]))
			}
		}
		return err
	}
	for round := range 5 {
		before, rewrites := dataFolder(t, store), round%2 == 0
		if rewrites {
			must(t, store.Update(t.Context(), change))
		} else {
			must(t, store.View(t.Context(), func(ports.Reader) error { return store.Update(t.Context(), change) }))
		}
		if os.SameFile(before, dataFolder(t, store)) == rewrites {
			t.Fatalf("round %d took the other way", round)
		}
		if round == 2 {
			must(t, store.Close())
			store = open(t, store.dir)
		}
		parts := 0
		for _, data := range want {
			parts += max(0, len(data)-1) / partSize
		}
		if got := countKeys(t, store, partPrefix); got != parts || !maps.Equal(contents(t, store), want) {
			t.Fatalf("after round %d the records differ, or they have %d further parts and not %d", round, got, parts)
		}
		expectNoRewrite(t, store)
	}
}

func TestOpeningSettlesARewrite(t *testing.T) {
	old := fill(t, t.TempDir())
	must(t, old.Close())
	next := open(t, copyOf(t, old.dir))
	must(t, putMany(t.Context(), next, "new", 1, nil))
	must(t, errors.Join(next.Erase(t.Context()), next.Close()))

	halveCopy := func(s *Store) error { return os.Truncate(only(t, s.copy().dataDir(), "*.sst"), 100) }
	moveOut := func(s *Store) error { return os.Rename(s.dataDir(), s.oldDir()) }
	moveIn := func(s *Store) error { return os.Rename(s.copy().dataDir(), s.dataDir()) }
	halveOld := func(s *Store) error { return os.Remove(only(t, s.oldDir(), "*.sst")) }
	for name, test := range map[string]struct {
		steps []func(*Store) error
		want  int
	}{
		"half copied":      {[]func(*Store) error{halveCopy}, 500},
		"copied":           {nil, 500},
		"half swapped":     {[]func(*Store) error{moveOut}, 501},
		"swapped":          {[]func(*Store) error{moveOut, moveIn}, 501},
		"old half removed": {[]func(*Store) error{moveOut, moveIn, halveOld}, 501},
	} {
		t.Run(name, func(t *testing.T) {
			store := &Store{dir: copyOf(t, old.dir)}
			must(t, os.CopyFS(store.copy().dataDir(), os.DirFS(next.dataDir())))
			for _, step := range test.steps {
				must(t, step(store))
			}
			store = open(t, store.dir)
			expectNoRewrite(t, store)
			if count := countKeys(t, store, recordPrefix); count != test.want {
				t.Errorf("the store has %d records, want %d", count, test.want)
			}
		})
	}
}

func TestRewriteThatCannotFinishChangesNothing(t *testing.T) {
	store := fill(t, t.TempDir())
	want := contents(t, store)
	for name, rewrite := range map[string]func(context.Context) error{
		"an erasure": store.Erase,
		"an update":  func(ctx context.Context) error { return putMany(ctx, store, "a", 50, make([]byte, 100_000)) },
	} {
		store.free = func(string) (int64, error) { return spareSpace - 1, nil }
		if err := rewrite(t.Context()); err == nil || !strings.Contains(err.Error(), "free some space") {
			t.Errorf("on a full disk, %s gives %v", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		store.free = func(string) (int64, error) { cancel(); return 1 << 40, nil } // just before copying
		if err := rewrite(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("cancelled, %s gives %v", name, err)
		}
		expectNoRewrite(t, store)
		if !maps.Equal(contents(t, store), want) {
			t.Errorf("%s changed the records", name)
		}
	}
}

func TestErasureWaitingForAViewCanBeCancelled(t *testing.T) {
	store := open(t, t.TempDir())
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if err := store.View(t.Context(), func(ports.Reader) error { return store.Erase(ctx) }); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want the deadline", err)
	}
}
