package hub_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/adapters/hub"
	"sbox/ports"
)

func TestDownloadFillsTheStandardCache(t *testing.T) {
	for name, direct := range map[string]bool{"hub": false, "mirror": true} {
		t.Run(name, func(t *testing.T) {
			m := newMock(t)
			m.direct = direct
			if m.client().Cached(model) {
				t.Error("an empty cache has the model")
			}
			folder := m.expectModel(model)
			if folder.Path != m.path("snapshots", commit) || folder.Revision != commit {
				t.Errorf("got %+v", folder)
			}
			for name := range folder.SHA256 {
				if target, err := os.Readlink(filepath.Join(folder.Path, name)); err != nil || target != "../../blobs/"+m.blob(name) {
					t.Errorf("%s links to %q, %v", name, target, err)
				}
			}
			if ref, err := os.ReadFile(m.path("refs", "main")); err != nil || string(ref) != commit {
				t.Errorf("the ref is %q, %v", ref, err)
			}
			if p := &m.progress; p.begun != 1 || p.ended != 1 || p.total != int64(len(m.files[weights])) || p.done != p.total {
				t.Errorf("the progress is %+v, want one finished task for the weights", p)
			}
			m.takeRequests()
			m.expectModel(model)
			m.expectModel(model + "@" + commit)
			if cached, requests := m.client().Cached(model), m.takeRequests(); !cached || len(requests) > 0 {
				t.Errorf("Cached is %v, and a cached model made the requests %q", cached, requests)
			}
		})
	}
}

func TestOtherNamesAndRevisions(t *testing.T) {
	for source, ref := range map[string]string{
		"tiny":               "models--tiny/refs/main",
		model + "@refs/pr/1": "models--acme--tiny/refs/refs/pr/1",
		model + "@" + commit: "",
	} {
		m := newMock(t)
		m.expectModel(source)
		if _, err := os.Stat(m.path("..", ref)); err != nil || !m.client().Cached(source) || m.client().Cached(model) {
			t.Errorf("%s is not cached under its own name alone; its ref gives %v", source, err)
		}
	}
}

func TestTokenizerLeavesOutTheWeights(t *testing.T) {
	m := newMock(t)
	delete(m.files, "tokenizer.json")
	folder, err := m.client().Tokenizer(t.Context(), model)
	m.must(err)
	m.expectFiles(folder, "config.json", "vocab.json", "merges.txt")
	if requests := m.takeRequests(); strings.Contains(strings.Join(requests, " "), weights) || m.client().Cached(model) {
		t.Errorf("after the requests %q, Cached is %v", requests, m.client().Cached(model))
	}
	folder, err = m.client().Model(t.Context(), model)
	m.must(err)
	m.expectFiles(folder, "config.json", "vocab.json", "merges.txt", weights)
	if requests := m.takeRequests(); slices.Contains(requests, "GET vocab.json") {
		t.Errorf("the tokenizer was downloaded again: %q", requests)
	}
}

func TestRefToAVanishedCommitIsReplaced(t *testing.T) {
	m := newMock(t)
	m.must(os.MkdirAll(m.path("refs"), 0o700))
	m.must(os.WriteFile(m.path("refs", "main"), []byte(strings.Repeat("f", 40)), 0o600))
	if folder := m.expectModel(model); folder.Revision != commit || !m.client().Cached(model) {
		t.Errorf("got %+v", folder)
	}
}

func TestClientsShareOneDownload(t *testing.T) {
	m := newMock(t)
	m.direct = true
	client := m.client()
	var users sync.WaitGroup
	for range 4 {
		users.Go(func() {
			folder, err := client.Model(t.Context(), model)
			if err != nil {
				t.Error(err)
			}
			m.expectFiles(folder, "config.json", "tokenizer.json", weights)
		})
	}
	users.Wait()
	if requests := strings.Join(m.takeRequests(), "\n"); strings.Count(requests, "GET "+weights) != 1 {
		t.Errorf("the requests were:\n%s", requests)
	}
}

func TestDamagedCachedFile(t *testing.T) {
	for _, name := range []string{"config.json", weights} {
		m := newMock(t)
		m.expectModel(model)
		m.must(os.WriteFile(m.path("blobs", m.blob(name)), make([]byte, len(m.files[name])), 0o600))
		m.expectModel(model)
		if !strings.Contains(m.log.String(), `"level":"warn"`) {
			t.Errorf("replacing %s logged %q, want a warning", name, m.log.String())
		}
	}
	for phrase, disconnect := range map[string]func(*mock){
		"HF_HUB_OFFLINE":    func(m *mock) { m.env["HF_HUB_OFFLINE"] = "1" },
		"check the network": func(m *mock) { m.interfereWith(hangUp) },
	} {
		m := newMock(t)
		m.expectModel(model)
		m.must(os.Truncate(m.path("blobs", m.blob(weights)), 10))
		disconnect(m)
		_, err := m.client().Model(t.Context(), model)
		m.expectFailure(err, weights, phrase)
		if !errors.Is(err, ports.ErrDamaged) {
			t.Errorf("got %v, want ErrDamaged", err)
		}
	}
}

