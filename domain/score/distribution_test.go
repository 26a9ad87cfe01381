package score

import (
	"math"
	"testing"
)

func TestCriticalT(t *testing.T) {
	for _, c := range []struct {
		level   float64
		freedom int
		want    float64
	}{
		{0.95, 1, 12.7062}, {0.95, 2, 4.3027}, {0.95, 3, 3.1824}, {0.95, 4, 2.7764}, {0.95, 9, 2.2622}, {0.95, 30, 2.0423},
		{0.95, 1000, 1.9623}, {0.99, 1, 63.6567}, {0.99, 10, 3.1693}, {0.90, 5, 2.0150},
	} {
		if got := criticalT(c.level, c.freedom); math.Abs(got-c.want) > 1e-4 {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestWilson(t *testing.T) {
	for _, c := range []struct {
		right, n  int
		low, high float64
	}{{0, 10, 0, 0.2775}, {5, 10, 0.2366, 0.7634}, {10, 10, 0.7225, 1}, {81, 263, 0.2553, 0.3662}, {1, 29, 0.0061, 0.1718}} {
		if low, high := wilson(float64(c.right)/float64(c.n), c.n, 0.95); math.Abs(low-c.low) > 1e-4 || math.Abs(high-c.high) > 1e-4 {
			t.Errorf("%+v gives %v to %v", c, low, high)
		}
	}
}
