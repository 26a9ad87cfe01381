//go:build real

package gomlx

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/gpt2"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/domain/training"
	"sbox/ports"
)

// openPlugged opens a model on the plugin that SBOX_PJRT_PLUGIN names, for a GPU or for the CPU.
func openPlugged(t testing.TB, path, precision string) *Model {
	t.Helper()
	plugin := os.Getenv("SBOX_PJRT_PLUGIN")
	if plugin == "" {
		t.Skip("SBOX_PJRT_PLUGIN does not name a plugin")
	}
	on, err := onPlugin(plugin, precision)
	check(t, err)
	model, err := openOn(folderAt(t, path), on)
	check(t, err)
	t.Cleanup(func() { check(t, model.Close()) })
	return model
}

func TestRealPluginKeepsTheContracts(t *testing.T) {
	for _, precision := range []string{"float32", "bfloat16"} {
		t.Run(precision, func(t *testing.T) { checkContracts(t, openPlugged(t, tinyPath, precision)) })
	}
}

func TestRealPluginMatchesTheTinyReferences(t *testing.T) {
	model, r := openPlugged(t, tinyPath, "float32"), readReference(t, "tiny-gpt2")
	checkInference(t, model, r, 1e-4)
	checkAdapters(t, model, r)
}

func TestRealPluginRunsEveryFamily(t *testing.T) {
	open := func(t *testing.T, path string) *Model { return openPlugged(t, path, "float32") }
	checkTinyModels(t, open)
	checkCheckpoints(t, open)
}

func TestRealPluginPretrains(t *testing.T) {
	p, plugged := pretrain(t, recipeOf(2, 16, 12)), openPlugged(t, tinyPath, "float32")
	config, err := gpt2.ParseConfig(p.files[configFile])
	check(t, err)
	network, err := gpt2.Load(config, layer.Blank())
	check(t, err)
	// The plugged model owns the device, and closes it.
	own := p.engine
	defer func() { p.engine = own }()
	p.engine, p.parts = engine.New(network, plugged.engine.Device), nil
	checkPretraining(t, p)
}

func TestRealPluginGivesTheSameBitsSideBySide(t *testing.T) {
	checkSideBySide(t, func() *Model { return openPlugged(t, tinyPath, "float32") })
}

func TestRealPluginMatchesGPT2References(t *testing.T) {
	model := openPlugged(t, realPath(t), "float32")
	checkInference(t, model, readReference(t, "gpt2"), 1e-3)
	checkRealTraining(t, model, "gpt2")
}

// SBOX_PJRT_MODEL may name another model's folder than the tiny one's.
func TestRealPluginAgreesWithTheCPU(t *testing.T) {
	path := tinyPath
	if other := os.Getenv("SBOX_PJRT_MODEL"); other != "" {
		path = other
	}
	for _, precision := range []string{"float32", "bfloat16"} {
		plugged, cpu := openPlugged(t, path, precision), openIn(t, path, precision)
		random := rand.New(rand.NewPCG(1, 1))
		// Together these fill the cache, and take several passes.
		long := []training.Example{red, blue}
		for range 3 {
			long = append(long, training.Example{Prompt: "Count:", Answer: words(cpu, random, 1000)})
		}
		wantClose(t, precision+" scores", logProbs(t, plugged, long), logProbs(t, cpu, long), 1e-3)

		for name, start := range map[string]ports.TrainingStart{
			"full":     {LoRA: training.LoRA{Full: true}},
			"whitened": {LoRA: smallLoRA, Optimizer: training.Optimizer{Whiten: 2}, Sample: []training.Example{red, blue}},
		} {
			name = fmt.Sprint(precision, " ", name)
			fresh := func(m *Model) []float32 { return begin(t, m, start).(*learner).state.Values }
			wantClose(t, name+" start", fresh(plugged), fresh(cpu), 1e-4)
			start.Adapter = adapterOf(t, trained(t, cpu, start, 2, 1e-4, red, blue))
			wantLoss, want := lossAndGradient(t, begin(t, cpu, start), red, blue, anchored)
			loss, got := lossAndGradient(t, begin(t, plugged, start), red, blue, anchored)
			wantClose(t, name+" loss", []float32{float32(loss)}, []float32{float32(wantLoss)}, 1e-4)
			wantClose(t, name+" gradient", got, want, 1e-3*float64(slices.Max(want)))
		}
	}
}

func logProbs(t *testing.T, model ports.Scorer, examples []training.Example) (all []float32) {
	t.Helper()
	likelihoods, err := model.Score(t.Context(), examples)
	check(t, err)
	for _, likelihood := range likelihoods {
		for _, target := range likelihood.Targets {
			all = append(all, float32(target.LogProb))
		}
	}
	return all
}

func TestRealPluginForgetsAnOverflow(t *testing.T) {
	model := openPlugged(t, tinyPath, "float32")
	want := logProbs(t, model, []training.Example{red})
	file := unpack(t, adapterOf(t, begin(t, model, ports.TrainingStart{LoRA: smallLoRA})))
	for _, tensor := range file.tensors {
		for i := range tensor.Values {
			tensor.Values[i] = math.MaxFloat32
		}
	}
	_, err := adapt(t, model, file.bytes(t)).Score(t.Context(), []training.Example{{Answer: words(model, rand.New(rand.NewPCG(1, 1)), 200)}})
	wantError(t, err, "not finite")
	wantClose(t, "the next score", logProbs(t, model, []training.Example{red}), want, 0)
}
