//go:build real

package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sbox/adapters/hub"
)

// TestRealFirstLife runs the README's experiment on GPT-2, which takes minutes. The
// model comes from the standard cache, and is downloaded to it if need be.
func TestRealFirstLife(t *testing.T) {
	client := hub.New(hub.Options{})
	if _, err := client.Model(t.Context(), defaultModel); err != nil {
		t.Fatal(err)
	}
	models, err := filepath.Abs(client.CacheDir())
	if err != nil {
		t.Fatal(err)
	}
	params := scenario(map[string]string{"experiments": "experiments", "curricula": "curricula"})
	params.Dir = filepath.Join(repository, "testdata", "scripts", "real")
	isolate := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Setenv("HF_HUB_CACHE", models)
		return isolate(env)
	}
	testscript.Run(t, params)
}
