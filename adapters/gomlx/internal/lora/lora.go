// Package lora holds adapters, of low rank or full, their optimizer and their files.
package lora

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/training"
)

// maxRank bounds what a mistaken setting can allocate.
const maxRank = 1024

// A Base is the model that adapters are made for.
type Base struct {
	// Weights and Tokenizer are digests.
	Weights, Tokenizer string
	Modules            []Module
	Tensors            []Tensor
}

// A Tensor is any of the base's weights. A vector has one row.
type Tensor struct {
	Name          string
	Rows, Columns int
}

// A Module is a projection that can be adapted.
type Module struct {
	Name    string
	In, Out int
	// FanIn is true if the base stores its weights as [In, Out].
	FanIn bool
}

// A Layout is an adapter's settings, resolved against a base. That of a full fine-tuning
// has tensors, each with a change of its own size, in place of a rank and modules.
type Layout struct {
	Rank    int
	Alpha   float64
	Modules []Module
	Tensors []Tensor
	// targets and layers are what selected the modules, sorted.
	targets []string
	layers  []int
}

// Resolve selects the modules that settings name, as PEFT does.
func (b Base) Resolve(settings training.LoRA) (Layout, error) {
	l := Layout{targets: slices.Compact(slices.Sorted(slices.Values(settings.Targets))), layers: slices.Compact(slices.Sorted(slices.Values(settings.Layers)))}
	switch {
	case settings.Full:
	case settings.Rank < 1 || settings.Rank > maxRank:
		return Layout{}, fmt.Errorf("the LoRA rank is %d, and must be from 1 to %d", settings.Rank, maxRank)
	case !(settings.Alpha > 0) || math.IsInf(settings.Alpha, 0):
		return Layout{}, fmt.Errorf("the LoRA alpha is %v, and must be a finite number above 0", settings.Alpha)
	case len(l.targets) == 0:
		l.targets = b.kinds()
	}
	for _, layer := range l.layers {
		if last := layerOf(b.Modules[len(b.Modules)-1].Name); layer < 0 || layer > last {
			return Layout{}, fmt.Errorf("the model has no layer %d: choose from 0 to %d", layer, last)
		}
	}
	for _, target := range l.targets {
		if !slices.ContainsFunc(b.Modules, func(m Module) bool { return matches(m.Name, target) && l.selects(m.Name) }) {
			return Layout{}, fmt.Errorf("the LoRA target %q names no module: choose among %s",
				target, strings.Join(b.kinds(), ", "))
		}
	}
	if settings.Full {
		l.Tensors = slices.DeleteFunc(slices.Clone(b.Tensors), func(t Tensor) bool { return !l.selects(t.Name[:strings.LastIndexByte(t.Name, '.')]) })
	} else {
		l.Rank, l.Alpha = settings.Rank, settings.Alpha
		l.Modules = slices.DeleteFunc(slices.Clone(b.Modules), func(m Module) bool { return !l.selects(m.Name) })
	}
	return l, nil
}

func (l Layout) selects(module string) bool {
	targeted := slices.ContainsFunc(l.targets, func(target string) bool { return matches(module, target) })
	return (targeted || len(l.targets) == 0) && (len(l.layers) == 0 || slices.Contains(l.layers, layerOf(module)))
}

func matches(module, target string) bool {
	return module == target || strings.HasSuffix(module, "."+target)
}

// layerOf returns the first number in a module's path, or -1.
func layerOf(module string) int {
	for part := range strings.SplitSeq(module, ".") {
		if layer, err := strconv.Atoi(part); err == nil {
			return layer
		}
	}
	return -1
}

// kinds returns the last two parts of the modules' names, such as "mlp.c_fc".
func (b Base) kinds() []string {
	var kinds []string
	for _, m := range b.Modules {
		parts := strings.Split(m.Name, ".")
		kinds = append(kinds, strings.Join(parts[max(0, len(parts)-2):], "."))
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Match fails, naming the difference, unless want describes the same adapter.
func (l Layout) Match(want Layout) error {
	switch {
	case (l.Rank == 0) != (want.Rank == 0):
		return errors.New("one is a full fine-tuning, and the other a LoRA")
	case l.Rank != want.Rank:
		return fmt.Errorf("its rank is %d, not %d", l.Rank, want.Rank)
	case l.Alpha != want.Alpha:
		return fmt.Errorf("its alpha is %v, not %v", l.Alpha, want.Alpha)
	case slices.Equal(l.Modules, want.Modules) && slices.Equal(l.Tensors, want.Tensors):
		return nil
	case !slices.Equal(l.layers, want.layers):
		return fmt.Errorf("its layers are %v, not %v", l.layers, want.layers)
	default:
		return errors.New("its targets are " + strings.Join(l.targets, ", ") + ", not " + strings.Join(want.targets, ", "))
	}
}

// Size counts an adapter's values.
func (l Layout) Size() int {
	size := 0
	for _, m := range l.shapes() {
		size += m.Rows * m.Columns
	}
	return size
}

// A Matrix is one factor of one module's update. It is the transpose of PEFT's,
// so that rows of activations multiply it from the left. Or it is the change of a tensor.
type Matrix struct {
	// Key is the name of its transpose in PEFT's files.
	Key           string
	Rows, Columns int
	Values        []float32
	// whole is true for a tensor's change, which is stored as it is.
	whole bool
}

// Matrices cuts [Layout.Size] values into Aᵀ and Bᵀ of each module in turn, or the tensors' changes.
func (l Layout) Matrices(values []float32) []Matrix {
	matrices := l.shapes()
	for i, m := range matrices {
		size := m.Rows * m.Columns
		matrices[i].Values, values = values[:size], values[size:]
	}
	return matrices
}

// shapes returns the matrices without their values.
func (l Layout) shapes() []Matrix {
	var matrices []Matrix
	for _, m := range l.Modules {
		key := "base_model.model." + m.Name
		matrices = append(matrices,
			Matrix{Key: key + ".lora_A.weight", Rows: m.In, Columns: l.Rank},
			Matrix{Key: key + ".lora_B.weight", Rows: l.Rank, Columns: m.Out})
	}
	for _, t := range l.Tensors {
		matrices = append(matrices, Matrix{Key: t.Name + ".delta", Rows: t.Rows, Columns: t.Columns, whole: true})
	}
	return matrices
}

// An Adapter is a layout and its values. The zero value adapts nothing.
type Adapter struct {
	Layout
	Values []float32
}

// New returns an adapter that changes nothing yet: as in PEFT, A is uniform
// within ±1/√in and B is zero. Each A has its own random stream, so that adding
// a target changes no other.
func New(layout Layout, seed uint64) Adapter {
	adapter := Adapter{Layout: layout, Values: make([]float32, layout.Size())}
	for pair := range slices.Chunk(layout.Matrices(adapter.Values)[:2*len(layout.Modules)], 2) {
		a, stream := pair[0], fnv.New64a()
		stream.Write([]byte(a.Key))
		random, bound := rand.New(rand.NewPCG(seed, stream.Sum64())), 1/math.Sqrt(float64(a.Rows))
		for i := range a.Values {
			a.Values[i] = float32((2*random.Float64() - 1) * bound)
		}
	}
	return adapter
}