func TestOfflineUsesOnlyTheCache(t *testing.T) {
	m := newMock(t)
	m.env["HF_HUB_OFFLINE"] = "True"
	_, err := m.client().Model(t.Context(), model)
	m.expectFailure(err, "not in the cache", "HF_HUB_OFFLINE")
	if requests := m.takeRequests(); len(requests) > 0 {
		t.Errorf("offline, it made the requests %q", requests)
	}
	m.env["HF_HUB_OFFLINE"] = "0"
	m.expectModel(model)
	m.env["HF_HUB_OFFLINE"] = "1"
	m.expectModel(model)
}

func TestOwnFolder(t *testing.T) {
	m := newMock(t)
	m.env["HOME"] = t.TempDir()
	t.Chdir(m.env["HOME"])
	m.must(os.MkdirAll("acme/mine", 0o700))
	for name, data := range m.files {
		m.must(os.WriteFile(filepath.Join("acme/mine", name), data, 0o600))
	}
	for _, source := range []string{"acme/mine", "./acme/mine/", "~/acme/mine"} {
		if folder := m.expectModel(source); folder.Revision != "" || !filepath.IsAbs(folder.Path) || !m.client().Cached(source) {
			t.Errorf("%s gives %+v", source, folder)
		}
	}
	m.must(os.Remove("acme/mine/" + weights))
	for source, phrase := range map[string]string{
		"acme/mine":             "model.safetensors or model.safetensors.index.json not found in",
		"acme/mine/config.json": "is a file",
		"./tiny":                "check the path",
		"models/acme/tiny":      "check the path",
		"":                      "owner/name",
		"acme/two words":        "owner/name",
		"acme--tiny":            "owner/name",
		model + "@":             "owner/name",
		model + "@../../up":     "owner/name",
		m.hub.URL + "/" + model: "owner/name",
	} {
		_, err := m.client().Model(t.Context(), source)
		m.expectFailure(err, phrase)
		if m.client().Cached(source) {
			t.Errorf("%q counts as cached", source)
		}
	}
	if requests := m.takeRequests(); len(requests) > 0 {
		t.Errorf("it made the requests %q", requests)
	}
}

func TestShardsAndTheChatTemplateComeWithALlama(t *testing.T) {
	m := newMock(t)
	const index = "model.safetensors.index.json"
	delete(m.files, weights)
	m.files["config.json"], m.files["chat_template.jinja"] = []byte(`{"model_type": "llama"}`), []byte("{{ x }}")
	m.files[index] = []byte(`{"weight_map": {"a": "one.safetensors", "b": "two.safetensors", "c": "one.safetensors"}}`)
	m.files["one.safetensors"], m.files["two.safetensors"] = []byte("1"), []byte("2")
	for _, offline := range []string{"0", "1"} {
		m.env["HF_HUB_OFFLINE"] = offline
		folder, err := m.client().Model(t.Context(), model)
		m.must(err)
		m.expectFiles(folder, "config.json", "tokenizer.json", "chat_template.jinja", index, "one.safetensors", "two.safetensors")
	}
	m.env["HF_HUB_OFFLINE"], m.env["HF_HOME"] = "0", t.TempDir()
	m.files[index] = []byte(`{"weight_map": {"a": "../one.safetensors"}}`)
	_, err := m.client().Model(t.Context(), model)
	m.expectFailure(err, "is not the name of a safetensors file")
}

func TestCacheDir(t *testing.T) {
	env := map[string]string{}
	for _, step := range []struct{ variable, value, want string }{
		{"HOME", "", ""},
		{"HOME", "/home/oda", "/home/oda/.cache/huggingface/hub"},
		{"XDG_CACHE_HOME", "/xdg", "/xdg/huggingface/hub"},
		{"HF_HOME", "~/hf", "/home/oda/hf/hub"},
		{"HF_HUB_CACHE", "/models", "/models"},
	} {
		env[step.variable] = step.value
		if got := hub.New(hub.Options{Getenv: func(name string) string { return env[name] }}).CacheDir(); got != step.want {
			t.Errorf("with %v the cache is %q, want %q", env, got, step.want)
		}
	}
}
