package gomlx

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest"
)

var (
	_ ports.Tokenizer         = (*view)(nil)
	_ portstest.TrainingModel = (*view)(nil)
)

func TestContracts(t *testing.T) { checkContracts(t, openAt(t, tinyPath)) }

func checkContracts(t *testing.T, model *Model) {
	adapted := adapt(t, model, readReference(t, "tiny-gpt2").start(t, model).Adapter)
	t.Run("tokenizer", func(t *testing.T) { portstest.Tokenizer(t, model) })
	t.Run("generator", func(t *testing.T) { portstest.Generator(t, model) })
	t.Run("scorer", func(t *testing.T) { portstest.Scorer(t, model) })
	t.Run("adapted scorer", func(t *testing.T) { portstest.Scorer(t, adapted) })
	t.Run("trainer", func(t *testing.T) { portstest.Trainer(t, model) })
}

func TestMeasure(t *testing.T) {
	model := openAt(t, tinyPath)
	for _, c := range []struct {
		example training.Example
		want    training.Size
	}{
		{training.Example{Prompt: "The color of the stone", Answer: " is teal", End: true}, training.Size{Tokens: 8, Targets: 3}},
		{training.Example{Prompt: "The color of the stone", Answer: " is teal"}, training.Size{Tokens: 7, Targets: 2}},
		{training.Example{Prompt: "It is yel", Answer: "low"}, training.Size{Tokens: 3, Targets: 1}},
		{training.Example{Prompt: "Th", Answer: "e"}, training.Size{Tokens: 2, Targets: 1}},
		{training.Example{End: true}, training.Size{Tokens: 2, Targets: 1}},
		{training.Example{Prompt: strings.Repeat(" a", 1023), End: true}, training.Size{Tokens: 1024, Targets: 1}},
	} {
		if got, err := model.Measure(c.example); err != nil || got != c.want {
			t.Errorf("Measure(%.60v) = %+v, %v; want %+v", fmt.Sprint(c.example), got, err, c.want)
		}
	}
	_, err := model.Measure(training.Example{Prompt: "Zebra" + strings.Repeat(" a", 1024), End: true})
	wantError(t, err, `"Zebra a a`, "1024")
}

func TestBadSettingsAreRefused(t *testing.T) {
	model := openAt(t, tinyPath)
	for _, prompt := range []ports.Prompt{{MaxTokens: -1}, {TopK: -1}, {Temperature: -1}, {Temperature: math.NaN()}} {
		_, err := model.Generate(t.Context(), []ports.Prompt{prompt})
		wantError(t, err, "from 0 up")
	}
	for want, start := range map[string]ports.TrainingStart{
		"rank is 0":          {LoRA: training.LoRA{Alpha: 1}},
		"rank is 1000000000": {LoRA: training.LoRA{Rank: 1e9, Alpha: 1}},
		"alpha is 0":         {LoRA: training.LoRA{Rank: 1}},
		"attn.c_attn":        {LoRA: training.LoRA{Rank: 1, Alpha: 1, Targets: []string{"c_fc", "proj"}}},
		"clip -1":            {LoRA: training.LoRA{Rank: 1, Alpha: 1}, Optimizer: training.Optimizer{Clip: -1}},
	} {
		_, err := model.Train(t.Context(), start)
		wantError(t, err, want)
	}
}

// outcome is everything that a short study computes.
type outcome struct {
	adapter     []byte
	completions []ports.Completion
	likelihoods []ports.Likelihood
}

func study(t *testing.T, path string, threads int) outcome {
	t.Helper()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	model := openAt(t, path)
	defer func() { check(t, model.Close()) }()
	return studyOn(t, model, 0)
}

func studyOn(t *testing.T, model *Model, seed uint64) outcome {
	t.Helper()
	var batch []training.Example
	var prompts []ports.Prompt
	for i := range 11 {
		text := fmt.Sprint("Note ", i%4, strings.Repeat(fmt.Sprint(" and ", i), 3*i/2))
		batch = append(batch, training.Example{Prompt: text, Answer: " is red", End: true})
		prompts = append(prompts, ports.Prompt{Text: text, MaxTokens: 1 + i/2})
	}
	run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 8, Alpha: 16}, Seed: seed})
	for _, rows := range []int{11, 1, 6} {
		step(t, run, batch[:rows], 1e-4)
	}
	o := outcome{adapter: adapterOf(t, run)}
	adapted := adapt(t, model, o.adapter)
	var err error
	o.completions, err = adapted.Generate(t.Context(), prompts)
	check(t, err)
	o.likelihoods, err = adapted.Score(t.Context(), batch)
	check(t, err)
	return o
}

