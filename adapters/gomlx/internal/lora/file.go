package lora

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/domain/training"
)

// Both kinds of file are safetensors with PEFT's keys and layouts. A checkpoint
// adds the optimizer's averages, under the same keys with PyTorch's names after them.
// A full fine-tuning has the rank 0, and each weight's change under its name and ".delta".
const (
	adapterFormat    = "sbox-adapter"
	checkpointFormat = "sbox-checkpoint"
	formatVersion    = 1

	meanSuffix   = ".exp_avg"
	squareSuffix = ".exp_avg_sq"
)

// EncodeAdapter returns an adapter's file.
func (b Base) EncodeAdapter(a Adapter) ([]byte, error) {
	return encode(a.Layout, b.metadata(adapterFormat, a.Layout), map[string][]float32{"": a.Values})
}

// EncodeCheckpoint returns a file from which training continues exactly.
func (b Base) EncodeCheckpoint(s *State) ([]byte, error) {
	metadata := b.metadata(checkpointFormat, s.Layout)
	metadata["steps"] = strconv.Itoa(s.steps)
	metadata["weight_decay"] = formatFloat(s.Optimizer.WeightDecay)
	metadata["clip"] = formatFloat(s.Optimizer.Clip)
	metadata["whiten"] = strconv.Itoa(s.Optimizer.Whiten)
	return encode(s.Layout, metadata, map[string][]float32{"": s.Values, meanSuffix: s.mean, squareSuffix: s.square})
}

func (b Base) metadata(format string, l Layout) map[string]string {
	metadata := map[string]string{
		"format":           format,
		"version":          strconv.Itoa(formatVersion),
		"base_sha256":      b.Weights,
		"tokenizer_sha256": b.Tokenizer,
		"rank":             strconv.Itoa(l.Rank),
		"alpha":            formatFloat(l.Alpha),
		"targets":          strings.Join(l.targets, ","),
	}
	if len(l.layers) > 0 {
		metadata["layers"] = strings.Trim(fmt.Sprint(l.layers), "[]")
	}
	return metadata
}

