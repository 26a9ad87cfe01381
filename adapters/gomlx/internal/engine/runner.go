package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"sbox/adapters/gomlx/internal/device"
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
	device.Device
	// seats holds a value for each lane in use.
	seats chan struct{}
	busy  sync.WaitGroup

	mu     sync.Mutex
	closed bool
	// idle and graphs have the most recently used last, so a lone caller keeps to one lane.
	idle   []device.Lane
	graphs []compiled[S]
}

type compiled[S comparable] struct {
	shape      S
	executable device.Executable
}

func newRunner[S comparable](on device.Device) *runner[S] {
	return &runner[S]{Device: on, seats: make(chan struct{}, min(runtime.GOMAXPROCS(0), maxLanes))}
}

// take waits for a lane, and calls work with it.
func (r *runner[S]) take(ctx context.Context, work func(device.Lane) error) error {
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

func (r *runner[S]) borrow() (l device.Lane, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return nil, ErrClosed
	}
	r.busy.Add(1)
	if len(r.idle) == 0 {
		return r.NewLane(), nil
	}
	l, r.idle = r.idle[len(r.idle)-1], r.idle[:len(r.idle)-1]
	return l, nil
}

func (r *runner[S]) giveBack(l device.Lane) {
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
	}
	r.Device.Close()
	r.idle, r.graphs = nil, nil
}

// padded converts indexes, and fills their bucket with index 0.
func (r *runner[S]) padded(indexes []int) []int32 {
	out := make([]int32, r.Bucket(len(indexes)))
	for i, index := range indexes {
		out[i] = int32(index)
	}
	return out
}

// A run is one execution of a graph.
type run[S comparable] struct {
	shape S
	// build makes the graph, if that of the shape is not at hand.
	build device.Builder
	// cache is the size of the key-value cache that the graph uses, if any.
	cache     int
	scene     device.Scene
	arguments []any
	// read must not keep the outputs.
	read func(outputs [][]float32) error
}

func (r *runner[S]) execute(ctx context.Context, l device.Lane, job run[S]) error {
	err := ctx.Err()
	if err != nil {
		return err
	}
	executable := r.recall(job.shape)
	if executable == nil {
		if executable, err = l.Compile(ctx, job.cache, job.build); err != nil {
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
func (r *runner[S]) recall(s S) device.Executable {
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

func (r *runner[S]) remember(s S, executable device.Executable) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.graphs) == maxGraphs {
		r.graphs = slices.Delete(r.graphs, 0, 1)
	}
	r.graphs = append(r.graphs, compiled[S]{s, executable})
}
