package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// serve starts a model server on the loopback, at $SERVER, which wants $LAB_KEY. It answers
// "orange" with no log-probabilities, or with what the file reply.txt has.
func serveCommand(ts *testscript.TestScript, _ []string) {
	const key = "made-up-for-a-test"
	replyFile := ts.MkAbs("reply.txt")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := io.ReadAll(r.Body)
		reply := `{"choices":[{"message":{"content":"orange"},"finish_reason":"stop"}],"usage":{"prompt_tokens":500,"completion_tokens":1}}`
		switch own, err := readFile(replyFile, largestData); {
		case r.Header.Get("Authorization") != "Bearer "+key:
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == "/v1/models":
			reply = `{"data":[{"id":"small"}]}`
		case r.URL.Path == "/v1/embeddings":
			_, input, _ := strings.Cut(string(request), `"input":[`)
			input, _, _ = strings.Cut(input, `],"model"`)
			var rows []string
			for i, text := range strings.Split(input, `","`) {
				rows = append(rows, fmt.Sprintf(`{"index":%d,"embedding":[%d,30,1]}`, i, len(text)))
			}
			reply = `{"data":[` + strings.Join(rows, ",") + `]}`
		case err == nil:
			if reply = string(own); strings.HasPrefix(reply, "data:") {
				w.Header().Set("Content-Type", "text/event-stream")
			}
		}
		_, _ = io.WriteString(w, reply)
	}))
	ts.Defer(server.Close)
	ts.Setenv("SERVER", server.URL)
	ts.Setenv("LAB_KEY", key)
}
