package openai_test

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"sbox/ports"
)

func TestFaultsFailTheTurn(t *testing.T) {
	for _, c := range []struct {
		status      int
		reply, want string
		tooLong     bool
	}{
		{200, `{"choices":[{"message":{"content":"","reasoning_content":"Let me see"},"finish_reason":"length"}]}`, "reasoning and gave no answer", false},
		{200, `{"choices":[{"message":{"content":"<think>Let me see"},"finish_reason":"length"}]}`, "reasoning and gave no answer", false},
		{200, deltas("a", "b") + `data: {"error":{"code":500,"message":"out of memory"}}` + "\n\n" + lastFrames, "out of memory", false},
		{200, deltas("a", "b") + `error: {"message":"slot lost"}` + "\n\n" + lastFrames, "slot lost", false},
		{200, deltas("a", "b"), "closed its stream", false},
		{200, deltas("a") + "data: [DONE]\n", "closed its stream", false},
		{200, deltas("a") + `data: {"choi`, "does not speak", false},
		{200, `{"choices":[{"message":{"content":"a"},"finish_reason":"content_filter"}]}`, "content_filter", false},
		{200, `{"choices":[]}`, "no answer", false},
		{200, `{"error":"busy"}`, "busy", false},
		{400, `{"error":{"code":400,"message":"too much","type":"exceed_context_size_error"}}`, "too long", true},
		{500, `{"error":{"message":"Context size has been exceeded."}}`, "too long", true},
		{500, `{"error":{"message":"broken","code":null}}`, "500 Internal Server Error: broken", false},
		{404, `{"error":"no such model"}`, "the model's name", false},
		{401, ``, "key_env", false},
	} {
		m := saying(t, c.status, c.reply)
		got, err := m.open("").Stream(t.Context(), question, func(string) {})
		if expectError(t, err, c.want); got.Text != "" || m.count() != 1 || errors.Is(err, ports.ErrTooLong) != c.tooLong {
			t.Errorf("%s gives %+v and %v, after %d requests", c.reply, got, err, m.count())
		}
	}
}

func TestAPromptThatWasCutIsNoticed(t *testing.T) {
	m := saying(t, http.StatusOK, strings.Replace(fine, ":9", ":512", 1))
	model, long := m.open(""), ports.Prompt{Text: strings.Repeat("a word here ", 1000), MaxTokens: 4}
	if m.complete(model, question).Cut || !m.complete(model, long).Cut || !m.complete(model, long).Cut || len(m.warnings) != 1 || !strings.Contains(m.warnings[0], "512 tokens") {
		t.Errorf("the warnings are %q", m.warnings)
	}
}

func TestRetriesAreBounded(t *testing.T) {
	var calls atomic.Int32
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ body) {
		w.Header().Set("Retry-After", "0")
		send(w, []int{429, 503, 200, 503, 503, 200}[calls.Add(1)-1], fine)
	})
	m.complete(m.open(""), question)
	_, err := m.open("#retries=1").Generate(t.Context(), []ports.Prompt{question})
	if expectError(t, err, "503"); m.count() != 5 {
		t.Errorf("there were %d requests", m.count())
	}
}

func TestSilenceTimesOutAndCanBeInterrupted(t *testing.T) {
	for _, begins := range []bool{false, true} {
		t.Run(asJSON(begins), func(t *testing.T) {
			t.Parallel()
			asked := make(chan bool, 2)
			m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ body) {
				if begins {
					send(w, http.StatusOK, deltas("a"))
					w.(http.Flusher).Flush()
				}
				asked <- true
				<-r.Context().Done()
			})
			_, err := m.open("#timeout=1").Stream(t.Context(), question, func(string) {})
			expectError(t, err, "timed out")
			<-asked
			ctx, cancel := context.WithCancel(t.Context())
			go func() { <-asked; cancel() }()
			if _, err = m.open("").Stream(ctx, question, func(string) {}); !errors.Is(err, context.Canceled) || m.count() != 2 {
				t.Errorf("got %v after %d requests", err, m.count())
			}
		})
	}
}

func TestModelsOnAHostTakeTurns(t *testing.T) {
	var now atomic.Int32
	m := newMock(t, func(w http.ResponseWriter, _ *http.Request, _ body) {
		if now.Add(1) > 1 {
			t.Error("two requests came at once")
		}
		time.Sleep(time.Millisecond)
		now.Add(-1)
		send(w, http.StatusOK, fine)
	})
	var callers sync.WaitGroup
	for _, model := range []ports.Model{m.open("#a"), m.open("#b")} {
		callers.Go(func() {
			if _, err := model.Generate(t.Context(), []ports.Prompt{question, question, question, question}); err != nil {
				t.Error(err)
			}
		})
	}
	callers.Wait()

	var both sync.WaitGroup
	both.Add(2)
	wide := newMock(t, func(w http.ResponseWriter, _ *http.Request, got body) {
		both.Done()
		both.Wait()
		send(w, http.StatusOK, `{"choices":[{"text":`+asJSON(got["prompt"])+`}]}`)
	})
	got, err := wide.open("#parallel=2&api=completions&timeout=5").Generate(t.Context(), []ports.Prompt{{Text: "a", MaxTokens: 1}, {Text: "b", MaxTokens: 1}})
	if err != nil || got[0].Text != "a" || got[1].Text != "b" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestTheKeyGoesOnlyToItsServer(t *testing.T) {
	const key = "made-up-for-a-test"
	elsewhere := saying(t, http.StatusOK, fine)
	for status, want := range map[int]string{401: "check the key in LAB_KEY", 500: "Bearer [key]", 200: "Bearer [key]", 201: "is dropped", 307: "not followed"} {
		m := newMock(t, func(w http.ResponseWriter, r *http.Request, _ body) {
			w.Header().Set("Location", elsewhere.URL+r.URL.Path)
			said := "bad " + r.Header.Get("Authorization")
			send(w, status, cmp.Or(map[int]string{201: strings.Replace(fine, "red", said, 1)}[status], said))
		})
		t.Setenv("LAB_KEY", "")
		_, err := m.servers.Open(t.Context(), m.URL+"#key_env=LAB_KEY")
		expectError(t, err, "LAB_KEY has no key")
		t.Setenv("LAB_KEY", key+"\n")
		model := m.open("#key_env=LAB_KEY")
		_, err = model.Generate(t.Context(), []ports.Prompt{question})
		if expectError(t, err, want); strings.Contains(asJSON(model.Info())+err.Error(), key) || elsewhere.count() > 0 {
			t.Errorf("with the status %d, the key got out: %v", status, err)
		}
	}
}
