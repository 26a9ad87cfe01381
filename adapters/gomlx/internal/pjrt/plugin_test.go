package pjrt

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindCUDATakesTheNearestPlugin(t *testing.T) {
	root := t.TempDir()
	home, environment := filepath.Join(root, "home"), filepath.Join(root, "venv")
	for name, value := range map[string]string{pluginVariable: "", "PATH": "", "CONDA_PREFIX": "", "VIRTUAL_ENV": environment} {
		t.Setenv(name, value)
	}
	if _, err := FindCUDA(home); err == nil || !strings.Contains(err.Error(), "pip install --target '"+home+"'") {
		t.Errorf("with no plugin: %v", err)
	}
	for _, folder := range []string{"venv/lib/python3.12/site-packages/jax_plugins/xla_cuda13", "home/jax_plugins/xla_cuda12", "home/jax_plugins/xla_cuda13"} {
		want := filepath.Join(root, folder, "xla_cuda_plugin.so")
		if err := os.MkdirAll(filepath.Dir(want), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(want, nil, 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := FindCUDA(home); got != want {
			t.Errorf("found %q, %v; want %q", got, err, want)
		}
	}
	t.Setenv(pluginVariable, home)
	if _, err := FindCUDA(home); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("with a folder in %s: %v", pluginVariable, err)
	}
}
