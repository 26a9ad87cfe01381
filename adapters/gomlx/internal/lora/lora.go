// Package lora holds low-rank adapters, their optimizer and their files.
package lora

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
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
}

// A Module is a projection that can be adapted.
type Module struct {
	Name    string
	In, Out int
}

// A Layout is an adapter's settings, resolved against a base.
type Layout struct {
	Rank    int
	Alpha   float64
	Modules []Module
	// targets are the suffixes that selected the modules, sorted.
	targets []string
}

// Resolve selects the modules that settings name, as PEFT does.
func (b Base) Resolve(settings training.LoRA) (Layout, error) {
	if settings.Rank < 1 || settings.Rank > maxRank {
		return Layout{}, fmt.Errorf("the LoRA rank is %d, and must be from 1 to %d", settings.Rank, maxRank)
	}
	if !(settings.Alpha > 0) || math.IsInf(settings.Alpha, 0) {
		return Layout{}, fmt.Errorf("the LoRA alpha is %v, and must be a finite number above 0", settings.Alpha)
	}
	l := Layout{Rank: settings.Rank, Alpha: settings.Alpha}
	l.targets = slices.Compact(slices.Sorted(slices.Values(settings.Targets)))
	if len(l.targets) == 0 {
		l.targets = b.kinds()
	}
	for _, target := range l.targets {
		if !slices.ContainsFunc(b.Modules, func(m Module) bool { return m.matches(target) }) {
			return Layout{}, fmt.Errorf("the LoRA target %q names no module: choose among %s",
				target, strings.Join(b.kinds(), ", "))
		}
	}
	for _, m := range b.Modules {
		if slices.ContainsFunc(l.targets, m.matches) {
			l.Modules = append(l.Modules, m)
		}
	}
	return l, nil
}

func (m Module) matches(target string) bool {
	return m.Name == target || strings.HasSuffix(m.Name, "."+target)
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
	case l.Rank != want.Rank:
		return fmt.Errorf("its rank is %d, not %d", l.Rank, want.Rank)
	case l.Alpha != want.Alpha:
		return fmt.Errorf("its alpha is %v, not %v", l.Alpha, want.Alpha)
	case !slices.Equal(l.Modules, want.Modules):
		return errors.New("its targets are " + strings.Join(l.targets, ", ") + ", not " + strings.Join(want.targets, ", "))
	}
	return nil
}

// Size counts an adapter's values.
func (l Layout) Size() int {
	size := 0
	for _, m := range l.Modules {
		size += l.Rank * (m.In + m.Out)
	}
	return size
}

// A Matrix is one factor of one module's update. It is the transpose of PEFT's,
// so that rows of activations multiply it from the left.
type Matrix struct {
	// Key is the name of its transpose in PEFT's files.
	Key           string
	Rows, Columns int
	Values        []float32
}

// Matrices cuts [Layout.Size] values into Aᵀ and Bᵀ of each module in turn.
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
	for pair := range slices.Chunk(layout.Matrices(adapter.Values), 2) {
		a, stream := pair[0], fnv.New64a()
		stream.Write([]byte(a.Key))
		random, bound := rand.New(rand.NewPCG(seed, stream.Sum64())), 1/math.Sqrt(float64(a.Rows))
		for i := range a.Values {
			a.Values[i] = float32((2*random.Float64() - 1) * bound)
		}
	}
	return adapter
}
