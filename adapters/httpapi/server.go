// Package httpapi serves a box and its runs: a JSON API, an OpenAI-compatible one, and the web interface.
package httpapi

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"sbox/app"
	"sbox/domain/notebook"
	"sbox/ports"
)

//go:embed ui
var assets embed.FS

// Options are what a server serves, and to whom.
type Options struct {
	Service  *app.Service
	Gallery  app.Gallery
	Material ports.MaterialReader
	About    About
	// Machine measures it now, and Command runs a command of the program on the box.
	Machine func() Machine
	Command func(context.Context, Command) (Outcome, error)
	// Save has the box remember its chat's settings.
	Save func(notebook.Settings) error
	// Token is the owner's. PublicToken gets only public turns.
	Token, PublicToken string
	// Hosts are the names by which it may be reached, beside the loopback's, and Origins the other sites whose pages may call it.
	Hosts, Origins []string
	Log            zerolog.Logger
}

// A Server is an [http.Handler].
type Server struct {
	Options
	mux     *http.ServeMux
	routes  []route
	started time.Time
	served  atomic.Int64
	// closing ends the streams of events, which would otherwise hold up a shutdown for ever.
	closing   context.Context
	close     context.CancelFunc
	approvals sync.Map
	// listeners has a channel for each stream of events.
	listeners sync.Map
}

// New returns a server.
func New(options Options) *Server {
	s := &Server{Options: options, mux: http.NewServeMux(), started: time.Now()}
	s.closing, s.close = context.WithCancel(context.Background())
	s.routes = slices.Concat(s.talkRoutes(), s.memoryRoutes(), s.schoolRoutes(), s.runRoutes(), s.settingRoutes(), s.systemRoutes(), s.openAIRoutes())
	for _, r := range s.routes {
		s.mux.HandleFunc(r.method+" "+r.path, func(w http.ResponseWriter, request *http.Request) { s.serve(r, w, request) })
	}
	ui, _ := fs.Sub(assets, "ui") // It is embedded.
	s.mux.Handle("GET /{$}", http.FileServerFS(ui))
	s.mux.Handle("GET /ui/{file}", http.StripPrefix("/ui", http.FileServerFS(ui)))
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		s.fail(w, refusal{http.StatusNotFound, "there is no " + r.Method + " at this path; /api/v1/openapi.json lists the routes"})
	})
	return s
}

// Close ends the streams of events, and denies what waits for approval. Other requests go on to their ends.
func (s *Server) Close() { s.close() }

// ServeHTTP refuses a Host that is not the server's, which is how a site would reach it by rebinding its own name, and a page of another origin.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.served.Add(1)
	header, origin := w.Header(), r.Header.Get("Origin")
	header.Set("Content-Security-Policy", "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	switch {
	case !s.named(r.Host):
		s.fail(w, refusal{http.StatusForbidden, "this server does not go by that Host; sbox serve --host adds a name"})
		return
	case slices.Contains(s.Origins, origin):
		header.Set("Access-Control-Allow-Origin", origin)
		if header.Set("Vary", "Origin"); r.Method == http.MethodOptions {
			header.Set("Access-Control-Allow-Headers", r.Header.Get("Access-Control-Request-Headers"))
			w.WriteHeader(http.StatusNoContent)
			return
		}
	case origin != "" && origin != "http://"+r.Host && origin != "https://"+r.Host:
		s.fail(w, refusal{http.StatusForbidden, "a page of another origin may not call this server; sbox serve --origin allows one"})
		return
	}
	s.mux.ServeHTTP(w, r)
}

func (s *Server) named(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	address, _ := netip.ParseAddr(strings.Trim(host, "[]"))
	return address.IsLoopback() || slices.ContainsFunc(append([]string{"localhost"}, s.Hosts...), func(name string) bool { return strings.EqualFold(name, host) })
}

// authorize reports whether the caller is a stranger.
func (s *Server) authorize(r *http.Request, open bool) (public bool, _ error) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	is := func(wanted string) bool {
		return wanted != "" && strings.EqualFold(scheme, "Bearer") && subtle.ConstantTimeCompare([]byte(token), []byte(wanted)) == 1
	}
	switch {
	case is(s.Token):
		return false, nil
	case !is(s.PublicToken):
		return true, refusal{http.StatusUnauthorized, "give the token that sbox serve printed, as Authorization: Bearer TOKEN"}
	case !open:
		return true, refusal{http.StatusForbidden, "the public token gets only public turns"}
	}
	return true, nil
}

// A refusal is an error with its status.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// A failure is the body of every error, in OpenAI's form.
type failure struct {
	Error struct {
		Message string `json:"message"`
		Type    string `json:"type"`
		Code    int    `json:"code"`
	} `json:"error"`
}

func (s *Server) failureOf(err error) (f failure) {
	status := http.StatusInternalServerError
	over, large := errors.AsType[*http.MaxBytesError](err)
	switch r, refused := errors.AsType[refusal](err); {
	case refused:
		status = r.status
	case large:
		status, err = http.StatusRequestEntityTooLarge, fmt.Errorf("the body is too large: this route takes %d MB", over.Limit>>20)
	case errors.Is(err, app.ErrBusy):
		status = http.StatusTooManyRequests
	case errors.Is(err, ports.ErrInvalid), errors.Is(err, ports.ErrTooLong):
		status = http.StatusBadRequest
	case errors.Is(err, ports.ErrNotFound):
		status = http.StatusNotFound
	case errors.Is(err, context.Canceled):
		status, err = http.StatusServiceUnavailable, errors.New("the server is stopping; any reply is kept as far as it got")
	default:
		s.Log.Error().Err(err).Msg("a request failed")
	}
	f.Error.Message, f.Error.Code, f.Error.Type = err.Error(), status, strings.ReplaceAll(strings.ToLower(http.StatusText(status)), " ", "_")
	return f
}

func (s *Server) fail(w http.ResponseWriter, err error) {
	f := s.failureOf(err)
	switch f.Error.Code {
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "1")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	reply(w, f.Error.Code, f)
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // The caller may have gone.
}
