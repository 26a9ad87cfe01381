package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/ports"
)

const defaultModel = "openai-community/gpt2"

const rebuildAdvice = "this sbox was built without SIMD, which makes models about 12 times slower. " +
	"Rebuild it with: GOTOOLCHAIN=go1.27.3 GOEXPERIMENT=simd go build ./cmd/sbox"

func (p *program) hub() *hub.Client {
	return hub.New(hub.Options{Progress: p.console, Log: p.log, UserAgent: "sbox/" + build().Version})
}

// models opens models, and closes them all together.
type models struct {
	*program
	open []*gomlx.Model
}

// load returns a model and its hub revision, downloading it if need be.
func (m *models) load(ctx context.Context, source string) (ports.Model, string, error) {
	if _, simd := gomlx.Kernels(); !simd {
		m.log.Warn().Msg(rebuildAdvice)
	}
	folder, err := m.hub().Model(ctx, source)
	if err != nil {
		return nil, "", err
	}
	model, err := gomlx.Open(folder)
	if err != nil {
		return nil, "", err
	}
	m.open = append(m.open, model)
	return model, folder.Revision, nil
}

func (m *models) Close() (err error) {
	for _, model := range m.open {
		err = errors.Join(err, model.Close())
	}
	return err
}

// anchored returns a source that means the same from any working directory.
func anchored(source string) string {
	if _, err := os.Stat(source); err == nil {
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
