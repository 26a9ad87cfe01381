package hub_test

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"sbox/adapters/hub"
	"sbox/ports"
)

const (
	model   = "acme/tiny"
	commit  = "0123456789abcdef0123456789abcdef01234567"
	weights = "model.safetensors"
	token   = "hf_made_up_for_a_test"
)

// A mock is a hub with one model, its storage host, and a user's empty cache.
type mock struct {
	*testing.T
	// direct serves files as a mirror does. Otherwise they are redirects, as on the
	// hub: to another path for small files, and to the storage host for weights.
	direct bool
	files  map[string][]byte
	env    map[string]string
	// interfere, if set, may answer a request in the mock's place.
	interfere func(w http.ResponseWriter, r *http.Request) (answered bool)

	hub, storage *httptest.Server
	log          bytes.Buffer
	progress     progress

	mu sync.Mutex
	// requests has each one's method, file and range.
	requests []string
}

func newMock(t *testing.T) *mock {
	m := &mock{T: t, files: map[string][]byte{
		"config.json":    []byte(`{"model_type": "gpt2"}`),
		"tokenizer.json": []byte(`{"model": {}}`),
		"vocab.json":     []byte(`{"a": 0}`),
		"merges.txt":     []byte("a b\n"),
		weights:          bytes.Repeat([]byte("0123456"), 600_000),
	}}
	m.hub, m.storage = httptest.NewServer(m.handler(token)), httptest.NewServer(m.handler(""))
	t.Cleanup(m.hub.Close)
	t.Cleanup(m.storage.Close)
	m.env = map[string]string{"HF_HOME": t.TempDir(), "HF_ENDPOINT": m.hub.URL + "/", "HF_TOKEN": token}
	return m
}

func (m *mock) handler(wantToken string) http.Handler {
	routes := http.NewServeMux()
	routes.HandleFunc("/"+model+"/resolve/{revision}/{name...}", m.resolve)
	routes.HandleFunc("/content/{name...}", m.content)
	routes.HandleFunc("/tiny/", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/acme"+r.URL.Path, http.StatusTemporaryRedirect)
	})
	routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { m.refuse(w, http.StatusUnauthorized, "RepoNotFound") })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "); got != wantToken || r.UserAgent() != "sbox/test" {
			m.Errorf("%s came with the token %q from %q, want %q from sbox/test", r.URL, got, r.UserAgent(), wantToken)
		}
		m.mu.Lock()
		m.requests = append(m.requests, strings.TrimSpace(r.Method+" "+filepath.Base(r.URL.Path)+" "+r.Header.Get("Range")))
		interfere := m.interfere
		m.mu.Unlock()
		if interfere == nil || !interfere(w, r) {
			routes.ServeHTTP(w, r)
		}
	})
}

func (m *mock) refuse(w http.ResponseWriter, status int, code string) {
	if m.direct {
		status = http.StatusNotFound
	} else {
		w.Header().Set("X-Error-Code", code)
	}
	w.WriteHeader(status)
}

func (m *mock) blob(name string) string {
	if name == weights {
		return fmt.Sprintf("%x", sha256.Sum256(m.files[name]))
	}
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(m.files[name]), m.files[name])))
}

func (m *mock) resolve(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	if !slices.Contains([]string{"main", "refs/pr/1", commit}, r.PathValue("revision")) {
		m.refuse(w, http.StatusNotFound, "RevisionNotFound")
		return
	}
	if m.files[name] == nil {
		m.refuse(w, http.StatusNotFound, "EntryNotFound")
		return
	}
	w.Header().Set("X-Repo-Commit", commit)
	switch {
	case m.direct:
		w.Header().Set("ETag", `W/"`+m.blob(name)+`"`)
		m.content(w, r)
	case name == weights:
		w.Header().Set("X-Linked-Etag", `"`+m.blob(name)+`"`)
		w.Header().Set("X-Linked-Size", fmt.Sprint(len(m.files[name])))
		http.Redirect(w, r, m.storage.URL+"/content/"+name+"?signature=private", http.StatusFound)
	default:
		w.Header().Set("X-Linked-Etag", `"`+m.blob(name)+`"`)
		w.Header().Set("Content-Length", "0")
		w.Header().Set("Location", "/content/"+name)
		w.WriteHeader(http.StatusTemporaryRedirect)
	}
}

