package inmem_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"sbox/adapters/inmem"
	"sbox/ports"
	"sbox/ports/portstest"
)

func TestStore(t *testing.T) {
	portstest.Store(t, func(*testing.T) ports.Store { return inmem.NewStore() })
}

func TestLastingStore(t *testing.T) {
	portstest.LastingStore(t, func(dir string) (ports.Store, error) { return inmem.OpenStore(dir) })
}

func TestIndex(t *testing.T) {
	portstest.TextIndex(t, func(*testing.T) ports.TextIndex { return inmem.NewIndex() })
}

func TestBlobs(t *testing.T) { portstest.Blobs(t, inmem.NewBlobs()) }

func TestCache(t *testing.T) { portstest.Cache(t, inmem.NewCache()) }

func TestBadSnapshotIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	store, err := inmem.OpenStore(dir)
	if err != nil {
		t.Fatal(err)
	}
	err = store.Update(t.Context(), func(w ports.Writer) error { return w.Put("facts", "a", []byte("green")) })
	if err := errors.Join(err, store.Close()); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "snapshot")
	good, err := os.ReadFile(path)
	if err != nil || !bytes.HasPrefix(good, []byte("sbox-snapshot 1 ")) || !bytes.HasSuffix(good, []byte("\n\x07facts\x00a\x05green\x00")) {
		t.Fatalf("the snapshot is %q, %v; a new layout needs a new version", good, err)
	}
	for name, test := range map[string]struct {
		file []byte
		want error
	}{
		"changed":   {bytes.Replace(good, []byte("green"), []byte("greed"), 1), ports.ErrDamaged},
		"truncated": {good[:len(good)-3], ports.ErrDamaged},
		"empty":     {nil, ports.ErrDamaged},
		"newer":     {[]byte("sbox-snapshot 2\nanything"), ports.ErrNewerFormat},
	} {
		if err := os.WriteFile(path, test.file, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := inmem.OpenStore(dir); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
		if after, err := os.ReadFile(path); err != nil || !bytes.Equal(after, test.file) {
			t.Errorf("%s: opening changed the snapshot to %q, %v", name, after, err)
		}
	}
}

func TestEraseRemovesAnUnfinishedSnapshot(t *testing.T) {
	dir := t.TempDir()
	killed := filepath.Join(dir, ".incomplete", ".snapshot123")
	store, err := inmem.OpenStore(dir)
	if err := errors.Join(err, os.Mkdir(filepath.Dir(killed), 0o700), os.WriteFile(killed, []byte("green"), 0o600)); err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(store.Erase(t.Context()), store.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(killed); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("looking for the unfinished snapshot gives %v", err)
	}
}
