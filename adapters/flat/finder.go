package flat

import (
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"sbox/adapters/internal/dot"
	"sbox/adapters/internal/vectors"
)

// blockRows is how many rows a core takes at a time. A core that is busy elsewhere
// takes fewer blocks, and so does not hold the search up.
const blockRows = 2048

// A finder is a [vectors.Finder] that shares the index's vectors.
type finder struct {
	rows [][]float32
}

func newFinder() vectors.Finder { return &finder{} }

func (f *finder) Add(unit []float32) {
	f.rows = append(f.rows, unit)
}

func (f *finder) Near(query []float32, limit int) (near []int) {
	products := f.products(query)
	lowest := float64(inPlace(products, limit)) - vectors.Slack(len(query))
	for row, product := range products {
		if float64(product) >= lowest {
			near = append(near, row)
		}
	}
	return near
}

func (f *finder) products(query []float32) []float32 {
	products := make([]float32, len(f.rows))
	var taken atomic.Int64
	work := func() {
		for {
			start := int(taken.Add(blockRows)) - blockRows
			if start >= len(f.rows) {
				return
			}
			dot.Rows(products[start:], query, f.rows[start:min(start+blockRows, len(f.rows))])
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0)-1, len(f.rows)/blockRows) {
		others.Go(work)
	}
	work()
	others.Wait()
	return products
}

// inPlace returns the place'th highest of values, sorting a short list now and then.
func inPlace(values []float32, place int) float32 {
	var best []float32
	cutoff := float32(math.Inf(-1))
	trim := func() {
		slices.Sort(best)
		best = append(best[:0], best[len(best)-place:]...)
		cutoff = best[0]
	}
	for _, value := range values {
		if value > cutoff {
			if best = append(best, value); len(best) >= 2*place {
				trim()
			}
		}
	}
	trim()
	return cutoff
}
