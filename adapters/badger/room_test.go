package badger

import (
	"errors"
	"maps"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sbox/ports"
)

func TestCloseOnAFullDiskWritesNoTableAndLosesNothing(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, putMany(t.Context(), store, "a", 10, []byte("kept")))
	want := contents(t, store)
	var free atomic.Int64
	store.free = func(string) (int64, error) { return free.Load(), nil }
	if err := putMany(t.Context(), store, "b", 1, nil); err == nil || !strings.Contains(err.Error(), "free some space") {
		t.Errorf("an update gives %v", err)
	}
	must(t, store.Close())
	if tables, err := filepath.Glob(filepath.Join(store.dataDir(), "*.sst")); err != nil || tables != nil {
		t.Errorf("closing wrote %v: %v", tables, err)
	}
	if !maps.Equal(contents(t, open(t, copyOf(t, store.dir))), want) {
		t.Error("had the process ended, records would be lost")
	}

	free.Store(spareSpace)
	again, err := Open(store.dir, Options{})
	for ; errors.Is(err, ports.ErrLocked); again, err = Open(store.dir, Options{}) {
		time.Sleep(10 * time.Millisecond)
	}
	must(t, err)
	if !maps.Equal(contents(t, again), want) {
		t.Error("once there was room, records were lost")
	}
	must(t, again.Close())
}
