package folder

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

type artifacts struct {
	*Blobs
	cache  *Cache
	agreed string
}

// NewArtifacts returns those in dir, which the machines of a fleet have all mounted. The first Put makes it.
func NewArtifacts(dir string) ports.Artifacts {
	return artifacts{NewBlobs(filepath.Join(dir, "blobs"), ""), NewCache(filepath.Join(dir, "work")), filepath.Join(dir, "agreed")}
}

func (a artifacts) Cache() ports.Cache { return a.cache }

func (a artifacts) Has(ctx context.Context, digest string) (bool, error) {
	if err := check(ctx, digest); err != nil {
		return false, err
	}
	_, err := os.Stat(a.path(digest))
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

func (a artifacts) Agree(ctx context.Context, key string, data []byte) ([]byte, error) {
	if err := check(ctx, key); err != nil {
		return nil, err
	}
	digest, err := a.Put(ctx, data)
	if err == nil {
		err = disk.MakeDir(a.agreed)
	}
	if err != nil {
		return nil, err
	}
	// A link is made whole, and never over another, on network file systems too.
	path := filepath.Join(a.agreed, key)
	if err := os.Link(a.path(digest), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return read(path)
}
