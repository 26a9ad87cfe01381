package gomlx

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/adapters/hub"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest"
)

var checkpoints = []string{"nanochat-2025-10", "nanochat-2026-01", "nanochat-2026-07", "nanogpt"}

// checkpointAt returns the path of an edited copy of a reference checkpoint, with a tokenizer beside it.
func checkpointAt(t *testing.T, name string, edits ...edit) string {
	return variantOf(t, checkpointPath+name, append([]edit{put(pickleFile, string(read(t, checkpointPath, "nanochat-tokenizer", pickleFile)))}, edits...)...)
}

func put(name, text string) edit {
	return func(_ *testing.T, files map[string][]byte) { files[name] = []byte(text) }
}

func rewrite(name, old, text string) edit {
	return func(t *testing.T, files map[string][]byte) {
		if !bytes.Contains(files[name], []byte(old)) {
			t.Fatalf("%s has no %q", name, old)
		}
		files[name] = bytes.Replace(files[name], []byte(old), []byte(text), 1)
	}
}

type upstreamCase struct {
	IDs, Argmax, Positions []int
	Logits                 [][]float32
}

func upstreamCases(t *testing.T, name string) []upstreamCase {
	var file struct{ Cases []upstreamCase }
	if check(t, json.Unmarshal(read(t, checkpointPath, name, "expected.json"), &file)); len(file.Cases) == 0 {
		t.Fatal("there are no cases")
	}
	return file.Cases
}

// logitsOf gives the model so many tokens at a time.
func logitsOf(t *testing.T, v *view, ids []int, stride int) [][]float32 {
	tree, rows := &trie.Trie{}, make([][]float32, len(ids))
	check(t, v.engine.Take(t.Context(), v.adapter, func(turn *engine.Turn) (err error) {
		for from := 0; from < len(ids) && err == nil; from += stride {
			path := tree.Insert(ids[:min(len(ids), from+stride)])
			err = turn.Predict(t.Context(), tree, path[from:], func(i int, next engine.Distribution) { rows[from+i] = slices.Clone(next.Logits) })
		}
		return err
	}))
	return rows
}

func TestCheckpointsMatchUpstream(t *testing.T) {
	checkCheckpoints(t, func(t *testing.T, path string) *Model { return openAt(t, path) })
}

func checkCheckpoints(t *testing.T, open func(*testing.T, string) *Model) {
	for _, name := range checkpoints {
		t.Run(name, func(t *testing.T) {
			model := open(t, checkpointAt(t, name))
			for _, c := range upstreamCases(t, name) {
				for how, stride := range map[string]int{"in one pass": len(c.IDs), "from the cache": 1} {
					rows := logitsOf(t, &model.view, c.IDs, stride)
					for i, position := range c.Positions {
						wantClose(t, how, rows[position], c.Logits[i], 2e-4)
					}
					for position, row := range rows {
						if got := likeliest(row); got != c.Argmax[position] {
							t.Errorf("%s, position %d gives %d, want %d", how, position, got, c.Argmax[position])
						}
					}
				}
				checkUncachedLoss(t, model, c)
			}
		})
	}
}

// checkUncachedLoss holds a training's pass, which has no cache, against upstream's logits.
func checkUncachedLoss(t *testing.T, model *Model, c upstreamCase) {
	run := begin(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 1, Alpha: 1}}).(*learner)
	for i, position := range c.Positions {
		var total float64
		for _, logit := range c.Logits[i] {
			total += math.Exp(float64(logit))
		}
		tree := &trie.Trie{}
		target := engine.Target{Node: tree.Insert(c.IDs)[position], Token: 11, Weight: 1}
		check(t, model.engine.Take(t.Context(), run.state.Adapter, func(turn *engine.Turn) error {
			loss, err := turn.Gradient(t.Context(), tree, []engine.Target{target}, false, run.gradient)
			wantClose(t, "with no cache", []float32{float32(loss)}, []float32{float32(math.Log(total)) - c.Logits[i][11]}, 2e-4)
			return err
		}))
	}
}

func everyFamily(t *testing.T, test func(*testing.T, *Model)) {
	t.Run("llama", func(t *testing.T) { test(t, openAt(t, llamaPath)) })
	for _, name := range checkpoints {
		t.Run(name, func(t *testing.T) { test(t, openAt(t, checkpointAt(t, name))) })
	}
}

func TestEveryFamilyKeepsTheContracts(t *testing.T) {
	t.Run("llama", func(t *testing.T) {
		model := openAt(t, llamaPath)
		portstest.Tokenizer(t, model)
		portstest.Generator(t, model)
		portstest.Scorer(t, model)
	})
	everyFamily(t, func(t *testing.T, model *Model) {
		example := training.Example{Prompt: "Hue?", Answer: " teal", End: true}
		run := trained(t, model, ports.TrainingStart{LoRA: training.LoRA{Rank: 8, Alpha: 16}}, 60, 5e-3, example)
		got, err := adapt(t, model, adapterOf(t, run)).Generate(t.Context(), []ports.Prompt{{Text: example.Prompt, MaxTokens: 8}})
		if err != nil || got[0].Text != example.Answer || got[0].Finish != ports.FinishEnd {
			t.Errorf("after training it writes %+v, %v", got, err)
		}
	})
}

