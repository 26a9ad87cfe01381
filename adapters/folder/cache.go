package folder

import (
	"context"
	"fmt"
	"path/filepath"

	"sbox/adapters/internal/disk"
	"sbox/adapters/internal/sealed"
	"sbox/ports"
)

// A Cache is a [ports.Cache] with a checksummed file for each entry. Its folder
// may be deleted at any time.
type Cache struct {
	dir string
}

var _ ports.Cache = (*Cache)(nil)

// NewCache returns the cache in dir. The first Put makes the folder.
func NewCache(dir string) *Cache {
	return &Cache{dir: dir}
}

// Get implements [ports.Cache]. An entry that is damaged, or of a newer format,
// fails with that error as well as [ports.ErrNotFound].
func (c *Cache) Get(ctx context.Context, key string) ([]byte, error) {
	if err := check(ctx, key); err != nil {
		return nil, err
	}
	file, err := read(c.path(key))
	if err != nil {
		return nil, err
	}
	data, err := sealed.Cache.Open(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w (%w)", c.path(key), ports.ErrNotFound, err)
	}
	return data, nil
}

// Put implements [ports.Cache].
func (c *Cache) Put(ctx context.Context, key string, data []byte) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	if err := disk.Write(c.path(key), sealed.Cache.Header(data), data); err != nil {
		return fmt.Errorf("save the cache entry %s: %w", c.path(key), err)
	}
	return nil
}

// Delete implements [ports.Cache].
func (c *Cache) Delete(ctx context.Context, key string) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	return disk.Remove(c.path(key))
}

func (c *Cache) path(key string) string {
	return filepath.Join(c.dir, key)
}
