package temporal

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"sbox/app"
	"sbox/ports"
)

// Work has a worker live up to so many trials at once, until ctx ends. Those in hand then save a
// checkpoint, and go back to their queue.
func (c *Client) Work(ctx context.Context, w *app.Worker, jobs int) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sweeps := sweepQueue(w.Build)
	options := worker.Options{
		Identity: identity{w.Self.Name, w.Self.Device, w.Build.Lineage(), w.Build.Version}.String(), OnFatalError: stop,
		// Training may keep every core busy.
		DeadlockDetectionTimeout: time.Minute, MaxHeartbeatThrottleInterval: beatInterval, WorkerStopTimeout: time.Minute, DisableEagerActivities: true,
	}
	planner := worker.New(c.service, sweeps, options)

	roll := options
	roll.LocalActivityWorkerOnly = true
	caller := worker.New(c.service, rollQueue, roll)

	options.DisableWorkflowWorker, options.MaxConcurrentActivityExecutionSize = true, jobs
	doer := worker.New(c.service, trialQueue(sweeps, w.Self.Device), options)

	registerWorkflows(caller)
	registerWorkflows(planner)
	work := activities{c.options, w, ctx}
	planner.RegisterActivityWithOptions(work.jobs, activity.RegisterOptions{Name: jobsActivity})
	doer.RegisterActivityWithOptions(work.trial, activity.RegisterOptions{Name: trialActivity})

	var started []worker.Worker
	for _, next := range []worker.Worker{planner, doer, caller} {
		if err := next.Start(); err != nil {
			stop(fmt.Errorf("start the worker: %w", err))
			break
		}
		started = append(started, next)
	}
	if ctx.Err() == nil {
		c.options.Log.Info().Msgf("worker %s takes trials from the queue %s at %s", w.Self.Name, trialQueue(sweeps, w.Self.Device), c.options.Address)
	}
	<-ctx.Done()
	var stopping sync.WaitGroup
	for _, each := range started {
		stopping.Go(each.Stop)
	}
	if stopping.Wait(); errors.Is(context.Cause(ctx), context.Canceled) {
		return nil
	}
	return context.Cause(ctx)
}

func registerWorkflows(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(sweep, workflow.RegisterOptions{Name: sweepWorkflow})
	registry.RegisterWorkflowWithOptions(batch, workflow.RegisterOptions{Name: batchWorkflow})
}

type activities struct {
	Options
	worker *app.Worker
	// working ends when the worker is to stop.
	working context.Context
}

func (a activities) jobs(ctx context.Context, in batchInput) ([]ports.Job, error) {
	jobs, err := a.worker.Jobs(ctx, in.Brief, in.From, in.To)
	return jobs, a.failure(err)
}

func (a activities) trial(ctx context.Context, assignment app.Assignment) (string, error) {
	info := activity.GetInfo(ctx)
	assignment.Attempt = int(info.Attempt)
	living, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.working, cancel)()

	p := &pulse{Progress: a.Progress}
	defer p.beat(ctx, min(beatInterval, info.HeartbeatTimeout/4))()
	outcome, failure, err := a.worker.Live(living, assignment, p)
	switch {
	case err != nil && a.working.Err() != nil:
		err = errors.New("it was stopped")
	case err != nil && ctx.Err() != nil:
		a.Log.Warn().Msg("the trial is given up: its sweep was cancelled, or Temporal was out of reach for too long")
		return "", a.failure(errors.New("it lost touch with Temporal"))
	case err == nil && failure != "" && info.Attempt == 1 && (info.RetryPolicy == nil || info.RetryPolicy.MaximumAttempts > 1):
		// The fault may be this machine's, and what the trial has done is cached.
		return "", a.failure(errors.New(failure))
	case err != nil:
		a.Log.Error().Msg(err.Error())
	}
	return outcome, a.failure(err)
}

// failure returns an error as Temporal is to keep it: short, and with no retry if it is a mistake.
func (a activities) failure(err error) error {
	if err == nil {
		return nil
	}
	return temporal.NewApplicationErrorWithOptions(fmt.Sprintf("on %s: %.1000s", a.worker.Self.Name, err), "sbox",
		temporal.ApplicationErrorOptions{NonRetryable: errors.Is(err, ports.ErrInvalid)})
}
