package gomlx

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/adapters/hub"
	"sbox/domain/training"
	"sbox/ports"
)

const (
	tinyPath       = "../../testdata/tiny-gpt2"
	llamaPath      = "../../testdata/tiny-llama"
	checkpointPath = "../../testdata/checkpoints/"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// wantError requires an error that holds every one of parts.
func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}

func wantClose(t *testing.T, what string, got, want []float32, tolerance float64) {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	var worst float64
	for i := range want {
		worst = max(worst, math.Abs(float64(got[i]-want[i])))
	}
	t.Logf("%s: off by %.1e", what, worst)
	if !(worst <= tolerance) {
		t.Errorf("%s: off by %g, and the tolerance is %g", what, worst, tolerance)
	}
}

// folderAt digests whichever of a model's files are at path.
func folderAt(tb testing.TB, path string) ports.ModelFolder {
	tb.Helper()
	if folder, err := hub.New(hub.Options{Getenv: func(string) string { return "" }}).Model(tb.Context(), path); err == nil {
		return folder
	}
	folder := ports.ModelFolder{Path: path, SHA256: map[string]string{}}
	for _, name := range []string{configFile, weightsFile, tokenizerFile, vocabularyFile, mergesFile} {
		if data, err := os.ReadFile(filepath.Join(path, name)); err == nil {
			folder.SHA256[name] = sha256Of(data)
		}
	}
	return folder
}

func openAt(tb testing.TB, path string) *Model {
	tb.Helper()
	return openIn(tb, path, "")
}

func openIn(tb testing.TB, path, precision string) *Model {
	tb.Helper()
	model, err := Open(folderAt(tb, path), Options{Precision: precision})
	check(tb, err)
	tb.Cleanup(func() { check(tb, model.Close()) })
	return model
}

func embedderAt(tb testing.TB, path string) *Embedder {
	tb.Helper()
	embedder, err := OpenEmbedder(folderAt(tb, path))
	check(tb, err)
	tb.Cleanup(func() { check(tb, embedder.Close()) })
	return embedder
}

func rerankerAt(tb testing.TB, path string) *Reranker {
	tb.Helper()
	reranker, err := OpenReranker(folderAt(tb, path))
	check(tb, err)
	tb.Cleanup(func() { check(tb, reranker.Close()) })
	return reranker
}

func read(tb testing.TB, path ...string) []byte {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(tb, err)
	return data
}

// contents is a safetensors file that a test can edit.
type contents struct {
	tensors  map[string]tensorfile.Tensor
	metadata map[string]string
}

func unpack(tb testing.TB, data []byte) contents {
	tb.Helper()
	file, err := tensorfile.Open(bytes.NewReader(data), int64(len(data)))
	check(tb, err)
	var header map[string]struct{ Shape []int }
	check(tb, json.Unmarshal(data[8:8+binary.LittleEndian.Uint64(data)], &header))
	c := contents{tensors: map[string]tensorfile.Tensor{}, metadata: file.Metadata}
	for _, name := range file.Names() {
		size := 1
		for _, dim := range header[name].Shape {
			size *= dim
		}
		c.tensors[name] = tensorfile.Tensor{Dims: header[name].Shape, Values: make([]float32, size)}
		check(tb, file.Read(name, c.tensors[name].Values))
	}
	return c
}

func (c contents) bytes(tb testing.TB) []byte {
	tb.Helper()
	data, err := tensorfile.Encode(c.tensors, c.metadata)
	check(tb, err)
	return data
}

func begin(tb testing.TB, model ports.Trainer, start ports.TrainingStart) ports.Training {
	tb.Helper()
	run, err := model.Train(tb.Context(), start)
	check(tb, err)
	tb.Cleanup(func() { check(tb, run.Close()) })
	return run
}

func step(tb testing.TB, run ports.Training, batch []training.Example, learningRate float64) float64 {
	tb.Helper()
	loss, err := run.Step(tb.Context(), batch, learningRate)
	check(tb, err)
	return loss
}

func adapterOf(tb testing.TB, run ports.Training) []byte {
	tb.Helper()
	data, err := run.Adapter()
	check(tb, err)
	return data
}

func adapt(tb testing.TB, model ports.Trainer, adapter []byte) *view {
	tb.Helper()
	adapted, err := model.Adapted(adapter)
	check(tb, err)
	v, ok := adapted.(*view)
	if !ok {
		tb.Fatalf("Adapted returned a %T", adapted)
	}
	return v
}
