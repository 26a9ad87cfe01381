// Package crew spreads the items of an operation over the cores.
//
// A pass is hundreds of operations, some of a few microseconds, and to wake a
// thread takes longer than that. So helpers spin briefly before they sleep.
package crew

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a goroutine spins before it sleeps.
	patience = 200 * time.Microsecond
	// minShared is the least cost that is worth sharing.
	minShared = 1 << 13
)

// atWork counts the crews that are between [Crew.Begin] and [Crew.End]. They
// divide the cores among themselves.
var atWork atomic.Int32

// A Crew is the calling goroutine and its helpers. It serves one caller at a
// time. The zero value is ready to use.
type Crew struct {
	job     atomic.Pointer[job]
	cores   int
	own     Desk
	helpers []*helper
}

type helper struct {
	desk   Desk
	asleep atomic.Bool
	wake   chan struct{}
}

// Begin claims a share of GOMAXPROCS, until [Crew.End].
func (c *Crew) Begin() {
	c.cores = runtime.GOMAXPROCS(0)
	atWork.Add(1)
}

// End gives the share back.
func (c *Crew) End() { atWork.Add(-1) }

// Width is how many goroutines would share an operation now.
func (c *Crew) Width() int {
	crews := max(1, int(atWork.Load()))
	return max(1, (c.cores+crews-1)/crews)
}

// Dismiss ends the helpers. The crew cannot be used again.
func (c *Crew) Dismiss() {
	for _, h := range c.helpers {
		close(h.wake)
	}
	c.helpers = nil
}

// Each calls work for the items from 0 to n, on any goroutine and in any order,
// and returns when all are done. Cost is about how many values they touch in all.
// A panic in work is raised again in the caller.
func (c *Crew) Each(n, cost int, work func(desk *Desk, item int)) {
	width := min(c.Width(), n)
	if width <= 1 || cost < minShared {
		for item := range n {
			c.own.used = 0
			work(&c.own, item)
		}
		return
	}
	for len(c.helpers) < width-1 {
		h := &helper{wake: make(chan struct{}, 1)}
		c.helpers = append(c.helpers, h)
		go c.serve(h, len(c.helpers))
	}
	j := newJob(n, width, work)
	c.job.Store(j)
	for _, h := range c.helpers[:width-1] {
		if h.asleep.CompareAndSwap(true, false) {
			h.wake <- struct{}{}
		}
	}
	j.help(&c.own, 0)
	spin(func() bool { return j.left.Load() == 0 })
	j.done.Wait()
	if cause := j.failure.Load(); cause != nil {
		panic(*cause)
	}
}

func (c *Crew) serve(h *helper, place int) {
	var last, next *job
	offered := func() bool {
		next = c.job.Load()
		return next != last && next != nil && place < len(next.shares)
	}
	for {
		if spin(offered) {
			last = next
			last.help(&h.desk, place)
			continue
		}
		h.asleep.Store(true)
		if offered() && h.asleep.CompareAndSwap(true, false) {
			continue
		}
		if _, open := <-h.wake; !open {
			return
		}
	}
}

// spin reports whether ready came true within patience.
func spin(ready func() bool) bool {
	for start := time.Now(); !ready(); {
		if time.Since(start) > patience {
			return false
		}
	}
	return true
}

// A job gives each goroutine a run of items, so that it reads memory in order.
// One that has finished its own takes from the others', so none is waited for
// merely because it woke late.
type job struct {
	work    func(*Desk, int)
	shares  []share
	left    atomic.Int64
	done    sync.WaitGroup
	failure atomic.Pointer[any]
}

type share struct {
	next atomic.Int64
	end  int64
	_    [48]byte // Each has a cache line to itself.
}

func newJob(n, width int, work func(*Desk, int)) *job {
	j := &job{work: work, shares: make([]share, width)}
	for i := range j.shares {
		j.shares[i].next.Store(int64(i * n / width))
		j.shares[i].end = int64((i + 1) * n / width)
	}
	j.left.Store(int64(n))
	j.done.Add(n)
	return j
}

func (j *job) help(desk *Desk, place int) {
	done := 0
	for i := range j.shares {
		s := &j.shares[(place+i)%len(j.shares)]
		for item := s.next.Add(1) - 1; item < s.end; item = s.next.Add(1) - 1 {
			j.do(desk, int(item))
			done++
		}
	}
	if done > 0 {
		j.done.Add(-done)
		j.left.Add(int64(-done))
	}
}

func (j *job) do(desk *Desk, item int) {
	defer func() {
		if cause := recover(); cause != nil {
			j.failure.Store(new(cause))
		}
	}()
	desk.used = 0
	j.work(desk, item)
}

// A Desk is one goroutine's scratch memory.
type Desk struct {
	values []float32
	used   int
}

// Floats returns n values of any content, which last until the item is done.
func (d *Desk) Floats(n int) []float32 {
	// Go starts an array of the least size on a page, so each part starts on a line.
	const least, line = 1 << 16, 16
	size := (n/line + 1) * line
	if d.used+size > len(d.values) {
		d.values = make([]float32, max(least, 2*(d.used+size)))
	}
	d.used += size
	return d.values[d.used-size:][:n]
}

// Again lets the next calls of [Desk.Floats] reuse all that the desk has given.
func (d *Desk) Again() { d.used = 0 }
