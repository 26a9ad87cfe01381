package temporal

import (
	"context"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/failure/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/converter"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"

	"sbox/domain/experiment"
	"sbox/ports"
)

// mostReceiving bounds the endings that are dealt with at once.
const mostReceiving = 8

// A follower reads a sweep's histories, so it needs no worker.
type follower struct {
	*Client
	sweep  ports.Sweep
	ended  func(ports.Ending) error
	places chan struct{}
	watch  *watch
	// cut is set once a workflow is seen to have been stopped.
	cut atomic.Bool
}

// Follow implements [ports.Fleet].
func (c *Client) Follow(ctx context.Context, s ports.Sweep, ended func(ports.Ending) error) error {
	about, err := c.describe(ctx, s.ID)
	if err != nil {
		return c.about(s, err)
	}
	info := about.GetWorkflowExecutionInfo()
	var devices []experiment.Device
	if err := converter.GetDefaultDataConverter().FromPayload(info.GetMemo().GetFields()[devicesMemo], &devices); err != nil {
		return c.about(s, err)
	}
	f := follower{Client: c, sweep: s, ended: ended, places: make(chan struct{}, mostReceiving), watch: &watch{Client: c, devices: devices}}
	ctx, stop := context.WithCancelCause(ctx)
	watched := make(chan struct{})
	go func() {
		defer close(watched)
		stop(f.watch.keep(ctx))
	}()
	defer func() { stop(nil); <-watched }()

	group, reading := errgroup.WithContext(ctx)
	group.Go(func() error {
		return f.read(reading, s.ID, func(event *history.HistoryEvent) error {
			if child := event.GetChildWorkflowExecutionStartedEventAttributes(); child != nil {
				group.Go(func() error { return f.batch(reading, child.GetWorkflowExecution().GetWorkflowId()) })
			} else if failed := event.GetWorkflowExecutionFailedEventAttributes(); failed != nil {
				f.options.Log.Error().Msgf("sweep %s failed: %s", s.ID, reason(failed.GetFailure()))
			}
			return nil
		})
	})
	switch err = group.Wait(); {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err == nil && f.cut.Load() && info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING:
		return ports.ErrCancelled
	}
	return err
}

// batch tells of each ending in a batch's history.
func (f *follower) batch(ctx context.Context, id string) error {
	defer f.watch.include(id)()
	var in batchInput
	data, scheduled := converter.GetDefaultDataConverter(), map[int64]int{}
	return f.read(ctx, id, func(event *history.HistoryEvent) (err error) {
		var ending ports.Ending
		var of int64
		switch a := event.GetAttributes().(type) {
		case *history.HistoryEvent_WorkflowExecutionStartedEventAttributes:
			return data.FromPayloads(a.WorkflowExecutionStartedEventAttributes.GetInput(), &in)
		case *history.HistoryEvent_WorkflowExecutionFailedEventAttributes:
			// A batch fails only before it has offered a trial.
			for job := in.From; job < in.To && err == nil; job++ {
				err = f.tell(ports.Ending{Job: job, Failure: reason(a.WorkflowExecutionFailedEventAttributes.GetFailure())})
			}
			return err
		case *history.HistoryEvent_ActivityTaskScheduledEventAttributes:
			if task := a.ActivityTaskScheduledEventAttributes; task.GetActivityType().GetName() == trialActivity {
				scheduled[event.GetEventId()], err = strconv.Atoi(task.GetActivityId())
			}
			return err
		case *history.HistoryEvent_ActivityTaskCompletedEventAttributes:
			of = a.ActivityTaskCompletedEventAttributes.GetScheduledEventId()
			err = data.FromPayloads(a.ActivityTaskCompletedEventAttributes.GetResult(), &ending.Outcome)
		case *history.HistoryEvent_ActivityTaskFailedEventAttributes:
			of, ending.Failure = a.ActivityTaskFailedEventAttributes.GetScheduledEventId(), reason(a.ActivityTaskFailedEventAttributes.GetFailure())
		case *history.HistoryEvent_ActivityTaskTimedOutEventAttributes:
			of = a.ActivityTaskTimedOutEventAttributes.GetScheduledEventId()
			ending.Failure = fmt.Sprintf("its worker fell silent in the last of %d attempts, as one does that is killed for want of memory", in.Attempts)
		}
		job, trial := scheduled[of]
		if ending.Job = job; !trial {
			return nil
		} else if err != nil {
			return err
		}
		return f.tell(ending)
	})
}

func (f *follower) tell(ending ports.Ending) error {
	f.places <- struct{}{}
	defer func() { <-f.places }()
	return f.ended(ending)
}

// reason returns the words of the first cause.
func reason(f *failure.Failure) string {
	if f.GetTimeoutFailureInfo().GetTimeoutType() == enums.TIMEOUT_TYPE_HEARTBEAT {
		return "its worker fell silent"
	}
	for f.GetCause() != nil {
		f = f.GetCause()
	}
	if f.GetMessage() == "" {
		return "Temporal gave no reason"
	}
	return f.GetMessage()
}

// read visits each event of a workflow once, until its last. It waits for a service that is away.
func (f *follower) read(ctx context.Context, id string, visit func(*history.HistoryEvent) error) error {
	for seen := int64(0); ; {
		var err error
		for events := f.service.GetWorkflowHistory(ctx, id, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); err == nil && events.HasNext(); {
			var event *history.HistoryEvent
			if event, err = events.Next(); err != nil || event.GetEventId() <= seen {
				continue
			}
			seen = event.GetEventId()
			if err := visit(event); err != nil {
				return err
			}
			switch event.GetEventType() {
			case enums.EVENT_TYPE_WORKFLOW_EXECUTION_COMPLETED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_FAILED:
				return nil
			case enums.EVENT_TYPE_WORKFLOW_EXECUTION_CANCELED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TERMINATED, enums.EVENT_TYPE_WORKFLOW_EXECUTION_TIMED_OUT:
				f.cut.Store(true)
				return nil
			}
		}
		if code := serviceerror.ToStatus(err).Code(); code == codes.NotFound || code == codes.PermissionDenied || code == codes.Unauthenticated {
			return f.about(f.sweep, err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}
