package inmem

import (
	"context"
	"crypto/sha256"
	"fmt"

	"sbox/ports"
)

// Blobs is a [ports.Blobs] in memory.
type Blobs struct {
	byDigest *Cache
}

var _ ports.Blobs = (*Blobs)(nil)

// NewBlobs returns an empty set of blobs.
func NewBlobs() *Blobs {
	return &Blobs{byDigest: NewCache()}
}

// Put implements [ports.Blobs].
func (b *Blobs) Put(ctx context.Context, data []byte) (string, error) {
	digest := fmt.Sprintf("%x", sha256.Sum256(data))
	if err := b.byDigest.Put(ctx, digest, data); err != nil {
		return "", err
	}
	return digest, nil
}

// Get implements [ports.Blobs].
func (b *Blobs) Get(ctx context.Context, digest string) ([]byte, error) {
	return b.byDigest.Get(ctx, digest)
}

// Delete implements [ports.Blobs].
func (b *Blobs) Delete(ctx context.Context, digest string) error {
	return b.byDigest.Delete(ctx, digest)
}
