package gomlx

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/gpt2"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/ports"
)

const (
	configFile  = "config.json"
	weightsFile = "model.safetensors"
)

// Options say where and how a language model is held.
type Options struct {
	// Precision is that of the base model's matrices: "float32", which an empty
	// text also means, "bfloat16" or "int8". Adapters are always float32.
	Precision string
	// Device is "cpu", which an empty text also means, "cuda", or "auto" for CUDA if it can run the model.
	Device string
	// Plugins is a folder in which pip may have installed CUDA's PJRT plugin.
	Plugins string
	// Warn, if set, is told why "auto" has passed over a GPU.
	Warn func(string)
}

func (o Options) precision() string { return cmp.Or(o.Precision, "float32") }

// Open opens a Hugging Face folder. It checks the configuration, the tokenizer
// and every tensor's name, shape and size, but reads the weights only when they
// are first needed. An unknown precision or device fails with [ports.ErrInvalid].
func Open(folder ports.ModelFolder, options Options) (*Model, error) {
	on, err := choosePlace(options)
	if err != nil {
		return nil, err
	}
	return openOn(folder, on)
}

// openOn returns a model that owns a device, or else closes the device.
func openOn(folder ports.ModelFolder, on place) (_ *Model, err error) {
	defer func() {
		if err != nil {
			on.Close()
		}
	}()
	load, err := readConfig(filepath.Join(folder.Path, configFile))
	if err != nil {
		return nil, err
	}
	words, err := openTokenizer(folder)
	if err != nil {
		return nil, err
	}
	network, weights, err := openWeights(folder, load)
	if err != nil {
		return nil, err
	}
	shared, err := newBase(folder, network, words, on)
	if err != nil {
		_ = weights.Close() // It was only read, and err says more.
		return nil, err
	}
	return &Model{view: view{base: shared}, close: closer(shared.engine.Close, weights)}, nil
}

// A family makes a network from its weights.
type family func(*layer.Loader) (layer.Network, error)

// readModelType returns the contents of config.json, and the family that it names.
func readModelType(path string) (data []byte, modelType string, err error) {
	if data, err = os.ReadFile(path); err != nil {
		return nil, "", fmt.Errorf("read the model's configuration: %w", err)
	}
	var kind struct {
		ModelType string `json:"model_type"`
	}
	if err := json.Unmarshal(data, &kind); err != nil {
		return nil, "", damaged(path, err)
	}
	return data, kind.ModelType, nil
}

func readConfig(path string) (family, error) {
	data, modelType, err := readModelType(path)
	if err != nil {
		return nil, err
	}
	switch modelType {
	case "gpt2":
		config, err := gpt2.ParseConfig(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return func(from *layer.Loader) (layer.Network, error) { return gpt2.Load(config, from) }, nil
	default:
		return nil, fmt.Errorf(`%s: the model_type %q is not supported: use a model of type "gpt2"`, path, modelType)
	}
}

// openWeights returns a network, and the open file from which it will read.
func openWeights[N any](folder ports.ModelFolder, load func(*layer.Loader) (N, error)) (network N, _ *os.File, err error) {
	weights, err := os.Open(filepath.Join(folder.Path, weightsFile))
	if err != nil {
		return network, nil, fmt.Errorf("open the model's weights: %w", err)
	}
	defer func() {
		if err != nil {
			_ = weights.Close() // It was only read, and err says more.
		}
	}()
	blame := func(err error) error { return damaged(weights.Name(), err) }
	stat, err := weights.Stat()
	if err != nil {
		return network, nil, fmt.Errorf("open the model's weights: %w", err)
	}
	file, err := tensorfile.Open(weights, stat.Size())
	if err != nil {
		return network, nil, blame(err)
	}
	network, err = load(layer.NewLoader(file, blame))
	return network, weights, err
}

// closer returns a function that stops an engine and closes its file, once.
func closer(stop func(), weights *os.File) func() error {
	return sync.OnceValue(func() error {
		stop()
		return weights.Close()
	})
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; download or export the model again", path, err)
}

func newBase(folder ports.ModelFolder, network layer.Network, words tokenizer, on place) (*base, error) {
	spec, wordFiles := network.Spec(), tokenizerFiles(folder)
	if err := checkVocabulary(filepath.Join(folder.Path, wordFiles[0]), words.bpe.Size(), spec.Vocabulary); err != nil {
		return nil, err
	}
	b := &base{tokenizer: words, spec: spec, engine: engine.New(network, on.Device)}
	var err error
	if b.adaptable.Weights, b.adaptable.Tokenizer, err = digests(folder, wordFiles...); err != nil {
		return nil, err
	}
	b.info = ports.ModelInfo{
		Family: spec.Family, Parameters: spec.Parameters, Context: spec.Context,
		Weights: b.adaptable.Weights, Tokenizer: b.adaptable.Tokenizer,
	}
	describe(&b.info, on, spec.Projections)
	b.info.Shape.Head = int64(spec.Head.In) * int64(spec.Head.Out)
	for _, p := range spec.Projections {
		b.adaptable.Modules = append(b.adaptable.Modules, lora.Module{Name: p.Name, In: p.In, Out: p.Out, FanIn: p.Layout == device.InOut})
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Weights)) {
		dims := append([]int{1}, spec.Weights[name].Dims...)
		b.adaptable.Tensors = append(b.adaptable.Tensors, lora.Tensor{Name: name, Rows: dims[len(dims)-2], Columns: dims[len(dims)-1]})
	}
	return b, nil
}

func checkVocabulary(path string, tokens, rows int) error {
	if tokens > rows {
		return damaged(path, fmt.Errorf("it has %d tokens, and the model of %s only %d", tokens, configFile, rows))
	}
	return nil
}

// describe adds the size of the blocks, and what computes them.
func describe(info *ports.ModelInfo, on place, projections []*layer.Linear) {
	info.Precision, info.Device, info.Kernels = on.precision, on.name, on.kernels
	for _, p := range projections {
		info.Shape.Body += int64(p.In) * int64(p.Out)
	}
}

// digests identifies a folder's network, and its tokenizer of the named files.
func digests(folder ports.ModelFolder, wordFiles ...string) (weights, words string, err error) {
	weights, weightsErr := digest(folder, configFile, weightsFile)
	words, wordsErr := digest(folder, wordFiles...)
	return weights, words, cmp.Or(weightsErr, wordsErr)
}

// digest returns the SHA-256 of what sha256sum prints for the files.
func digest(folder ports.ModelFolder, names ...string) (string, error) {
	var listing []byte
	for _, name := range names {
		if folder.SHA256[name] == "" {
			return "", fmt.Errorf("open the model in %s: no SHA-256 was given for %s", folder.Path, name)
		}
		listing = fmt.Appendf(listing, "%s  %s\n", folder.SHA256[name], name)
	}
	return sha256Of(listing), nil
}

func sha256Of(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
