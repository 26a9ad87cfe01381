package app

import (
	"context"
	"fmt"
	"sync"

	"sbox/domain/experiment"
)

// conductAll lives the trials, beginning them in order and at most Jobs at a time, and returns
// those that were begun or had finished. After an interruption it begins no more.
//
// A trial's results depend on nothing that another does, except on what the arm whose budget it
// matches has spent. That arm comes earlier, and is waited for.
func (r *runner) conductAll(ctx context.Context, trials []*trial) []experiment.Trial {
	type name struct {
		arm  string
		seed uint64
	}
	ended, results := map[name]func() experiment.Trial{}, []func() experiment.Trial{}
	places := make(chan struct{}, max(1, r.Jobs))
	for i, t := range trials {
		if places <- struct{}{}; i > 0 && ctx.Err() != nil {
			break
		}
		done, matched := make(chan struct{}), ended[name{t.arm.Budget.Match, uint64(t.Seed)}]
		result := func() experiment.Trial {
			<-done
			return t.Trial
		}
		ended[name{t.Arm, uint64(t.Seed)}], results = result, append(results, result)
		go func() {
			defer func() { close(done); <-places }()
			var earlier []experiment.Trial
			if matched != nil {
				earlier = append(earlier, matched())
			}
			r.conduct(ctx, t, earlier, fmt.Sprintf("trial %d of %d", i+1, len(trials)))
		}()
	}
	begun := make([]experiment.Trial, len(results))
	for i, result := range results {
		begun[i] = result()
	}
	for _, t := range trials[len(begun):] {
		if t.Status == experiment.Finished {
			begun = append(begun, t.Trial)
		}
	}
	return begun
}

// turns lets one trial at a time do a piece of work, so that the others find it in the cache.
// Its zero value is ready for use, and a nil one lets all go ahead.
type turns struct{ byKey sync.Map }

// take waits for a key, and returns the function that gives it back.
func (t *turns) take(key string) func() {
	if t == nil {
		return func() {}
	}
	turn, _ := t.byKey.LoadOrStore(key, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	return turn.(*sync.Mutex).Unlock
}
