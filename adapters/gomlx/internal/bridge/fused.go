package bridge

import (
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/pkg/core/graph"
)

// Dense returns x·matrix + bias, for x of [rows, in]. The bias may be nil. The
// matrix is loaded a second time, packed the other way, only if a gradient is taken.
func (p *Program) Dense(x *graph.Node, matrix *Weight, layout Layout, bias *Weight) *graph.Node {
	return p.splice(x, func(x compute.Value) compute.Value {
		return must(p.main.inner.FusedDense(x, p.constant(matrix, layout), p.constant(bias, plain), layout.config()))
	}, func(v *graph.Node) *graph.Node {
		return p.Dense(v, matrix, layout.transposed(), nil)
	})
}

// LayerNorm normalises the last axis of x.
func (p *Program) LayerNorm(x *graph.Node, gain, bias *Weight, epsilon float64) *graph.Node {
	config := compute.FusedLayerNormConfig{Epsilon: epsilon}
	f, input, scale := p.main.inner, p.value(x), p.constant(gain, plain)
	return p.splice(x, func(x compute.Value) compute.Value {
		return must(f.FusedLayerNorm(x, scale, p.constant(bias, plain), config))
	}, func(v *graph.Node) *graph.Node {
		return p.splice(v, func(v compute.Value) compute.Value {
			dx, _, _, err := f.FusedLayerNormVJP(input, v, scale, nil, config)
			return must(dx, err)
		}, nil)
	})
}

// GELU applies the tanh form of the activation, which is x·σ(z) for z = ax + bx³.
//
// The gradient is spelled out, because the backend's vector kernel for it is
// wrong: it computes 0.044715x + x³ in place of x + 0.044715x³.
func (p *Program) GELU(x *graph.Node) *graph.Node {
	const a = 2 * math.Sqrt2 / math.SqrtPi
	const b = 0.044715 * a
	f := p.main.inner
	sigmoid := compute.ActivationConfig{Type: compute.ActivationSigmoid}
	return p.splice(x, func(x compute.Value) compute.Value {
		return must(f.FusedActivation(x, compute.ActivationConfig{Type: compute.ActivationGeluApproximate}))
	}, func(v *graph.Node) *graph.Node {
		z := graph.Mul(graph.AddScalar(graph.MulScalar(graph.Mul(x, x), b), a), x)
		gate := p.activate(z, sigmoid.Type)
		slope, y := graph.Sub(graph.MulScalar(z, 3), graph.MulScalar(x, 2*a)), p.value(gate) // x·dz/dx
		bend := p.splice(slope, func(slope compute.Value) compute.Value {
			return must(f.FusedActivationVJP(y, nil, slope, sigmoid))
		}, nil)
		return graph.Mul(v, graph.Add(bend, gate))
	})
}

// ExactGELU applies the erf form of the activation. It has no gradient.
func (p *Program) ExactGELU(x *graph.Node) *graph.Node { return p.activate(x, compute.ActivationGelu) }

// Tanh applies the activation. It has no gradient.
func (p *Program) Tanh(x *graph.Node) *graph.Node { return p.activate(x, compute.ActivationTanh) }

func (p *Program) activate(x *graph.Node, kind compute.ActivationType) *graph.Node {
	return p.splice(x, func(x compute.Value) compute.Value {
		return must(p.main.inner.FusedActivation(x, compute.ActivationConfig{Type: kind}))
	}, nil)
}

// Softmax normalises the last axis of x.
func (p *Program) Softmax(x *graph.Node) *graph.Node {
	var y *graph.Node
	y = p.splice(x, func(input compute.Value) compute.Value {
		return must(p.main.inner.FusedSoftmax(input, x.Rank()-1))
	}, func(v *graph.Node) *graph.Node {
		return graph.Mul(y, graph.Sub(v, graph.ReduceAndKeep(graph.Mul(v, y), graph.ReduceSum, -1)))
	})
	return y
}

// Attention lets each query of [queries, heads, size] read the keys and values
// of [keys, heads, size] that a boolean mask of [queries, keys] shows it. It has
// no gradient, because the backend has no kernel for one.
func (p *Program) Attention(query, key, value, mask *graph.Node) *graph.Node {
	config := &compute.ScaledDotProductAttentionConfig{Mask: p.value(mask)}
	mixed := p.attention(graph.ExpandAxes(query, 0), graph.ExpandAxes(key, 0), graph.ExpandAxes(value, 0), config)
	return graph.ReshapeWithShape(mixed, query.Shape())
}

// SlotAttention takes tensors of [slots, tokens, heads, size], and lets the first
// lengths[slot] tokens of each slot read one another. The rest cost nothing, and
// give zeros. It has no gradient.
func (p *Program) SlotAttention(query, key, value, lengths *graph.Node) *graph.Node {
	n := p.value(lengths)
	return p.attention(query, key, value, &compute.ScaledDotProductAttentionConfig{QuerySeqLen: n, KeyValueSeqLen: n})
}

func (p *Program) attention(query, key, value *graph.Node, config *compute.ScaledDotProductAttentionConfig) *graph.Node {
	k, v := p.value(key), p.value(value)
	return p.splice(query, func(q compute.Value) compute.Value {
		out, _, err := p.main.inner.FusedScaledDotProductAttention(q, k, v, compute.AttentionAxesLayoutBSHD, config)
		return must(out, err)
	}, nil)
}

// Split cuts x of [rows, columns] into n equal groups of columns, all of which
// must reach the loss. Its gradient is one concatenation, where that of n slices
// is n padded copies and their sum.
func (p *Program) Split(x *graph.Node, n int) []*graph.Node {
	width := x.Shape().Dim(1) / n
	parts, gradients := make([]*graph.Node, n), make([]*graph.Node, n)
	waiting := n
	for i := range parts {
		part := p.value(graph.Slice(x, graph.AxisRange(), graph.AxisRange(i*width, (i+1)*width)))
		parts[i] = p.splice(x, func(compute.Value) compute.Value { return part }, func(v *graph.Node) *graph.Node {
			gradients[i] = v
			if waiting--; waiting > 0 {
				return nil
			}
			return graph.Concatenate(gradients, 1)
		})
	}
	return parts
}
