package gomlx

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/domain/pretraining"
	"sbox/ports"
)

func recipeOf(layers, width, context int) pretraining.Recipe {
	return pretraining.Recipe{
		Seed: 1, Model: pretraining.Model{Tokenizer: pretraining.Bytes, Layers: layers, Heads: 4, Width: width, Context: context},
		Train: pretraining.Train{Betas: [2]float64{0.9, 0.95}, Clip: 1, WeightDecay: 0.1},
	}
}

func pretrain(t testing.TB, recipe pretraining.Recipe) *Pretraining {
	p, err := Pretrain(recipe, ports.ModelFolder{}, PretrainingOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func rowsOf(p *Pretraining, n int) (rows [][]int) {
	tokens := p.Encode(strings.Repeat("The heron waits by the river. ", 10+n), true)
	for i := range n {
		rows = append(rows, tokens[7*i:][:p.spec.Context+1])
	}
	return rows
}

// checkPretraining sets passes of several sizes beside one on the CPU, and the loss of a step beside the scorer's.
func checkPretraining(t *testing.T, p *Pretraining) {
	whole := pretrain(t, p.recipe)
	rows, first := rowsOf(p, 5), 0.0
	for n := 1; n <= 12; n++ {
		scored, scoreErr := p.Loss(t.Context(), rows)
		want, wantNorm, wantErr := whole.Step(t.Context(), n, rows, 5, 0.01)
		got, norm, err := p.Step(t.Context(), n, rows, 2+n%2, 0.01)
		if err := errors.Join(scoreErr, wantErr, err); err != nil || !(math.Abs(got-want)+math.Abs(got-scored)+math.Abs(norm-wantNorm) < 1e-3) {
			t.Fatalf("step %d has the loss %v and the norm %v; want %v or %v, and %v: %v", n, got, norm, want, scored, wantNorm, err)
		}
		if first = max(first, got); n == 12 && (math.Abs(first-math.Log(257)) > 0.1 || got > first-1.5) {
			t.Errorf("the loss went from %v to %v", first, got)
		}
	}
}

func TestPretrainingDoesNotDependOnThePass(t *testing.T) {
	checkPretraining(t, pretrain(t, recipeOf(2, 16, 12)))
}

func TestPretrainingRefusesWhatCannotWork(t *testing.T) {
	p := pretrain(t, recipeOf(1, 8, 4))
	var err error
	for n := 1; n < 5 && err == nil; n++ {
		_, _, err = p.Step(t.Context(), n, rowsOf(p, 1), 1, 1e30)
	}
	if !errors.Is(err, ports.ErrDiverged) {
		t.Errorf("got %v", err)
	}
	if _, err = Pretrain(recipeOf(96, 12288, 2048), ports.ModelFolder{}, PretrainingOptions{MemoryBytes: 16e9}); !errors.Is(err, ports.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}

func checkpointOf(t testing.TB) []byte {
	p := pretrain(t, recipeOf(1, 4, 2))
	var file bytes.Buffer
	_, _, err := p.Step(t.Context(), 1, rowsOf(p, 1), 1, 0.01)
	if err = errors.Join(err, p.Checkpoint(&file, pretraining.Record{Header: pretraining.RecordHeader(), Recipe: p.recipe})); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// resumed returns the checkpoint that is written again from a file.
func resumed(t *testing.T, file []byte) ([]byte, error) {
	path := filepath.Join(t.TempDir(), "state.safetensors")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	p, record, err := ResumePretraining(path, PretrainingOptions{})
	if err != nil {
		return nil, err
	}
	var again bytes.Buffer
	err = errors.Join(p.Checkpoint(&again, record), p.Close())
	return again.Bytes(), err
}

func TestCheckpointOfAPretrainingIsWholeOrRefused(t *testing.T) {
	file := checkpointOf(t)
	if again, err := resumed(t, file); err != nil || !bytes.Equal(again, file) {
		t.Fatalf("it came back changed: %v", err)
	}
	edited := func(from, to string) []byte { return bytes.Replace(file, []byte(from), []byte(to), 1) }
	flipped := slices.Clone(file)
	flipped[len(file)-4] ^= 1
	for want, bad := range map[string][]byte{
		"cut short": file[:len(file)-1], "digest": flipped, "their digest": edited(`seed\":1`, `seed\":2`), "header": nil,
		"has the shape": edited(`width\":4`, `width\":8`), "upgrade sbox": edited(`version\":1`, `version\":2`),
	} {
		if _, err := resumed(t, bad); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzResumePretraining(f *testing.F) {
	f.Add(checkpointOf(f))
	f.Fuzz(func(t *testing.T, file []byte) {
		if again, err := resumed(t, file); err == nil && len(again) == 0 {
			t.Error("an empty checkpoint was written")
		}
	})
}

func BenchmarkPretrainingStep(b *testing.B) {
	p := pretrain(b, recipeOf(4, 128, 128))
	rows := rowsOf(p, 32)
	for n := 1; b.Loop(); n++ {
		if _, _, err := p.Step(b.Context(), n, rows, p.Pass(), 1e-3); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*len(rows)*p.spec.Context)/b.Elapsed().Seconds(), "tokens/s")
}
