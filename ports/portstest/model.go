package portstest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"sbox/ports"
)

// modelRounding is how far a log-probability may move with the rest of its batch.
const modelRounding = 1e-3

// Tokenizer checks the contract of [ports.Tokenizer].
func Tokenizer(t *testing.T, tokenizer ports.Tokenizer) {
	for _, text := range []string{
		"", " ", "Hello, world!", "  it's\t\tlate \n\n", "naïve 東京 🍵", "\x00\xff\xc3 cut", strings.Repeat("ab", 5000),
	} {
		var joined strings.Builder
		for _, token := range tokenizer.Tokenize(text) {
			if token.Text == "" || token.ID < 0 {
				t.Errorf("%.40q has the token %+v", text, token)
			}
			joined.WriteString(token.Text)
		}
		if joined.String() != text {
			t.Errorf("the tokens of %.40q join to %.40q", text, joined.String())
		}
	}
	for _, special := range []string{"<|endoftext|>", "<|im_end|>", "<|bos|>"} {
		if tokens := tokenizer.Tokenize(special); len(tokens) < 2 {
			t.Errorf("the text %q yields %+v", special, tokens)
		}
	}
}

// Generator checks the contract of [ports.Generator]. The model's context must
// hold 256 tokens, and it must write some ASCII after "Hi".
func Generator(t *testing.T, model ports.Model) {
	for _, check := range []struct {
		name string
		run  func(*testing.T, ports.Model)
	}{
		{"gives well-formed completions", generatorIsWellFormed},
		{"keeps prompts apart", generatorKeepsPromptsApart},
		{"stops at the first stop text", generatorStops},
		{"samples from the seed", generatorSamples},
		{"never cuts a prompt", generatorNeverCuts},
		{"serves several callers", generatorIsConcurrent},
		{"honours its context", generatorIsCancelled},
	} {
		t.Run(check.name, func(t *testing.T) { check.run(t, model) })
	}
}

func generate(t *testing.T, model ports.Generator, prompts ...ports.Prompt) []ports.Completion {
	t.Helper()
	completions, err := model.Generate(t.Context(), prompts)
	mustSucceed(t, err)
	if len(completions) != len(prompts) {
		t.Fatalf("%d completions for %d prompts", len(completions), len(prompts))
	}
	return completions
}

// mixedPrompts differ in length and settings. Some are equal, or prefixes of others.
func mixedPrompts() []ports.Prompt {
	story := strings.Repeat("The heron lives in the marsh. ", 6)
	return []ports.Prompt{
		{Text: story + "The otter", MaxTokens: 9},
		{Text: "Hi", MaxTokens: 6},
		{Text: "", MaxTokens: 3},
		{Text: story, MaxTokens: 1},
		{Text: "Hi", MaxTokens: 6},
		{Text: "Hi", MaxTokens: 12, Temperature: 1, TopK: 5, Seed: 7},
		{Text: "Hi there", MaxTokens: 0},
	}
}

func samePredictions(a, b []ports.Prediction) bool {
	return slices.EqualFunc(a, b, func(x, y ports.Prediction) bool {
		return x.ID == y.ID && x.Likeliest == y.Likeliest && math.Abs(x.LogProb-y.LogProb) <= modelRounding
	})
}

func sameCompletion(a, b ports.Completion) bool {
	return a.Text == b.Text && a.Finish == b.Finish && a.PromptTokens == b.PromptTokens && samePredictions(a.Tokens, b.Tokens)
}

func generatorIsWellFormed(t *testing.T, model ports.Model) {
	generate(t, model)
	prompts := mixedPrompts()
	for i, c := range generate(t, model, prompts...) {
		p := prompts[i]
		full, ended := c.Finish == ports.FinishLength && len(c.Tokens) == p.MaxTokens, c.Finish == ports.FinishEnd
		if !utf8.ValidString(c.Text) || c.PromptTokens < 1 || len(c.Tokens) > p.MaxTokens || !full && !ended {
			t.Errorf("%+v gives %+v", p, c)
		}
		for _, token := range c.Tokens {
			if !(token.LogProb <= 0) || p.Temperature == 0 && !token.Likeliest {
				t.Errorf("%+v gives the token %+v", p, token)
			}
		}
	}
}

