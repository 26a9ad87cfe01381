package gomlx

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"sbox/adapters/gomlx/internal/engine"
	"sbox/adapters/gomlx/internal/lora"
	"sbox/adapters/gomlx/internal/trie"
	"sbox/domain/training"
	"sbox/ports"
)

var errTrainingClosed = errors.New("the training is closed")

// Train implements [ports.Trainer]. Only start says where the training begins:
// an adapter that is attached to the receiver plays no part.
func (b *base) Train(ctx context.Context, start ports.TrainingStart) (ports.Training, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	layout, err := b.layout(start)
	if err != nil {
		return nil, err
	}
	if o := start.Optimizer; !finiteAndNotNegative(o.WeightDecay) || !finiteAndNotNegative(o.Clip) {
		return nil, fmt.Errorf("the weight decay is %v and the clip %v: each must be a finite number from 0 up",
			o.WeightDecay, o.Clip)
	}
	state, err := b.restore(start, layout)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ports.ErrBadAdapter, err)
	}
	if start.Optimizer.Whiten > 0 && len(layout.Modules) > 0 {
		if state.Whitener, err = b.whitener(ctx, layout, start); err != nil {
			return nil, err
		}
		if start.Checkpoint == nil && start.Adapter == nil {
			state.Whitener.Apply(state.Values)
		}
	}
	return &learner{base: b, state: state, gradient: make([]float32, layout.Size())}, nil
}

func (b *base) layout(start ports.TrainingStart) (lora.Layout, error) {
	if start.Adapter == nil || start.LoRA.Rank != 0 || start.LoRA.Full {
		return b.adaptable.Resolve(start.LoRA)
	}
	adapter, err := b.adaptable.DecodeAdapter(start.Adapter)
	if err != nil {
		err = fmt.Errorf("%w: %w", ports.ErrBadAdapter, err)
	}
	return adapter.Layout, err
}

// whitener measures the base model on the start's sample.
func (b *base) whitener(ctx context.Context, layout lora.Layout, start ports.TrainingStart) (*lora.Whitener, error) {
	sequences, err := b.encodeAll(start.Sample)
	if err != nil {
		return nil, err
	}
	return lora.NewWhitener(layout, start.Optimizer.Whiten, func(probe lora.Adapter, sum []float32) error {
		return b.engine.Take(ctx, probe, func(turn *engine.Turn) error {
			for tree, targets := range b.passes(sequences) {
				if err := turn.Probe(ctx, tree, targets, sum); err != nil {
					return err
				}
			}
			return nil
		})
	})
}

func (b *base) restore(start ports.TrainingStart, layout lora.Layout) (*lora.State, error) {
	var state *lora.State
	switch {
	case start.Checkpoint != nil:
		var err error
		if state, err = b.adaptable.DecodeCheckpoint(start.Checkpoint); err != nil {
			return nil, err
		}
	case start.Adapter != nil:
		adapter, err := b.adaptable.DecodeAdapter(start.Adapter)
		if err != nil {
			return nil, err
		}
		state = lora.NewState(adapter, start.Optimizer)
	default:
		state = lora.NewState(lora.New(layout, start.Seed), start.Optimizer)
	}
	err := state.Match(layout)
	if got, want := state.Optimizer, start.Optimizer; err == nil && got != want {
		err = fmt.Errorf("its weight decay, clip and whiten are %v, not %v", got, want)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: keep its settings, or train a new adapter", err)
	}
	return state, nil
}

// A learner implements [ports.Training]. Its state is nil once it is closed.
type learner struct {
	base     *base
	state    *lora.State
	gradient []float32
}

func (l *learner) Step(ctx context.Context, batch []training.Example, learningRate float64) (float64, error) {
	switch {
	case l.state == nil:
		return 0, errTrainingClosed
	case len(batch) == 0:
		return 0, errors.New("the batch has no example")
	case !finiteAndNotNegative(learningRate):
		return 0, fmt.Errorf("the learning rate is %v, and must be a finite number from 0 up", learningRate)
	}
	loss, err := l.differentiate(ctx, batch)
	if err != nil {
		return 0, err
	}
	if !finiteAndNotNegative(loss) {
		return 0, fmt.Errorf("%w: the loss is %v; lower the learning rate", ports.ErrDiverged, loss)
	}
	if err := l.state.Update(l.gradient, learningRate); err != nil {
		return 0, fmt.Errorf("%w: %w; lower the learning rate", ports.ErrDiverged, err)
	}
	return loss, nil
}

// differentiate returns the batch's mean loss, and leaves its gradient in
// l.gradient. A large batch takes several passes, so memory does not grow with it.
func (l *learner) differentiate(ctx context.Context, batch []training.Example) (loss float64, err error) {
	sequences, err := l.base.encodeAll(batch)
	if err != nil {
		return 0, err
	}
	var total float32
	for _, s := range sequences {
		total += s.weight * float32(s.targets)
	}
	byAnchor := map[bool][]sequence{}
	for _, s := range sequences {
		s.weight /= total
		byAnchor[s.anchor] = append(byAnchor[s.anchor], s)
	}
	clear(l.gradient)
	err = l.base.engine.Take(ctx, l.state.Adapter, func(turn *engine.Turn) error {
		for _, anchor := range []bool{false, true} {
			for tree, targets := range l.base.passes(byAnchor[anchor]) {
				part, err := turn.Gradient(ctx, tree, targets, anchor, l.gradient)
				if err != nil {
					return err
				}
				loss += part
			}
		}
		return nil
	})
	return loss, err
}

// passes yields sequences packed into tries that each fit one pass.
func (b *base) passes(sequences []sequence) iter.Seq2[*trie.Trie, []engine.Target] {
	return func(yield func(*trie.Trie, []engine.Target) bool) {
		for _, members := range group(sequences, trie.Limits{Nodes: b.engine.PassTokens(), Load: b.engine.PassTokens()}) {
			if !yield(pack(sequences, members)) {
				return
			}
		}
	}
}

func (l *learner) Adapter() ([]byte, error) {
	if l.state == nil {
		return nil, errTrainingClosed
	}
	return l.base.adaptable.EncodeAdapter(l.state.Adapter)
}

func (l *learner) Checkpoint() ([]byte, error) {
	if l.state == nil {
		return nil, errTrainingClosed
	}
	return l.base.adaptable.EncodeCheckpoint(l.state)
}

func (l *learner) Close() error {
	if l.state != nil && l.state.Whitener != nil {
		l.state.Whitener.Close()
	}
	l.state, l.gradient = nil, nil
	return nil
}
