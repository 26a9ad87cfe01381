package openai_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"sbox/adapters/openai"
	"sbox/ports"
)

// Whatever a server streams, what is shown is the answer, and holds no stop text.
func FuzzStream(f *testing.F) {
	f.Add(deltas("<think>", "hm</think>\n", "re", "d EN", "D more") + lastFrames)
	f.Add(`data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"a","arguments":"{"}},{"index":3,"function":{"arguments":"}"}}]},"logprobs":{"content":[{"token":"a","logprob":-1,"top_logprobs":[{"logprob":-2}]}]}}]}` + "\n" + lastFrames)
	f.Add(fine)
	var reply atomic.Pointer[string]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/models" {
			send(w, http.StatusOK, `{"data":[{"id":"small"}]}`)
		} else {
			send(w, http.StatusOK, *reply.Load())
		}
	}))
	f.Cleanup(server.Close)
	servers := openai.Servers{Warn: func(string) {}}
	model, err := servers.Open(f.Context(), server.URL)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = model.Close() })
	f.Fuzz(func(t *testing.T, stream string) {
		reply.Store(&stream)
		shown := ""
		completion, err := model.Stream(t.Context(), ports.Prompt{Text: "Which color?", MaxTokens: 8, Stop: []string{"END"}}, func(piece string) { shown += piece })
		if err == nil && (shown != completion.Text || strings.Contains(shown, "END")) {
			t.Fatalf("%q was shown of %q", shown, completion.Text)
		}
	})
}
