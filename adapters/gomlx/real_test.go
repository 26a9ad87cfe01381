//go:build real

package gomlx

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/hub"
	"sbox/domain/training"
	"sbox/ports"
)

// realPath returns GPT-2's folder: SBOX_GPT2, or else the Hugging Face cache's.
func realPath(tb testing.TB) string {
	tb.Helper()
	if path := os.Getenv("SBOX_GPT2"); path != "" {
		return path
	}
	return cachedPath(tb, "openai-community/gpt2")
}

// cachedPath returns a model's folder in the Hugging Face cache.
func cachedPath(tb testing.TB, name string) string {
	tb.Helper()
	home, _ := os.UserHomeDir() // Without a home, the model is reported as missing.
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	cache = cmp.Or(os.Getenv("HF_HOME"), filepath.Join(cache, "huggingface"))
	cache = cmp.Or(os.Getenv("HF_HUB_CACHE"), filepath.Join(cache, "hub"))
	repository := filepath.Join(cache, "models--"+strings.ReplaceAll(name, "/", "--"))
	revision, _ := os.ReadFile(filepath.Join(repository, "refs", "main")) // Likewise.
	path := filepath.Join(repository, "snapshots", strings.TrimSpace(string(revision)))
	if _, err := os.Stat(filepath.Join(path, weightsFile)); err != nil {
		tb.Fatalf("%s is missing: %v\nRun `hf download %[1]s --include '*.json' --include %[3]s`.", name, err, weightsFile)
	}
	return path
}

func TestRealModelMatchesTransformers(t *testing.T) {
	model := openAt(t, realPath(t))
	checkInference(t, model, readReference(t, "gpt2"), 1e-3)
	if info := model.Info(); info.Parameters != 124_439_808 || info.Shape.Body != 84_934_656 || info.Shape.Head != 38_597_376 {
		t.Errorf("Info() = %+v", info)
	}
}

// SBOX_TOKENIZER_VECTORS names a JSON Lines file of "text" and "ids". Without
// one, the texts of the committed reference are all that is checked.
func TestRealTokenizerMatchesVectors(t *testing.T) {
	texts := readReference(t, "gpt2").Texts
	if path := os.Getenv("SBOX_TOKENIZER_VECTORS"); path != "" {
		for line := range bytes.Lines(read(t, path)) {
			var vector tokenized
			check(t, json.Unmarshal(line, &vector))
			texts = append(texts, vector)
		}
	}
	tokenizer, err := OpenTokenizer(folderAt(t, realPath(t)))
	check(t, err)
	checkTokens(t, tokenizer, texts)
	t.Logf("%d texts", len(texts))
}

func TestRealResultsDoNotDependOnThreads(t *testing.T) { checkThreads(t, realPath(t)) }

func TestRealCompletionsDoNotDependOnTheBatch(t *testing.T) { checkBatches(t, openAt(t, realPath(t))) }

func TestRealPrecisionsStayNearFloat32(t *testing.T) {
	checkPrecisions(t, realPath(t), readReference(t, "gpt2"), map[string]drift{"bfloat16": {0.01, 0.01}, "int8": {0.02, 0.02}})
}

// An example this long takes the device's shared arena. Scoring takes it in several passes.
func TestRealLossOfALongExampleIsItsScore(t *testing.T) {
	model := openAt(t, realPath(t))
	batch := []training.Example{{Prompt: "Count:", Answer: words(model, rand.New(rand.NewPCG(1, 1)), 600)}}
	likelihoods, err := model.Score(t.Context(), batch)
	check(t, err)
	var want float32
	for _, target := range likelihoods[0].Targets {
		want -= float32(target.LogProb) / 600
	}
	loss := step(t, begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2}}), batch, 1e-4)
	wantClose(t, "the loss", []float32{float32(loss)}, []float32{want}, 1e-4)
}

// Large matrices take other kernels than the tiny model's do. A new adapter would
// hide errors in them, so both sides fill theirs from one formula.
func TestRealTrainingMatchesPEFT(t *testing.T) { checkRealTraining(t, openAt(t, realPath(t)), "gpt2") }

func TestRealSmolLM2MatchesTransformersAndPEFT(t *testing.T) {
	folder, err := hub.New(hub.Options{}).Model(t.Context(), "HuggingFaceTB/SmolLM2-135M-Instruct")
	check(t, err)
	model := openAt(t, folder.Path)
	checkInference(t, model, readReference(t, "smollm2"), 1e-3)
	checkRealTraining(t, model, "smollm2")
}

func checkRealTraining(t *testing.T, model *Model, name string) {
	want := readReference(t, name).Training
	start := ports.TrainingStart{LoRA: want.LoRA, Optimizer: want.Optimizer}
	file := unpack(t, adapterOf(t, begin(t, model, start)))
	for key, tensor := range file.tensors {
		offset := int64(crc32.ChecksumIEEE([]byte(key)))
		for i := range tensor.Values {
			tensor.Values[i] = float32((int64(i)*int64(i)+offset)%1009-504) / 32768
		}
	}
	start.Adapter = file.bytes(t)
	run := begin(t, model, start)
	var losses []float32
	for i := range 10 {
		losses = append(losses, float32(step(t, run, want.Batches[i%len(want.Batches)], want.LearningRate)))
	}
	wantClose(t, "losses", losses, want.Losses, 1e-3)
}

func TestRealAdaptersGoToPEFTAndBack(t *testing.T) {
	python := os.Getenv("SBOX_PYTHON")
	if python == "" {
		t.Skip("SBOX_PYTHON does not name a Python with testdata/peers/requirements.txt")
	}
	model, r, work := openAt(t, realPath(t)), readReference(t, "gpt2"), t.TempDir()
	settings := training.LoRA{Rank: 4, Alpha: 6.5, Layers: []int{0, 5, 11}}
	ours := adapterOf(t, trained(t, model, ports.TrainingStart{LoRA: settings}, 3, 3e-3, red, blue))
	files, err := model.ExportPEFT(ours, "openai-community/gpt2")
	check(t, errors.Join(err, os.Mkdir(filepath.Join(work, "ours"), 0o700)))
	for name, data := range files {
		check(t, os.WriteFile(filepath.Join(work, "ours", name), data, 0o600))
	}
	if output, err := exec.CommandContext(t.Context(), python, "-B", "../../testdata/peers/exchange.py", realPath(t), work).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	theirs, err := model.ImportPEFT(filepath.Join(work, "theirs"), realPath(t))
	check(t, err)
	want, base := unpack(t, read(t, work, "logits.safetensors")).tensors, r.logits(t, &model.view)
	for name, adapter := range map[string][]byte{"ours": ours, "theirs": theirs} {
		got := r.logits(t, adapt(t, model, adapter))
		wantClose(t, name, got, want[name].Values, 1e-3)
		if slices.EqualFunc(got, base, func(a, b float32) bool { return a-b < 0.1 && b-a < 0.1 }) {
			t.Errorf("%s changes nothing", name)
		}
	}
}
