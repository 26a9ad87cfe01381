package temporal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/converter"

	"sbox/domain/experiment"
	"sbox/ports"
)

const (
	lookInterval = 2 * time.Second
	// absence is how many looks in a row must miss a kind of worker, since a service that has just started knows of none.
	absence = 5
	// mostShown bounds the trials whose progress is shown, and the batches that are asked for them.
	mostShown = 8
	// pollTime is longer than a living worker goes without asking for work. The service lists it for minutes more.
	pollTime = 90 * time.Second
)

// An identity is how a worker appears among the pollers of a queue.
type identity struct {
	name             string
	device           experiment.Device
	lineage, version string
}

func (i identity) String() string {
	return strings.Join([]string{i.name, string(i.device), i.lineage, i.version}, " ")
}

func parseIdentity(text string) identity {
	fields := append(strings.Fields(text), "", "", "", "")
	return identity{fields[0], experiment.Device(fields[1]), fields[2], fields[3]}
}

// A watch shows what a sweep's workers are at, and notices when it has none.
type watch struct {
	*Client
	devices []experiment.Device
	// away is true while the service does not answer.
	away bool

	mu      sync.Mutex
	batches []string
}

// include has a batch watched, until the result is called.
func (w *watch) include(id string) func() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batches = append(w.batches, id)
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.batches = slices.DeleteFunc(w.batches, func(other string) bool { return other == id })
	}
}

// keep looks until ctx ends. It fails if the only workers are of other builds.
func (w *watch) keep(ctx context.Context) error {
	shown, missed, told := map[ports.RunTask]ports.Task{}, map[experiment.Device]int{}, map[string]int32{}
	defer w.show(shown, nil)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(lookInterval):
		}
		look, cancel := context.WithTimeout(ctx, patience/2)
		w.show(shown, w.tasks(look, told))
		err := w.callRoll(look, missed)
		if cancel(); err != nil {
			return err
		}
	}
}

// tasks returns what the latest heartbeats said, and warns of each further attempt that told lacks.
func (w *watch) tasks(ctx context.Context, told map[string]int32) (tasks []ports.RunTask) {
	w.mu.Lock()
	batches := slices.Clone(w.batches[:min(mostShown, len(w.batches))])
	w.mu.Unlock()
	for _, id := range batches {
		about, _ := w.describe(ctx, id) // It only informs.
		for _, pending := range about.GetPendingActivities() {
			var task ports.RunTask
			_ = converter.GetDefaultDataConverter().FromPayloads(pending.GetHeartbeatDetails(), &task) // There may have been no heartbeat.
			if key := id + pending.GetActivityId(); pending.GetAttempt() > max(1, told[key]) && pending.GetLastFailure() != nil {
				told[key] = pending.GetAttempt()
				w.options.Log.Warn().Msgf("%s gets attempt %d: %s", cmp.Or(task.Title, "a trial"), told[key], reason(pending.GetLastFailure()))
			}
			if pending.GetState() == enums.PENDING_ACTIVITY_STATE_STARTED && len(tasks) < mostShown && task.Title != "" {
				task.Title += " on " + parseIdentity(pending.GetLastWorkerIdentity()).name
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// show makes the tasks that are shown, each under itself with nothing done, those that there are now.
func (w *watch) show(shown map[ports.RunTask]ports.Task, now []ports.RunTask) {
	current := map[ports.RunTask]bool{}
	for _, task := range now {
		key := ports.RunTask{Title: task.Title, Total: task.Total, Unit: task.Unit}
		if current[key] = true; shown[key] == nil {
			shown[key] = w.options.Progress.Begin(task.Title, task.Total, task.Unit)
		}
		shown[key].Set(task.Done)
	}
	for key, task := range shown {
		if !current[key] {
			task.End()
			delete(shown, key)
		}
	}
}

// callRoll counts the looks that have missed each kind of worker, and speaks up after enough of them.
func (w *watch) callRoll(ctx context.Context, missed map[experiment.Device]int) error {
	build := w.options.Build
	own, known := w.pollers(ctx, sweepQueue(build))
	if !errors.Is(ctx.Err(), context.Canceled) && w.away == known {
		if w.away = !known; w.away {
			w.options.Log.Warn().Msg("Temporal does not answer, and is waited for")
		} else {
			w.options.Log.Info().Msg("Temporal answers again")
		}
	}
	for _, device := range w.devices {
		has := func(i identity) bool { return i.device == device }
		if missed[device]++; !known || slices.ContainsFunc(own, has) {
			missed[device] = 0
		}
		if missed[device] == 0 || missed[device]%absence != 0 {
			continue
		}
		all, _ := w.pollers(ctx, rollQueue)
		if at := slices.IndexFunc(all, func(i identity) bool { return has(i) && i.lineage != build.Lineage() }); at >= 0 {
			return fmt.Errorf("the %s workers refuse these trials, which an incompatible build planned: this sbox is %s (%s), and worker %s is %s (%s). "+
				"The sweep waits: start a worker of this build and attach with --resume, or end it with sbox cancel",
				device, build.Version, build.Lineage(), all[at].name, all[at].version, all[at].lineage)
		} else if missed[device] == absence {
			w.options.Log.Warn().Msgf("the sweep waits for a worker; start one with: sbox worker --device %s", device)
		}
	}
	return nil
}

// pollers returns the workers that the service has lately heard from on a queue, and whether it said.
func (w *watch) pollers(ctx context.Context, queue string) (workers []identity, known bool) {
	about, err := w.service.DescribeTaskQueue(ctx, queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	for _, poller := range about.GetPollers() {
		if time.Since(poller.GetLastAccessTime().AsTime()) < pollTime {
			workers = append(workers, parseIdentity(poller.GetIdentity()))
		}
	}
	return workers, err == nil
}
