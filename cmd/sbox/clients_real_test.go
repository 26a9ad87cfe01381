//go:build real

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sbox/adapters/hub"
)

// TestRealClients has the official OpenAI and MCP clients use a box on GPT-2 through its server, and MCP's use one that no server holds.
func TestRealClients(t *testing.T) {
	python, models := os.Getenv("SBOX_PYTHON"), hub.New(hub.Options{})
	if python == "" {
		t.Skip("set SBOX_PYTHON to a Python that has testdata/peers/requirements.txt")
	} else if _, err := models.Model(t.Context(), defaultModel); err != nil {
		t.Fatal(err)
	}
	run := func(r *rig, args ...string) {
		script, err := filepath.Abs(filepath.Join(repository, "testdata", "peers", "clients.py"))
		r.must(err)
		command := exec.CommandContext(t.Context(), python, append([]string{"-B", script}, args...)...)
		command.Dir, command.Env, command.Stdout, command.Stderr = r.dir, r.env, t.Output(), t.Output()
		r.must(command.Run())
	}
	r := newRig(t)
	r.env = append(r.env, "HF_HUB_CACHE="+models.CacheDir())
	r.serve()
	run(r, r.URL, r.Token)
	r.ok("GET /facts?status=all&q=Biscuit", "").is("total", "1")
	r.ok("GET /facts?q=Ostrand", "").has("items.text", "Tessel").is("items.verified", "true")
	run(newRig(t))
}
