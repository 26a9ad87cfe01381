package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
)

// A rig is a folder with a box, and the server that holds it. Every answer that it gets is held to the OpenAPI document.
type rig struct {
	testing.TB
	dir     string
	env     []string
	process *exec.Cmd
	URL     string `json:"url"`
	Token   string `json:"token"`
	Public  string `json:"public_token"`

	// operations finds a request's in the document, and schemas has the answer of each.
	operations *http.ServeMux
	schemas    map[string]*jsonschema.Resolved
	answered   sync.Map
}

// noModels returns an environment in which no model is downloaded, or found among the user's.
func noModels(t testing.TB) []string {
	return append(os.Environ(), "HF_HUB_OFFLINE=1", "HF_HUB_CACHE="+t.TempDir())
}

func newRig(t testing.TB) *rig {
	r := &rig{TB: t, dir: t.TempDir()}
	r.env = append(noModels(t), "SBOX_BOX=box", "SBOX_EMBEDDER=none", "SBOX_CACHE=cache", "SBOX_TOKEN=", "SBOX_PUBLIC_TOKEN=")
	r.must(os.CopyFS(r.dir, os.DirFS(filepath.Join(repository, "testdata", "scripts", "given"))))
	r.must(os.CopyFS(filepath.Join(r.dir, "tiny"), os.DirFS(filepath.Join(repository, "testdata", "tiny-gpt2"))))
	return r
}

func (r *rig) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) command(args ...string) *exec.Cmd {
	command := exec.Command("sbox", args...)
	command.Dir, command.Env = r.dir, r.env
	return command
}

// sbox returns all that a command printed, which must end with a code.
func (r *rig) sbox(code int, args ...string) string {
	r.Helper()
	command := r.command(args...)
	printed, err := command.CombinedOutput()
	if command.ProcessState.ExitCode() != code {
		r.Fatalf("sbox %v: %v, want the code %d\n%s", args, err, code, printed)
	}
	return string(printed)
}

func (r *rig) serve(flags ...string) *rig {
	r.Helper()
	process := r.command(append([]string{"serve", "--json", "--listen=127.0.0.1:0"}, flags...)...)
	stdout, err := process.StdoutPipe()
	r.must(err)
	r.process, process.Stderr = process, r.Output()
	r.must(process.Start())
	r.Cleanup(func() { _, _ = process.Process.Kill(), process.Wait() })
	r.must(json.NewDecoder(stdout).Decode(r))

	type response struct {
		Content map[string]struct{ Schema *jsonschema.Schema }
	}
	var document struct {
		Paths      map[string]map[string]struct{ Responses map[string]response }
		Components struct{ Responses map[string]response }
	}
	reply := r.open("GET /api/v1/openapi.json", "")
	defer reply.Body.Close()
	r.must(json.NewDecoder(reply.Body).Decode(&document))
	r.operations, r.schemas = http.NewServeMux(), map[string]*jsonschema.Resolved{}
	resolve := func(name string, given response) {
		r.schemas[name], err = given.Content["application/json"].Schema.Resolve(nil)
		r.must(err)
	}
	resolve("failure", document.Components.Responses["failure"])
	for path, methods := range document.Paths {
		for method, operation := range methods {
			r.operations.Handle(strings.ToUpper(method)+" "+path, http.NotFoundHandler())
			resolve(strings.ToUpper(method)+" "+path, operation.Responses["200"])
		}
	}
	return r
}

// stop ends the server as Ctrl-C does.
func (r *rig) stop() {
	r.Helper()
	r.must(r.process.Process.Signal(os.Interrupt))
	r.must(r.process.Wait())
}

var rigClient = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 128}}

// send makes the owner's request, unless a header, as "Name: value", says otherwise. A path with no version is under /api/v1.
func (r *rig) send(route, body string, headers ...string) (*http.Response, error) {
	method, path, _ := strings.Cut(route, " ")
	if !strings.Contains(path, "/v1/") {
		path = "/api/v1" + path
	}
	request, err := http.NewRequestWithContext(r.Context(), method, r.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.Token)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	return rigClient.Do(request)
}

func (r *rig) open(route, body string, headers ...string) *http.Response {
	r.Helper()
	response, err := r.send(route, body, headers...)
	r.must(err)
	return response
}

// status reads the answer, and returns only its status, or 0 if none came.
func (r *rig) status(route, body string) int {
	response, err := r.send(route, body)
	if err != nil {
		return 0
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode
}

// A payload is some JSON.
type payload struct {
	*rig
	value any
}

// expect returns an answer, which must have a status and fit the document.
func (r *rig) expect(status int, route, body string, headers ...string) payload {
	r.Helper()
	response, p := r.open(route, body, headers...), payload{rig: r}
	defer response.Body.Close()
	if r.must(json.NewDecoder(response.Body).Decode(&p.value)); response.StatusCode != status {
		r.Fatalf("%s %v: %s, want %d: %s", route, headers, response.Status, status, show(p.value))
	}
	operation := "failure"
	if status == http.StatusOK {
		_, operation = r.operations.Handler(response.Request)
	}
	if r.answered.Store(operation, true); r.schemas[operation] == nil {
		r.Fatalf("the document lacks %s", route)
	} else if err := r.schemas[operation].Validate(p.value); err != nil {
		r.Errorf("%s does not fit the document: %v", route, err)
	}
	return p
}

func (r *rig) ok(route, body string, headers ...string) payload {
	r.Helper()
	return r.expect(http.StatusOK, route, body, headers...)
}

// at returns what stands at a path, as in items.text, with a space between the values of a list.
func (p payload) at(path string) string {
	if items, ok := p.value.([]any); ok {
		var all []string
		for _, item := range items {
			all = append(all, payload{value: item}.at(path))
		}
		return strings.Join(all, " ")
	} else if text, ok := p.value.(string); ok && path == "" {
		return text
	} else if path == "" {
		return show(p.value)
	}
	key, rest, _ := strings.Cut(path, ".")
	fields, _ := p.value.(map[string]any)
	return payload{value: fields[key]}.at(rest)
}

func (p payload) is(path, want string) payload {
	if p.Helper(); p.at(path) != want {
		p.Errorf("%s is %q, want %q, in %s", path, p.at(path), want, show(p.value))
	}
	return p
}

func (p payload) has(path, part string) payload {
	if p.Helper(); !strings.Contains(p.at(path), part) {
		p.Errorf("%s is %q, which lacks %q", path, p.at(path), part)
	}
	return p
}

// events returns what reads a stream up to its next event of a name.
func (r *rig) events(route, body string) (next func(name string) payload) {
	r.Helper()
	response := r.open(route, body, "Accept: text/event-stream")
	r.Cleanup(func() { _ = response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func(name string) payload {
		r.Helper()
		p, named := payload{rig: r}, name == ""
		var passed []string
		for lines.Scan() {
			if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && named {
				if json.Unmarshal(data, &p.value) != nil {
					p.value = string(data)
				}
				return p
			}
			passed, named = append(passed, lines.Text()), named || lines.Text() == "event: "+name
		}
		r.Fatalf("%s ended with no event %q: %q", route, name, passed)
		return p
	}
}

// serveActor serves a box whose model is an actor.
func (r *rig) serveActor(flags ...string) *actor {
	a := newActor(r.dir)
	r.Cleanup(func() {
		a.CloseClientConnections()
		a.Close()
	})
	r.serve(append(flags, "--model", a.model("small"))...)
	return a
}
