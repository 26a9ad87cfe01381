package gomlx

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/domain/training"
	"sbox/ports"
)

const someKey = "base_model.model.transformer.h.1.attn.c_proj.lora_A.weight"

func TestAdapterFormat(t *testing.T) {
	model := openAt(t, tinyPath)
	settings := training.LoRA{Rank: 3, Alpha: 4.5, Targets: []string{"h.1.mlp.c_fc", "c_proj", "c_proj"}}
	file := unpack(t, adapterOf(t, begin(t, model, ports.TrainingStart{LoRA: settings})))
	if want := map[string]string{
		"format": "sbox-adapter", "version": "1", "rank": "3", "alpha": "4.5", "targets": "c_proj,h.1.mlp.c_fc",
		"base_sha256": model.Info().Weights, "tokenizer_sha256": model.Info().Tokenizer,
	}; !maps.Equal(file.metadata, want) {
		t.Errorf("the metadata is %v, want %v", file.metadata, want)
	}
	got := map[string][]int{}
	for key, tensor := range file.tensors {
		got[strings.TrimPrefix(key, "base_model.model.transformer.h.")] = tensor.Dims
		bound := float32(1 / math.Sqrt(float64(tensor.Dims[1])))
		if strings.Contains(key, "lora_B") {
			bound = 0
		}
		if low, high := slices.Min(tensor.Values), slices.Max(tensor.Values); low < -bound || low > -0.9*bound ||
			high > bound || high < 0.9*bound {
			t.Errorf("%s starts within [%v, %v], want nearly ±%v", key, low, high, bound)
		}
	}
	if want := map[string][]int{
		"0.attn.c_proj.lora_A.weight": {3, 64}, "0.attn.c_proj.lora_B.weight": {64, 3},
		"1.attn.c_proj.lora_A.weight": {3, 64}, "1.attn.c_proj.lora_B.weight": {64, 3},
		"0.mlp.c_proj.lora_A.weight": {3, 256}, "0.mlp.c_proj.lora_B.weight": {64, 3},
		"1.mlp.c_proj.lora_A.weight": {3, 256}, "1.mlp.c_proj.lora_B.weight": {64, 3},
		"1.mlp.c_fc.lora_A.weight": {3, 64}, "1.mlp.c_fc.lora_B.weight": {256, 3},
	}; !reflect.DeepEqual(got, want) {
		t.Errorf("the tensors are %v, want %v", got, want)
	}
}

func TestBadAdaptersAreNamed(t *testing.T) {
	model := openAt(t, tinyPath)
	good := adapterOf(t, begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2}}))
	for name, c := range map[string]struct {
		damage func(contents)
		want   []string
	}{
		"missing": {func(c contents) { delete(c.tensors, someKey) }, []string{someKey, "missing"}},
		"extra":   {func(c contents) { c.tensors["stray"] = c.tensors[someKey] }, []string{"stray"}},
		"renamed": {func(c contents) {
			c.tensors["stray"] = c.tensors[someKey]
			delete(c.tensors, someKey)
		}, []string{someKey, "stray"}},
		"transposed": {func(c contents) {
			c.tensors[someKey] = tensorfile.Tensor{Dims: []int{64, 2}, Values: c.tensors[someKey].Values}
		}, []string{someKey, "[64 2]"}},
		"NaN":             {func(c contents) { c.tensors[someKey].Values[5] = float32(math.NaN()) }, []string{someKey, "finite"}},
		"infinite":        {func(c contents) { c.tensors[someKey].Values[5] = float32(math.Inf(-1)) }, []string{someKey, "finite"}},
		"newer":           {func(c contents) { c.metadata["version"] = "2" }, []string{"upgrade"}},
		"no metadata":     {func(c contents) { clear(c.metadata) }, []string{"format"}},
		"other tokenizer": {func(c contents) { c.metadata["tokenizer_sha256"] = "abc" }, []string{"tokenizer abc"}},
		"huge rank":       {func(c contents) { c.metadata["rank"] = "99999999999" }, []string{"rank"}},
	} {
		t.Run(name, func(t *testing.T) {
			file := unpack(t, good)
			c.damage(file)
			_, err := model.Adapted(file.bytes(t))
			if wantError(t, err, c.want...); !errors.Is(err, ports.ErrBadAdapter) {
				t.Errorf("%v is not ErrBadAdapter", err)
			}
		})
	}
	other := openAt(t, variant(t, editWeights(func(c contents) { c.tensors["transformer.ln_f.bias"].Values[0]++ })))
	_, err := other.Adapted(good)
	wantError(t, err, "base model "+model.Info().Weights[:12], other.Info().Weights[:12])

	start := ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2, Targets: []string{"c_attn"}}, Adapter: good}
	_, err = model.Train(t.Context(), start)
	wantError(t, err, ports.ErrBadAdapter.Error(), "targets", "not c_attn")
	start.LoRA.Targets = []string{"c_attn", "c_proj", "c_fc"} // The same modules, by other names.
	begin(t, model, start)
}

func TestAnAdapterMeansTheSameEverywhere(t *testing.T) {
	model, r := openAt(t, tinyPath), readReference(t, "tiny-gpt2")
	first := r.start(t, model).Adapter
	run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 8, Targets: []string{"h.1.mlp.c_fc"}}})
	step(t, run, r.Training.Batches[0], 1e-2)
	second := adapterOf(t, run)

	want := r.logits(t, adapt(t, openAt(t, tinyPath), second))
	if slices.Equal(want, r.logits(t, &model.view)) {
		t.Fatal("the adapter changes nothing")
	}
	under := adapt(t, model, first)
	if replaced := adapt(t, under, second); !slices.Equal(r.logits(t, replaced), want) || replaced.Info() == under.Info() {
		t.Error("an adapter that replaces another differs from the same one on a newly opened model")
	}
}

func TestDivergenceSavesNothing(t *testing.T) {
	model, batch := openAt(t, tinyPath), []training.Example{{Prompt: "It is", Answer: " red"}}
	run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2}})
	step(t, run, batch, 1e30) // The weights stay finite, but what they compute does not.
	before := adapterOf(t, run)
	if _, err := run.Step(t.Context(), batch, 1e-3); !errors.Is(err, ports.ErrDiverged) {
		t.Errorf("got %v, want ErrDiverged", err)
	}
	if !bytes.Equal(adapterOf(t, run), before) {
		t.Error("the diverged step changed the adapter")
	}
	want, err := model.Score(t.Context(), batch)
	check(t, err)
	_, err = adapt(t, model, before).Score(t.Context(), batch)
	wantError(t, err, "not finite")
	if got, err := model.Score(t.Context(), batch); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the base then scores %+v, %v; want %+v", got, err, want)
	}
}
