package lora

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/domain/training"
)

// The files of an adapter's folder. PEFT's own hold no digest of the base, so ours stands beside them.
const (
	PEFTConfig  = "adapter_config.json"
	PEFTWeights = "adapter_model.safetensors"
	PEFTBase    = "sbox_base.json"

	baseFormat = "sbox-peft-base"
)

type baseFile struct {
	Format    string `json:"format"`
	Version   int    `json:"version"`
	Weights   string `json:"base_sha256"`
	Tokenizer string `json:"tokenizer_sha256"`
}

// EncodePEFT returns the files of an adapter's folder, by name. Source names the base.
func (b Base) EncodePEFT(a Adapter, source string) (map[string][]byte, error) {
	if a.Rank == 0 {
		return nil, errors.New("it is a full fine-tuning, and PEFT's format holds only a LoRA")
	}
	targets := a.targets
	if len(a.layers) > 0 {
		targets = nil
		for _, m := range a.Modules {
			targets = append(targets, m.Name)
		}
	}
	config, configErr := json.MarshalIndent(map[string]any{
		"peft_type": "LORA", "task_type": "CAUSAL_LM", "base_model_name_or_path": source, "inference_mode": true,
		"r": a.Rank, "lora_alpha": a.Alpha, "lora_dropout": 0, "bias": "none", "target_modules": targets, "fan_in_fan_out": a.Modules[0].FanIn,
	}, "", "  ")
	base, baseErr := json.MarshalIndent(baseFile{baseFormat, formatVersion, b.Weights, b.Tokenizer}, "", "  ")
	weights, err := encode(a.Layout, map[string]string{"format": "pt"}, map[string][]float32{"": a.Values})
	return map[string][]byte{PEFTConfig: append(config, '\n'), PEFTBase: append(base, '\n'), PEFTWeights: weights}, errors.Join(configErr, baseErr, err)
}

// peftConfig has the options that are understood.
type peftConfig struct {
	Type    string          `json:"peft_type"`
	Task    string          `json:"task_type"`
	Base    string          `json:"base_model_name_or_path"`
	Rank    int             `json:"r"`
	Alpha   float64         `json:"lora_alpha"`
	RSLoRA  bool            `json:"use_rslora"`
	Targets json.RawMessage `json:"target_modules"`
	Exclude json.RawMessage `json:"exclude_modules"`
	Layers  json.RawMessage `json:"layers_to_transform"`
}

var (
	// harmless are the options that are understood, or that change nothing in a trained adapter's output.
	harmless = strings.Fields(`peft_type task_type base_model_name_or_path r lora_alpha use_rslora target_modules exclude_modules
		layers_to_transform layers_pattern fan_in_fan_out lora_dropout inference_mode revision auto_mapping peft_version
		megatron_core qalora_group_size eva_config runtime_config ensure_weight_tying`)
	// plainStarts are the initialisations that leave the base's weights as they are.
	plainStarts = []string{`true`, `false`, `"gaussian"`, `"eva"`, `"orthogonal"`}
	switchedOff = []string{`null`, `false`, `{}`, `[]`, `""`, `"none"`}
)

// DecodePEFT reads an adapter's folder. If that has no digests, it must name the same base
// as source does, unless either name is empty.
func (b Base) DecodePEFT(files map[string][]byte, source string) (Adapter, error) {
	config, err := parsePEFTConfig(files[PEFTConfig])
	if err != nil {
		return Adapter{}, fmt.Errorf("%s: %w", PEFTConfig, err)
	}
	if err := b.checkBase(files[PEFTBase], config.Base, source); err != nil {
		return Adapter{}, err
	}
	layout, err := b.resolvePEFT(config)
	if err != nil {
		return Adapter{}, fmt.Errorf("%s: %w", PEFTConfig, err)
	}
	file, err := tensorfile.Open(bytes.NewReader(files[PEFTWeights]), int64(len(files[PEFTWeights])))
	var values [][]float32
	if err == nil {
		values, err = decode(file, layout, "")
	}
	if err != nil {
		return Adapter{}, fmt.Errorf("%s: %w", PEFTWeights, err)
	}
	return Adapter{Layout: layout, Values: values[0]}, nil
}

