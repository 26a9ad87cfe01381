// Package fake has working stand-ins for tests of the domain and the app: a box on no
// disk, lessons, and models that need no weights.
package fake

import (
	"sbox/adapters/flat"
	"sbox/adapters/inmem"
	"sbox/ports"
)

// A Box is a [ports.Box] in memory, which keeps its contents when closed. A test may
// replace any of its parts.
type Box struct {
	Records  ports.Store
	Words    ports.TextIndex
	Meanings ports.VectorIndex
	Files    ports.Blobs
}

// NewBox returns an empty box.
func NewBox() *Box {
	return &Box{inmem.NewStore(), inmem.NewIndex(), flat.New(), inmem.NewBlobs()}
}

// Store implements [ports.Box].
func (b *Box) Store() ports.Store { return b.Records }

// Text implements [ports.Box].
func (b *Box) Text() ports.TextIndex { return b.Words }

// Vectors implements [ports.Box].
func (b *Box) Vectors() ports.VectorIndex { return b.Meanings }

// Adapters implements [ports.Box].
func (b *Box) Adapters() ports.Blobs { return b.Files }

// Close implements [ports.Box].
func (*Box) Close() error { return nil }
