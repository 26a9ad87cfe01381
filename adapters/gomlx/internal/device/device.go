// Package device says what a model asks of the hardware that runs it. Package bridge
// is the CPU, and package pjrt an accelerator.
//
// As in gomlx, whatever builds a graph panics with an error. [Lane.Compile] and
// [Lane.Run] return it.
package device

import (
	"context"
	"slices"

	"sbox/adapters/gomlx/internal/kernel"
)

// A Device holds the weights that its graphs share. Each caller uses it through a [Lane].
type Device interface {
	// PassTokens is the size of a full pass.
	PassTokens() int
	// Bucket rounds a count of rows up, so that passes share graphs.
	Bucket(rows int) int
	NewLane() Lane
	// Close frees the weights. Close every lane first.
	Close()
}

// A Lane is one caller's working memory and key-value cache. It is for one goroutine at a
// time, and the lanes of a device run side by side.
type Lane interface {
	// Compile builds a graph, loading any weight that no earlier graph has used. Every lane of
	// the device can run the result. Its attention uses a cache of so many tokens, or none for 0.
	Compile(ctx context.Context, cache int, build Builder) (Executable, error)
	// Run takes a []float32 or an []int32 for each input, and changes none. It calls
	// read with the outputs, which read must not keep.
	Run(e Executable, scene Scene, arguments []any, read func(outputs [][]float32) error) error
	Close()
}

// An Executable is a compiled graph, which only its own device understands.
type Executable any

// A Scene says what each token of a run attends to.
type Scene struct {
	Sights []kernel.Sight
	// Offset is the place in the cache of the run's first token.
	Offset int
	// Steady counts the first arguments that are as in the lane's last run.
	Steady int
}

// Within returns the sights if each token reads only so many, itself and those just before. A window of 0 has no limit.
func (s Scene) Within(window int) []kernel.Sight {
	if window == 0 {
		return s.Sights
	}
	sights := slices.Clone(s.Sights)
	for i, sight := range sights {
		sights[i].Shown = make([][]kernel.Span, len(sight.Shown))
		for query, spans := range sight.Shown {
			first, left := len(spans), window
			for first > 0 && left > 0 {
				first--
				left -= spans[first].To - spans[first].From
			}
			kept := slices.Clone(spans[first:])
			kept[0].From -= min(0, left)
			sights[i].Shown[query] = kept
		}
	}
	return sights
}
