// Package folder keeps blobs and cached work as plain files, each written whole
// or not at all. Any number of processes may share a folder.
package folder

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// Blobs is a [ports.Blobs] whose files hold exactly the data, so that other
// tools can read them.
type Blobs struct {
	dir, extension string
}

var _ ports.Blobs = (*Blobs)(nil)

// NewBlobs returns the blobs in dir, each named by its digest and extension,
// such as ".safetensors". The first Put makes the folder.
func NewBlobs(dir, extension string) *Blobs {
	return &Blobs{dir: dir, extension: extension}
}

// Put implements [ports.Blobs]. It mends a damaged file of the same data.
func (b *Blobs) Put(ctx context.Context, data []byte) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	digest := disk.Digest(data)
	if err := disk.Write(b.path(digest), data); err != nil {
		return "", fmt.Errorf("save %s: %w", b.path(digest), err)
	}
	return digest, nil
}

// Get implements [ports.Blobs].
func (b *Blobs) Get(ctx context.Context, digest string) ([]byte, error) {
	if err := check(ctx, digest); err != nil {
		return nil, err
	}
	data, err := read(b.path(digest))
	if err != nil {
		return nil, err
	}
	if disk.Digest(data) != digest {
		return nil, fmt.Errorf("%s is %w: its SHA-256 is not the one in its name; restore it from a backup, or make it again",
			b.path(digest), ports.ErrDamaged)
	}
	return data, nil
}

// Delete implements [ports.Blobs]. Every unfinished file goes, since nobody was ever
// told the digest of a killed Put, to ask for it by.
func (b *Blobs) Delete(ctx context.Context, digest string) error {
	if err := check(ctx, digest); err != nil {
		return err
	}
	if err := errors.Join(disk.Remove(b.path(digest)), disk.RemoveUnfinished(b.dir)); err != nil {
		return fmt.Errorf("delete %s: %w", b.path(digest), err)
	}
	if err := disk.SyncDir(b.dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (b *Blobs) path(digest string) string {
	return filepath.Join(b.dir, digest+b.extension)
}

func check(ctx context.Context, digest string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return disk.CheckDigest(digest)
}

// read fails with [ports.ErrNotFound].
func read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, ports.ErrNotFound)
	}
	return data, err
}
