package lora

import (
	"errors"
	"math"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/domain/training"
)

const (
	beta1   = 0.9
	beta2   = 0.999
	epsilon = 1e-8
	// clipEpsilon is what PyTorch adds to the norm when it clips.
	clipEpsilon = 1e-6
)

// A State is an adapter with AdamW's memory of its gradients.
type State struct {
	Adapter
	Optimizer training.Optimizer
	// Whitener is nil unless the optimizer whitens.
	Whitener *Whitener
	steps    int
	// mean and square are moving averages of the gradient and of its square.
	mean, square []float32
	// spare receives an update, so that a failed one changes nothing.
	spare [3][]float32
}

// NewState returns the state before the first step.
func NewState(adapter Adapter, optimizer training.Optimizer) *State {
	n := len(adapter.Values)
	return &State{Adapter: adapter, Optimizer: optimizer, mean: make([]float32, n), square: make([]float32, n)}
}

// Update takes one step of AdamW, as PyTorch defines it. If the gradient or the
// result is not finite, it fails and leaves the state as it was. It may change the gradient.
func (s *State) Update(gradient []float32, learningRate float64) error {
	if s.Whitener != nil {
		s.Whitener.Apply(gradient)
	}
	length := kernel.Length(gradient)
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return errors.New("the gradient is not finite")
	}
	clip := float32(1)
	if s.Optimizer.Clip > 0 {
		clip = float32(min(1, s.Optimizer.Clip/(length+clipEpsilon)))
	}
	step := float64(s.steps + 1)
	keep := float32(1 - learningRate*s.Optimizer.WeightDecay)
	stride := float32(learningRate / (1 - math.Pow(beta1, step)))
	unbias := float32(1 / math.Sqrt(1-math.Pow(beta2, step)))

	n := len(gradient)
	if s.spare[0] == nil {
		s.spare = [3][]float32{make([]float32, n), make([]float32, n), make([]float32, n)}
	}
	values, mean, square := s.spare[0][:n], s.spare[1][:n], s.spare[2][:n]
	oldValues, oldMean, oldSquare := s.Values[:n], s.mean[:n], s.square[:n]
	const part = 2048 // A part this long stays in the cache for all its passes.
	for from := 0; from < n; from += part {
		to := min(n, from+part)
		g, m, v, work := gradient[from:to], mean[from:to], square[from:to], values[from:to]
		kernel.Blend(m, beta1, oldMean[from:to], (1-beta1)*clip, g)
		kernel.Mul(work, g, g)
		kernel.Blend(v, beta2, oldSquare[from:to], (1-beta2)*clip*clip, work)
		kernel.OverRoot(work, m, v, unbias, epsilon)
	}
	if s.Whitener != nil {
		s.Whitener.Apply(values)
	}
	kernel.Blend(values, keep, oldValues, -stride, values)
	if !kernel.Finite(values) || !kernel.Finite(square) {
		return errors.New("the update is not finite")
	}
	s.spare = [3][]float32{oldValues, oldMean, oldSquare}
	s.Values, s.mean, s.square = values, mean, square
	s.steps++
	return nil
}
