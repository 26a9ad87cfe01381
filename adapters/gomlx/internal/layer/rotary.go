package layer

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
)

// Heads says how attention is cut up. Each of the Shared heads of keys and values serves several of the Count queries.
type Heads struct{ Count, Shared, Size int }

// Attend mixes tokens by their queries of [T, Count×Size], and keys and values of [T, Shared×Size].
// A window above 0 is the most tokens that one reads, itself included.
func (h Heads) Attend(pass *Pass, queries, keys, values *graph.Node, layer, window int) *graph.Node {
	third := func(x *graph.Node, n, heads int) *graph.Node {
		sources := slices.Repeat([]int{-1}, 3*h.Count)
		for head := range h.Count {
			sources[n*h.Count+head] = head * heads / h.Count
		}
		return pass.Blocks(x, h.Size, sources)
	}
	qkv := graph.Add(graph.Add(third(queries, 0, h.Count), third(keys, 1, h.Shared)), third(values, 2, h.Shared))
	return pass.Attention(qkv, layer, h.Count, window)
}

// Frequencies returns the angle, for each position, of each pair of a head's channels. It rounds as PyTorch does.
func Frequencies(base float64, size int) []float32 {
	frequencies := make([]float32, size/2)
	for j := range frequencies {
		frequencies[j] = 1 / float32(math.Pow(base, float64(float32(2*j)/float32(size))))
	}
	return frequencies
}

// Rotary returns the table that [device.Program.Rotate] takes a row of for each position. Round may be nil.
func Rotary(context int, frequencies []float32, round func(float32) float32) *Embedding {
	half := len(frequencies)
	return Computed(context, 2*half, func(position, column int) float32 {
		sin, cos := math.Sincos(float64(float32(position) * frequencies[column%half]))
		value := float32([]float64{cos, sin}[column/half])
		if round != nil {
			return round(value)
		}
		return value
	})
}

// Computed returns a table that is in no file.
func Computed(rows, width int, value func(row, column int) float32) *Embedding {
	return &Embedding{table: &device.Weight{Dims: []int{rows, width}, Read: func(from int, into []float32) error {
		for i := range into {
			into[i] = value((from+i)/width, (from+i)%width)
		}
		return nil
	}}}
}

// An RMSNorm divides each row by its root mean square, and scales it.
type RMSNorm struct {
	gain    *device.Weight
	epsilon float64
}

// Forward keeps the shape of x.
func (n *RMSNorm) Forward(pass *Pass, x *graph.Node) *graph.Node {
	y := pass.RMSNorm(x, n.gain, n.gain.Size(), n.epsilon)
	if change, ok := pass.Changes[n.gain]; ok {
		y = graph.Add(y, graph.Mul(pass.RMSNorm(x, nil, n.gain.Size(), n.epsilon), pass.Repeat(change, x.Shape().Dim(0))))
	}
	return y
}