// parsePEFTConfig refuses any option that is on and not known, since it may change what the adapter computes.
func parsePEFTConfig(data []byte) (peftConfig, error) {
	config := peftConfig{Rank: 8, Alpha: 8}
	var options map[string]any
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if err := json.Unmarshal(data, &options); err != nil {
		return config, err
	}
	// One that is left out has PEFT's default, but PEFT cannot load a null.
	for _, name := range []string{"r", "lora_alpha"} {
		if value, given := options[name]; given && value == nil {
			return config, fmt.Errorf("%s is null, and must be a number", name)
		}
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return config, err
	}
	if config.Type != "LORA" || config.Task != "" && config.Task != "CAUSAL_LM" {
		return config, fmt.Errorf(`the peft_type %q with the task_type %q is not supported: use a "LORA" for a "CAUSAL_LM"`, config.Type, config.Task)
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		value, _ := json.Marshal(options[name]) // It was JSON a moment ago.
		if !slices.Contains(harmless, name) && !slices.Contains(switchedOff, string(value)) && (name != "init_lora_weights" || !slices.Contains(plainStarts, string(value))) {
			return config, fmt.Errorf("%s = %.60s is not supported: use a plain LoRA", name, value)
		}
	}
	return config, nil
}

func (b Base) checkBase(data []byte, named, source string) error {
	if data == nil {
		// "gpt2" is "openai-community/gpt2", which a cache keeps in "models--openai-community--gpt2".
		same := func(a, b string) bool {
			name := strings.ToLower(path.Base(strings.Split(a, "@")[0]))
			return strings.ToLower(path.Base(b)) == name || strings.Contains(strings.ToLower(b), "--"+name+"/snapshots/")
		}
		if named != "" && source != "" && !same(source, named) && !same(named, source) {
			return fmt.Errorf("it was made for the base model %q, not %q: use that model or, if the two are the same, --trust-base", named, source)
		}
		return nil
	}
	var base baseFile
	switch err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &base); {
	case err != nil || base.Format != baseFormat || base.Version < 1:
		return fmt.Errorf("%s is damaged: export the adapter again", PEFTBase)
	case base.Version > formatVersion:
		return fmt.Errorf("the version of %s is %d, and this sbox reads up to %d: upgrade sbox", PEFTBase, base.Version, formatVersion)
	}
	return b.madeFor(base.Weights, base.Tokenizer)
}

func (b Base) resolvePEFT(config peftConfig) (Layout, error) {
	targeted, err := selector(config.Targets)
	if err != nil || targeted == nil {
		return Layout{}, errors.Join(errors.New("target_modules must be a list of names or a regular expression"), err)
	}
	excluded, err := selector(config.Exclude)
	if err != nil {
		return Layout{}, fmt.Errorf("exclude_modules: %w", err)
	}
	var layers []int
	if raw := config.Layers; raw != nil && json.Unmarshal(raw, &layers) != nil && json.Unmarshal(slices.Concat([]byte("["), raw, []byte("]")), &layers) != nil {
		return Layout{}, errors.New("layers_to_transform must be a number or a list of numbers")
	}
	settings := training.LoRA{Rank: config.Rank, Alpha: config.Alpha}
	if config.RSLoRA {
		settings.Alpha *= math.Sqrt(float64(config.Rank))
	}
	for _, m := range b.Modules {
		if targeted(m.Name) && (excluded == nil || !excluded(m.Name)) && (len(layers) == 0 || slices.Contains(layers, layerOf(m.Name))) {
			settings.Targets = append(settings.Targets, m.Name)
		}
	}
	if len(settings.Targets) == 0 {
		return Layout{}, fmt.Errorf("target_modules selects none of this model's %s: use the model that the adapter was made for", strings.Join(b.kinds(), ", "))
	}
	return b.Resolve(settings)
}

// selector reads a list of suffixes, or a regular expression for a module's whole path. It is nil for neither.
func selector(raw json.RawMessage) (func(module string) bool, error) {
	var suffixes []string
	var pattern string
	switch {
	case raw == nil || string(raw) == "null":
		return nil, nil
	case json.Unmarshal(raw, &suffixes) == nil:
		return func(module string) bool {
			return slices.ContainsFunc(suffixes, func(suffix string) bool { return matches(module, suffix) })
		}, nil
	}
	if err := json.Unmarshal(raw, &pattern); err != nil {
		return nil, err
	}
	if strings.EqualFold(pattern, "all-linear") {
		pattern = ".*"
	}
	whole, err := regexp.Compile("^(?:" + pattern + ")$")
	if err != nil {
		return nil, err
	}
	return whole.MatchString, nil
}
