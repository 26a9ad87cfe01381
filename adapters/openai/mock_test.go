package openai_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"sbox/adapters/openai"
	"sbox/ports"
)

type body = map[string]any

// A mock is a server with one model, which answers each post through a function.
type mock struct {
	*testing.T
	*httptest.Server
	servers openai.Servers
	listing string

	mu       sync.Mutex
	requests []body
	warnings []string
}

func newMock(t *testing.T, answer func(http.ResponseWriter, *http.Request, body)) *mock {
	m := &mock{T: t, listing: `{"data":[{"id":"small","meta":{"n_params":7}}]}`}
	m.servers.Warn = func(warning string) { m.warnings = append(m.warnings, warning) }
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			send(w, http.StatusOK, m.listing)
			return
		}
		var got body
		if err := json.NewDecoder(r.Body).Decode(&got); err != nil {
			t.Error(err)
		}
		m.mu.Lock()
		m.requests = append(m.requests, got)
		m.mu.Unlock()
		answer(w, r, got)
	}))
	t.Cleanup(m.Close)
	return m
}

// saying returns a mock that always gives one reply.
func saying(t *testing.T, status int, reply string) *mock {
	return newMock(t, func(w http.ResponseWriter, _ *http.Request, _ body) { send(w, status, reply) })
}

func send(w http.ResponseWriter, status int, reply string) {
	if strings.HasPrefix(reply, "data:") {
		w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	}
	w.WriteHeader(status)
	_, _ = w.Write([]byte(reply))
}

const fine = `{"choices":[{"message":{"content":"red"},"finish_reason":"stop"}],"usage":{"prompt_tokens":9,"completion_tokens":2}}`

func deltas(pieces ...string) (frames string) {
	for _, piece := range pieces {
		frames += fmt.Sprintf("data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\r\n\r\n: ping\n\n", piece)
	}
	return frames
}

const lastFrames = `data: {"choices":[{"delta":{},"finish_reason":"stop"}]}

data: {"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":4}}

data: [DONE]
`

var question = ports.Prompt{Text: "Which color?", MaxTokens: 8}

func (m *mock) open(settings string) *openai.Model {
	m.Helper()
	model, err := m.servers.Open(m.Context(), m.URL+settings)
	if err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() { _ = model.Close() })
	return model
}

func (m *mock) complete(model *openai.Model, prompt ports.Prompt) ports.Completion {
	m.Helper()
	completions, err := model.Generate(m.Context(), []ports.Prompt{prompt})
	if err != nil {
		m.Fatal(err)
	}
	return completions[0]
}

func (m *mock) count() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.requests)
}

func expectError(t *testing.T, err error, phrase string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}

func asJSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}
