package hub_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"sbox/ports"
)

// answer has the hub give every request one status and header.
func answer(status int, header, value string) func(*mock) {
	return func(m *mock) {
		m.interfereWith(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("X-Repo-Commit", commit)
			w.Header().Set(header, value)
			w.WriteHeader(status)
			return true
		})
	}
}

func TestRefusalsNameARemedyAndDownloadNothing(t *testing.T) {
	for name, test := range map[string]struct {
		source  string
		arrange func(*mock)
		phrases []string
	}{
		"unknown model":       {"acme/tinny", func(*mock) {}, []string{"acme/tinny", "not found", "check the name", "HF_TOKEN"}},
		"unknown on a mirror": {"acme/tinny", func(m *mock) { m.direct = true }, []string{"not found", "check the name"}},
		"unknown revision":    {model + "@v9", func(*mock) {}, []string{`"v9"`, "branch, tag or commit"}},
		"no safetensors":      {model, func(m *mock) { delete(m.files, weights) }, []string{weights, "save_pretrained"}},
		"half a tokenizer": {model, func(m *mock) { delete(m.files, "tokenizer.json"); delete(m.files, "merges.txt") },
			[]string{"tokenizer.json or vocab.json with merges.txt"}},
		"gated":         {model, answer(http.StatusUnauthorized, "X-Error-Code", "GatedRepo"), []string{"accept its terms", "HF_TOKEN"}},
		"forbidden":     {model, answer(http.StatusForbidden, "Server", "mirror"), []string{"403", "check the name"}},
		"rate limited":  {model, answer(http.StatusTooManyRequests, "Retry-After", "3600"), []string{"429", "try again later"}},
		"not a hub":     {model, answer(http.StatusOK, "Server", "portal"), []string{"HF_ENDPOINT"}},
		"path for etag": {model, answer(http.StatusOK, "ETag", `"../../up"`), []string{"HF_ENDPOINT"}},
		"bad endpoint":  {model, func(m *mock) { m.env["HF_ENDPOINT"] = "mirror" }, []string{"https://host"}},
		"no network":    {model, func(m *mock) { m.interfereWith(hangUp) }, []string{"cannot reach", "check the network"}},
		"silence": {model, func(m *mock) {
			m.env["HF_HUB_ETAG_TIMEOUT"] = "0.2"
			m.interfereWith(func(_ http.ResponseWriter, r *http.Request) bool { <-r.Context().Done(); return true })
		}, []string{"stopped responding", "check the network"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMock(t)
			test.arrange(m)
			_, err := m.client().Model(t.Context(), test.source)
			m.expectFailure(err, test.phrases...)
			if left, err := os.ReadDir(m.env["HF_HOME"]); err != nil || len(left) > 0 {
				t.Errorf("the cache holds %v, %v", left, err)
			}
		})
	}
}

func TestBrokenDownloadFailsAndTheNextRunMendsIt(t *testing.T) {
	for name, test := range map[string]struct {
		send    func(*mock, http.ResponseWriter, *http.Request)
		phrase  string
		resumes bool
	}{
		"cut off": {func(m *mock, w http.ResponseWriter, r *http.Request) { m.sendPart(w, r, 1000) }, "cut off", true},
		"cut off, ignoring ranges": {func(m *mock, w http.ResponseWriter, r *http.Request) {
			r.Header.Del("Range")
			m.sendPart(w, r, 1000)
		}, "cut off", true},
		"stalled": {func(m *mock, w http.ResponseWriter, r *http.Request) {
			m.sendPart(w, r, 1000)
			<-r.Context().Done()
		}, "stopped responding", true},
		"storage down": {func(_ *mock, w http.ResponseWriter, r *http.Request) { hangUp(w, r) }, "cannot reach", false},
		"wrong digest": {func(m *mock, w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(make([]byte, len(m.files[weights])))
		}, "arrived damaged", false},
		"too long": {func(m *mock, w http.ResponseWriter, _ *http.Request) {
			_, _ = w.Write(bytes.Repeat(m.files[weights], 2))
		}, "arrived damaged", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMock(t)
			_, err := m.client().Tokenizer(t.Context(), model)
			m.must(err)
			if name == "stalled" {
				m.env["HF_HUB_DOWNLOAD_TIMEOUT"] = "1"
			}
			m.onWeights(func(w http.ResponseWriter, r *http.Request) { test.send(m, w, r) })
			_, err = m.client().Model(t.Context(), model)
			m.expectFailure(err, test.phrase, "network")
			if m.progress.ended != 1 {
				t.Errorf("%d tasks ended, want 1", m.progress.ended)
			}

			delete(m.env, "HF_HUB_DOWNLOAD_TIMEOUT")
			m.interfereWith(nil)
			m.takeRequests()
			m.expectModel(model)
			if requests := m.takeRequests(); slices.Contains(requests, "GET "+weights+" bytes=1000-") != test.resumes {
				t.Errorf("the next run made the requests %q", requests)
			}
		})
	}
}

func TestPassingFaultsAreRiddenOut(t *testing.T) {
	m := newMock(t)
	var tries atomic.Int64
	m.onWeights(func(w http.ResponseWriter, r *http.Request) {
		if try := int(tries.Add(1)); try == 2 {
			w.WriteHeader(http.StatusServiceUnavailable)
		} else {
			m.sendPart(w, r, min(try*700_000, len(m.files[weights])))
		}
	})
	m.expectModel(model)
	if requests := m.takeRequests(); !slices.Contains(requests, "GET "+weights+" bytes=3500000-") {
		t.Errorf("the requests were %q, want each to resume", requests)
	}
}

func TestBadPartialFileIsStartedAgain(t *testing.T) {
	for _, size := range []int{1000, 4_200_000, 5_000_000} {
		m := newMock(t)
		m.must(os.MkdirAll(m.path("blobs"), 0o700))
		m.must(os.WriteFile(m.path("blobs", m.blob(weights)+".incomplete"), make([]byte, size), 0o600))
		m.expectModel(model)
		if blobs, err := os.ReadDir(m.path("blobs")); err != nil || len(blobs) != 3 {
			t.Errorf("the blobs are %v, %v", blobs, err)
		}
	}
}

func TestInterruptStopsADownload(t *testing.T) {
	m := newMock(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	m.progress.onSet = interrupt
	m.onWeights(func(w http.ResponseWriter, r *http.Request) {
		m.sendPart(w, r, 1000)
		<-r.Context().Done()
	})
	_, err := m.client().Model(ctx, model)
	m.expectFailure(err, "run the command again")
	if !errors.Is(err, context.Canceled) || errors.Is(err, ports.ErrDamaged) {
		t.Errorf("got %v, want the cancellation", err)
	}
	m.interfereWith(nil)
	m.takeRequests()
	m.expectModel(model)
	if requests := strings.Join(m.takeRequests(), "\n"); !strings.Contains(requests, "bytes=") {
		t.Errorf("the next run did not resume:\n%s", requests)
	}
}

func TestUnwritableCacheNamesARemedy(t *testing.T) {
	m := newMock(t)
	m.must(os.WriteFile(m.client().CacheDir(), nil, 0o600))
	_, err := m.client().Model(t.Context(), model)
	m.expectFailure(err, "set HF_HOME")
}
