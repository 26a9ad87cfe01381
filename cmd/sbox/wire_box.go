package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"

	"sbox/adapters/system"
	"sbox/adapters/workspace"
	"sbox/app"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/prompt"
	"sbox/ports"
)

// boxDir returns the folder of the box that the command line means.
func (p *program) boxDir() (string, error) {
	if p.box != "" {
		return p.box, nil
	}
	if dir := os.Getenv("SBOX_BOX"); dir != "" {
		return dir, nil
	}
	if data := dataDir(); data != "" {
		return filepath.Join(data, "box"), nil
	}
	return "", usagef("there is no home folder to keep a box in; give --box a folder")
}

// dataDir returns sbox's folder among the user's data, or "" for a user with no home.
func dataDir() string {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "sbox")
	}
	switch home, err := os.UserHomeDir(); {
	case err != nil:
		return ""
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "sbox")
	default:
		return filepath.Join(home, ".local", "share", "sbox")
	}
}

// An openBox is the command line's box.
type openBox struct {
	*app.Box
	dir      string
	settings workspace.Settings
	storage  ports.Box
	models   *models
}

// A use is what a box is opened for, which decides the models that are loaded. Its zero
// value loads none.
type use struct {
	// mode is empty if nothing is to be asked.
	mode episode.Mode
	// makes is true if a box is to be made where there is none. Otherwise a mistyped folder
	// would look like an empty memory.
	makes bool
	// embeds is true if texts are added or searched, and searches if they are searched.
	embeds, searches bool
	tools            bool
	// trains is true if the model is needed whatever the mode.
	trains bool
	// local is true if a server's model is of no use, and so is not asked for.
	local   bool
	without experiment.Parts
	moment  fact.Moment
}

func (u use) faculties(s workspace.Settings) experiment.Faculties {
	return experiment.Faculties{
		Answer: cmp.Or(u.mode, episode.Safe), Recall: u.searches, Tools: u.tools, Consolidate: s.Consolidate, Prompt: s.Prompt, Without: slices.Concat(u.without, s.Without),
	}
}

// withBox calls do with the box, which must exist. No model is loaded.
func (p *program) withBox(ctx context.Context, do func(*openBox) error) error {
	return p.withBoxFor(ctx, use{}, do)
}

// withBoxFor calls do with the box, which remembers --model, --precision, --embedder and
// --reranker, unless a model was loaded and failed.
func (p *program) withBoxFor(ctx context.Context, u use, do func(*openBox) error) (err error) {
	if p.host != nil {
		return p.host.lend(ctx, p, u, do)
	}
	b := &openBox{models: &models{program: p}}
	if path := filesOf(p.model); u.mode == "" && !u.trains && (strings.HasPrefix(path, ".") || filepath.IsAbs(path)) {
		if _, err := os.Stat(path); err != nil { // The box would remember it unseen.
			return usagef("--model names %s, and there is no such folder or file", path)
		}
	}
	if b.dir, err = p.boxDir(); err != nil {
		return err
	}
	if b.settings, err = workspace.ReadSettings(b.dir); errors.Is(err, ports.ErrNotFound) {
		if !u.makes {
			return usagef("there is no box in %s yet; sbox teach makes one, and --box picks another", b.dir)
		}
		p.log.Info().Msgf("making a new box in %s", b.dir)
		b.settings = workspace.Settings{Memory: experiment.DefaultMemory(), Consolidate: true, Prompt: prompt.DefaultFrame()}
		isNew := !exists(b.dir)
		if err = workspace.WriteSettings(b.dir, b.settings); err == nil && isNew {
			keepPrivate(b.dir, 0o700)
		}
	}
	if err != nil {
		return err
	}
	if b.storage, err = p.openStorage(b.dir, b.settings.Memory); err != nil {
		return p.relay(ctx, b.dir, err)
	}
	defer closing(&err, b)
	if err := b.equip(ctx, u); err != nil {
		return err
	}
	return do(b)
}

// keepPrivate takes others' permissions from what will hold the owner's facts, where the file system has any.
func keepPrivate(path string, mode os.FileMode) { _ = os.Chmod(path, mode) }

