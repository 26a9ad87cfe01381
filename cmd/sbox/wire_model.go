package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/adapters/openai"
	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

const defaultModel = "openai-community/gpt2"

const rebuildAdvice = "this sbox was built without SIMD, which makes models many times slower. " +
	"Rebuild it with: GOTOOLCHAIN=go1.27.3 GOEXPERIMENT=simd go build ./cmd/sbox"

func (p *program) hub() *hub.Client {
	return hub.New(hub.Options{Progress: p.console, Log: p.log, UserAgent: "sbox/" + build().Version})
}

// checkAddresses refuses a bad one before a box can remember it, since it may hold a secret.
func (p *program) checkAddresses() error {
	if experiment.Served(p.reranker) {
		return errors.New("a reranker cannot be on a server; give --reranker a name, a folder or none")
	}
	for _, source := range []string{p.model, p.embedder} {
		if experiment.Served(source) {
			if err := openai.Check(source); err != nil {
				return err
			}
		}
	}
	return nil
}

// pluginDir returns the folder in which users are told to install a PJRT plugin, if they have a home.
func pluginDir() string {
	if data := dataDir(); data != "" {
		return filepath.Join(data, "pjrt")
	}
	return ""
}

// models opens models, and closes them all together.
type models struct {
	*program
	// on, if set, is the device of every model, whatever is asked for.
	on experiment.Device
	// sent, on a worker, takes the place of the hub. Fetched has what was opened, by its source at its revision.
	sent    func(ctx context.Context, source string) (ports.ModelFolder, error)
	fetched map[string]ports.ModelFolder

	mu     sync.Mutex
	open   []io.Closer
	advice sync.Once
}

// keep has a model closed with the others.
func (m *models) keep(model io.Closer) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.open = append(m.open, model)
}

// reach returns a server's model, as a port that it implements.
func reach[Port any, M io.Closer](ctx context.Context, m *models, source string, open func(context.Context, string) (M, error)) (none Port, _ error) {
	model, err := open(ctx, source)
	if err != nil {
		return none, err
	}
	m.keep(model)
	return any(model).(Port), nil
}

// load returns a model and its hub revision, downloading it if need be.
func (m *models) load(ctx context.Context, choice app.ModelChoice) (ports.Model, string, error) {
	if experiment.Served(choice.Source) {
		model, err := reach[ports.Model](ctx, m, choice.Source, m.servers.Open)
		return model, "", err
	}
	return loadAs[ports.Model](ctx, m, choice, m.hub().Model, func(folder ports.ModelFolder) (*gomlx.Model, error) {
		return gomlx.Open(folder, gomlx.Options{
			Precision: string(choice.Precision), Device: cmp.Or(string(m.on), string(choice.Device), m.device, string(experiment.Auto)),
			Chat: filesOf(choice.Source) != choice.Source, Plugins: pluginDir(), Warn: m.warn,
		})
	})
}

func (m *models) loadEmbedder(ctx context.Context, choice app.ModelChoice) (ports.Embedder, string, error) {
	if experiment.Served(choice.Source) {
		embedder, err := reach[ports.Embedder](ctx, m, choice.Source, m.servers.OpenEmbedder)
		return embedder, "", err
	}
	return loadAs[ports.Embedder](ctx, m, choice, m.hub().Encoder, gomlx.OpenEmbedder)
}

func (m *models) loadReranker(ctx context.Context, choice app.ModelChoice) (ports.Reranker, string, error) {
	return loadAs[ports.Reranker](ctx, m, choice, m.hub().Encoder, gomlx.OpenReranker)
}

// loadAs returns what open makes of a fetched folder, as a port that it implements.
func loadAs[Port any, M io.Closer](
	ctx context.Context, m *models, choice app.ModelChoice,
	fetch func(context.Context, string) (ports.ModelFolder, error), open func(ports.ModelFolder) (M, error),
) (none Port, revision string, _ error) {
	source := filesOf(atRevision(choice.Source, choice.Revision))
	if m.sent != nil {
		fetch, source = m.sent, choice.Source
	}
	folder, err := fetch(ctx, source)
	if err != nil {
		return none, "", err
	}
	model, err := open(folder)
	if err != nil {
		return none, "", err
	}
	if _, simd := gomlx.Kernels(); !simd {
		m.advice.Do(func() { m.warn(rebuildAdvice) })
	}
	m.keep(model)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.fetched == nil {
		m.fetched = map[string]ports.ModelFolder{}
	}
	m.fetched[atRevision(choice.Source, folder.Revision)] = folder
	return any(model).(Port), folder.Revision, nil
}

func (m *models) Close() (err error) {
	for _, model := range m.open {
		err = errors.Join(err, model.Close())
	}
	return err
}

// anchored returns a source that means the same from any working directory.
func anchored(source string) string {
	return experiment.Relocate(source, func(name string) string {
		if _, err := os.Stat(name); err == nil && name != experiment.None {
			if absolute, err := filepath.Abs(name); err == nil {
				return absolute
			}
		}
		return name
	})
}

// locate returns the source that an experiment in dir means by an arm's model.
func locate(dir, source string) string {
	return experiment.Relocate(source, func(name string) string {
		if strings.HasPrefix(name, "./") || strings.HasPrefix(name, "../") {
			return filepath.Join(dir, filepath.FromSlash(name))
		}
		return name
	})
}

// atRevision returns a hub name pinned to a revision, if there is one.
func atRevision(source, revision string) string {
	if revision == "" {
		return source
	}
	return experiment.Relocate(source, func(name string) string {
		name, _, _ = strings.Cut(name, "@")
		return name + "@" + revision
	})
}

// filesOf returns the hub name or the path in a source.
func filesOf(source string) string { return strings.TrimSuffix(source, experiment.ChatSuffix) }
