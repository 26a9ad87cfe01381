package lora

import (
	"errors"
	"math"

	"sbox/adapters/gomlx/internal/kernel"
	"sbox/domain/training"
)

const (
	epsilon = 1e-8
	// clipEpsilon is what PyTorch adds to the norm when it clips.
	clipEpsilon = 1e-6
)

// AdamW is one step of the optimizer, as PyTorch defines it.
type AdamW struct {
	Betas [2]float64
	// Step counts from 1.
	Step int
	// Clip, unless it is zero, bounds the Length of the whole gradient.
	Clip, Length float64
}

// Direction gives the way up, and the new averages of the gradient and of its square. Each result may
// have the memory of its counterpart.
func (a AdamW) Direction(direction, mean, square, gradient, oldMean, oldSquare []float32) {
	clip := float32(1)
	if a.Clip > 0 {
		clip = float32(min(1, a.Clip/(a.Length+clipEpsilon)))
	}
	unbias := float32(1 / math.Sqrt(1-math.Pow(a.Betas[1], float64(a.Step))))
	const part = 2048 // A part this long stays in the cache for all its passes.
	for from := 0; from < len(gradient); from += part {
		to := min(len(gradient), from+part)
		g, m, v, work := gradient[from:to], mean[from:to], square[from:to], direction[from:to]
		kernel.Blend(m, float32(a.Betas[0]), oldMean[from:to], float32(1-a.Betas[0])*clip, g)
		kernel.Mul(work, g, g)
		kernel.Blend(v, float32(a.Betas[1]), oldSquare[from:to], float32(1-a.Betas[1])*clip*clip, work)
		kernel.OverRoot(work, m, v, unbias, epsilon)
	}
}

// Stride is how far to go against the direction.
func (a AdamW) Stride(learningRate float64) float32 {
	return float32(learningRate / (1 - math.Pow(a.Betas[0], float64(a.Step))))
}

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

// Update takes one step of [AdamW]. If the gradient or the
// result is not finite, it fails and leaves the state as it was. It may change the gradient.
func (s *State) Update(gradient []float32, learningRate float64) error {
	if s.Whitener != nil {
		s.Whitener.Apply(gradient)
	}
	length := kernel.Length(gradient)
	if math.IsNaN(length) || math.IsInf(length, 0) {
		return errors.New("the gradient is not finite")
	}
	adam := AdamW{Betas: [2]float64{0.9, 0.999}, Step: s.steps + 1, Clip: s.Optimizer.Clip, Length: length}
	n := len(gradient)
	if s.spare[0] == nil {
		s.spare = [3][]float32{make([]float32, n), make([]float32, n), make([]float32, n)}
	}
	values, mean, square := s.spare[0][:n], s.spare[1][:n], s.spare[2][:n]
	oldValues, oldMean, oldSquare := s.Values[:n], s.mean[:n], s.square[:n]
	adam.Direction(values, mean, square, gradient, oldMean, oldSquare)
	if s.Whitener != nil {
		s.Whitener.Apply(values)
	}
	kernel.Blend(values, float32(1-learningRate*s.Optimizer.WeightDecay), oldValues, -adam.Stride(learningRate), values)
	if !kernel.Finite(values) || !kernel.Finite(square) {
		return errors.New("the update is not finite")
	}
	s.spare = [3][]float32{oldValues, oldMean, oldSquare}
	s.Values, s.mean, s.square = values, mean, square
	s.steps++
	return nil
}
