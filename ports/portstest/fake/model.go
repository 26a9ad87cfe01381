package fake

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"

	"sbox/ports"
)

// A Parrot is a model whose tokens are words. It says its line if it has one, else
// the last word of the passage before the question, else "purple".
type Parrot struct {
	Line string
	// About is its Info, with a context of 256 unless set.
	About ports.ModelInfo
}

// Info implements [ports.Model].
func (p Parrot) Info() ports.ModelInfo {
	p.About.Context = cmp.Or(p.About.Context, 256)
	return p.About
}

var token = regexp.MustCompile(`\s*\S+|\s+`)

// Tokenize implements [ports.Tokenizer].
func (Parrot) Tokenize(text string) (tokens []ports.Token) {
	for _, piece := range token.FindAllString(text, -1) {
		tokens = append(tokens, ports.Token{Text: piece})
	}
	return tokens
}

var lastRead = regexp.MustCompile(`(\w+)\.\nQ: .*\nA:$`)

// Generate implements [ports.Generator].
func (p Parrot) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, prompt := range prompts {
		if len(p.Tokenize(prompt.Text))+prompt.MaxTokens > p.Info().Context {
			return nil, errors.New("the prompt overflows the model")
		}
		said := "purple"
		if match := lastRead.FindStringSubmatch(prompt.Text); match != nil {
			said = match[1]
		}
		half := ports.Prediction{LogProb: -math.Ln2}
		completions = append(completions, ports.Completion{Text: " " + cmp.Or(p.Line, said), Tokens: []ports.Prediction{half, half}})
	}
	return completions, nil
}
