package temporal

import (
	"fmt"
	"strconv"
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"sbox/app"
	"sbox/ports"
)

const (
	sweepWorkflow = "sbox.sweep"
	batchWorkflow = "sbox.batch"
	jobsActivity  = "sbox.jobs"
	trialActivity = "sbox.trial"
)

// Temporal allows a workflow 2,000 pending activities or children, and warns at 10,240 events.
// A trial takes at most 6 events, and a child 9.
const (
	batchSize   = 200
	mostInBatch = 1500
	mostBatches = 1000
)

// terms are what all of a sweep's trials are run on.
type terms struct {
	Brief     string        `json:"brief"`
	Attempts  int           `json:"attempts"`
	Heartbeat time.Duration `json:"heartbeat"`
}

type sweepInput struct {
	terms
	// Ends has the place after each batch's last job.
	Ends []int `json:"ends"`
}

type batchInput struct {
	terms
	From int `json:"from"`
	To   int `json:"to"`
}

// batches returns the ends of batches of about batchSize, cut where no job waits for one before the cut.
func batches(jobs []ports.Job) (ends []int, _ error) {
	// reach has, for each place, the earliest job that any from there on is or waits for.
	reach := make([]int, len(jobs)+1)
	reach[len(jobs)] = len(jobs)
	for i := len(jobs) - 1; i >= 0; i-- {
		reach[i] = min(reach[i+1], i-jobs[i].After)
	}
	for from, end := 0, 1; end <= len(jobs); end++ {
		if end-from > mostInBatch {
			return nil, ports.Invalid(fmt.Errorf("more than %d arms match the budget of one, which is too many for a fleet; run some at a time, with --arm", mostInBatch-batchSize))
		} else if end == len(jobs) || end-from >= batchSize && reach[end] >= end {
			ends, from = append(ends, end), end
		}
	}
	if len(ends) > mostBatches {
		return nil, ports.Invalid(fmt.Errorf("a sweep takes at most %d trials; run some at a time, with --arm or --seed", mostBatches*batchSize))
	}
	return ends, nil
}

// sweep ends when all its batches have. One that fails stops no other.
func sweep(ctx workflow.Context, in sweepInput) error {
	var children []workflow.Future
	from := 0
	for _, end := range in.Ends {
		child := workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
			WorkflowID: fmt.Sprintf("%s/%d", workflow.GetInfo(ctx).WorkflowExecution.ID, from), WaitForCancellation: true,
		})
		children, from = append(children, workflow.ExecuteChildWorkflow(child, batchWorkflow, batchInput{in.terms, from, end})), end
	}
	for _, child := range children {
		_ = child.Get(ctx, nil) // Its history says how it ended.
	}
	return ctx.Err()
}

// batch offers all its trials at once, but each that waits for another. Its history is the record of
// their endings, and holds one for each, whatever the number of attempts.
func batch(ctx workflow.Context, in batchInput) error {
	options := workflow.ActivityOptions{
		StartToCloseTimeout: time.Minute,
		RetryPolicy:         &temporal.RetryPolicy{InitialInterval: 2 * time.Second, BackoffCoefficient: 3, MaximumInterval: time.Minute, MaximumAttempts: int32(in.Attempts)},
	}
	var jobs []ports.Job
	if err := workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), jobsActivity, in).Get(ctx, &jobs); err != nil {
		return err
	}
	options.StartToCloseTimeout, options.HeartbeatTimeout = 30*24*time.Hour, in.Heartbeat
	outcomes := make([]workflow.Future, len(jobs))
	for i, job := range jobs {
		var outcome workflow.Settable
		outcomes[i], outcome = workflow.NewFuture(ctx)
		workflow.Go(ctx, func(ctx workflow.Context) {
			assignment, options := app.Assignment{Brief: in.Brief, Job: in.From + i}, options
			if job.After > 0 {
				_ = outcomes[i-job.After].Get(ctx, &assignment.Matched) // Without one, the trial says why it fails.
			}
			options.ActivityID, options.TaskQueue = strconv.Itoa(assignment.Job), trialQueue(workflow.GetInfo(ctx).TaskQueueName, job.Device)
			outcome.Chain(workflow.ExecuteActivity(workflow.WithActivityOptions(ctx, options), trialActivity, assignment))
		})
	}
	for _, outcome := range outcomes {
		_ = outcome.Get(ctx, nil)
	}
	return ctx.Err()
}
