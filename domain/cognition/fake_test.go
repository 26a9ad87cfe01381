package cognition_test

import (
	"cmp"
	"context"
	"errors"
	"math"
	"regexp"
	"testing"

	"sbox/adapters/inmem"
	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/ports"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func lesson(id, summary string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: summary, SourceURL: "urn:test:" + id, License: "CC0-1.0"}
}

// A parrot is a model whose tokens are words. It says its line if it has one, else
// the last word of the passage before the question, else "purple".
type parrot struct {
	line string
	info ports.ModelInfo
}

func (p parrot) Info() ports.ModelInfo {
	p.info.Context = cmp.Or(p.info.Context, 256)
	return p.info
}

var token = regexp.MustCompile(`\s*\S+|\s+`)

func (parrot) Tokenize(text string) (tokens []ports.Token) {
	for _, piece := range token.FindAllString(text, -1) {
		tokens = append(tokens, ports.Token{Text: piece})
	}
	return tokens
}

var lastRead = regexp.MustCompile(`(\w+)\.\nQ: .*\nA:$`)

func (p parrot) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, prompt := range prompts {
		if len(p.Tokenize(prompt.Text))+prompt.MaxTokens > p.Info().Context {
			return nil, errors.New("the prompt overflows the model")
		}
		said := "purple"
		if match := lastRead.FindStringSubmatch(prompt.Text); match != nil {
			said = match[1]
		}
		half := ports.Prediction{LogProb: -math.Ln2}
		completions = append(completions, ports.Completion{Text: " " + cmp.Or(p.line, said), Tokens: []ports.Prediction{half, half}})
	}
	return completions, nil
}

// learner returns one with recall, who was taught the lessons, verified.
func learner(t *testing.T, mode episode.Mode, model cognition.Model, lessons ...curriculum.Lesson) cognition.Learner {
	m := must(memory.Open(t.Context(), inmem.NewStore(), inmem.NewIndex(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), lessons, true))
	return cognition.Learner{Faculties: experiment.Faculties{Answer: mode, Recall: true, Prompt: prompt.DefaultFrame()}, Memory: m, Model: model}
}

// ask puts the known question.
func ask(t *testing.T, l cognition.Learner) cognition.Reply {
	return must(l.Respond(t.Context(), []string{known}))[0]
}
