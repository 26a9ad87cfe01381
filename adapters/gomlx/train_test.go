package gomlx

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/domain/training"
	"sbox/ports"
)

var (
	smallLoRA = training.LoRA{Rank: 4, Alpha: 8}
	red       = training.Example{Prompt: "The stone is", Answer: " red", End: true}
	blue      = training.Example{Prompt: "A bird was", Answer: " blue and small"}
	anchored  = training.Example{Prompt: "The stone was", Answer: " a rock", Anchor: true}
)

func lossAndGradient(t *testing.T, run ports.Training, batch ...training.Example) (float64, []float32) {
	l := run.(*learner)
	loss, err := l.differentiate(t.Context(), batch)
	check(t, err)
	return loss, slices.Clone(l.gradient)
}

func trained(t *testing.T, model ports.Trainer, start ports.TrainingStart, steps int, rate float64, batch ...training.Example) ports.Training {
	run := begin(t, model, start)
	for range steps {
		step(t, run, batch, rate)
	}
	return run
}

// checkSlope compares each matrix's gradient with the loss's change along it.
func checkSlope(t *testing.T, run ports.Training, batch ...training.Example) {
	state := run.(*learner).state
	_, gradient := lossAndGradient(t, run, batch...)
	slopes := state.Matrices(gradient)
	for i, m := range state.Matrices(state.Values) {
		var squares float64
		for _, g := range slopes[i].Values {
			squares += float64(g) * float64(g)
		}
		length, before := math.Sqrt(squares), slices.Clone(m.Values)
		const stride = 3e-3
		var losses [2]float64
		for side, sign := range []float64{1, -1} {
			for j, g := range slopes[i].Values {
				m.Values[j] = before[j] + float32(sign*stride/length)*g
			}
			losses[side], _ = lossAndGradient(t, run, batch...)
		}
		copy(m.Values, before)
		if got := (losses[0] - losses[1]) / (2 * stride); !(math.Abs(got-length) <= 0.03*length+3e-4) {
			t.Errorf("%s: the loss has the slope %g, and the gradient says %g", m.Key, got, length)
		}
	}
}

func TestAWeightCountsAsCopies(t *testing.T) {
	run, heavy := trained(t, openAt(t, tinyPath), ports.TrainingStart{LoRA: smallLoRA}, 2, 1e-2, red), red
	heavy.Weight = 3
	loss, gradient := lossAndGradient(t, run, heavy, blue)
	wantLoss, want := lossAndGradient(t, run, red, red, red, blue)
	wantClose(t, "loss", []float32{float32(loss)}, []float32{float32(wantLoss)}, 1e-5)
	wantClose(t, "gradient", gradient, want, 1e-5)
	heavy.Weight = math.NaN()
	_, err := run.Step(t.Context(), []training.Example{heavy}, 1e-3)
	wantError(t, err, "weight", "The stone")
}

func TestAnAnchorIsTheDivergenceFromTheBase(t *testing.T) {
	model := openAt(t, tinyPath)
	if loss, _ := lossAndGradient(t, begin(t, model, ports.TrainingStart{LoRA: smallLoRA}), anchored); loss != 0 {
		t.Errorf("a new adapter diverges by %g", loss)
	}
	run := trained(t, model, ports.TrainingStart{LoRA: smallLoRA}, 10, 1e-2, red)
	logProbs := func(v *view) (rows [][]float64) {
		s, err := v.encode(anchored)
		check(t, err)
		tree, targets := pack([]sequence{s}, []int{0})
		var nodes []int
		for _, target := range targets {
			nodes = append(nodes, target.Node)
		}
		check(t, v.engine.Take(t.Context(), v.adapter, func(turn *engine.Turn) error {
			return turn.Predict(t.Context(), tree, nodes, func(_ int, next engine.Distribution) {
				row := make([]float64, len(next.Logits))
				for i, logit := range next.Logits {
					row[i] = float64(logit - next.LogTotal)
				}
				rows = append(rows, row)
			})
		}))
		return rows
	}
	base, adapted, want := logProbs(&model.view), logProbs(adapt(t, model, adapterOf(t, run))), 0.0
	for i := range base {
		for j := range base[i] {
			want += math.Exp(base[i][j]) * (base[i][j] - adapted[i][j]) / float64(len(base))
		}
	}
	if got, _ := lossAndGradient(t, run, anchored); want < 0.05 || math.Abs(got-want) > 1e-4 {
		t.Errorf("the loss is %g, and the divergence %g", got, want)
	}
	checkSlope(t, run, anchored, blue)
}

