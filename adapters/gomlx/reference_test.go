package gomlx

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/domain/training"
	"sbox/ports"
)

const referencePath = "../../testdata/reference"

// A reference is what testdata/peers/reference.py got from Transformers and PEFT.
type reference struct {
	// Stride is the distance between the logits that were kept.
	Stride    int
	MaxTokens int `json:"max_tokens"`
	Texts     []tokenized
	Prompts   []struct {
		Text     string
		Greedy   []int
		LogProbs []float32
	}
	Chat struct {
		Messages []ports.Message
		IDs      []int
	}
	Training struct {
		LoRA         training.LoRA
		Optimizer    training.Optimizer
		LearningRate float64 `json:"learning_rate"`
		Batches      [][]training.Example
		Losses       []float32
	}
	tensors map[string]tensorfile.Tensor
}

type tokenized struct {
	Text string
	IDs  []int
}

func readReference(tb testing.TB, name string) reference {
	tb.Helper()
	r := reference{tensors: unpack(tb, read(tb, referencePath, name+".safetensors")).tensors}
	check(tb, json.Unmarshal(read(tb, referencePath, name+".json"), &r))
	if len(r.Texts) == 0 || len(r.Prompts) == 0 {
		tb.Fatalf("the reference %s is empty", name)
	}
	return r
}

// start begins at PEFT's adapter. Its tensors replace ours as they are, so this
// also checks that the two agree on keys and layouts.
func (r reference) start(tb testing.TB, model *Model) ports.TrainingStart {
	tb.Helper()
	start := ports.TrainingStart{LoRA: r.Training.LoRA, Optimizer: r.Training.Optimizer}
	file := unpack(tb, adapterOf(tb, begin(tb, model, start)))
	clear(file.tensors)
	for name, tensor := range r.tensors {
		if key, ok := strings.CutPrefix(name, "start/"); ok {
			file.tensors[key] = tensor
		}
	}
	start.Adapter = file.bytes(tb)
	return start
}

// logits runs all the prompts as one batch, and returns the kept logits after each.
func (r reference) logits(t *testing.T, v *view) []float32 {
	t.Helper()
	tree, last := &trie.Trie{}, []int{}
	for _, prompt := range r.Prompts {
		tokens, _, err := v.encodePrompt(ports.Prompt{Text: prompt.Text})
		check(t, err)
		last = append(last, tree.Insert(tokens)[len(tokens)-1])
	}
	rows := make([][]float32, len(last))
	check(t, v.engine.Take(t.Context(), v.adapter, func(turn *engine.Turn) error {
		return turn.Predict(t.Context(), tree, last, func(i int, next engine.Distribution) {
			for id := 0; id < len(next.Logits); id += r.Stride {
				rows[i] = append(rows[i], next.Logits[id])
			}
		})
	}))
	return slices.Concat(rows...)
}

func checkTokens(t *testing.T, tokenizer ports.Tokenizer, texts []tokenized) {
	t.Helper()
	for _, want := range texts {
		var got []int
		for _, token := range tokenizer.Tokenize(want.Text) {
			got = append(got, token.ID)
		}
		if !slices.Equal(got, want.IDs) {
			t.Errorf("%q gives %v, want %v", want.Text, got, want.IDs)
		}
	}
}

func checkInference(t *testing.T, model *Model, r reference, tolerance float64) {
	t.Helper()
	checkTokens(t, model, r.Texts)
	wantClose(t, "logits", r.logits(t, &model.view), r.tensors["logits"].Values, tolerance)

	states, err := model.States(t.Context(), r.Prompts[2].Text)
	check(t, err)
	var values []float32
	for _, state := range states {
		values = append(values, state.Values...)
	}
	wantClose(t, "states", values, r.tensors["states"].Values, tolerance)
	if r.Chat.Messages != nil {
		if got, _, err := model.encodePrompt(ports.Prompt{Messages: r.Chat.Messages}); err != nil || !slices.Equal(got, r.Chat.IDs) {
			t.Errorf("the conversation is %v, %v; want %v", got, err, r.Chat.IDs)
		}
	}

	var prompts []ports.Prompt
	for _, prompt := range r.Prompts {
		prompts = append(prompts, ports.Prompt{Text: prompt.Text, MaxTokens: r.MaxTokens})
	}
	together, err := model.Generate(t.Context(), prompts)
	check(t, err)
	var alone []ports.Completion
	for _, prompt := range prompts {
		completions, err := model.Generate(t.Context(), []ports.Prompt{prompt})
		check(t, err)
		alone = append(alone, completions...)
	}
	for how, completions := range map[string][]ports.Completion{"alone": alone, "in a batch": together} {
		var logProbs, wanted []float32
		for i, completion := range completions {
			var got []int
			for _, token := range completion.Tokens {
				got, logProbs = append(got, token.ID), append(logProbs, float32(token.LogProb))
			}
			if want := r.Prompts[i].Greedy; !slices.Equal(got, want) {
				t.Errorf("%s, %s continues with %v, want %v", how, excerpt(prompts[i].Text), got, want)
			}
			wanted = append(wanted, r.Prompts[i].LogProbs...)
		}
		wantClose(t, "log-probabilities "+how, logProbs, wanted, tolerance)
	}
}

func TestTinyModelsMatchTransformersAndPEFT(t *testing.T) {
	checkTinyModels(t, func(t *testing.T, path string) *Model { return openAt(t, path) })
}

func checkTinyModels(t *testing.T, open func(*testing.T, string) *Model) {
	for _, path := range []string{tinyPath, llamaPath} {
		t.Run(filepath.Base(path), func(t *testing.T) {
			model, r := open(t, path), readReference(t, filepath.Base(path))
			checkInference(t, model, r, 1e-4)
			checkAdapters(t, model, r)
		})
	}
}

func checkAdapters(t *testing.T, tiny *Model, r reference) {
	t.Run("logits", func(t *testing.T) { checkAdaptedLogits(t, tiny, r) })
	t.Run("gradients", func(t *testing.T) { checkGradients(t, tiny, r) })
	t.Run("ten steps", func(t *testing.T) { checkTenSteps(t, tiny, r) })
}

func checkAdaptedLogits(t *testing.T, model *Model, r reference) {
	adapted := adapt(t, model, r.start(t, model).Adapter)
	wantClose(t, "logits", r.logits(t, adapted), r.tensors["adapted_logits"].Values, 1e-4)
}

func checkGradients(t *testing.T, model *Model, r reference) {
	run, ok := begin(t, model, r.start(t, model)).(*learner)
	if !ok {
		t.Fatal("the training is not a learner")
	}
	_, err := run.differentiate(t.Context(), r.Training.Batches[0])
	check(t, err)
	gradient := run.state.Adapter
	gradient.Values = run.gradient
	data, err := model.adaptable.EncodeAdapter(gradient)
	check(t, err)
	for key, got := range unpack(t, data).tensors {
		wantClose(t, key, got.Values, r.tensors["gradient/"+key].Values, 1e-5)
	}
}

func checkTenSteps(t *testing.T, model *Model, r reference) {
	run, batches := begin(t, model, r.start(t, model)), r.Training.Batches
	var losses []float32
	for i := range 10 {
		losses = append(losses, float32(step(t, run, batches[i%len(batches)], r.Training.LearningRate)))
	}
	wantClose(t, "losses", losses, r.Training.Losses, 1e-4)
	for key, got := range unpack(t, adapterOf(t, run)).tensors {
		wantClose(t, fmt.Sprint("trained ", key), got.Values, r.tensors["end/"+key].Values, 1e-4)
	}
}
