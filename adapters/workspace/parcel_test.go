package workspace

import (
	"bytes"
	"compress/gzip"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sbox/adapters/folder"
	"sbox/adapters/internal/disk"
	"sbox/ports"
)

func TestModelReachesABench(t *testing.T) {
	ctx, home, shared := t.Context(), t.TempDir(), t.TempDir()
	weights := make([]byte, pieceSize+1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(weights)
	model := ports.ModelFolder{Path: filepath.Join(home, "model"), SHA256: map[string]string{}}
	for name, data := range map[string][]byte{"weights": weights, "pooling/config.json": {}, "../tokenizer.pkl": []byte("words")} {
		if model.SHA256[name] = disk.Digest(data); disk.Write(filepath.Join(model.Path, name), data) != nil {
			t.Fatal("cannot write", name)
		}
	}
	artifacts := folder.NewArtifacts(shared)
	send := func() ports.ModelParcel {
		parcel, err := PackModel(ctx, artifacts, model)
		if err != nil || len(parcel.Files) != 2 {
			t.Fatalf("the parcel has %d pieces: %v", len(parcel.Files), err)
		}
		return parcel
	}
	parcel := send()
	bench, err := OpenBench(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(shared, "blobs", parcel.Files[1]), []byte("rot"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, err := bench.Model(ctx, artifacts, parcel); !errors.Is(err, ports.ErrDamaged) {
		t.Fatalf("a damaged piece gave %v", err)
	}
	if again := send(); !slices.Equal(again.Files, parcel.Files) {
		t.Fatal("the same files gave other pieces")
	}
	// The second time, the bench's own copy has been spoiled.
	for range 2 {
		arrived, err := bench.Model(ctx, artifacts, parcel)
		if err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(arrived.Path, "weights")
		if got, _ := os.ReadFile(path); !bytes.Equal(got, weights) || arrived.SHA256["tokenizer.pkl"] == "" {
			t.Fatalf("%d bytes arrived, with %v", len(got), arrived.SHA256)
		}
		if err := os.Truncate(path, 10); err != nil {
			t.Fatal(err)
		}
	}
}

func TestParcelStaysInItsFolder(t *testing.T) {
	dir, artifacts := t.TempDir(), folder.NewArtifacts(t.TempDir())
	parcel, err := pack(t.Context(), artifacts, map[string]string{"a": "parcel.go", "b/../../../outside": "parcel.go"}, gzip.BestSpeed)
	if err != nil {
		t.Fatal(err)
	}
	err = unpack(t.Context(), artifacts, parcel, filepath.Join(dir, "trial"))
	if left, _ := os.ReadDir(dir); !errors.Is(err, ports.ErrDamaged) || len(left) > 0 {
		t.Errorf("unpacking gave %v, and left %v", err, left)
	}
}
