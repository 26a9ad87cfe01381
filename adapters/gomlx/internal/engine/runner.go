package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
)

const (
	// maxGraphs bounds the compiled graphs. The least recently used goes first.
	maxGraphs = 96
	// maxGarbage is how many bytes may be allocated between collections.
	maxGarbage = 128 << 20
)

// ErrClosed reports the use of an [Engine] or an [Encoder] that has been closed.
var ErrClosed = errors.New("the model is closed")

// A runner owns a device and its graphs, which are known by a shape of type S.
// Callers take turns, since one pass already fills every core, and so share one
// set of activations.
type runner[S comparable] struct {
	// turn holds a value while a caller has the fields below.
	turn   chan struct{}
	closed bool
	device *bridge.Device
	// graphs has the most recently used last.
	graphs []compiled[S]
	// collected is the process's total allocation at the last collection.
	collected uint64
}

type compiled[S comparable] struct {
	shape      S
	executable *bridge.Executable
}

func newRunner[S comparable]() runner[S] { return runner[S]{turn: make(chan struct{}, 1)} }

// take waits for the turn, and calls work with the device open.
func (r *runner[S]) take(ctx context.Context, work func() error) (err error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if r.closed {
		return ErrClosed
	}
	if r.device == nil {
		if r.device, err = bridge.Open(); err != nil {
			return err
		}
	}
	return work()
}

// Close waits for the current turn, and frees the weights.
func (r *runner[S]) Close() {
	r.turn <- struct{}{}
	defer func() { <-r.turn }()
	for _, g := range r.graphs {
		g.executable.Free()
	}
	if r.device != nil {
		r.device.Close()
	}
	r.closed, r.device, r.graphs = true, nil, nil
}

// execute runs the graph of a shape, which build makes if it is not at hand.
func (r *runner[S]) execute(
	ctx context.Context, s S, build func(*bridge.Program) []*graph.Node, arguments ...any,
) ([]bridge.Buffer, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	executable, err := r.compile(ctx, s, build)
	if err != nil {
		return nil, fmt.Errorf("prepare the model: %w", err)
	}
	r.collect()
	results, err := executable.Run(arguments...)
	if err != nil {
		return nil, fmt.Errorf("run the model: %w", err)
	}
	return results, nil
}

func (r *runner[S]) compile(
	ctx context.Context, s S, build func(*bridge.Program) []*graph.Node,
) (*bridge.Executable, error) {
	if i := slices.IndexFunc(r.graphs, func(g compiled[S]) bool { return g.shape == s }); i >= 0 {
		found := r.graphs[i]
		r.graphs = append(slices.Delete(r.graphs, i, i+1), found)
		return found.executable, nil
	}
	executable, err := r.device.Compile(ctx, build)
	if err != nil {
		return nil, err
	}
	if len(r.graphs) == maxGraphs {
		r.graphs[0].executable.Free()
		r.graphs = slices.Delete(r.graphs, 0, 1)
	}
	r.graphs = append(r.graphs, compiled[S]{s, executable})
	return executable, nil
}

// collect bounds the garbage that passes leave. Left alone, Go lets garbage grow
// as large as the live heap, and here that is hundreds of megabytes of tensors.
func (r *runner[S]) collect() {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if allocated := sample[0].Value.Uint64(); allocated-r.collected > maxGarbage {
		runtime.GC()
		r.collected = allocated
	}
}
