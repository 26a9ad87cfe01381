package gomlx

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"sbox/adapters/gomlx/internal/chat"
	"sbox/adapters/gomlx/internal/gpt2"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/llama"
	"sbox/adapters/gomlx/internal/nanochat"
	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/adapters/internal/bpe"
	"sbox/adapters/internal/pickle"
	"sbox/ports"
)

const (
	configFile      = "config.json"
	weightsFile     = "model.safetensors"
	templateFile    = "chat_template.jinja"
	checkpointFiles = "*.pt"
	metaFiles       = "meta_*.json"
	overridesFile   = "sbox.json"
)

// makings are what a model's files hold.
type makings struct {
	network layer.Network
	words   *bpe.Tokenizer
	// format is called only for a conversation, so that a bad template spoils nothing else.
	format func() (chat.Format, error)
	// The files that identify the weights, and the tokenizer.
	weightFiles, wordFiles []string
}

func noFormat() (chat.Format, error) { return nil, errors.New("it has no chat template") }

// readModelType returns the contents of config.json, and the family that it names.
func readModelType(path string) (data []byte, modelType string, err error) {
	if data, err = readWhole(path); err != nil {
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

// A family makes a network from its weights.
type family func(*layer.Loader) (layer.Network, error)

func parseFamily(data []byte, modelType string) (family, error) {
	switch modelType {
	case "gpt2":
		config, err := gpt2.ParseConfig(data)
		return func(from *layer.Loader) (layer.Network, error) { return gpt2.Load(config, from) }, err
	case "llama":
		config, err := llama.ParseConfig(data)
		return func(from *layer.Loader) (layer.Network, error) { return llama.Load(config, from) }, err
	default:
		return nil, fmt.Errorf(`the model_type %.40q is not supported: use a model of type "gpt2" or "llama", or reach this one through a server`, modelType)
	}
}

func readTransformers(folder ports.ModelFolder, files *openFiles) (m makings, err error) {
	path := filepath.Join(folder.Path, configFile)
	data, modelType, err := readModelType(path)
	if err != nil {
		return m, err
	}
	load, err := parseFamily(data, modelType)
	if err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	if m.words, m.wordFiles, err = openTokenizer(folder); err != nil {
		return m, err
	}
	shards := filesLike(folder, "*.safetensors")
	if len(shards) == 0 {
		shards = []string{weightsFile}
	}
	from, err := files.loader(folder, shards, tensorfile.Open)
	if err != nil {
		return m, err
	}
	m.weightFiles, m.wordFiles = append([]string{configFile}, shards...), slices.Concat(m.wordFiles, filesLike(folder, tokenizerConfigFile), filesLike(folder, templateFile))
	words := m.words
	m.format = func() (chat.Format, error) {
		config, configErr := readListed(folder, tokenizerConfigFile)
		source, sourceErr := readListed(folder, templateFile)
		if err := cmp.Or(configErr, sourceErr); err != nil {
			return nil, err
		}
		return chat.NewTemplate(words, config, source)
	}
	m.network, err = load(from)
	return m, err
}

// readCheckpoint reads nanochat's if it has a meta file, and else build-nanogpt's.
func readCheckpoint(folder ports.ModelFolder, files *openFiles) (m makings, err error) {
	var root any
	m.weightFiles = filesLike(folder, checkpointFiles)[:1]
	from, err := files.loader(folder, m.weightFiles, func(source io.ReaderAt, size int64) (file *tensorfile.File, err error) {
		file, root, err = tensorfile.OpenTorch(source, size)
		return file, err
	})
	if err != nil {
		return m, err
	}
	path, config, meta := filepath.Join(folder.Path, m.weightFiles[0]), pickle.Get(root, "config"), filesLike(folder, metaFiles)
	if len(meta) == 0 && pickle.Get(config, "block_size") == nil {
		return m, fmt.Errorf("%s: its architecture is not known: it has neither build-nanogpt's config within it, nor nanochat's meta_STEP.json beside it", path)
	}
	if m.words, m.wordFiles, err = openTokenizer(folder); err != nil {
		return m, err
	}
	if len(meta) > 0 {
		return m, m.takeNanochat(folder, meta[0], from)
	}
	end, ok := m.words.Special(bpe.EndOfText)
	if !ok {
		end = m.words.Size() - 1
	}
	nano, err := gpt2.NanoConfig(func(name string) int {
		value, _ := pickle.Get(config, name).(int64)
		return int(min(value, math.MaxInt32))
	}, end)
	if tooMany := checkVocabulary(filepath.Join(folder.Path, m.wordFiles[0]), m.words.Size(), nano.Vocabulary); tooMany != nil && nano.Vocabulary > 0 {
		return m, tooMany
	} else if err != nil {
		return m, fmt.Errorf("%s: %w", path, err)
	}
	m.format = noFormat
	m.network, err = gpt2.Load(nano, from)
	return m, err
}

func (m *makings) takeNanochat(folder ports.ModelFolder, metaFile string, from *layer.Loader) error {
	meta, metaErr := readListed(folder, metaFile)
	overrides, overridesErr := readListed(folder, overridesFile)
	if err := cmp.Or(metaErr, overridesErr); err != nil {
		return err
	}
	config, err := nanochat.ParseConfig(meta)
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(folder.Path, metaFile), err)
	}
	if overrides != nil {
		if err := config.Override(overrides); err != nil {
			return fmt.Errorf("%s: %w", filepath.Join(folder.Path, overridesFile), err)
		}
	}
	format, err := chat.NewNanochat(m.words)
	if err == nil && m.words.Size() != config.Vocabulary {
		err = fmt.Errorf("it has %d tokens, and the model %d; put the model's own tokenizer beside its weights", m.words.Size(), config.Vocabulary)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", filepath.Join(folder.Path, m.wordFiles[0]), err)
	}
	m.words.Prefix, m.format = []int{format.Start()}, func() (chat.Format, error) { return format, nil }
	m.weightFiles = slices.Concat(m.weightFiles, []string{metaFile}, filesLike(folder, overridesFile))
	m.network, err = nanochat.Load(config, []int{format.Start(), format.End()}, from)
	return err
}
