package flat_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"testing"

	"sbox/adapters/flat"
	"sbox/ports"
	"sbox/ports/portstest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, dir string, options flat.Options) ports.VectorIndex {
	t.Helper()
	index, err := flat.Open(dir, options)
	must(t, err)
	t.Cleanup(func() { must(t, index.Close()) })
	return index
}

// facts returns count vectors, numbered from first. A number always has the same one.
func facts(first, count, dimensions int) []ports.Vector {
	vectors := make([]ports.Vector, count)
	for i := range vectors {
		chance := rand.New(rand.NewPCG(uint64(first+i), 1))
		vectors[i] = ports.Vector{Shelf: "facts", ID: fmt.Sprintf("fact-%06d", first+i), Values: make([]float32, dimensions)}
		for j := range dimensions {
			vectors[i].Values[j] = float32(chance.NormFloat64())
		}
	}
	return vectors
}

func TestIndexOnNoDisk(t *testing.T) {
	portstest.VectorIndex(t, func(*testing.T) ports.VectorIndex { return flat.New() })
}

func TestIndex(t *testing.T) {
	portstest.VectorIndex(t, func(t *testing.T) ports.VectorIndex { return open(t, t.TempDir(), flat.Options{}) })
}

func TestLastingIndex(t *testing.T) {
	portstest.LastingVectorIndex(t, func(dir string) (ports.VectorIndex, error) { return flat.Open(dir, flat.Options{}) })
}

func BenchmarkIndex(b *testing.B) {
	const dimensions = 384
	for _, count := range []int{1_000, 100_000} {
		dir := b.TempDir()
		index := open(b, dir, flat.Options{})
		for first := 0; first < count; first += 500 {
			must(b, index.Apply(b.Context(), facts(first, 500, dimensions), ports.Position{Sequence: 1}))
		}
		b.Run(fmt.Sprint(count, "/open"), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				must(b, index.Close())
				debug.FreeOSMemory() // A new process has no pages yet.
				b.StartTimer()
				var err error
				index, err = flat.Open(dir, flat.Options{})
				must(b, err)
			}
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.HeapInuse)/1e6, "MB")
		})
		b.Run(fmt.Sprint(count, "/search"), func(b *testing.B) {
			query := ports.VectorQuery{Shelf: "facts", Values: facts(-1, 1, dimensions)[0].Values, Limit: 50}
			for b.Loop() {
				_, err := index.Search(b.Context(), query)
				must(b, err)
			}
		})
		b.Run(fmt.Sprint(count, "/replace one"), func(b *testing.B) {
			changes := facts(0, 1, dimensions)
			for b.Loop() {
				changes[0].Values[0]++
				must(b, index.Apply(b.Context(), changes, ports.Position{Sequence: 2}))
			}
		})
		b.Run(fmt.Sprint(count, "/add one"), func(b *testing.B) {
			for i := count; b.Loop(); i++ {
				must(b, index.Apply(b.Context(), facts(i, 1, dimensions), ports.Position{Sequence: 3}))
			}
		})
		must(b, index.Close())
	}
}
