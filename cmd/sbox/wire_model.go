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
	mu   sync.Mutex
	open []io.Closer
}

// load returns a model and its hub revision, downloading it if need be.
func (m *models) load(ctx context.Context, choice app.ModelChoice) (ports.Model, string, error) {
	return loadAs[ports.Model](ctx, m, choice, m.hub().Model, func(folder ports.ModelFolder) (*gomlx.Model, error) {
		return gomlx.Open(folder, gomlx.Options{
			Precision: string(choice.Precision), Device: cmp.Or(string(choice.Device), m.device, string(experiment.Auto)),
			Plugins: pluginDir(), Warn: func(warning string) { m.log.Warn().Msg(warning) },
		})
	})
}

func (m *models) loadEmbedder(ctx context.Context, choice app.ModelChoice) (ports.Embedder, string, error) {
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
	folder, err := fetch(ctx, atRevision(choice.Source, choice.Revision))
	if err != nil {
		return none, "", err
	}
	model, err := open(folder)
	if err != nil {
		return none, "", err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, simd := gomlx.Kernels(); !simd && len(m.open) == 0 {
		m.log.Warn().Msg(rebuildAdvice)
	}
	m.open = append(m.open, model)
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
	if _, err := os.Stat(source); err == nil && source != experiment.None {
		if absolute, err := filepath.Abs(source); err == nil {
			return absolute
		}
	}
	return source
}

// locate returns the source that an experiment in dir means by an arm's model.
func locate(dir, source string) string {
	if strings.HasPrefix(source, "./") || strings.HasPrefix(source, "../") {
		return filepath.Join(dir, filepath.FromSlash(source))
	}
	return source
}

// atRevision returns a hub name pinned to a revision, if there is one.
func atRevision(source, revision string) string {
	if revision == "" {
		return source
	}
	name, _, _ := strings.Cut(source, "@")
	return name + "@" + revision
}
