package gomlx

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sbox/domain/training"
	"sbox/ports"
)

// A peftFolder is an exported adapter that a test can edit.
type peftFolder struct {
	config  map[string]any
	weights contents
	base    []byte
}

func exported(t *testing.T, model *Model, adapter []byte) *peftFolder {
	files, err := model.ExportPEFT(adapter, "someone/tiny")
	check(t, err)
	f := &peftFolder{weights: unpack(t, files["adapter_model.safetensors"]), base: files["sbox_base.json"]}
	check(t, json.Unmarshal(files["adapter_config.json"], &f.config))
	return f
}

func (f *peftFolder) write(t *testing.T) string {
	config, err := json.Marshal(f.config)
	check(t, err)
	dir := t.TempDir()
	for name, data := range map[string][]byte{"adapter_config.json": config, "adapter_model.safetensors": f.weights.bytes(t), "sbox_base.json": f.base} {
		if data != nil {
			check(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
		}
	}
	return dir
}

func TestPEFTSaysTheSameInManyWays(t *testing.T) {
	model, r := openAt(t, tinyPath), readReference(t, "tiny-gpt2")
	settings := training.LoRA{Rank: 4, Alpha: 8, Targets: []string{"c_proj"}, Layers: []int{1}}
	adapter := adapterOf(t, trained(t, model, ports.TrainingStart{LoRA: settings}, 3, 1e-2, red))
	want := r.logits(t, adapt(t, model, adapter))
	for name, options := range map[string]string{
		"as exported": `{}`,
		"layers":      `{"target_modules": ["c_proj"], "layers_to_transform": [1], "layers_pattern": "h"}`,
		"one layer":   `{"target_modules": ["c_proj"], "layers_to_transform": 1}`,
		"pattern":     `{"target_modules": ".*h\\.1\\..*c_proj"}`,
		"excluded":    `{"target_modules": "all-linear", "exclude_modules": ".*(h\\.0.*|c_attn|c_fc)"}`,
		"rslora":      `{"use_rslora": true, "lora_alpha": 4}`,
		"defaults":    `{"use_dora": false, "rank_pattern": {}, "modules_to_save": null, "init_lora_weights": "gaussian", "lora_dropout": 0.1}`,
	} {
		f := exported(t, model, adapter)
		check(t, json.Unmarshal([]byte(options), &f.config))
		f.base = nil
		imported, err := model.ImportPEFT(f.write(t), "/models/Tiny")
		if err != nil || !slices.Equal(r.logits(t, adapt(t, model, imported)), want) {
			t.Errorf("%s: other logits, or %v", name, err)
		}
	}
}

func TestBadPEFTFoldersAreNamed(t *testing.T) {
	model := openAt(t, tinyPath)
	adapter := adapterOf(t, begin(t, model, ports.TrainingStart{LoRA: smallLoRA}))
	set := func(name string, value any) func(*peftFolder) { return func(f *peftFolder) { f.config[name] = value } }
	for want, damage := range map[string]func(*peftFolder){
		"use_dora":           set("use_dora", true),
		"rank_pattern":       set("rank_pattern", map[string]int{"c_fc": 2}),
		"alpha_pattern":      set("alpha_pattern", map[string]int{"c_fc": 2}),
		"bias":               set("bias", "all"),
		"modules_to_save":    set("modules_to_save", []string{"lm_head"}),
		"pissa":              set("init_lora_weights", "pissa"),
		"a_future_option":    set("a_future_option", 1),
		"IA3":                set("peft_type", "IA3"),
		"SEQ_CLS":            set("task_type", "SEQ_CLS"),
		"selects none":       set("target_modules", []string{"q_proj"}),
		"regular expression": set("target_modules", "("),
		"must be a list":     set("target_modules", nil),
		"lora_alpha is null": set("lora_alpha", nil),
		"shape":              set("r", 8),
		someKey:              func(f *peftFolder) { delete(f.weights.tensors, someKey) },
		"lora_embedding_A":   func(f *peftFolder) { f.weights.tensors["wte.lora_embedding_A"] = f.weights.tensors[someKey] },
		"is damaged":         func(f *peftFolder) { f.base = []byte("{") },
		"upgrade":            func(f *peftFolder) { f.base = []byte(`{"format": "sbox-peft-base", "version": 2}`) },
		"someone/tiny-large": func(f *peftFolder) { f.base, f.config["base_model_name_or_path"] = nil, "someone/tiny-large" },
	} {
		f := exported(t, model, adapter)
		damage(f)
		_, err := model.ImportPEFT(f.write(t), "someone/tiny")
		if wantError(t, err, want); !errors.Is(err, ports.ErrBadAdapter) {
			t.Errorf("%v is not ErrBadAdapter", err)
		}
	}
	other := openAt(t, variant(t, editWeights(func(c contents) { c.tensors["transformer.ln_f.bias"].Values[0]++ })))
	_, err := other.ImportPEFT(exported(t, model, adapter).write(t), "")
	wantError(t, err, "base model "+model.Info().Weights[:12])
	_, err = model.ImportPEFT(t.TempDir(), "")
	wantError(t, err, "no adapter_config.json")
}
