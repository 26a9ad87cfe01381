package workspace

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// PackModel stores a model's files for workers.
func PackModel(ctx context.Context, to ports.Artifacts, folder ports.ModelFolder) (parcel ports.ModelParcel, err error) {
	parcel, files := ports.ModelParcel{Revision: folder.Revision, SHA256: map[string]string{}}, map[string]string{}
	for name, sum := range folder.SHA256 {
		path := filepath.Join(folder.Path, name)
		if !filepath.IsLocal(name) { // A checkpoint's tokenizer may be anywhere.
			name = filepath.Base(name)
		}
		files[name], parcel.SHA256[name] = path, sum
	}
	parcel.Files, err = pack(ctx, to, files, gzip.NoCompression)
	return parcel, err
}

// A Bench is a worker's folder, with the models that it was sent and the trials in hand. Workers
// on one machine may share it, and it can be deleted while none runs.
type Bench struct{ dir string }

// OpenBench returns the bench in dir, cleared of what killed workers left.
func OpenBench(dir string) (Bench, error) {
	b := Bench{dir}
	if err := errors.Join(disk.MakeDir(b.trials()), disk.MakeDir(b.models())); err != nil {
		return b, fmt.Errorf("make the worker's folder, which SBOX_CACHE moves: %w", err)
	}
	// A folder is made a moment before it is locked, and a model may take long to arrive.
	for _, path := range olderThan(time.Minute, filepath.Join(b.trials(), "*")) {
		if archive, err := OpenArchive(path, ArchiveOptions{scratch: true}); err == nil {
			_ = archive.Close() // Another worker may be clearing too.
		}
	}
	for _, path := range olderThan(24*time.Hour, filepath.Join(b.models(), ".sbox-*")) {
		_ = os.RemoveAll(path)
	}
	return b, nil
}

func (b Bench) trials() string { return filepath.Join(b.dir, "trials") }
func (b Bench) models() string { return filepath.Join(b.dir, "models") }

func olderThan(age time.Duration, pattern string) (old []string) {
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && time.Since(info.ModTime()) > age {
			old = append(old, path)
		}
	}
	return old
}

// Archive returns an empty one, which closing removes.
func (b Bench) Archive() (*Archive, error) {
	if err := disk.MakeDir(b.trials()); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(b.trials(), "")
	if err != nil {
		return nil, err
	}
	return OpenArchive(dir, ArchiveOptions{scratch: true})
}

// Model returns a model's folder, and fetches it unless the bench has a sound copy.
func (b Bench) Model(ctx context.Context, from ports.Artifacts, parcel ports.ModelParcel) (ports.ModelFolder, error) {
	folder := ports.ModelFolder{Path: filepath.Join(b.models(), disk.Digest(fmt.Append(nil, parcel.SHA256))), Revision: parcel.Revision, SHA256: parcel.SHA256}
	if _, err := os.Stat(folder.Path); err == nil {
		if verify(folder) == nil {
			return folder, nil
		} else if err := os.RemoveAll(folder.Path); err != nil {
			return folder, err
		}
	}
	err := unpack(ctx, from, parcel.Files, folder.Path)
	// Another worker may have been quicker.
	if unsound := verify(folder); unsound == nil || err == nil {
		return folder, unsound
	}
	return folder, err
}

func verify(folder ports.ModelFolder) error {
	for name, want := range folder.SHA256 {
		file, err := os.OpenInRoot(folder.Path, name)
		if err != nil {
			return err
		}
		hash := sha256.New()
		if _, err = io.Copy(hash, file); errors.Join(err, file.Close()) != nil || fmt.Sprintf("%x", hash.Sum(nil)) != want {
			return fmt.Errorf("the model's %s is %w, or changed while it was sent", name, ports.ErrDamaged)
		}
	}
	return nil
}