func (m *mock) content(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(m.files[r.PathValue("name")]))
}

func (m *mock) interfereWith(interfere func(http.ResponseWriter, *http.Request) bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.interfere = interfere
}

// onWeights has send answer each request to the storage host.
func (m *mock) onWeights(send http.HandlerFunc) {
	m.interfereWith(func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/content/"+weights {
			return false
		}
		send(w, r)
		return true
	})
}

func hangUp(http.ResponseWriter, *http.Request) bool {
	panic(http.ErrAbortHandler)
}

// sendPart begins an answer to a request for the weights, and stops at byte end.
func (m *mock) sendPart(w http.ResponseWriter, r *http.Request, end int) {
	data, from := m.files[weights], 0
	_, noRange := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &from)
	w.Header().Set("Content-Length", fmt.Sprint(len(data)-from))
	if noRange == nil {
		w.Header().Set("Content-Range", fmt.Sprintf("bytes %d-%d/%d", from, len(data)-1, len(data)))
		w.WriteHeader(http.StatusPartialContent)
	}
	_, _ = w.Write(data[from:end])
	_ = http.NewResponseController(w).Flush()
}

// takeRequests returns the requests since it was last called.
func (m *mock) takeRequests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	requests := m.requests
	m.requests = nil
	return requests
}

func (m *mock) client() *hub.Client {
	return hub.New(hub.Options{
		Progress: &m.progress, Log: zerolog.New(zerolog.SyncWriter(&m.log)), UserAgent: "sbox/test",
		Getenv: func(name string) string { return m.env[name] },
	})
}

func (m *mock) path(parts ...string) string {
	return filepath.Join(append([]string{m.env["HF_HOME"], "hub", "models--acme--tiny"}, parts...)...)
}

func (m *mock) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

// expectFiles checks that a folder has the named files, whole, and lists no others.
func (m *mock) expectFiles(folder ports.ModelFolder, names ...string) {
	m.Helper()
	if len(folder.SHA256) != len(names) {
		m.Errorf("the digests are %v, want those of %v", folder.SHA256, names)
	}
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(folder.Path, name))
		if err != nil || !bytes.Equal(data, m.files[name]) || folder.SHA256[name] != fmt.Sprintf("%x", sha256.Sum256(data)) {
			m.Errorf("%s has %d bytes and the digest %q, with the error %v", name, len(data), folder.SHA256[name], err)
		}
	}
}

func (m *mock) expectModel(source string) ports.ModelFolder {
	m.Helper()
	folder, err := m.client().Model(m.Context(), source)
	m.must(err)
	m.expectFiles(folder, "config.json", "tokenizer.json", weights)
	return folder
}

// expectFailure checks an error's wording, that it leaks nothing, and that the
// cache has no weights under a final name.
func (m *mock) expectFailure(err error, phrases ...string) {
	m.Helper()
	if err == nil {
		m.Fatalf("got no error, want one with %q", phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			m.Errorf("the error %q lacks %q", err, phrase)
		}
	}
	if said := err.Error() + m.log.String(); strings.Contains(said, token) || strings.Contains(said, "signature") {
		m.Errorf("a secret is in %q", said)
	}
	m.must(filepath.WalkDir(m.env["HF_HOME"], func(path string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == weights || entry.Name() == m.blob(weights)) {
			m.Errorf("the failure left %s", path)
		}
		return err
	}))
	if m.client().Cached(model) {
		m.Error("the model counts as cached")
	}
}

// progress records the last task.
type progress struct {
	mu           sync.Mutex
	begun, ended int
	total, done  int64
	onSet        func()
}

func (p *progress) Begin(_ string, total int64, _ ports.Unit) ports.Task {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.begun, p.total = p.begun+1, total
	return p
}

func (p *progress) Set(done int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done = done; p.onSet != nil {
		p.onSet()
	}
}

func (p *progress) End() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended++
}
