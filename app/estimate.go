package app

import (
	"context"
	"errors"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// A workload is the work that a run would leave to one model. Its time is estimated
// from samples of the calls themselves, since FLOPs alone say little: a prefix that
// prompts share is computed once, and most answers stop early.
type workload struct {
	generate, score, train calls
	// session is a throwaway training, with the adapter that was last timed.
	session ports.Training
	lora    training.LoRA
}

const (
	// sampleSize bounds the prompts or examples of a call that are timed.
	sampleSize = 32
	// timedCalls is how many calls of each kind are timed.
	timedCalls = 3
)

// calls are those of one kind, in order.
type calls struct {
	total experiment.Spend
	each  []call
}

type call struct {
	// upTo is the FLOPs of this call and those before it, and sampled of its sample.
	upTo, sampled int64
	sample        func(context.Context) error
}

func (c *calls) add(whole, sampled experiment.Spend, sample func(context.Context) error) {
	c.total = c.total.Plus(whole)
	c.each = append(c.each, call{c.total.FLOPs, sampled.FLOPs, sample})
}

// estimate returns the workload with the time that it would take.
func (w *workload) estimate(ctx context.Context, meter ports.Meter) (cost experiment.Cost, err error) {
	for _, kind := range []calls{w.generate, w.score, w.train} {
		var part experiment.Cost
		if part, err = kind.estimate(ctx, meter); err != nil {
			break
		}
		cost = cost.Plus(part)
	}
	return cost, errors.Join(err, w.discard())
}

// estimate cuts the calls into equal shares of FLOPs, and takes each share to go at
// the speed of the call in its middle.
func (c calls) estimate(ctx context.Context, meter ports.Meter) (experiment.Cost, error) {
	cost := experiment.Cost{Spend: c.total}
	share := float64(c.total.FLOPs) / timedCalls
	for i := 0; i < timedCalls && share > 0; i++ {
		middle := c.each[slices.IndexFunc(c.each, func(c call) bool { return float64(c.upTo) > (float64(i)+0.5)*share })]
		var start ports.Usage
		for range 2 { // the first run loads and compiles
			start = meter.Read()
			if err := middle.sample(ctx); err != nil {
				return cost, err
			}
		}
		took, times := between(start, meter.Read()), share/float64(middle.sampled)
		cost = cost.Plus(experiment.Cost{Seconds: took.Seconds * times, CPUSeconds: took.CPUSeconds * times})
	}
	return cost, nil
}

func (w *workload) scratch(ctx context.Context, model ports.Model, lora training.LoRA) (ports.Training, error) {
	if w.session != nil && w.lora.Rank == lora.Rank && slices.Equal(w.lora.Targets, lora.Targets) && slices.Equal(w.lora.Layers, lora.Layers) {
		return w.session, nil
	}
	trainer, err := ability[ports.Trainer](model, "train")
	if err = errors.Join(err, w.discard()); err != nil {
		return nil, err
	}
	w.lora = lora
	w.session, err = trainer.Train(ctx, ports.TrainingStart{LoRA: lora})
	return w.session, err
}

func (w *workload) discard() error {
	session := w.session
	if w.session = nil; session == nil {
		return nil
	}
	return session.Close()
}
