package folder_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sbox/adapters/folder"
	"sbox/ports"
	"sbox/ports/portstest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestBlobs(t *testing.T) { portstest.Blobs(t, folder.NewBlobs(t.TempDir()+"/a/b", ".bin")) }

func TestArtifacts(t *testing.T) { portstest.Artifacts(t, folder.NewArtifacts(t.TempDir()+"/a/b")) }

func TestCache(t *testing.T) { portstest.Cache(t, folder.NewCache(t.TempDir()+"/a/b")) }

func TestDamagedBlobIsReportedAndMended(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "adapters")
	blobs := folder.NewBlobs(dir, ".safetensors")
	_, getErr := blobs.Get(t.Context(), "ab")
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || !errors.Is(getErr, ports.ErrNotFound) {
		t.Fatalf("before any write, the folder gives %v and Get %v", err, getErr)
	}
	digest, err := blobs.Put(t.Context(), []byte("weights"))
	must(t, err)
	must(t, os.Truncate(filepath.Join(dir, digest+".safetensors"), 3))
	if _, err := blobs.Get(t.Context(), digest); !errors.Is(err, ports.ErrDamaged) {
		t.Fatalf("got %v, want ErrDamaged", err)
	}
	_, err = blobs.Put(t.Context(), []byte("weights"))
	must(t, err)
	if data, err := os.ReadFile(filepath.Join(dir, digest+".safetensors")); err != nil || string(data) != "weights" {
		t.Errorf("the file holds %q, %v", data, err)
	}
}

func TestBadCacheEntryIsAMiss(t *testing.T) {
	dir := t.TempDir()
	cache := folder.NewCache(dir)
	must(t, cache.Put(t.Context(), "ab", []byte("abc")))
	const good = "sbox-cache 1 ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad\nabc"
	if file, err := os.ReadFile(filepath.Join(dir, "ab")); err != nil || string(file) != good {
		t.Fatalf("the entry is %q, %v; a new layout needs a new version", file, err)
	}
	for _, file := range []string{"", good[:len(good)-1], good + "d", "sbox-cache 2 abc"} {
		must(t, os.WriteFile(filepath.Join(dir, "ab"), []byte(file), 0o600))
		if data, err := cache.Get(t.Context(), "ab"); !errors.Is(err, ports.ErrNotFound) {
			t.Errorf("%q gives %q, %v; want ErrNotFound", file, data, err)
		}
	}
}

func TestAbandonedFilesAreSwept(t *testing.T) {
	dir := t.TempDir()
	scratch := filepath.Join(dir, ".incomplete")
	must(t, os.Mkdir(scratch, 0o700))
	must(t, os.WriteFile(filepath.Join(scratch, "living"), nil, 0o600))
	must(t, os.WriteFile(filepath.Join(scratch, "killed"), nil, 0o600))
	must(t, os.Chtimes(filepath.Join(scratch, "killed"), time.Time{}, time.Now().Add(-2*time.Hour)))
	must(t, folder.NewCache(dir).Put(t.Context(), "ab", nil))
	if left, err := os.ReadDir(scratch); err != nil || len(left) != 1 || left[0].Name() != "living" {
		t.Errorf("the scratch folder holds %v, %v; want only the living writer's file", left, err)
	}
}

func TestDeleteLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	blobs := folder.NewBlobs(dir, ".safetensors")
	digest, err := blobs.Put(t.Context(), []byte("weights"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(dir, ".incomplete", "killed"), []byte("weig"), 0o600))
	must(t, blobs.Delete(t.Context(), digest))
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}
