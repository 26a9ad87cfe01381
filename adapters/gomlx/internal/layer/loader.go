package layer

import (
	"fmt"
	"strings"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/tensorfile"
)

// A Loader makes layers from a file, checking names and shapes but reading no
// values. It keeps the first error, so that a family reads as a plain list.
type Loader struct {
	file *tensorfile.File
	// blame adds the file's name and the remedy to an error. It is nil if there is no file.
	blame      func(error) error
	optional   string
	claimed    map[string]bool
	weights    map[string]*device.Weight
	parameters int64
	err        error
}

// NewLoader returns a loader whose errors, now or when a weight is read, pass
// through blame.
func NewLoader(file *tensorfile.File, blame func(error) error) *Loader {
	return &Loader{file: file, blame: blame, claimed: map[string]bool{}, weights: map[string]*device.Weight{}}
}

// Blank returns a loader of a model to be pretrained. Its weights have shapes, and no values.
func Blank() *Loader { return NewLoader(&tensorfile.File{}, nil) }

// OptionalPrefix lets the file leave a prefix off its names.
func (l *Loader) OptionalPrefix(prefix string) { l.optional = prefix }

func (l *Loader) stored(name string) string {
	if l.file.Has(name) {
		return name
	}
	return strings.TrimPrefix(name, l.optional)
}

// Has reports whether the file holds a tensor.
func (l *Loader) Has(name string) bool { return l.file.Has(l.stored(name)) }

// Ignore allows a tensor that the network does not use.
func (l *Loader) Ignore(name string) { l.claimed[l.stored(name)] = true }

// Failed reports whether a layer has failed to load.
func (l *Loader) Failed() bool { return l.err != nil }

// Finish completes a spec. It fails as [Loader.Count] does.
func (l *Loader) Finish(spec *Spec) (err error) {
	spec.Weights = l.weights
	spec.Parameters, err = l.Count()
	return err
}

// Count counts the parameters. It fails if a layer did, or if the file holds a
// tensor that none claimed.
func (l *Loader) Count() (parameters int64, err error) {
	if l.err != nil {
		return 0, l.blame(l.err)
	}
	for _, name := range l.file.Names() {
		if !l.claimed[name] {
			return 0, l.blame(fmt.Errorf("tensor %q has no place in the model that its configuration describes", name))
		}
	}
	return l.parameters, nil
}

// Dim returns a tensor's size along an axis, or 0 if there is none.
func (l *Loader) Dim(name string, axis int) int {
	return min(maxSize, l.file.Dim(l.stored(name), axis))
}

func (l *Loader) weight(asked string, dims ...int) *device.Weight {
	if l.blame == nil {
		l.weights[asked] = &device.Weight{Dims: dims}
		l.parameters += int64(l.weights[asked].Size())
		return l.weights[asked]
	}
	name := l.stored(asked)
	l.claimed[name] = true
	if l.err == nil {
		l.err = l.file.Expect(name, dims...)
	}
	l.weights[asked] = &device.Weight{Dims: dims, Read: func(from int, into []float32) error { return l.read(name, from, into) }}
	l.parameters += int64(l.weights[asked].Size())
	return l.weights[asked]
}

func (l *Loader) read(stored string, from int, into []float32) error {
	if err := l.file.ReadPart(stored, from, into); err != nil {
		return l.blame(err)
	}
	return nil
}

// Conv1D loads a projection that is stored as [in, out], with a bias.
func (l *Loader) Conv1D(name string, in, out int) *Linear {
	return &Linear{
		Name: name, In: in, Out: out, Layout: device.InOut,
		matrix: l.weight(name+".weight", in, out), bias: l.weight(name+".bias", out),
	}
}

// Linear loads a projection that is stored as [out, in], with no bias.
func (l *Loader) Linear(name string, in, out int) *Linear {
	return &Linear{Name: name, In: in, Out: out, Layout: device.OutIn, matrix: l.weight(name+".weight", out, in)}
}

// Affine is [Loader.Linear] with a bias.
func (l *Loader) Affine(name string, in, out int) *Linear {
	linear := l.Linear(name, in, out)
	linear.bias = l.weight(name+".bias", out)
	return linear
}

// Embedding loads a table.
func (l *Loader) Embedding(name string, rows, width int) *Embedding {
	return &Embedding{table: l.weight(name+".weight", rows, width)}
}

// LayerNorm loads a normalisation.
func (l *Loader) LayerNorm(name string, width int, epsilon float64) *Norm {
	return &Norm{gain: l.weight(name+".weight", width), bias: l.weight(name+".bias", width), epsilon: epsilon}
}

// RMSNorm loads a normalisation that has only a gain.
func (l *Loader) RMSNorm(name string, width int, epsilon float64) *RMSNorm {
	return &RMSNorm{gain: l.weight(name+".weight", width), epsilon: epsilon}
}

// Numbers reads a few values at once, which no fine-tuning changes. After a failure it gives one zero.
func (l *Loader) Numbers(name string, n int) []float32 {
	l.weight(name, n)
	if delete(l.weights, name); l.Failed() {
		return []float32{0}
	}
	values := make([]float32, n)
	l.err = l.file.Read(l.stored(name), values)
	return values
}

// Gate is [Loader.Linear] with each output repeated. No fine-tuning changes it.
func (l *Loader) Gate(name string, in, out, repeats int) *Linear {
	gate := l.Linear(name, in, out)
	delete(l.weights, name+".weight")
	stored := gate.matrix
	gate.Out, gate.matrix = out*repeats, &device.Weight{Dims: []int{out * repeats, in}, Read: func(from int, into []float32) error {
		values := make([]float32, stored.Size())
		err := stored.Read(0, values)
		for i := range into {
			into[i] = values[(from+i)/in/repeats*in+(from+i)%in]
		}
		return err
	}}
	return gate
}
