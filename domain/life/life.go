// Package life holds a simulated life as plain data: its logical time, the chance that
// comes from its seed, the ways in which it is led, and how far it has come.
package life

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"time"
)

// Birth returns the time at which a life starts unless it says otherwise.
func Birth() time.Time {
	return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)
}

// A Clock keeps logical time, which passes only when told to.
type Clock struct {
	now time.Time
}

// NewClock returns a clock that stands at start.
func NewClock(start time.Time) *Clock {
	return &Clock{now: start}
}

// Now returns the logical time.
func (c *Clock) Now() time.Time { return c.now }

// Wait lets time pass.
func (c *Clock) Wait(d time.Duration) { c.now = c.now.Add(d) }

// A Seed decides everything that is left to chance in one trial.
type Seed uint64

// Stream returns the seed's random stream for a purpose. Streams are
// independent, so drawing from one, or adding one, changes no other.
func (s Seed) Stream(purpose ...string) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendf(nil, "%d %q", s, purpose))))
}

// Deal returns n indexes below size, in shuffled passes over all of them, so
// that no index comes up twice more than another. Size must be positive.
func Deal(random *rand.Rand, size, n int) []int {
	dealt := make([]int, 0, n+size)
	for len(dealt) < n {
		dealt = append(dealt, random.Perm(size)...)
	}
	return dealt[:n]
}
