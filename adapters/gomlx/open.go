package gomlx

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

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

// Open opens a Hugging Face folder. It checks the configuration, the tokenizer
// and every tensor's name, shape and size, but reads the weights only when they
// are first needed.
func Open(folder ports.ModelFolder) (_ *Model, err error) {
	load, err := readConfig(filepath.Join(folder.Path, configFile))
	if err != nil {
		return nil, err
	}
	words, err := openTokenizer(folder)
	if err != nil {
		return nil, err
	}
	weights, err := os.Open(filepath.Join(folder.Path, weightsFile))
	if err != nil {
		return nil, fmt.Errorf("open the model's weights: %w", err)
	}
	defer func() {
		if err != nil {
			_ = weights.Close() // It was only read, and err says more.
		}
	}()
	network, err := readNetwork(weights, load)
	if err != nil {
		return nil, err
	}
	shared, err := newBase(folder, network, words)
	if err != nil {
		return nil, err
	}
	return newModel(shared, weights), nil
}

// A family makes a network from its weights.
type family func(*layer.Loader) (layer.Network, error)

func readConfig(path string) (family, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("read the model's configuration: %w", err)
	}
	var kind struct {
		ModelType string `json:"model_type"`
	}
	if err := json.Unmarshal(data, &kind); err != nil {
		return nil, damaged(path, err)
	}
	switch kind.ModelType {
	case "gpt2":
		config, err := gpt2.ParseConfig(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		return func(from *layer.Loader) (layer.Network, error) { return gpt2.Load(config, from) }, nil
	default:
		return nil, fmt.Errorf(`%s: the model_type %q is not supported: use a model of type "gpt2"`, path, kind.ModelType)
	}
}

func readNetwork(weights *os.File, load family) (layer.Network, error) {
	blame := func(err error) error { return damaged(weights.Name(), err) }
	stat, err := weights.Stat()
	if err != nil {
		return nil, fmt.Errorf("open the model's weights: %w", err)
	}
	file, err := tensorfile.Open(weights, stat.Size())
	if err != nil {
		return nil, blame(err)
	}
	return load(layer.NewLoader(file, blame))
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; download or export the model again", path, err)
}

func newBase(folder ports.ModelFolder, network layer.Network, words tokenizer) (*base, error) {
	spec, wordFiles := network.Spec(), tokenizerFiles(folder)
	if size := words.bpe.Size(); size > spec.Vocabulary {
		return nil, damaged(filepath.Join(folder.Path, wordFiles[0]),
			fmt.Errorf("it has %d tokens, and the model of %s only %d", size, configFile, spec.Vocabulary))
	}
	b := &base{tokenizer: words, spec: spec, engine: engine.New(network)}
	var err error
	if b.adaptable.Weights, err = digest(folder, configFile, weightsFile); err != nil {
		return nil, err
	}
	if b.adaptable.Tokenizer, err = digest(folder, wordFiles...); err != nil {
		return nil, err
	}
	b.info = ports.ModelInfo{
		Family: spec.Family, Parameters: spec.Parameters, Context: spec.Context,
		Weights: b.adaptable.Weights, Tokenizer: b.adaptable.Tokenizer, Precision: "float32",
	}
	b.info.Kernels, _ = Kernels()
	b.info.Shape.Head = int64(spec.Head.In) * int64(spec.Head.Out)
	for _, p := range spec.Projections {
		b.info.Shape.Body += int64(p.In) * int64(p.Out)
		b.adaptable.Modules = append(b.adaptable.Modules, lora.Module{Name: p.Name, In: p.In, Out: p.Out})
	}
	return b, nil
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
	sum := sha256.Sum256(listing)
	return hex.EncodeToString(sum[:]), nil
}
