package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"sbox/domain/experiment"
	"sbox/ports"
)

const progressFile = "progress.json"

var progressFormat = experiment.Header{Format: "sbox.progress", Version: 1}

type progressRecord struct {
	experiment.Header
	Updated time.Time       `json:"updated"`
	Tasks   []ports.RunTask `json:"tasks"`
}

// Progress is a [ports.Progress] that passes all on to another, and can keep a file of it for other processes to show.
type Progress struct {
	ports.Progress

	mu    sync.Mutex
	tasks []*ports.RunTask
}

// Publish writes the tasks into a run's folder every other second, until the result is called, which takes the file away.
func (p *Progress) Publish(dir string) (stop func()) {
	path, done := filepath.Join(dir, progressFile), make(chan struct{})
	var writing sync.WaitGroup
	writing.Go(func() {
		ticker := time.NewTicker(2 * time.Second)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				_ = os.Remove(path) // There may be none yet.
				return
			case now := <-ticker.C:
				record := progressRecord{Header: progressFormat, Updated: now.UTC()}
				p.mu.Lock()
				for _, task := range p.tasks {
					record.Tasks = append(record.Tasks, *task)
				}
				p.mu.Unlock()
				_ = write(path, record) // A run does not fail for want of it.
			}
		}
	})
	return func() {
		close(done)
		writing.Wait()
	}
}

// Begin implements [ports.Progress].
func (p *Progress) Begin(title string, total int64, unit ports.Unit) ports.Task {
	t := task{p.Progress.Begin(title, total, unit), p, &ports.RunTask{Title: title, Total: total, Unit: unit}}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tasks = append(p.tasks, t.state)
	return t
}

type task struct {
	ports.Task
	of    *Progress
	state *ports.RunTask
}

func (t task) Set(done int64) {
	t.Task.Set(done)
	t.of.mu.Lock()
	defer t.of.mu.Unlock()
	t.state.Done = done
}

func (t task) End() {
	t.Task.End()
	t.of.mu.Lock()
	defer t.of.mu.Unlock()
	t.of.tasks = slices.DeleteFunc(t.of.tasks, func(other *ports.RunTask) bool { return other == t.state })
}
