package gomlx

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/ports"
)

// Options say where and how a language model is held.
type Options struct {
	// Precision is that of the base model's matrices: "float32", which an empty
	// text also means, "bfloat16" or "int8". Adapters are always float32.
	Precision string
	// Device is "cpu", which an empty text also means, "cuda", or "auto" for CUDA if it can run the model.
	Device string
	// Chat has each prompt put to the model as a user's message, and each answer taught as the reply.
	Chat bool
	// Plugins is a folder in which pip may have installed CUDA's PJRT plugin.
	Plugins string
	// Warn, if set, is told why "auto" has passed over a GPU.
	Warn func(string)
}

func (o Options) precision() string { return cmp.Or(o.Precision, "float32") }

// Open opens a folder of Transformers', or a checkpoint of nanochat or build-nanogpt. It checks the configuration, the tokenizer
// and every tensor's name, shape and size, but reads the weights only when they
// are first needed. An unknown precision or device fails with [ports.ErrInvalid].
func Open(folder ports.ModelFolder, options Options) (*Model, error) {
	on, err := choosePlace(options)
	if err != nil {
		return nil, err
	}
	model, err := openOn(folder, on)
	if err == nil && options.Chat {
		if model.info.Chat = true; model.chatErr() != nil {
			return nil, errors.Join(model.chatErr(), model.Close())
		}
	}
	return model, err
}

// openOn returns a model that owns a device, or else closes the device.
func openOn(folder ports.ModelFolder, on place) (*Model, error) {
	read := readTransformers
	if len(filesLike(folder, checkpointFiles)) > 0 {
		read = readCheckpoint
	}
	var files openFiles
	found, err := read(folder, &files)
	var shared *base
	if err == nil {
		shared, err = found.identify(folder, on)
	}
	if err != nil {
		on.Close()
		_ = files.Close() // They were only read, and err says more.
		return nil, err
	}
	return &Model{view: view{base: shared}, close: closer(shared.engine.Close, files)}, nil
}

// closer returns a function that stops an engine and closes its files, once.
func closer(stop func(), weights openFiles) func() error {
	return sync.OnceValue(func() error {
		stop()
		return weights.Close()
	})
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; download or export the model again", path, err)
}

func (c makings) identify(folder ports.ModelFolder, on place) (*base, error) {
	if err := checkVocabulary(filepath.Join(folder.Path, c.wordFiles[0]), c.words.Size(), c.network.Spec().Vocabulary); err != nil {
		return nil, err
	}
	weights, weightsErr := digest(folder, c.weightFiles...)
	words, wordsErr := digest(folder, c.wordFiles...)
	if err := cmp.Or(weightsErr, wordsErr); err != nil {
		return nil, err
	}
	return newBase(c, on, weights, words), nil
}

// newBase takes the digests of the weights and of the tokenizer.
func newBase(c makings, on place, weights, words string) *base {
	spec := c.network.Spec()
	b := &base{tokenizer: tokenizer{c.words}, format: sync.OnceValues(c.format), spec: spec, engine: engine.New(c.network, on.Device)}
	b.adaptable.Weights, b.adaptable.Tokenizer = weights, words
	b.info = ports.ModelInfo{Family: spec.Family, Parameters: spec.Parameters, Context: spec.Context, Weights: weights, Tokenizer: words}
	describe(&b.info, on, spec.Projections)
	b.info.Shape.Head = int64(spec.Head.In) * int64(spec.Head.Out)
	for _, p := range spec.Projections {
		b.adaptable.Modules = append(b.adaptable.Modules, lora.Module{Name: p.Name, In: p.In, Out: p.Out, FanIn: p.Layout == device.InOut})
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Weights)) {
		dims := append([]int{1}, spec.Weights[name].Dims...)
		b.adaptable.Tensors = append(b.adaptable.Tensors, lora.Tensor{Name: name, Rows: dims[len(dims)-2], Columns: dims[len(dims)-1]})
	}
	return b
}

func checkVocabulary(path string, tokens, rows int) error {
	if tokens > rows {
		return fmt.Errorf("%s: it has %d tokens, and the model only %d; put the model's own tokenizer beside its weights", path, tokens, rows)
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

// digest returns the SHA-256 of what sha256sum prints for the files.
func digest(folder ports.ModelFolder, names ...string) (string, error) {
	var listing []byte
	for _, name := range names {
		if folder.SHA256[name] == "" {
			return "", fmt.Errorf("open the model in %s: no SHA-256 was given for %s", folder.Path, name)
		}
		listing = fmt.Appendf(listing, "%s  %s\n", folder.SHA256[name], filepath.Base(name))
	}
	return sha256Of(listing), nil
}

func sha256Of(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