func (b *openBox) equip(ctx context.Context, u use) (err error) {
	p, chosen := b.models.program, b.models.chosen(b.settings)
	options := app.BoxOptions{Moment: u.moment, Clock: system.Clock{}, Progress: p.console, Faculties: u.faculties(chosen)}
	if u.embeds {
		if options.Encoders, err = b.encoders(ctx, chosen.Memory, options.Without, u.searches); err != nil {
			return err
		}
	}
	if u.searches && options.Embedder == nil && options.Without.Has(experiment.Text) {
		return usagef("with text switched off and no vectors, there is nothing to search with; keep text, or give the box an --embedder")
	}
	if b.Box, err = app.OpenBox(ctx, b.storage, options); err != nil {
		return err
	}
	if source := cmp.Or(chosen.Model, defaultModel); (options.Answer != episode.Safe || u.trains) && (!u.local || !experiment.Served(source)) {
		model, _, err := b.models.load(ctx, app.ModelChoice{Source: source, Precision: chosen.Precision})
		if err == nil {
			err = b.Use(ctx, model)
		}
		if err != nil {
			return fmt.Errorf("use %s: %w", source, err)
		}
	}
	// The environment chooses for one command, and a flag for the box.
	if !p.given("embedder") {
		chosen.Memory.Embedder = b.settings.Memory.Embedder
	}
	if !p.given("reranker") {
		chosen.Memory.Reranker = b.settings.Memory.Reranker
	}
	if reflect.DeepEqual(chosen, b.settings) {
		return nil
	}
	if was := b.settings.Model; was != "" && chosen.Model != was {
		p.log.Warn().Msgf("from now on this box has the model %s, in the place of %s", chosen.Model, was)
	}
	if chosen.Memory != b.settings.Memory {
		p.log.Info().Msgf("from now on this box has the embedder %s and the reranker %s; --without switches a part off for one command", chosen.Memory.Embedder, chosen.Memory.Reranker)
	}
	b.settings = chosen
	return workspace.WriteSettings(b.dir, b.settings)
}

// chosen returns some settings with the models that the command line names.
func (p *program) chosen(settings workspace.Settings) workspace.Settings {
	settings.Model = cmp.Or(anchored(p.model), settings.Model)
	settings.Precision = cmp.Or(experiment.Precision(p.precision), settings.Precision)
	settings.Memory.Embedder = cmp.Or(anchored(p.embedder), settings.Memory.Embedder)
	settings.Memory.Reranker = cmp.Or(anchored(p.reranker), settings.Memory.Reranker)
	return settings
}

// encoders opens the box's, side by side. The box works without one that cannot be had, unless
// the command line has just asked for it.
func (b *openBox) encoders(ctx context.Context, memory experiment.Memory, without experiment.Parts, searches bool) (e app.Encoders, _ error) {
	embedder, reranker := memory.Encoders(without)
	var embedderErr, rerankerErr error
	var opening sync.WaitGroup
	if embedder != "" {
		opening.Go(func() { e.Embedder, _, embedderErr = b.models.loadEmbedder(ctx, app.ModelChoice{Source: embedder}) })
	}
	if reranker != "" && (searches || b.models.reranker != "") {
		opening.Go(func() { e.Reranker, _, rerankerErr = b.models.loadReranker(ctx, app.ModelChoice{Source: reranker}) })
	}
	opening.Wait()
	missing := func(name, asked string, err error) error {
		if err != nil && (asked != "" || ctx.Err() != nil) {
			return fmt.Errorf("use the %s %s: %w", name, asked, err)
		} else if err != nil {
			b.models.log.Warn().Err(err).Msgf("going on without the %s, so fewer rewordings are understood; --%s none stops the box from trying", name, name)
		}
		return nil
	}
	if embedderErr != nil {
		return app.Encoders{}, missing("embedder", b.models.embedder, embedderErr)
	}
	return e, missing("reranker", b.models.reranker, rerankerErr)
}

func (b *openBox) Close() error {
	return errors.Join(b.storage.Close(), b.models.Close())
}
