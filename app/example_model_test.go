package app_test

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sbox/domain/episode"
	"sbox/ports"
	"sbox/ports/portstest"
	"sbox/ports/portstest/fake"
)

// An ngram is a language model that writes a byte at a time, and favours what follows the last few in its own text.
type ngram struct{ text string }

const ngramContext, ngramOrder = 1024, 8

func (m ngram) Info() ports.ModelInfo {
	// Cached work is found by the digests, so they must change when the model does.
	return ports.ModelInfo{Family: "ngram", Context: ngramContext, Weights: fmt.Sprintf("%x", sha256.Sum256([]byte(m.text))), Tokenizer: "bytes"}
}

// Tokenize gives each byte a token, but for a space, which joins the next.
func (ngram) Tokenize(text string) (tokens []ports.Token) {
	for len(text) > 0 {
		id, size := int(text[0]), 1
		if text[0] == ' ' && len(text) > 1 {
			id, size = 256+int(text[1]), 2
		}
		tokens, text = append(tokens, ports.Token{ID: id, Text: text[:size]}), text[size:]
	}
	return tokens
}

func (m ngram) Generate(ctx context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, p := range prompts {
		c := ports.Completion{PromptTokens: 1 + len(m.Tokenize(p.Text)), Finish: ports.FinishLength}
		if p.MaxTokens > ngramContext-c.PromptTokens {
			return nil, ports.ErrTooLong
		}
		for random := rand.New(rand.NewPCG(p.Seed, 0)); len(c.Tokens) < p.MaxTokens && c.Finish == ports.FinishLength; {
			token := m.pick(p.Text+c.Text, p, random)
			c.Text, c.Tokens = c.Text+string(rune(token.ID)), append(c.Tokens, token)
			for _, stop := range p.Stop {
				if before, found := strings.CutSuffix(c.Text, stop); found && stop != "" {
					c.Text, c.Finish = before, ports.FinishStop
				}
			}
		}
		completions = append(completions, c)
	}
	return completions, ctx.Err()
}

// pick chooses an ASCII character to follow a text. Each place in the model's own text votes
// for the one that is there, by how much of what comes before it is the same.
func (m ngram) pick(text string, p ports.Prompt, random *rand.Rand) ports.Prediction {
	var votes [128]float64
	total, ranked := 0.0, []int{}
	for at := range len(m.text) {
		same := 0
		for same < min(ngramOrder, at, len(text)) && m.text[at-1-same] == text[len(text)-1-same] {
			same++
		}
		id, vote := int(m.text[at]&127), math.Pow(8, float64(same))
		if votes[id] == 0 {
			ranked = append(ranked, id)
		}
		votes[id], total = votes[id]+vote, total+vote
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(votes[b], votes[a]) })
	chosen, best := ranked[0], math.Inf(-1)
	for _, id := range ranked[:min(cmp.Or(p.TopK, len(ranked)), len(ranked))] {
		// The highest score under Gumbel noise is a draw at the temperature.
		if score := math.Log(votes[id]) - p.Temperature*math.Log(random.ExpFloat64()); score > best {
			chosen, best = id, score
		}
	}
	return ports.Prediction{ID: chosen, LogProb: math.Log(votes[chosen] / total), Likeliest: votes[chosen] == votes[ranked[0]]}
}

func TestNgram(t *testing.T) {
	model := ngram{"The heron lives in the marsh, and the otter in the river."}
	portstest.Generator(t, model)
	portstest.Tokenizer(t, model)
}

func Example_model() {
	box, ask := learnerIn(fake.NewBox(), episode.Model)
	must(0, box.Use(context.Background(), ngram{"Answer: green\n"}))
	ask("What is the color of Velmite?")
	// Output: green (weights)
}
