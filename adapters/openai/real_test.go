//go:build real

package openai_test

import (
	"cmp"
	"errors"
	"math"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sbox/adapters/gomlx"
	"sbox/adapters/hub"
	"sbox/adapters/openai"
	"sbox/ports"
)

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// llamaServer starts $SBOX_LLAMA_SERVER on the loopback, and returns its address once it has loaded.
func llamaServer(t *testing.T, file string, flags ...string) string {
	listener := must[net.Listener](t)(net.Listen("tcp", "127.0.0.1:0"))
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	_ = listener.Close()
	server := exec.CommandContext(t.Context(), cmp.Or(os.Getenv("SBOX_LLAMA_SERVER"), "llama-server"),
		append([]string{"-m", file, "--host", "127.0.0.1", "--port", port, "--api-key", os.Getenv("LAB_KEY"), "-np", "1", "-t", "2"}, flags...)...)
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 600 {
		if connection, err := net.Dial("tcp", "127.0.0.1:"+port); err == nil {
			_ = connection.Close()
			break
		}
		time.Sleep(100 * time.Millisecond)
	}
	return "http://127.0.0.1:" + port + "#key_env=LAB_KEY&retries=8" // It answers 503 while it loads.
}

func TestRealLlamaServer(t *testing.T) {
	t.Setenv("LAB_KEY", "made-up-for-a-test")
	folder := must[ports.ModelFolder](t)(hub.New(hub.Options{}).Model(t.Context(), "openai-community/gpt2"))
	file := filepath.Join(t.TempDir(), "gpt2.gguf")
	if out, err := exec.Command(cmp.Or(os.Getenv("SBOX_PYTHON"), "python3"), "-B", "../../testdata/peers/convert.py", folder.Path, "float32", file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	var servers openai.Servers
	address := llamaServer(t, file, "-c", "256")
	prompt := ports.Prompt{Text: "The days of the week are Monday,", MaxTokens: 8}

	t.Run("writes what the engine does", func(t *testing.T) {
		own := must[*gomlx.Model](t)(gomlx.Open(folder, gomlx.Options{}))
		defer func() { _ = own.Close() }()
		want := must[[]ports.Completion](t)(own.Generate(t.Context(), []ports.Prompt{prompt}))[0]
		model := must[*openai.Model](t)(servers.Open(t.Context(), address+"&api=completions"))
		var pieces []string
		for _, show := range []func(string){nil, func(piece string) { pieces = append(pieces, piece) }} {
			got := must[ports.Completion](t)(model.Stream(t.Context(), prompt, show))
			// llama.cpp keeps its keys and values, and its table for GELU, in 16 bits.
			near := slices.EqualFunc(got.Tokens, want.Tokens, func(a, b ports.Prediction) bool {
				return a.ID == b.ID && a.Likeliest && math.Abs(a.LogProb-b.LogProb) < 0.02
			})
			if got.Text != want.Text || got.PromptTokens != want.PromptTokens || got.Finish != want.Finish || !near {
				t.Errorf("got %+v, want %+v", got, want)
			}
		}
		if len(pieces) < 2 || strings.Join(pieces, "") != want.Text {
			t.Errorf("it streamed %q", pieces)
		}
	})

	t.Run("chats, takes tools and refuses", func(t *testing.T) {
		model := must[*openai.Model](t)(servers.Open(t.Context(), address))
		tooled, sampled := prompt, prompt
		tooled.Tools, sampled.Temperature, sampled.Seed = []ports.Tool{{Name: "add", Parameters: []byte(`{"type":"object","properties":{}}`)}}, 1, 7
		got := must[[]ports.Completion](t)(model.Generate(t.Context(), []ports.Prompt{prompt, tooled, sampled, sampled}))
		streamed := must[ports.Completion](t)(model.Stream(t.Context(), prompt, func(string) {}))
		if got[0].Text == "" || len(got[0].Tokens) == 0 || streamed.Text != got[0].Text || got[2].Text != got[3].Text || got[2].Text == got[0].Text {
			t.Errorf("got %+v and %+v", got, streamed)
		}
		if _, err := model.Generate(t.Context(), []ports.Prompt{{Text: strings.Repeat("1,", 400), MaxTokens: 1}}); !errors.Is(err, ports.ErrTooLong) {
			t.Errorf("a long prompt gives %v", err)
		}
		t.Setenv("LAB_KEY", "another")
		wrong, err := servers.Open(t.Context(), address)
		if err == nil { // Its list of models may be open to all.
			_, err = wrong.Generate(t.Context(), []ports.Prompt{prompt})
		}
		expectError(t, err, "check the key in LAB_KEY")
	})

	t.Run("embeds, beyond its batch too", func(t *testing.T) {
		var warned bool
		servers := openai.Servers{Warn: func(string) { warned = true }}
		embedder := must[*openai.Embedder](t)(servers.OpenEmbedder(t.Context(), llamaServer(t, file, "--embeddings", "--pooling", "mean", "-c", "256", "-b", "64", "-ub", "64")))
		got := must[[]ports.Embedding](t)(embedder.Embed(t.Context(), []string{"A heron.", strings.Repeat("The stone is red. ", 60), "A heron."}))
		if len(got[1].Vector) != 768 || !warned || !slices.Equal(got[0].Vector, got[2].Vector) || slices.Equal(got[0].Vector, got[1].Vector) {
			t.Errorf("got %d dimensions, and a warning: %v", len(got[1].Vector), warned)
		}
	})
}
