package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/testscript"
)

// websites starts two sites on the loopback that agree on Velmite, and a SearXNG that finds them and a missing page. It sets
// $SEARCH. "websites down" has all three fail from then on.
func websites(ts *testscript.TestScript, _ bool, args []string) {
	down := ts.Value(downKey{}).(*atomic.Bool)
	if down.Store(len(args) > 0 && args[0] == "down"); len(args) > 0 {
		return
	}
	serve := func(body string) string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case down.Load():
				w.WriteHeader(http.StatusBadGateway)
			case r.URL.Path == "/page" || r.URL.Path == "/search":
				fmt.Fprint(w, body)
			default:
				http.NotFound(w, r)
			}
		}))
		ts.Defer(server.Close)
		return server.URL
	}
	first, second := serve("<p>The color of Velmite is green. Miners prize the stone.</p>"), serve("<p>Few walkers notice what lies underfoot. Velmite's color is green.</p>")
	ts.Setenv("SEARCH", "searxng:"+serve(fmt.Sprintf(`{"results": [{"url": "%s/page"}, {"url": "%s/page"}, {"url": "%[1]s/gone"}]}`, first, second)))
}

type downKey struct{}
