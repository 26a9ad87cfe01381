package main

import (
	"errors"
	"os"
	"path/filepath"

	"sbox/adapters/badger"
	"sbox/adapters/bleve"
	"sbox/adapters/flat"
	"sbox/adapters/folder"
	"sbox/adapters/inmem"
	"sbox/domain/experiment"
	"sbox/ports"
)

// storage implements [ports.Box].
type storage struct {
	store    ports.Store
	text     ports.TextIndex
	vectors  ports.VectorIndex
	adapters ports.Blobs
}

func (s storage) Store() ports.Store         { return s.store }
func (s storage) Text() ports.TextIndex      { return s.text }
func (s storage) Vectors() ports.VectorIndex { return s.vectors }
func (s storage) Adapters() ports.Blobs      { return s.adapters }

func (s storage) Close() (err error) {
	if s.vectors != nil {
		err = s.vectors.Close()
	}
	return errors.Join(err, s.text.Close(), s.store.Close())
}

// openStorage opens the store first, since its lock fails at once and guards the rest.
func (p *program) openStorage(dir string, memory experiment.Memory) (_ ports.Box, err error) {
	s := storage{adapters: folder.NewBlobs(filepath.Join(dir, "adapters"), ".safetensors")}
	switch memory.Store {
	case "badger":
		s.store, err = badger.Open(filepath.Join(dir, "store"), badger.Options{Log: p.log})
	case "inmem":
		s.store, err = inmem.OpenStore(filepath.Join(dir, "store"))
	default:
		err = usagef(`the box in %s names the store %q; it must be "badger" or "inmem"`, dir, memory.Store)
	}
	if err != nil {
		return nil, err
	}
	switch memory.Text {
	case "bleve":
		s.text, err = bleve.Open(filepath.Join(dir, "text"), bleve.Options{Log: p.log})
	case "inmem":
		s.text = inmem.NewIndex()
	default:
		err = usagef(`the box in %s names the text index %q; it must be "bleve" or "inmem"`, dir, memory.Text)
	}
	if err != nil {
		return nil, errors.Join(err, s.store.Close())
	}
	if s.vectors, err = p.openVectors(dir, memory.Vectors); err != nil {
		return nil, errors.Join(err, s.text.Close(), s.store.Close())
	}
	return s, nil
}

func (p *program) openVectors(dir, kind string) (ports.VectorIndex, error) {
	switch kind {
	case "flat":
		return flat.Open(filepath.Join(dir, "vectors"), flat.Options{Log: p.log})
	case "kelindar":
		return p.openKelindar(filepath.Join(dir, "vectors"))
	case experiment.None:
		// Vectors that are left from another setting would outlive a purge.
		return nil, os.RemoveAll(filepath.Join(dir, "vectors"))
	}
	return nil, usagef(`the box in %s names the vector index %q; it must be "flat", "kelindar" or "none"`, dir, kind)
}

// scratch is a box on no disk, which keeps its contents when closed.
type scratch struct{ storage }

func newScratch() ports.Box {
	return scratch{storage{inmem.NewStore(), inmem.NewIndex(), flat.New(), inmem.NewBlobs()}}
}

func (scratch) Close() error { return nil }
