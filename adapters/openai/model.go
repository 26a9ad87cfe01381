package openai

import (
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"sbox/ports"
)

// A Model generates and streams. It can neither score nor train.
type Model struct {
	*client
	info ports.ModelInfo
	// rejected has the optional parameters that the server does not take.
	rejected sync.Map
}

// Open asks a server what it has. A bad address or a missing key fails with [ports.ErrInvalid].
func (s *Servers) Open(ctx context.Context, source string) (*Model, error) {
	c, err := s.connect(source)
	if err != nil {
		return nil, err
	}
	info, err := c.find(ctx)
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	info.Chat = !c.Completions
	return &Model{client: c, info: info}, nil
}

// Info implements [ports.Model].
func (m *Model) Info() ports.ModelInfo { return m.info }

var likelyToken = regexp.MustCompile(`(?s) ?(?:[A-Za-z]{1,7}|[0-9]{1,3})|.`)

// Tokenize guesses, since the protocol has no route for it. The pieces are about as many as a
// model's tokens, and their ids are zero.
func (m *Model) Tokenize(text string) (tokens []ports.Token) {
	for _, piece := range likelyToken.FindAllString(text, -1) {
		tokens = append(tokens, ports.Token{Text: piece})
	}
	return tokens
}

// Generate implements [ports.Generator]. Most servers do not tell a stop text from the model's
// own end, and both then finish as [ports.FinishEnd].
func (m *Model) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	completions := make([]ports.Completion, len(prompts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(m.Parallel)
	for i, prompt := range prompts {
		group.Go(func() (err error) {
			completions[i], err = m.Stream(ctx, prompt, nil)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return completions, nil
}

// Stream implements [ports.Streamer].
func (m *Model) Stream(ctx context.Context, prompt ports.Prompt, show func(string)) (ports.Completion, error) {
	words, err := m.admit(prompt)
	if err = errors.Join(err, ctx.Err()); err != nil || prompt.MaxTokens == 0 {
		return ports.Completion{Finish: ports.FinishLength, PromptTokens: words}, err
	}
	c, err := m.write(ctx, prompt, prompt.Stop, show)
	if err == nil && !m.Completions && c.Text == "" && len(c.Calls) == 0 && slices.Contains(prompt.Stop, "\n") {
		// The reply may open with a line break, at which the server has stopped.
		c, err = m.write(ctx, prompt, nil, show)
	}
	if err != nil {
		return ports.Completion{}, err
	}
	if c.PromptTokens == 0 {
		c.PromptTokens = words
	} else if c.Cut = c.PromptTokens < words; c.Cut {
		m.warn("read %d tokens of a prompt of %d words, so it has cut the prompt; give the server a longer context, or state its context in the address", c.PromptTokens, words)
	}
	if !prompt.Spell || len(c.Pieces) != len(c.Tokens) {
		c.Pieces = nil
	}
	if len(c.Tokens)+c.Unscored == 0 {
		c.Unscored = len(m.Tokenize(c.Text))
	}
	return c, nil
}

// write tells the server of some stop texts, and applies all the prompt's.
func (m *Model) write(ctx context.Context, prompt ports.Prompt, told []string, show func(string)) (ports.Completion, error) {
	d := &draft{client: m.client, stops: prompt.Stop, show: show}
	prompt.Stop = told
	route, body := m.bodyOf(prompt, show != nil)
	if err := m.negotiate(body, func() error { return m.ask(ctx, route, body, d.read) }); err != nil {
		return ports.Completion{}, err
	}
	return d.finish()
}

// admit counts a prompt's words, of which each is a token at least.
func (m *Model) admit(p ports.Prompt) (words int, _ error) {
	if words = len(strings.Fields(p.Text)); len(p.Messages) > 0 {
		words = 0
	}
	for _, message := range p.Messages {
		words += len(strings.Fields(message.Content))
	}
	switch {
	case p.MaxTokens < 0 || p.TopK < 0 || !(p.Temperature >= 0) || math.IsInf(p.Temperature, 0):
		return 0, ports.Invalid(errors.New("max_tokens, top_k and temperature must each be a finite number from 0 up"))
	case m.Completions && len(p.Messages)+len(p.Tools) > 0:
		return 0, ports.Invalid(errors.New("a conversation or a tool needs the server's chat route; remove api=completions"))
	case m.Context > 0 && p.MaxTokens > m.Context-words:
		return 0, fmt.Errorf("the prompt is %w: it has %d words and asks for %d more tokens, and the limit is %d", ports.ErrTooLong, words, p.MaxTokens, m.Context)
	}
	return words, nil
}