func TestEveryFamilysGradientIsItsSlope(t *testing.T) {
	batch := []training.Example{{Prompt: "The color of the stone,", Answer: " which is in the river, is teal"}}
	everyFamily(t, func(t *testing.T, model *Model) {
		for _, settings := range []training.LoRA{{Rank: 4, Alpha: 4}, {Full: true}} {
			run := trained(t, model, ports.TrainingStart{LoRA: settings}, 1, 1e-3, batch...).(*learner)
			_, err := run.differentiate(t.Context(), batch)
			check(t, err)
			gradient, start := slices.Clone(run.gradient), slices.Clone(run.state.Values)
			var length float64
			for _, g := range gradient {
				length = math.Hypot(length, float64(g))
			}
			lossAt := func(distance float64) float64 {
				for i, g := range gradient {
					run.state.Values[i] = start[i] + float32(distance/length)*g
				}
				loss, err := run.differentiate(t.Context(), batch)
				check(t, err)
				return loss
			}
			distance := 0.002 / length
			if slope := (lossAt(distance) - lossAt(-distance)) / (2 * distance); !(math.Abs(slope/length-1) < 0.01) {
				t.Errorf("with %+v the slope is %g, and the gradient's length %g", settings, slope, length)
			}
		}
	})
}

func TestOverridesChangeTheModelAndItsIdentity(t *testing.T) {
	const name = "nanochat-2026-01"
	c := upstreamCases(t, name)[0]
	usual, capped := openAt(t, checkpointAt(t, name)), openAt(t, checkpointAt(t, name, put(overridesFile, `{"softcap": 20}`)))
	var want []float32
	for _, logit := range c.Logits[0] {
		want = append(want, float32(20*math.Tanh(15*math.Atanh(float64(logit)/15)/20)))
	}
	wantClose(t, "logits", logitsOf(t, &capped.view, c.IDs, len(c.IDs))[c.Positions[0]], want, 1e-3)
	if usual.Info().Weights == capped.Info().Weights {
		t.Error("the two have one digest")
	}
}

func TestOtherFamiliesNameTheFault(t *testing.T) {
	const weights, meta, index, shard = "model_000010.pt", "meta_000010.json", "model.safetensors.index.json", "model-00002-of-00002.safetensors"
	nanochat := func(edits ...edit) string { return checkpointAt(t, "nanochat-2026-07", edits...) }
	for want, path := range map[string]string{
		"cut short":                  nanochat(cut(weights, 500_000)),
		"its checksum":               nanochat(func(_ *testing.T, files map[string][]byte) { files[weights][500_000] ^= 1 }),
		"not on the list":            nanochat(rewrite(weights, "collections\nOrderedDict", "subprocess\ncheck_output")),
		`"bigram_gate.weigh"`:        nanochat(rewrite(weights, "smear_gate.weight", "bigram_gate.weigh"), rewrite(weights, "smear_lambda", "smear_lambdb"), rewrite(weights, "backout_lambda", "cackout_lambda")),
		"architecture is not known":  nanochat(remove(meta)),
		"n_layer":                    nanochat(rewrite(meta, `"n_layer": 4`, `"n_layer": 0`)),
		"where [500 16777216] was":   checkpointAt(t, "nanochat-2025-10", put(meta, `{"model_config": {"sequence_len": 9, "vocab_size": 500, "n_layer": 4, "n_head": 32768, "n_kv_head": 1, "n_embd": 16777216}}`)),
		"500 tokens, and the model":  nanochat(rewrite(meta, `"vocab_size": 500`, `"vocab_size": 501`)),
		"window_pattern":             nanochat(rewrite(meta, `"window_pattern": "S`, `"window_pattern": "X`)),
		"sbox.json: it takes":        nanochat(put(overridesFile, `{"cap": 20}`)),
		"copy it beside":             nanochat(remove(pickleFile)),
		"cut short or malformed":     nanochat(cut(pickleFile, 900)),
		"names it":                   variantOf(t, llamaPath, remove(shard)),
		"beside it":                  variantOf(t, llamaPath, rewrite(index, shard, "../x.safetensors")),
		shard + ": the file is cut":  variantOf(t, llamaPath, cut(shard, 9000)),
		"in another shard too":       variantOf(t, llamaPath, put(shard, string(read(t, llamaPath, "model-00001-of-00002.safetensors")))),
		`rope_type "yarn"`:           variantOf(t, llamaPath, rewrite(configFile, "llama3", "yarn")),
		"k_proj.bias\" has no place": variantOf(t, llamaPath, configure("attention_bias", false)),
		`"qwen2" is not supported`:   variantOf(t, llamaPath, configure("model_type", "qwen2")),
	} {
		folder, err := hub.New(hub.Options{Getenv: func(string) string { return "" }}).Model(t.Context(), path)
		if err == nil {
			_, err = Open(folder, Options{})
		}
		wantError(t, err, want)
	}
}

func TestNanochatsOwnFoldersAreFound(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "chatsft_checkpoints", "d4")
	check(t, os.CopyFS(dir, os.DirFS(checkpointPath+"nanochat-2026-07")))
	check(t, os.CopyFS(filepath.Join(home, "tokenizer"), os.DirFS(checkpointPath+"nanochat-tokenizer")))
	check(t, os.WriteFile(filepath.Join(dir, "model_000009.pt"), nil, 0o600))
	want := openAt(t, checkpointAt(t, "nanochat-2026-07")).Info()
	for _, source := range []string{dir, filepath.Join(dir, "model_000010.pt")} {
		if got := openAt(t, source).Info(); got != want || !strings.HasPrefix(got.Family, "nanochat") {
			t.Errorf("%s is %+v, want %+v", source, got, want)
		}
	}
}
