package gomlx

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sbox/adapters/gomlx/internal/tensorfile"
	"sbox/domain/pretraining"
	"sbox/ports"
)

// A checkpoint is one safetensors file. It has each weight under its name and the optimizer's averages
// under prefixes, and in its metadata the record, the tokenizer's files, and a digest of all that.
const recordKey, digestKey = "record", "sha256"

var portableTokenizers = []string{tokenizerFile, vocabularyFile, mergesFile}

func readTokenizerFiles(folder ports.ModelFolder) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, name := range tokenizerFiles(folder) {
		base := filepath.Base(name)
		if !slices.Contains(portableTokenizers, base) {
			return nil, ports.Invalid(fmt.Errorf("a %s cannot go with a model for Transformers; name a tokenizer that has a %s", base, tokenizerFile))
		} else if files[base], err = readWhole(filepath.Join(folder.Path, name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

type namedTensor struct {
	name string
	tensorfile.Tensor
}

// matrices cuts values that are laid out as the weights are.
func (p *Pretraining) matrices(values []float32) (tensors []namedTensor) {
	for i, m := range p.adapter.Matrices(values) {
		name := p.adapter.Tensors[i].Name
		tensors = append(tensors, namedTensor{name, tensorfile.Tensor{Dims: p.spec.Weights[name].Dims, Values: m.Values}})
	}
	return tensors
}

// state has the values that a checkpoint keeps, by their prefixes.
func (p *Pretraining) state() map[string][]float32 {
	return map[string][]float32{"": p.adapter.Values, "exp_avg.": p.mean, "exp_avg_sq.": p.square}
}

func (p *Pretraining) write(file io.Writer, state map[string][]float32, metadata map[string]string) error {
	tensors := map[string]tensorfile.Tensor{}
	for prefix, values := range state {
		for _, m := range p.matrices(values) {
			tensors[prefix+m.name] = m.Tensor
		}
	}
	return tensorfile.Write(file, tensors, metadata)
}

func (p *Pretraining) seal(metadata map[string]string) string {
	hash := sha256.New()
	for _, key := range append([]string{recordKey}, portableTokenizers...) {
		hash.Write([]byte(metadata[key]))
	}
	for _, values := range [][]float32{p.adapter.Values, p.mean, p.square} {
		hash.Write(tensorfile.Bytes(values))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Checkpoint writes all that [ResumePretraining] needs.
func (p *Pretraining) Checkpoint(file io.Writer, record pretraining.Record) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	metadata := map[string]string{recordKey: string(text)}
	for _, name := range portableTokenizers {
		if data, ok := p.files[name]; ok {
			metadata[name] = string(data)
		}
	}
	metadata[digestKey] = p.seal(metadata)
	return p.write(file, p.state(), metadata)
}

// Files returns writers of the files of a folder that both [Open] and Transformers read, by name.
func (p *Pretraining) Files() map[string]func(io.Writer) error {
	files := map[string]func(io.Writer) error{weightsFile: func(file io.Writer) error {
		return p.write(file, map[string][]float32{"": p.adapter.Values}, map[string]string{"format": "pt"})
	}}
	for name, data := range p.files {
		files[name] = func(file io.Writer) error {
			_, err := file.Write(data)
			return err
		}
	}
	return files
}

// ResumePretraining reads a checkpoint. One that is not whole fails with [ports.ErrDamaged].
func ResumePretraining(path string, options PretrainingOptions) (_ *Pretraining, record pretraining.Record, _ error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, record, err
	}
	defer func() { _ = source.Close() }()
	broken := func(err error) error {
		return fmt.Errorf("the checkpoint %s is %w: %w; restore it, or start again in a new folder", path, ports.ErrDamaged, err)
	}
	size, _ := source.Seek(0, io.SeekEnd) // After a failure it is zero, which no file fits.
	file, err := tensorfile.Open(source, size)
	if err == nil {
		err = json.Unmarshal([]byte(file.Metadata[recordKey]), &record)
	}
	if want := pretraining.RecordHeader(); record.Format == want.Format && record.Version > want.Version {
		return nil, record, ports.Invalid(fmt.Errorf("the checkpoint %s is of version %d, and this sbox reads up to %d; upgrade sbox", path, record.Version, want.Version))
	} else if err == nil && (record.Header != want || record.Recipe.Model.Layers > len(file.Names())) {
		err = errors.New("its record is not that of its tensors")
	}
	if err != nil {
		return nil, record, broken(err)
	}
	files := map[string][]byte{}
	for _, name := range portableTokenizers {
		if text, ok := file.Metadata[name]; ok {
			files[name] = []byte(text)
		}
	}
	p, err := outline(record.Recipe, files, options)
	if err != nil {
		return nil, record, fmt.Errorf("resume from %s: %w", path, err)
	} else if err := p.read(file); err != nil {
		return nil, record, errors.Join(broken(err), p.Close())
	}
	return p, record, nil
}

// read allocates nothing until the file is seen to hold as much.
func (p *Pretraining) read(file *tensorfile.File) error {
	for _, prefix := range slices.Sorted(maps.Keys(p.state())) {
		for _, t := range p.adapter.Tensors {
			if err := file.Expect(prefix+t.Name, p.spec.Weights[t.Name].Dims...); err != nil {
				return err
			}
		}
	}
	p.allocate()
	for prefix, values := range p.state() {
		for _, m := range p.matrices(values) {
			if err := file.Read(prefix+m.name, m.Values); err != nil {
				return err
			}
		}
	}
	if p.seal(file.Metadata) != file.Metadata[digestKey] {
		return errors.New("its contents do not match their digest")
	}
	return nil
}