func checkThreads(t *testing.T, path string) {
	t.Helper()
	want := study(t, path, 1)
	for _, threads := range []int{2, 5} {
		if got := study(t, path, threads); !reflect.DeepEqual(got, want) {
			t.Errorf("%d threads differ from 1; the adapters are equal: %v", threads, bytes.Equal(got.adapter, want.adapter))
		}
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) { checkThreads(t, tinyPath) }

func TestTrialsSideBySideGiveTheSameBits(t *testing.T) {
	checkSideBySide(t, func() *Model { return openAt(t, tinyPath) })
}

func checkSideBySide(t *testing.T, open func() *Model) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	shared, alone := open(), open()
	got := make([]outcome, 6)
	var trials sync.WaitGroup
	for seed := range got {
		trials.Go(func() {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { got[seed] = studyOn(t, shared, uint64(seed)) })
		})
	}
	trials.Wait()
	for seed := range got {
		if !reflect.DeepEqual(got[seed], studyOn(t, alone, uint64(seed))) {
			t.Errorf("the trial of seed %d differs beside others", seed)
		}
	}
}

// checkBatches has more tokens than the cache holds, so that later groups reuse the preamble.
func checkBatches(t *testing.T, model *Model) {
	t.Helper()
	var prompts []ports.Prompt
	for i := range 12 {
		text := fmt.Sprint(strings.Repeat("It is red. ", 9), "Note ", i%3, strings.Repeat(fmt.Sprint(" and ", i), 3*i))
		prompts = append(prompts, ports.Prompt{Text: text, MaxTokens: 300, Stop: strings.Split("a e i o .", " ")})
	}
	together, err := model.Generate(t.Context(), prompts)
	check(t, err)
	for i := range prompts {
		alone, err := model.Generate(t.Context(), prompts[i:i+1])
		check(t, err)
		if !reflect.DeepEqual(alone[0], together[i]) {
			t.Errorf("alone, prompt %d gives %+v, and in a batch %+v", i, alone[0], together[i])
		}
	}
}

func TestCompletionsDoNotDependOnTheBatch(t *testing.T) {
	for _, precision := range []string{"float32", "bfloat16", "int8"} {
		checkBatches(t, openIn(t, tinyPath, precision))
	}
}

func TestWeightsOutliveEvictedGraphs(t *testing.T) {
	model := openAt(t, tinyPath)
	batch := []training.Example{{Prompt: "It is", Answer: " red"}}
	train := func() []byte {
		run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2}})
		step(t, run, batch, 1e-2)
		return adapterOf(t, run)
	}
	want := train()
	// Each alpha needs a graph of its own, and none of these has a backward pass.
	for alpha := range 110 {
		run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 1, Alpha: float64(1 + alpha)}})
		_, err := adapt(t, model, adapterOf(t, run)).Score(t.Context(), batch)
		check(t, err)
	}
	runtime.GC()
	if !bytes.Equal(train(), want) {
		t.Error("training differs once its graph has been evicted")
	}
}

// countdown is a context that is cancelled after it has been asked some times.
type countdown struct {
	context.Context
	left *int
}

func (c countdown) Err() error {
	if *c.left--; *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancellingMidwayLosesNothing(t *testing.T) {
	prompts := []ports.Prompt{{Text: "It is", MaxTokens: 6}, {Text: strings.Repeat("It is ", 150), MaxTokens: 3}}
	want, err := openAt(t, tinyPath).Generate(t.Context(), prompts)
	check(t, err)
	model := openAt(t, tinyPath)
	for patience := 0; ; patience++ {
		got, err := model.Generate(countdown{t.Context(), new(patience)}, prompts)
		if errors.Is(err, context.Canceled) {
			continue
		}
		check(t, err)
		if patience < 6 || !reflect.DeepEqual(got, want) {
			t.Errorf("after %d cancelled calls: %+v, want %+v", patience, got, want)
		}
		return
	}
}

func TestClose(t *testing.T) {
	model, batch := openAt(t, tinyPath), []training.Example{{Prompt: "It is", Answer: " red"}}
	run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 2, Alpha: 2}})
	step(t, run, batch, 1e-2)
	check(t, model.Close())
	_, err := adapt(t, model, adapterOf(t, run)).Score(t.Context(), batch)
	wantError(t, err, "model is closed")
	_, err = run.Step(t.Context(), batch, 1e-2)
	wantError(t, err, "model is closed")
	check(t, run.Close())
	_, err = run.Adapter()
	wantError(t, err, "training is closed")
}

func TestKernels(t *testing.T) {
	name, simd := Kernels()
	if !slices.Contains([]string{"avx512", "avx2", "neon", "scalar"}, name) || !simd && name != "scalar" {
		t.Errorf("Kernels() = %q, %v", name, simd)
	}
	if simd && runtime.GOARCH == "arm64" && name != "neon" {
		t.Errorf("every arm64 has NEON, but the kernels are %q", name)
	}
	t.Log(name, simd)
}
