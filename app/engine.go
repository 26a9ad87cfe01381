package app

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/experiment"
	"sbox/domain/training"
	"sbox/ports"
)

// An engine is a trial's model, with its work counted and cached.
//
// All that is slow in a trial is a call of the model, and each call is cached
// under a digest of the build, the weights, the adapter and the request. So arms
// share what they have in common, and a trial resumes by being lived again.
type engine struct {
	cognition.Model
	lab Lab
	// title names the step under way, for progress.
	title string
	// occasion sets calls apart in the cache from the same calls at other times.
	occasion string
	// spent is the work since it was last taken. Its times are only those of work
	// that was done earlier, which the caller's own clock has not seen.
	spent experiment.Cost
	// done and reused count the calls since then.
	done, reused int
	peakMemory   int64
	// cut counts the prompts of which a server read only part.
	cut int
}

// An entry is finished work, as the cache keeps it.
type entry[T any] struct {
	Result          T               `json:"result"`
	Cost            experiment.Cost `json:"cost"`
	PeakMemoryBytes int64           `json:"peak_memory_bytes"`
}

// callSize bounds the prompts in one cached call, and so what an interruption loses.
const callSize = 128

// Generate implements [ports.Generator].
func (e *engine) Generate(ctx context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	completions, err := inCalls(ctx, e, "generate", prompts, e.Model.Generate, generated)
	for _, c := range completions {
		if c.Cut {
			e.cut++
		}
	}
	return completions, err
}

// asModel hides Score if the model has none.
func (e *engine) asModel(info ports.ModelInfo) cognition.Model {
	if info.Device == ports.OnServer {
		return struct{ cognition.Model }{e}
	}
	return e
}

// Score implements [ports.Scorer].
func (e *engine) Score(ctx context.Context, examples []training.Example) ([]ports.Likelihood, error) {
	scorer, err := ability[ports.Scorer](e.Model, "score a text")
	if err != nil {
		return nil, err
	}
	return inCalls(ctx, e, "score", examples, scorer.Score, scored)
}

func generated(c ports.Completion) training.Size {
	return training.Size{Tokens: c.PromptTokens + c.Written(), Targets: c.Written()}
}

func scored(l ports.Likelihood) training.Size {
	return training.Size{Tokens: l.Tokens, Targets: len(l.Targets)}
}

func forward(info ports.ModelInfo, size training.Size) experiment.Spend {
	return experiment.Spend{Tokens: int64(size.Tokens), FLOPs: info.Shape.Forward(size)}
}

func spendOf[T any](info ports.ModelInfo, results []T, size func(T) training.Size) (spend experiment.Spend) {
	for _, result := range results {
		spend = spend.Plus(forward(info, size(result)))
	}
	return spend
}

func inCalls[In, Out any](
	ctx context.Context, e *engine, verb string, inputs []In,
	call func(context.Context, []In) ([]Out, error), size func(Out) training.Size,
) ([]Out, error) {
	task := e.lab.Progress.Begin(e.title, int64(len(inputs)), ports.Questions)
	defer task.End()
	var outputs []Out
	for chunk := range slices.Chunk(inputs, callSize) {
		results, err := remember(ctx, e, []any{verb + e.occasion, chunk}, func(string) ([]Out, experiment.Cost, error) {
			results, err := call(ctx, chunk)
			return results, experiment.Cost{Spend: spendOf(e.Info(), results, size)}, err
		})
		if err != nil {
			return nil, err
		}
		outputs = append(outputs, results...)
		task.Set(int64(len(outputs)))
	}
	return outputs, nil
}

// remember returns a request's result from the cache, or else from work, and
// charges its cost either way. Work returns its spend, and any time that was
// spent on it before this call.
func remember[T any](ctx context.Context, e *engine, request any, work func(key string) (T, experiment.Cost, error)) (T, error) {
	var done entry[T]
	key, err := digest(e.lab.Build, e.Info(), request)
	if err = errors.Join(err, ctx.Err()); err != nil {
		return done.Result, err
	}
	defer e.lab.turns.take(key)()
	cached := e.Info().Device != ports.OnServer // Nothing tells when a server's model has changed.
	if cached && e.load(ctx, key, &done) {
		e.reused++
		e.spent, e.peakMemory = e.spent.Plus(done.Cost), max(e.peakMemory, done.PeakMemoryBytes)
		return done.Result, nil
	}
	start := e.lab.Meter.Read()
	result, cost, err := work(key)
	if err != nil {
		return result, err
	}
	end := e.lab.Meter.Read()
	e.done++
	e.spent = e.spent.Plus(cost)
	if cached {
		e.save(ctx, key, entry[T]{result, cost.Plus(between(start, end)), end.PeakMemoryBytes})
	}
	return result, nil
}

// load reports whether the cache has an entry. The cache only ever saves time, so
// its failures are warnings.
func (e *engine) load(ctx context.Context, key string, into any) bool {
	data, err := e.lab.Cache.Get(ctx, key)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil && !errors.Is(err, ports.ErrNotFound) && ctx.Err() == nil {
		e.lab.Log.Warn().Err(err).Msg("cached work cannot be read, and is done again")
	}
	return err == nil
}

func (e *engine) save(ctx context.Context, key string, value any) {
	data, err := json.Marshal(value)
	if err == nil {
		err = e.lab.Cache.Put(context.WithoutCancel(ctx), key, data)
	}
	if err != nil {
		e.lab.Log.Warn().Err(err).Msg("finished work cannot be cached")
	}
}

// take returns the work since it was last called, and whether all of it was cached.
func (e *engine) take() (cost experiment.Cost, cached bool) {
	cost, cached = e.spent, e.reused > 0 && e.done == 0
	e.spent, e.done, e.reused = experiment.Cost{}, 0, 0
	return cost, cached
}

func adapted(model ports.Model, adapter []byte) (cognition.Model, error) {
	trainer, err := ability[ports.Trainer](model, "take an adapter")
	if err != nil {
		return nil, err
	}
	if model, err = trainer.Adapted(adapter); err != nil {
		return nil, fmt.Errorf("load the box's adapter: %w", err)
	}
	return speaking(model)
}

func between(start, end ports.Usage) experiment.Cost {
	return experiment.Cost{Seconds: end.Now.Sub(start.Now).Seconds(), CPUSeconds: (end.CPU - start.CPU).Seconds()}
}