func generatorKeepsPromptsApart(t *testing.T, model ports.Model) {
	prompts := mixedPrompts()
	for i := range 70 {
		prompts = append(prompts, ports.Prompt{Text: strings.Repeat(fmt.Sprint(i, " "), 1+i%40), MaxTokens: 1 + i%5})
	}
	for i, together := range generate(t, model, prompts...) {
		if alone := generate(t, model, prompts[i])[0]; !sameCompletion(alone, together) {
			t.Errorf("%+v gives\n%+v alone, and\n%+v in a batch", prompts[i], alone, together)
		}
	}
}

func generatorStops(t *testing.T, model ports.Model) {
	prompt := ports.Prompt{Text: "Hi", MaxTokens: 24, Temperature: 1, Seed: 1}
	free, tried := generate(t, model, prompt)[0], 0
	for at := 0; at+3 <= len(free.Text); at++ {
		stop := free.Text[at : at+3]
		if strings.ContainsFunc(stop, func(r rune) bool { return r >= utf8.RuneSelf }) {
			continue
		}
		tried++
		prompt.Stop = []string{"", "never written", stop}
		got := generate(t, model, prompt)[0]
		want, _, _ := strings.Cut(free.Text, stop)
		if got.Text != want || got.Finish != ports.FinishStop || len(got.Tokens) == 0 ||
			!samePredictions(got.Tokens, free.Tokens[:len(got.Tokens)]) {
			t.Errorf("stopping %q at %q gives %+v", free.Text, stop, got)
		}
	}
	if tried == 0 {
		t.Fatalf("%q has no ASCII to stop at", free.Text)
	}
}

func generatorSamples(t *testing.T, model ports.Model) {
	got := generate(t, model,
		ports.Prompt{Text: "Hi", MaxTokens: 16, Temperature: 2, Seed: 1},
		ports.Prompt{Text: "Hi", MaxTokens: 16, Temperature: 2, Seed: 1},
		ports.Prompt{Text: "Hi", MaxTokens: 16, Temperature: 2, Seed: 2},
		ports.Prompt{Text: "Hi", MaxTokens: 16, Temperature: 2, Seed: 2, TopK: 1},
		ports.Prompt{Text: "Hi", MaxTokens: 16})
	if !sameCompletion(got[0], got[1]) || got[0].Text == got[2].Text {
		t.Errorf("the seeds 1, 1 and 2 give %q, %q and %q", got[0].Text, got[1].Text, got[2].Text)
	}
	if !sameCompletion(got[3], got[4]) {
		t.Errorf("the top 1 gives %+v, and temperature 0 gives %+v", got[3], got[4])
	}
}

func generatorNeverCuts(t *testing.T, model ports.Model) {
	limit := model.Info().Context
	text := strings.Repeat(" a", limit-8)
	used := generate(t, model, ports.Prompt{Text: text, MaxTokens: 1})[0].PromptTokens
	if got := generate(t, model, ports.Prompt{Text: text, MaxTokens: limit - used})[0]; got.PromptTokens < limit-8 {
		t.Errorf("a prompt of %d words was read as %d tokens", limit-8, got.PromptTokens)
	}
	for _, prompt := range []ports.Prompt{
		{Text: text, MaxTokens: limit - used + 1},
		{Text: strings.Repeat(" a", limit-1), MaxTokens: 8},
		{Text: strings.Repeat(" a", limit), MaxTokens: 8},
		{Text: strings.Repeat(" a", limit+1), MaxTokens: 8},
		{Text: "Hi", MaxTokens: math.MaxInt},
	} {
		_, err := model.Generate(t.Context(), []ports.Prompt{{Text: "Hi", MaxTokens: 1}, prompt})
		if !errors.Is(err, ports.ErrTooLong) {
			t.Errorf("%d bytes and %d new tokens: %v, want ErrTooLong", len(prompt.Text), prompt.MaxTokens, err)
		}
	}
}

func generatorIsConcurrent(t *testing.T, model ports.Model) {
	var callers sync.WaitGroup
	for i := range mixedPrompts() {
		prompts := mixedPrompts()[i:]
		want := generate(t, model, prompts...)
		callers.Go(func() {
			for range 3 {
				if got, err := model.Generate(t.Context(), prompts); err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("beside other callers: %+v, %v; want %+v", got, err, want)
				}
			}
		})
	}
	callers.Wait()
}

func cancelledContext(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func generatorIsCancelled(t *testing.T, model ports.Model) {
	want := generate(t, model, mixedPrompts()...)
	if _, err := model.Generate(cancelledContext(t), mixedPrompts()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want context.Canceled", err)
	}
	if got := generate(t, model, mixedPrompts()...); !reflect.DeepEqual(got, want) {
		t.Errorf("after a cancelled call: %+v, want %+v", got, want)
	}
}
