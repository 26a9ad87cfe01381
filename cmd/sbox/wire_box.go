package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"sbox/adapters/badger"
	"sbox/adapters/bleve"
	"sbox/adapters/folder"
	"sbox/adapters/inmem"
	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/prompt"
	"sbox/ports"
)

// storage implements [ports.Box].
type storage struct {
	store    ports.Store
	text     ports.TextIndex
	adapters ports.Blobs
}

func (s storage) Store() ports.Store    { return s.store }
func (s storage) Text() ports.TextIndex { return s.text }
func (s storage) Adapters() ports.Blobs { return s.adapters }
func (s storage) Close() error          { return errors.Join(s.text.Close(), s.store.Close()) }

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
	return s, nil
}

// scratch is a box on no disk, which keeps its contents when closed.
type scratch struct{ storage }

func newScratch() ports.Box {
	return scratch{storage{inmem.NewStore(), inmem.NewIndex(), inmem.NewBlobs()}}
}

func (scratch) Close() error { return nil }

// boxDir returns the folder of the box that the command line means.
func (p *program) boxDir() (string, error) {
	if p.box != "" {
		return p.box, nil
	}
	if dir := os.Getenv("SBOX_BOX"); dir != "" {
		return dir, nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "sbox", "box"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", usagef("there is no home folder to keep a box in; give --box a folder")
	}
	if runtime.GOOS == "darwin" {
		return filepath.Join(home, "Library", "Application Support", "sbox", "box"), nil
	}
	return filepath.Join(home, ".local", "share", "sbox", "box"), nil
}

// An openBox is the command line's box.
type openBox struct {
	*app.Box
	dir      string
	settings workspace.Settings
	storage  ports.Box
	models   models
}

// openBox opens the box, making it if need be. The model is loaded unless the mode
// is safe. The box remembers --model, unless it was loaded and failed.
func (p *program) openBox(ctx context.Context, mode episode.Mode, recall bool) (*openBox, error) {
	b := &openBox{models: models{program: p}}
	var err error
	if b.dir, err = p.boxDir(); err != nil {
		return nil, err
	}
	if b.settings, err = workspace.ReadSettings(b.dir); errors.Is(err, ports.ErrNotFound) {
		p.log.Info().Msgf("making a new box in %s", b.dir)
		b.settings = workspace.Settings{Memory: experiment.DefaultMemory(), Consolidate: true, Prompt: prompt.DefaultFrame()}
		err = workspace.WriteSettings(b.dir, b.settings)
	}
	if err != nil {
		return nil, err
	}
	if b.storage, err = p.openStorage(b.dir, b.settings.Memory); err != nil {
		return nil, err
	}
	faculties := experiment.Faculties{Answer: mode, Recall: recall, Consolidate: b.settings.Consolidate, Prompt: b.settings.Prompt}
	if b.Box, err = app.OpenBox(ctx, b.storage, system.Clock{}, faculties); err == nil {
		err = b.equip(ctx, mode != episode.Safe, p.model)
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// withBox calls use with the box, which must exist: a mistyped folder should not
// look like an empty memory.
func (p *program) withBox(ctx context.Context, use func(*openBox) error) (err error) {
	dir, err := p.boxDir()
	if err != nil {
		return err
	}
	if _, err := workspace.ReadSettings(dir); errors.Is(err, ports.ErrNotFound) {
		return usagef("there is no box in %s yet; sbox teach makes one, and --box picks another", dir)
	}
	return p.withNewBox(ctx, use)
}

// withNewBox calls use with the box, making it if need be. No model is loaded.
func (p *program) withNewBox(ctx context.Context, use func(*openBox) error) (err error) {
	box, err := p.openBox(ctx, episode.Safe, true)
	if err != nil {
		return err
	}
	defer closing(&err, box)
	return use(box)
}

func (b *openBox) equip(ctx context.Context, load bool, chosen string) error {
	source := modelSource(chosen, b.settings)
	if load {
		model, _, err := b.models.load(ctx, source)
		if err == nil {
			err = b.Use(ctx, model)
		}
		if err != nil {
			return fmt.Errorf("use %s: %w", source, err)
		}
	}
	if chosen == "" || source == b.settings.Model {
		return nil
	}
	b.settings.Model = source
	return workspace.WriteSettings(b.dir, b.settings)
}

func modelSource(chosen string, settings workspace.Settings) string {
	switch {
	case chosen != "":
		return anchored(chosen)
	case settings.Model != "":
		return settings.Model
	}
	return defaultModel
}

func (b *openBox) Close() error {
	return errors.Join(b.storage.Close(), b.models.Close())
}
