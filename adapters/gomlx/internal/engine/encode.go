package engine

import (
	"context"
	"errors"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/device"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/layer"
	"sbox/adapters/internal/wordpiece"
)

// An Encoder runs a network that reads whole texts. It is safe for concurrent use.
//
// A pass lays texts end to end, with no padding between them. A text's result is
// the same to the bit wherever it lies.
type Encoder struct {
	*runner[encoderShape]
	network layer.Encoder
	spec    layer.EncoderSpec
}

// An encoderShape identifies a graph.
type encoderShape struct{ tokens, outputs int }

// NewEncoder returns an encoder that has loaded nothing yet, and owns a device.
func NewEncoder(network layer.Encoder, on device.Device) *Encoder {
	return &Encoder{runner: newRunner[encoderShape](on), network: network, spec: network.Spec()}
}

// Encode calls visit with each text's index and its rows of [layer.Encoder.Encode],
// which visit must not keep. Other callers may take its lane between its passes.
func (e *Encoder) Encode(ctx context.Context, texts []wordpiece.Input, visit func(i int, rows []float32)) error {
	for from, to := 0, 0; from < len(texts); from = to {
		for tokens := 0; to < len(texts); to++ {
			if tokens += len(texts[to].Tokens); tokens > e.PassTokens() && to > from {
				break
			}
		}
		job := e.pass(texts[from:to], func(i int, rows []float32) { visit(from+i, rows) })
		if err := e.take(ctx, func(l device.Lane) error { return e.execute(ctx, l, job) }); err != nil {
			return err
		}
	}
	return nil
}

func (e *Encoder) pass(texts []wordpiece.Input, visit func(int, []float32)) run[encoderShape] {
	var tokens, positions, types, starts []int
	var sights []kernel.Sight
	for _, text := range texts {
		starts, sights = append(starts, len(tokens)), append(sights, kernel.Mutual(len(tokens), len(text.Tokens))...)
		for position, token := range text.Tokens {
			tokens, positions, types = append(tokens, token), append(positions, position), append(types, 0)
			if position >= text.First {
				types[len(types)-1] = 1
			}
		}
	}
	var outputs []int
	if e.spec.FirstOnly {
		outputs = starts
	}
	s := encoderShape{tokens: e.Bucket(len(tokens)), outputs: e.Bucket(len(outputs))}
	return run[encoderShape]{
		shape: s, scene: device.Scene{Sights: sights},
		arguments: []any{e.padded(tokens), e.padded(positions), e.padded(types), e.padded(outputs)},
		build: func(p device.Program) []*graph.Node {
			indexes := func(n int) *graph.Node { return p.Input(dtypes.Int32, n, 1) }
			pass := &layer.Pass{Program: p, Tokens: indexes(s.tokens), Positions: indexes(s.tokens)}
			pass.Types, pass.Outputs = indexes(s.tokens), indexes(s.outputs)
			return []*graph.Node{e.network.Encode(pass)}
		},
		read: func(results [][]float32) error {
			values := results[0]
			if !kernel.Finite(values) {
				return errors.New("the model's output is not finite: its weights are too large")
			}
			for i, text := range texts {
				if e.spec.FirstOnly {
					visit(i, kernel.NewGrid(values, len(values)/s.outputs).Row(i))
				} else {
					width := len(values) / s.tokens
					visit(i, values[starts[i]*width:][:len(text.Tokens)*width])
				}
			}
			return nil
		},
	}
}