func formatFloat(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

func encode(l Layout, metadata map[string]string, bySuffix map[string][]float32) ([]byte, error) {
	tensors := map[string]tensorfile.Tensor{}
	for suffix, values := range bySuffix {
		for _, m := range l.Matrices(values) {
			stored := m.Values
			if !m.whole {
				stored = make([]float32, len(m.Values))
				transpose(stored, m.Values, m.Rows, m.Columns)
			}
			tensors[m.Key+suffix] = tensorfile.Tensor{Dims: m.storedDims(), Values: stored}
		}
	}
	return tensorfile.Encode(tensors, metadata)
}

func (m Matrix) storedDims() []int {
	if m.whole {
		return []int{m.Rows, m.Columns}
	}
	return []int{m.Columns, m.Rows}
}

func transpose(into, from []float32, rows, columns int) {
	for row := range rows {
		for column := range columns {
			into[column*rows+row] = from[row*columns+column]
		}
	}
}

// DecodeAdapter reads an adapter that was made for this base.
func (b Base) DecodeAdapter(data []byte) (Adapter, error) {
	file, layout, err := b.open(data, adapterFormat)
	if err != nil {
		return Adapter{}, err
	}
	values, err := decode(file, layout, "")
	if err != nil {
		return Adapter{}, err
	}
	return Adapter{Layout: layout, Values: values[0]}, nil
}

// DecodeCheckpoint reads a checkpoint that was made for this base.
func (b Base) DecodeCheckpoint(data []byte) (*State, error) {
	file, layout, err := b.open(data, checkpointFormat)
	if err != nil {
		return nil, err
	}
	steps, stepsErr := strconv.ParseUint(file.Metadata["steps"], 10, 31)
	decay, decayErr := strconv.ParseFloat(file.Metadata["weight_decay"], 64)
	clip, clipErr := strconv.ParseFloat(file.Metadata["clip"], 64)
	whiten, whitenErr := strconv.Atoi(file.Metadata["whiten"])
	if errors.Join(stepsErr, decayErr, clipErr, whitenErr) != nil {
		return nil, errors.New("its steps, weight_decay, clip or whiten is not a valid number")
	}
	values, err := decode(file, layout, "", meanSuffix, squareSuffix)
	if err != nil {
		return nil, err
	}
	return &State{
		Adapter:   Adapter{Layout: layout, Values: values[0]},
		Optimizer: training.Optimizer{WeightDecay: decay, Clip: clip, Whiten: whiten},
		steps:     int(steps), mean: values[1], square: values[2],
	}, nil
}

func (b Base) open(data []byte, format string) (*tensorfile.File, Layout, error) {
	file, err := tensorfile.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, Layout{}, err
	}
	metadata := file.Metadata
	version, versionErr := strconv.Atoi(metadata["version"])
	rank, rankErr := strconv.Atoi(metadata["rank"])
	alpha, alphaErr := strconv.ParseFloat(metadata["alpha"], 64)
	switch {
	case metadata["format"] != format:
		err = fmt.Errorf("its format is %q, not %q", metadata["format"], format)
	case versionErr != nil || version < 1:
		err = fmt.Errorf("its version, %q, is not valid", metadata["version"])
	case version > formatVersion:
		err = fmt.Errorf("its version is %d, and this sbox reads up to %d: upgrade sbox", version, formatVersion)
	case rankErr != nil || alphaErr != nil:
		err = errors.New("its rank or alpha is not a number")
	default:
		err = b.madeFor(metadata["base_sha256"], metadata["tokenizer_sha256"])
	}
	if err != nil {
		return nil, Layout{}, err
	}
	settings := training.LoRA{Rank: rank, Alpha: alpha, Full: rank == 0, Targets: strings.FieldsFunc(metadata["targets"], func(r rune) bool { return r == ',' })}
	for field := range strings.FieldsSeq(metadata["layers"]) {
		layer, err := strconv.Atoi(field)
		if err != nil {
			return nil, Layout{}, errors.New("its layers are not numbers")
		}
		settings.Layers = append(settings.Layers, layer)
	}
	layout, err := b.Resolve(settings)
	return file, layout, err
}

func (b Base) madeFor(weights, tokenizer string) error {
	if weights != b.Weights {
		return fmt.Errorf("it was made for the base model %.12s, not %.12s: use that model, or train again", weights, b.Weights)
	}
	if tokenizer != b.Tokenizer {
		return fmt.Errorf("it was made for the tokenizer %.12s, not %.12s: use that tokenizer, or train again", tokenizer, b.Tokenizer)
	}
	return nil
}

// decode returns the values under each suffix. It allocates them only once the
// file is known to hold them all, and nothing else.
func decode(file *tensorfile.File, l Layout, suffixes ...string) ([][]float32, error) {
	expected := map[string]bool{}
	var mismatch error
	for _, suffix := range suffixes {
		for _, m := range l.shapes() {
			expected[m.Key+suffix] = true
			if mismatch == nil {
				mismatch = file.Expect(m.Key+suffix, m.storedDims()...)
			}
		}
	}
	if extra := slices.DeleteFunc(file.Names(), func(name string) bool { return expected[name] }); len(extra) > 0 {
		if mismatch != nil {
			return nil, fmt.Errorf("%w, and tensor %q belongs to no target", mismatch, extra[0])
		}
		return nil, fmt.Errorf("tensor %q belongs to no target", extra[0])
	}
	if mismatch != nil {
		return nil, mismatch
	}
	all := make([][]float32, len(suffixes))
	for i, suffix := range suffixes {
		all[i] = make([]float32, l.Size())
		for _, m := range l.Matrices(all[i]) {
			if err := file.Read(m.Key+suffix, m.Values); err != nil {
				return nil, err
			}
			if !m.whole {
				transpose(m.Values, slices.Clone(m.Values), m.Columns, m.Rows)
			}
		}
	}
	return all, nil
}
