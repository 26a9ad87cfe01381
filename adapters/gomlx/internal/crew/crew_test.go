package crew

import (
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"
)

func TestEachItemIsDoneOnce(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(6))
	var callers sync.WaitGroup
	for range 3 {
		callers.Go(func() {
			var c Crew
			defer c.Dismiss()
			for n := range 300 {
				if n%20 == 0 {
					time.Sleep(2 * patience) // The helpers fall asleep.
				}
				done := make([]int, n%40)
				c.Begin()
				c.Each(len(done), minShared, func(_ *Desk, item int) { done[item]++ })
				c.End()
				if slices.ContainsFunc(done, func(times int) bool { return times != 1 }) {
					t.Errorf("the items were done %v times", done)
				}
			}
		})
	}
	callers.Wait()
}

func TestAHelpersPanicReachesTheCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	var c Crew
	c.Begin()
	defer c.Dismiss()
	defer c.End()
	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("recovered %v", cause)
		}
	}()
	var both sync.WaitGroup
	both.Add(2)
	c.Each(2, minShared, func(desk *Desk, _ int) {
		both.Done()
		if both.Wait(); desk != &c.own {
			panic("broken")
		}
	})
}