func TestLayersLimitTheAdapter(t *testing.T) {
	model, settings := openAt(t, tinyPath), smallLoRA
	settings.Layers = []int{1}
	adapter := adapterOf(t, trained(t, model, ports.TrainingStart{LoRA: settings}, 1, 1e-2, red))
	file := unpack(t, adapter)
	for key := range file.tensors {
		if !strings.Contains(key, ".h.1.") || len(file.tensors) != 8 {
			t.Errorf("%s is among %d tensors", key, len(file.tensors))
		}
	}
	// With no settings given, the adapter's own hold.
	if again := adapterOf(t, begin(t, model, ports.TrainingStart{Adapter: adapter})); !bytes.Equal(again, adapter) {
		t.Error("the adapter changed without a step")
	}
	_, err := model.Train(t.Context(), ports.TrainingStart{LoRA: smallLoRA, Adapter: adapter})
	wantError(t, err, "layers are [1]")
	settings.Layers = []int{2}
	_, err = model.Train(t.Context(), ports.TrainingStart{LoRA: settings})
	wantError(t, err, "no layer 2", "0 to 1")
}

func TestFullFineTuningChangesEveryWeight(t *testing.T) {
	model, r := openAt(t, tinyPath), readReference(t, "tiny-gpt2")
	run := trained(t, model, ports.TrainingStart{LoRA: training.LoRA{Full: true}}, 2, 1e-3, red, blue)
	checkSlope(t, run, red, blue)
	changes := unpack(t, adapterOf(t, run))
	merged := openAt(t, variant(t, editWeights(func(c contents) {
		if len(c.tensors) != len(changes.tensors) {
			t.Errorf("%d of %d tensors are trained", len(changes.tensors), len(c.tensors))
		}
		for name, tensor := range c.tensors {
			change := changes.tensors[name+".delta"].Values
			if slices.Max(change) == 0 {
				t.Errorf("%s has not changed", name)
			}
			for i := range tensor.Values {
				tensor.Values[i] += change[i]
			}
		}
	})))
	wantClose(t, "logits", r.logits(t, adapt(t, model, adapterOf(t, run))), r.logits(t, &merged.view), 1e-4)

	_, err := model.ExportPEFT(adapterOf(t, run), "")
	wantError(t, err, "full fine-tuning")
	part := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Full: true, Targets: []string{"c_fc"}, Layers: []int{0}}})
	if got := unpack(t, adapterOf(t, part)).tensors; len(got) != 2 {
		t.Errorf("one module has %d tensors", len(got))
	}
}

func TestWhiteningDampsTheStrongestInputs(t *testing.T) {
	model := openAt(t, tinyPath)
	var sample []training.Example
	for _, name := range strings.Fields("ant bee cat dog eel fox gnu hen ibis jay kiwi lark mole newt owl pig") {
		sample = append(sample, training.Example{Prompt: "The " + name + " is", Answer: " seen by a " + name})
	}
	start := ports.TrainingStart{LoRA: smallLoRA, Optimizer: training.Optimizer{Whiten: 8}, Sample: sample}
	// heard is how strongly the sample excites an adapter's first factors, for their size.
	heard := func(run ports.Training) float64 {
		adapter := run.(*learner).state.Adapter
		sequences, err := model.encodeAll(sample)
		check(t, err)
		moments := make([]float32, adapter.Size())
		check(t, model.engine.Take(t.Context(), adapter, func(turn *engine.Turn) error {
			for tree, targets := range model.passes(sequences) {
				check(t, turn.Probe(t.Context(), tree, targets, moments))
			}
			return nil
		}))
		var excited, size float64
		for i, value := range adapter.Values {
			if moments[i] != 0 {
				excited, size = excited+float64(value*moments[i]), size+float64(value*value)
			}
		}
		return excited / size
	}
	whitened := trained(t, model, start, 6, 1e-2, sample...)
	plain := trained(t, model, ports.TrainingStart{LoRA: smallLoRA}, 6, 1e-2, sample...)
	if got, usual := heard(whitened), heard(plain); !(got < 0.8*usual) {
		t.Errorf("whitened factors are excited by %g, and plain ones by %g", got, usual)
	}

	var err error
	start.Checkpoint, err = trained(t, model, start, 2, 1e-2, sample...).Checkpoint()
	check(t, err)
	if !bytes.Equal(adapterOf(t, trained(t, model, start, 4, 1e-2, sample...)), adapterOf(t, whitened)) {
		t.Error("a whitened training gives other bytes when it is resumed")
	}
}
