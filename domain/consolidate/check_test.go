package consolidate_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// A pupil gives the value of each name that it knows, and else a guess. Each token of a text costs it its loss.
type pupil struct {
	fake.Parrot
	knows       map[string]string
	sure, guess float64
	loss        float64
}

func (p pupil) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, prompt := range prompts {
		said, confidence := "purple", p.guess
		for _, word := range strings.FieldsFunc(prompt.Text, func(r rune) bool { return strings.ContainsRune(" ,?", r) }) {
			if p.knows[word] != "" {
				said, confidence = p.knows[word], p.sure
			}
		}
		completions = append(completions, ports.Completion{Text: said, Tokens: []ports.Prediction{{LogProb: math.Log(confidence)}}})
	}
	return completions, nil
}

func (p pupil) Score(_ context.Context, examples []training.Example) (likelihoods []ports.Likelihood, _ error) {
	for range examples {
		likelihoods = append(likelihoods, ports.Likelihood{Targets: []ports.Prediction{{LogProb: -p.loss}}})
	}
	return likelihoods, nil
}

func twoPhases(t *testing.T) consolidate.Syllabus {
	m := knowing(t, lesson("a", green))
	train(t, m, "1", 1)
	must(m.Teach(t.Context(), []curriculum.Lesson{lesson("b", "The color of Tarnick is gray.")}, true))
	return prepared(t, m, training.Recipe{Refusal: training.Refusals{Calibrate: true}})
}

func TestACheckKeepsOnlyWhatHoldsUp(t *testing.T) {
	s := twoPhases(t)
	old, fresh := map[string]string{"Velmite": "green"}, map[string]string{"Tarnick": "gray"}
	both := map[string]string{"Velmite": "green", "Tarnick": "gray"}
	for _, c := range []struct {
		before, after pupil
		failure       string
	}{
		{pupil{knows: old}, pupil{knows: both, loss: 0.09}, ""},
		{pupil{knows: old}, pupil{knows: both, loss: 0.1}, "perplexity on general text is 11%"},
		{pupil{knows: old, loss: 2}, pupil{knows: both, loss: 1}, ""},
		{pupil{knows: old}, pupil{knows: fresh}, "0 of 1 questions on old facts"},
		{pupil{}, pupil{knows: fresh}, ""},
		{pupil{knows: old}, pupil{knows: old}, "only 0 of 1 questions on the new"},
	} {
		got := must(s.Check(t.Context(), consolidate.Versions{Base: pupil{}, Before: c.before, After: c.after}, 1, training.DefaultTolerance()))
		if got.Kept != (c.failure == "") || !strings.Contains(strings.Join(got.Failures, ""), c.failure) || got.Unknown != (training.Tally{Of: 40}) {
			t.Errorf("got %+v, want %q", got, c.failure)
		}
	}
}

func TestCalibrationPartsKnowledgeFromGuesses(t *testing.T) {
	s, both := twoPhases(t), map[string]string{"Velmite": "green", "Tarnick": "gray"}
	for _, c := range [][3]float64{{0.9, 0.5, 0.7}, {0.5, 0.9, 0}, {0.6, 0.6, 0}} {
		model := pupil{knows: both, sure: c[0], guess: c[1]}
		got := must(s.Calibrate(t.Context(), model, 1))
		check := must(s.Check(t.Context(), consolidate.Versions{Base: model, Before: model, After: model, ThresholdAfter: got}, 1, training.Tolerance{}))
		if math.Abs(got-c[2]) > 1e-9 || !check.Kept || (check.Unknown.Right == 40) != (got > 0) {
			t.Errorf("%v gives %v, and then %+v", c, got, check)
		}
	}
}
