package temporal

import (
	"context"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"

	"sbox/ports"
)

// beatInterval is how often a worker tells of each trial in hand, and so how soon it hears of a cancellation.
const beatInterval = 5 * time.Second

// A pulse is a trial's [ports.Progress]. It passes all on, and has the heartbeats carry the latest task.
type pulse struct {
	ports.Progress

	mu   sync.Mutex
	task ports.RunTask
}

// beat sends heartbeats until the result is called.
func (p *pulse) beat(ctx context.Context, interval time.Duration) (stop func()) {
	done, ticker := make(chan struct{}), time.NewTicker(interval)
	var beating sync.WaitGroup
	beating.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
				p.mu.Lock()
				task := p.task
				p.mu.Unlock()
				activity.RecordHeartbeat(ctx, task)
			}
		}
	})
	return func() {
		ticker.Stop()
		close(done)
		beating.Wait()
	}
}

func (p *pulse) Begin(title string, total int64, unit ports.Unit) ports.Task {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.task = ports.RunTask{Title: title, Total: total, Unit: unit}
	return pulsing{p.Progress.Begin(title, total, unit), p}
}

type pulsing struct {
	ports.Task
	of *pulse
}

func (t pulsing) Set(done int64) {
	t.Task.Set(done)
	t.of.mu.Lock()
	defer t.of.mu.Unlock()
	t.of.task.Done = done
}
