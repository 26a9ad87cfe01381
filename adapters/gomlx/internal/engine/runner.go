package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"sbox/adapters/gomlx/internal/bridge"
	"sbox/adapters/gomlx/internal/kernel"
	"sbox/adapters/gomlx/internal/pages"
)

const (
	// maxGraphs bounds the compiled graphs. The least recently used goes first.
	maxGraphs = 96
	// maxLanes bounds the callers that compute at once, each with memory of its own.
	maxLanes = 4
)

// ErrClosed reports the use of an [Engine] or an [Encoder] that has been closed.
var ErrClosed = errors.New("the model is closed")

// A runner owns a device, its lanes and its graphs, which are known by a shape of type S.
type runner[S comparable] struct {
	precision kernel.Precision
	// seats holds a value for each lane in use.
	seats chan struct{}
	busy  sync.WaitGroup

	mu     sync.Mutex
	closed bool
	device *bridge.Device
	// idle and graphs have the most recently used last, so a lone caller keeps to one lane.
	idle   []*lane
	graphs []compiled[S]
}

// A lane is what one caller has to itself.
type lane struct {
	*bridge.Lane
	// cache has each layer's keys and values by trie node, once a language model has predicted.
	cache [][]float32
	store pages.Store
}

type compiled[S comparable] struct {
	shape      S
	executable *bridge.Executable
}

func newRunner[S comparable](precision kernel.Precision) *runner[S] {
	return &runner[S]{precision: precision, seats: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxLanes))}
}

// take waits for a lane, and calls work with it.
func (r *runner[S]) take(ctx context.Context, work func(*lane) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case r.seats <- struct{}{}:
		defer func() { <-r.seats }()
	case <-ctx.Done():
		return ctx.Err()
	}
	l, err := r.borrow()
	if err != nil {
		return err
	}
	defer r.giveBack(l)
	return work(l)
}

func (r *runner[S]) borrow() (l *lane, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, ErrClosed
	}
	if r.device == nil {
		if r.device, err = bridge.Open(r.precision); err != nil {
			return nil, err
		}
	}
	r.busy.Add(1)
	if len(r.idle) == 0 {
		return &lane{Lane: r.device.NewLane()}, nil
	}
	l, r.idle = r.idle[len(r.idle)-1], r.idle[:len(r.idle)-1]
	return l, nil
}

func (r *runner[S]) giveBack(l *lane) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.idle = append(r.idle, l)
	r.busy.Done()
}

// Close waits for the lanes in use, and frees them and the weights. It is called once.
func (r *runner[S]) Close() {
	r.mu.Lock()
	r.closed = true
	r.mu.Unlock()
	r.busy.Wait()
	for _, l := range r.idle {
		l.Close()
		l.store.Free()
	}
	if r.device != nil {
		r.device.Close()
	}
	r.device, r.idle, r.graphs = nil, nil, nil
}

// A run is one execution of a graph.
type run[S comparable] struct {
	shape S
	// build makes the graph, if that of the shape is not at hand.
	build     func(*bridge.Program) []*graph.Node
	scene     bridge.Scene
	arguments []any
	// read must not keep the outputs.
	read func(outputs [][]float32) error
}

func (r *runner[S]) execute(ctx context.Context, l *lane, job run[S]) error {
	err := ctx.Err()
	if err != nil {
		return err
	}
	executable := r.recall(job.shape)
	if executable == nil {
		if executable, err = l.Compile(ctx, job.build); err != nil {
			return fmt.Errorf("prepare the model: %w", err)
		}
		r.remember(job.shape, executable)
	}
	if err := l.Run(executable, job.scene, job.arguments, job.read); err != nil {
		return fmt.Errorf("run the model: %w", err)
	}
	return nil
}

// recall returns the graph of a shape, if there is one.
func (r *runner[S]) recall(s S) *bridge.Executable {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.graphs, func(g compiled[S]) bool { return g.shape == s })
	if i < 0 {
		return nil
	}
	found := r.graphs[i]
	r.graphs = append(slices.Delete(r.graphs, i, i+1), found)
	return found.executable
}

func (r *runner[S]) remember(s S, executable *bridge.Executable) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.graphs) == maxGraphs {
		r.graphs = slices.Delete(r.graphs, 0, 1)
	}
	r.graphs = append(r.graphs, compiled[S]{s, executable})
}
