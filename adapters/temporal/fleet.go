package temporal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"

	"sbox/domain/experiment"
	"sbox/ports"
)

// devicesMemo lists, on a sweep's workflow, the kinds of worker that it needs.
const devicesMemo = "devices"

// Start implements [ports.Fleet].
func (c *Client) Start(ctx context.Context, s ports.Sweep, jobs []ports.Job) error {
	ends, err := batches(jobs)
	if err != nil {
		return err
	}
	var devices []experiment.Device
	for _, job := range jobs {
		if !slices.Contains(devices, job.Device) {
			devices = append(devices, job.Device)
		}
	}
	options := client.StartWorkflowOptions{ID: s.ID, TaskQueue: sweepQueue(c.options.Build), Memo: map[string]any{devicesMemo: devices}}
	if _, err = c.service.ExecuteWorkflow(ctx, options, sweepWorkflow, sweepInput{terms{s.Brief, c.options.Attempts, c.options.Heartbeat}, ends}); err != nil {
		return fmt.Errorf("start sweep %s: %w", s.ID, err)
	}
	return nil
}

// Cancel implements [ports.Fleet]. It ends the workflows at once, even if no worker is there to do
// so. A worker learns of it from its next heartbeat, and saves a checkpoint.
func (c *Client) Cancel(ctx context.Context, s ports.Sweep) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	about, err := c.describe(ctx, s.ID)
	if err == nil && about.GetWorkflowExecutionInfo().GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING {
		if err = c.service.TerminateWorkflow(ctx, s.ID, "", "sbox cancel"); err == nil {
			return true, nil
		}
	}
	if err != nil {
		return false, c.about(s, err)
	}
	return false, nil
}

func (c *Client) describe(ctx context.Context, id string) (*workflowservice.DescribeWorkflowExecutionResponse, error) {
	description, err := c.service.DescribeWorkflow(ctx, id, "")
	if err != nil {
		return nil, err
	}
	return description.RawResponse, nil
}

// about names a sweep in an error of the service's.
func (c *Client) about(s ports.Sweep, err error) error {
	if _, gone := errors.AsType[*serviceerror.NotFound](err); gone {
		err = ports.ErrNotFound
	}
	return fmt.Errorf("sweep %s, in the namespace %s at %s: %w", s.ID, c.options.Namespace, c.options.Address, err)
}
