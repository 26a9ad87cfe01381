package gomlx

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/ports"
)

// A draft is a completion being written.
type draft struct {
	prompt ports.Prompt
	random *rand.Rand
	// node is the last token that the model has been given.
	node int
	// ends are the tokens that finish it.
	ends []int
	// show, if set, has been given the first shown bytes of the text.
	show  func(string)
	shown int
	ports.Completion
}

// Generate implements [ports.Generator].
func (v *view) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	return v.generate(ctx, prompts, nil)
}

// Stream implements [ports.Streamer].
func (v *view) Stream(ctx context.Context, prompt ports.Prompt, show func(string)) (ports.Completion, error) {
	completions, err := v.generate(ctx, []ports.Prompt{prompt}, show)
	if err != nil {
		return ports.Completion{}, err
	}
	return completions[0], nil
}

func (v *view) generate(ctx context.Context, prompts []ports.Prompt, show func(string)) ([]ports.Completion, error) {
	drafts := make([]draft, len(prompts))
	var rows []trie.Row
	var open []*draft
	for i, prompt := range prompts {
		tokens, ends, err := v.encodePrompt(prompt)
		if err != nil {
			return nil, err
		}
		drafts[i] = draft{prompt: prompt, random: rand.New(rand.NewPCG(prompt.Seed, 0)), ends: ends, show: show}
		drafts[i].PromptTokens = len(tokens)
		if prompt.MaxTokens == 0 {
			drafts[i].Finish = ports.FinishLength
			continue
		}
		rows, open = append(rows, trie.Row{Tokens: tokens, Reserve: prompt.MaxTokens - 1, Load: 1}), append(open, &drafts[i])
	}
	err := v.engine.Take(ctx, v.adapter, func(turn *engine.Turn) error {
		for _, members := range trie.Group(rows, trie.Limits{Nodes: v.engine.Capacity(), Load: v.engine.PassTokens()}) {
			tree, live := &trie.Trie{}, make([]*draft, len(members))
			for i, member := range members {
				path := tree.Insert(rows[member].Tokens)
				live[i] = open[member]
				live[i].node = path[len(path)-1]
			}
			if err := v.decode(ctx, turn, tree, live); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	completions := make([]ports.Completion, len(drafts))
	for i, d := range drafts {
		completions[i] = d.Completion
		completions[i].Text = valid(d.Text)
	}
	return completions, nil
}

// valid replaces each byte that is no part of a character.
func valid(text string) string { return string([]rune(text)) }

// encodePrompt also returns the tokens that end a completion.
func (b *base) encodePrompt(p ports.Prompt) (tokens, ends []int, _ error) {
	if p.MaxTokens < 0 || p.TopK < 0 || !finiteAndNotNegative(p.Temperature) {
		return nil, nil, fmt.Errorf("the prompt %s has max_tokens %d, top_k %d and temperature %v: each must be a finite number from 0 up",
			excerpt(p.Text), p.MaxTokens, p.TopK, p.Temperature)
	}
	if len(p.Tools) > 0 {
		return nil, nil, ports.Invalid(errors.New("only a server's model can be offered tools"))
	}
	if b.info.Chat && len(p.Messages) == 0 && p.Text != "" {
		p.Messages = []ports.Message{{Role: ports.FromUser, Content: p.Text}}
	}
	if ends = b.spec.Ends; len(p.Messages) > 0 {
		t, end, err := b.transcribe(p.Messages...)
		if err != nil {
			return nil, nil, err
		}
		tokens, ends, p.Text = t.Tokens, append(slices.Clip(ends), end), p.Messages[len(p.Messages)-1].Content
	} else if tokens = slices.Concat(b.bpe.Prefix, b.bpe.Encode(p.Text)); len(tokens) == 0 {
		tokens = []int{b.spec.Start}
	}
	if p.MaxTokens > b.spec.Context-len(tokens) {
		return nil, nil, fmt.Errorf("the prompt %s is %w: it has %d tokens and asks for %d more, and the limit is %d",
			excerpt(p.Text), ports.ErrTooLong, len(tokens), p.MaxTokens, b.spec.Context)
	}
	return tokens, ends, nil
}

func finiteAndNotNegative(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }

// decode reads the prompts in tree, then adds a token to every unfinished draft
// at each pass.
func (b *base) decode(ctx context.Context, turn *engine.Turn, tree *trie.Trie, live []*draft) error {
	for len(live) > 0 {
		nodes := make([]int, len(live))
		for i, d := range live {
			nodes[i] = d.node
		}
		err := turn.Predict(ctx, tree, nodes, func(i int, next engine.Distribution) { b.write(live[i], next) })
		if err != nil {
			return err
		}
		live = slices.DeleteFunc(live, func(d *draft) bool { return d.Finish != "" })
		for _, d := range live {
			d.node = tree.Extend(d.node, d.Tokens[len(d.Tokens)-1].ID)
		}
	}
	return nil
}

// write adds a token to a draft, and finishes the draft if that was its last.
func (b *base) write(d *draft, next engine.Distribution) {
	// A vocabulary may be padded with tokens that have no text.
	logits := next.Logits[:b.bpe.Size()]
	token := likeliest(logits)
	if d.prompt.Temperature > 0 {
		token = sample(logits, d.prompt.Temperature, d.prompt.TopK, d.random)
	}
	d.Tokens = append(d.Tokens, opinion(next, token))
	if d.show != nil {
		defer d.showSettled()
	}
	if d.prompt.Spell {
		d.Pieces = append(d.Pieces, "")
	}
	if slices.Contains(d.ends, token) {
		d.Finish = ports.FinishEnd
		return
	}
	if d.Text += b.bpe.Text(token); d.prompt.Spell {
		d.Pieces[len(d.Pieces)-1] = valid(b.bpe.Text(token))
	}
	end := len(d.Text)
	for _, stop := range d.prompt.Stop {
		if at := strings.Index(d.Text, stop); stop != "" && at >= 0 {
			end, d.Finish = min(end, at), ports.FinishStop
		}
	}
	d.Text = d.Text[:end]
	if d.Finish == "" && len(d.Tokens) == d.prompt.MaxTokens {
		d.Finish = ports.FinishLength
	}
}

// showSettled holds back what may yet be part of a stop text, or of a character.
func (d *draft) showSettled() {
	end := d.shown
	for end < len(d.Text) {
		rest := d.Text[end:]
		if d.Finish == "" && (!utf8.FullRuneInString(rest) || slices.ContainsFunc(d.prompt.Stop, func(stop string) bool { return strings.HasPrefix(stop, rest) })) {
			break
		}
		_, size := utf8.DecodeRuneInString(rest)
		end += size
	}
	if end > d.shown {
		d.show(valid(d.Text[d.shown:end]))
		d.shown = end
	}
}
