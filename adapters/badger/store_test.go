package badger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sbox/adapters/internal/overlay"
	"sbox/ports"
	"sbox/ports/portstest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string) *Store {
	t.Helper()
	store, err := Open(dir, Options{})
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

// putMany writes count records, whose ids begin with prefix, in one update.
func putMany(ctx context.Context, store *Store, prefix string, count int, data []byte) error {
	return store.Update(ctx, func(w ports.Writer) error {
		for i := range count {
			if err := w.Put("facts", fmt.Sprint(prefix, i), data); err != nil {
				return err
			}
		}
		return nil
	})
}

// countKeys counts Badger's own keys that begin with prefix.
func countKeys(t testing.TB, store *Store, prefix string) (count int) {
	t.Helper()
	records, err := store.begin()
	must(t, err)
	defer store.end(records)
	must(t, records.values(prefix, prefix, func(string, []byte) error { count++; return nil }))
	return count
}

func folderSize(t testing.TB, dir string) (size int64) {
	t.Helper()
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

func TestStore(t *testing.T) {
	portstest.Store(t, func(t *testing.T) ports.Store { return open(t, t.TempDir()) })
}

func TestLastingStore(t *testing.T) {
	portstest.LastingStore(t, func(dir string) (ports.Store, error) { return Open(dir, Options{}) })
}

func TestFormatIsPinned(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, putMany(t.Context(), store, "a", 1, []byte("green")))
	receipt, err := os.ReadFile(store.receiptPath())
	must(t, err)
	records, err := store.begin()
	must(t, err)
	defer store.end(records)
	value, err := records.value("rfacts\x00a0")
	must(t, err)
	settings := store.db.Opts()
	if !bytes.HasPrefix(receipt, []byte("sbox-store 1 ")) || string(value) != "\x00green" || settings.MemTableSize != 8<<20 || !settings.SyncWrites {
		t.Errorf("the receipt is %q, a value %q, and the settings %+v", receipt, value, settings)
	}
}

func TestClosedStoreStaysSmall(t *testing.T) {
	dir := t.TempDir()
	for i := range 20 {
		store := open(t, dir)
		must(t, putMany(t.Context(), store, fmt.Sprint(i, "-"), 5, []byte("green")))
		must(t, store.Close())
	}
	if size := folderSize(t, dir); size > 16<<10 {
		t.Errorf("100 short records take %d bytes", size)
	}
}

func TestRewrittenSpaceIsReclaimed(t *testing.T) {
	const size = 2 << 20
	store := open(t, t.TempDir())
	for i := range 200 {
		must(t, putMany(t.Context(), store, "a", 1, bytes.Repeat([]byte{byte(i)}, size)))
	}
	must(t, store.Update(t.Context(), func(w ports.Writer) error { return w.Put("facts", "a0", make([]byte, partSize+1)) }))
	if parts := countKeys(t, store, partPrefix); parts != 1 {
		t.Errorf("a record of two parts has %d further ones", parts)
	}
	must(t, store.Close())
	if got := folderSize(t, store.dir); got > 10*size {
		t.Errorf("after 200 rewrites of %d bytes the store takes %d", size, got)
	}
	store = open(t, store.dir)
	must(t, errors.Join(store.Erase(t.Context()), store.Close()))
	if got := folderSize(t, store.dir); got > partSize+8<<10 {
		t.Errorf("once erased, a store of %d bytes takes %d", partSize+1, got)
	}
}

func TestNearlyFullDiskIsRefused(t *testing.T) {
	free := int64(spareSpace - 1)
	store := &Store{dir: t.TempDir(), free: func(string) (int64, error) { return free, nil }}
	if err := store.open(); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Fatalf("opening gives %v", err)
	}
	must(t, store.release())

	free = spareSpace + 1<<20
	must(t, store.open())
	defer func() { must(t, store.Close()) }()
	if err := putMany(t.Context(), store, "large", 1, make([]byte, 1<<20)); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Errorf("a large update gives %v", err)
	}
	must(t, putMany(t.Context(), store, "small", 1, nil))
	if count := countKeys(t, store, recordPrefix); count != 1 {
		t.Errorf("the store has %d records, want only the small one", count)
	}
}

func TestTinyRecordsFitTheirBatches(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, putMany(t.Context(), store, "", 30_000, nil))
	if count := countKeys(t, store, recordPrefix); count != 30_000 {
		t.Errorf("the store has %d records", count)
	}
}

func TestCancellingWhileStagingKeepsNothing(t *testing.T) {
	store := open(t, t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	store.free = func(string) (int64, error) { cancel(); return 1 << 40, nil } // just before staging
	if err := putMany(ctx, store, "a", 30, make([]byte, 100_000)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the cancellation", err)
	}
	if count := countKeys(t, store, ""); count != 0 {
		t.Errorf("%d keys are left", count)
	}
	expectNothingStaged(t, store)
}

func TestOpeningSettlesALargeUpdate(t *testing.T) {
	first := overlay.Entry{Key: "rfacts\x00a", Data: []byte("\x00one")}
	second := overlay.Entry{Key: "rfacts\x00b", Data: []byte("\x00two")}
	for name, test := range map[string]struct {
		afterStaging []overlay.Entry
		fileLost     bool
		want         int
	}{
		"staged":        {nil, false, 0},
		"published":     {[]overlay.Entry{{Key: publishedKey}}, false, 2},
		"half applied":  {[]overlay.Entry{{Key: publishedKey}, first}, false, 2},
		"the rest lost": {[]overlay.Entry{{Key: publishedKey}, first}, true, 1},
	} {
		t.Run(name, func(t *testing.T) {
			store := open(t, t.TempDir())
			must(t, store.stage([]overlay.Entry{first, second}, 0))
			must(t, store.transact(test.afterStaging...))
			must(t, store.Close())
			if test.fileLost {
				must(t, os.Truncate(store.stagedPath(), 90))
				if _, err := Open(store.dir, Options{}); !errors.Is(err, ports.ErrDamaged) {
					t.Fatalf("got %v, want ErrDamaged", err)
				}
				must(t, os.Remove(store.receiptPath()))
			}
			store = open(t, store.dir)
			expectNothingStaged(t, store)
			if count := countKeys(t, store, recordPrefix); count != test.want {
				t.Errorf("the store has %d records, want %d", count, test.want)
			}
		})
	}
}

func expectNothingStaged(t *testing.T, store *Store) {
	t.Helper()
	if _, err := os.Stat(filepath.Dir(store.stagedPath())); err == nil || countKeys(t, store, publishedKey) > 0 {
		t.Fatal("an update is still staged or published")
	}
}

func BenchmarkUpdate(b *testing.B) {
	for _, count := range []int{2, 2_000, 200_000} {
		b.Run(fmt.Sprint(count, " records"), func(b *testing.B) {
			store := open(b, b.TempDir())
			for i := 0; b.Loop(); i++ {
				must(b, putMany(b.Context(), store, fmt.Sprint(i, "-"), count, make([]byte, 400)))
			}
		})
	}
}

func BenchmarkOpenWriteClose(b *testing.B) {
	for _, count := range []int{200, 200_000} {
		b.Run(fmt.Sprint(count, " records"), func(b *testing.B) {
			store := open(b, b.TempDir())
			must(b, putMany(b.Context(), store, "old", count, make([]byte, 400)))
			must(b, store.Close())
			for b.Loop() {
				store = open(b, store.dir)
				must(b, putMany(b.Context(), store, "new", 1, nil))
				must(b, store.Close())
			}
			b.ReportMetric(float64(folderSize(b, store.dir))/1e6, "MB")
		})
	}
}
