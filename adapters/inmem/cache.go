package inmem

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	"sbox/adapters/internal/disk"
	"sbox/ports"
)

// A Cache is a [ports.Cache] for one process. It never drops an entry unasked.
type Cache struct {
	mu      sync.RWMutex
	entries map[string][]byte
}

var _ ports.Cache = (*Cache)(nil)

// NewCache returns an empty cache.
func NewCache() *Cache {
	return &Cache{entries: map[string][]byte{}}
}

// check refuses the keys that a cache on disk would.
func check(ctx context.Context, key string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return disk.CheckDigest(key)
}

// Get implements [ports.Cache].
func (c *Cache) Get(ctx context.Context, key string) ([]byte, error) {
	if err := check(ctx, key); err != nil {
		return nil, err
	}
	c.mu.RLock()
	defer c.mu.RUnlock()
	data, found := c.entries[key]
	if !found {
		return nil, fmt.Errorf("%s: %w", key, ports.ErrNotFound)
	}
	return bytes.Clone(data), nil
}

// Put implements [ports.Cache].
func (c *Cache) Put(ctx context.Context, key string, data []byte) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.entries[key] = bytes.Clone(data)
	return nil
}

// Delete implements [ports.Cache].
func (c *Cache) Delete(ctx context.Context, key string) error {
	if err := check(ctx, key); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
	return nil
}
