//go:build real

package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sbox/adapters/hub"
	"sbox/domain/experiment"
)

// TestRealFirstLife runs the README's experiment on GPT-2, which takes minutes.
func TestRealFirstLife(t *testing.T) {
	if _, err := hub.New(hub.Options{}).Model(t.Context(), defaultModel); err != nil {
		t.Fatal(err)
	}
	runReal(t, "first-life.txtar")
}

func TestRealSleep(t *testing.T) {
	if _, err := hub.New(hub.Options{}).Model(t.Context(), defaultModel); err != nil {
		t.Fatal(err)
	}
	runReal(t, "sleep.txtar")
}

// TestRealMemory asks a box that has the default embedder and reranker.
func TestRealMemory(t *testing.T) { runReal(t, "memory.txtar") }

// runReal runs a script with nothing in the place of the default models. They come from the
// standard cache, to which the encoders are downloaded if need be.
func runReal(t *testing.T, script string) {
	client, usual := hub.New(hub.Options{}), experiment.DefaultMemory()
	for _, source := range []string{usual.Embedder, usual.Reranker} {
		if _, err := client.Encoder(t.Context(), source); err != nil {
			t.Fatal(err)
		}
	}
	models, err := filepath.Abs(client.CacheDir())
	if err != nil {
		t.Fatal(err)
	}
	params := scenario(map[string]string{"experiments": "experiments", "curricula": "curricula"})
	params.Files = []string{filepath.Join(repository, "testdata", "scripts", "real", script)}
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		err := isolate(env)
		env.Setenv("HF_HUB_CACHE", models)
		env.Setenv("SBOX_EMBEDDER", "")
		return err
	}
	testscript.Run(t, params)
}
