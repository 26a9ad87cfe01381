package terminal

import (
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"sbox/ports"
)

// lineInterval is how often a task reports where bars cannot be drawn.
const lineInterval = 10 * time.Second

// Begin implements [ports.Progress].
func (c *Console) Begin(title string, total int64, unit ports.Unit) ports.Task {
	if !c.bars {
		task := &lineTask{console: c, title: title, total: total, unit: unit, reported: time.Now()}
		if unit == ports.Bytes {
			task.report(0)
		}
		return task
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.active++; c.shown == nil {
		c.shown = mpb.New(mpb.WithOutput(c.out), mpb.WithWidth(30))
	}
	counter := decor.CountersNoUnit("%d/%d " + string(unit))
	if unit == ports.Bytes {
		counter = decor.CountersKiloByte("% .0f / % .0f")
	}
	// Lines above the bars appear only when one is drawn. A bar whose total comes
	// later does not end on being full, so it is drawn until its task ends.
	bar := c.shown.AddBar(0,
		mpb.PrependDecorators(decor.Name(title)),
		mpb.AppendDecorators(counter, decor.Name(", "), decor.AverageETA(decor.ET_STYLE_GO), decor.Name(" left")),
	)
	bar.SetTotal(total, false)
	return &barTask{console: c, bar: bar}
}

type barTask struct {
	console *Console
	bar     *mpb.Bar
	ended   sync.Once
}

func (t *barTask) Set(done int64) { t.bar.SetCurrent(done) }

// End waits for the last bar to be wiped, so that a result is never drawn over.
func (t *barTask) End() {
	t.ended.Do(func() {
		c := t.console
		c.mu.Lock()
		defer c.mu.Unlock()
		t.bar.Abort(true)
		if c.active--; c.active == 0 {
			c.shown.Wait()
			c.shown = nil
		}
	})
}

type lineTask struct {
	console *Console
	title   string
	total   int64
	unit    ports.Unit

	mu       sync.Mutex
	reported time.Time
}

func (t *lineTask) Set(done int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if time.Since(t.reported) >= lineInterval {
		t.reported = time.Now()
		t.report(done)
	}
}

func (t *lineTask) report(done int64) {
	if t.unit == ports.Bytes {
		t.console.log.Info().Msgf("%s: %.0f of %.0f MB", t.title, float64(done)/1e6, float64(t.total)/1e6)
		return
	}
	t.console.log.Info().Msgf("%s: %d of %d %s", t.title, done, t.total, t.unit)
}

func (t *lineTask) End() {}
