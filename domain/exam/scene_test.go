package exam_test

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// A wordScorer has a token for each word, and a log-probability of -1 for each, or -3 for one with a z.
type wordScorer struct {
	cognition.Model
	prompts *[]string
}

func (wordScorer) Info() ports.ModelInfo { return ports.ModelInfo{Context: 7} }

func (wordScorer) Tokenize(text string) (tokens []ports.Token) {
	for _, word := range strings.SplitAfter(text, " ") {
		tokens = append(tokens, ports.Token{Text: word})
	}
	return tokens
}

func (w wordScorer) Score(_ context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	likelihoods := make([]ports.Likelihood, len(examples))
	for i, example := range examples {
		*w.prompts = append(*w.prompts, example.Prompt)
		for word := range strings.FieldsSeq(example.Answer) {
			likelihoods[i].Targets = append(likelihoods[i].Targets, ports.Prediction{LogProb: -1 - 2*float64(min(1, strings.Count(word, "z")))})
		}
	}
	return likelihoods, nil
}

func TestPicksWorkedByHand(t *testing.T) {
	var prompts []string
	// In all: -3, -4, -4. A character: -3, -4/13, -4/7, though the last has 15 bytes. A token: -3, -2, -1.
	scenes := []curriculum.Scene{{ID: "a", Query: "one two three", Endings: []string{"z", "zebras gallop", "茶 茶 茶 茶"}, Right: 1}}
	for convention, normed := range map[curriculum.Convention]int{curriculum.Harness: 1, curriculum.NanoGPT: 2} {
		prompts = nil
		got, err := exam.Pick(t.Context(), wordScorer{prompts: &prompts}, scenes, convention)
		want := []experiment.Pick{{ID: "a", Row: 1, Right: 1, Normed: normed, LogProbs: []float64{-3, -4, -4}, Cut: true}}
		if err != nil || !reflect.DeepEqual(got, want) || strings.Join(prompts, "|") != "one two three|one two three|two three" {
			t.Errorf("%s gives %+v after %q, %v", convention, got, prompts, err)
		}
	}
	scenes[0].Endings[0] = "a b c d e f g"
	if _, err := exam.Pick(t.Context(), wordScorer{prompts: &prompts}, scenes, curriculum.Harness); !errors.Is(err, ports.ErrTooLong) {
		t.Errorf("got %v", err)
	}
}
