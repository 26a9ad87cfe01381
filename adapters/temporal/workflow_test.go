package temporal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/testsuite"
	"pgregory.net/rapid"

	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

func TestBatchesKeepWaitingJobsTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var jobs []ports.Job
		for _, size := range rapid.SliceOfN(rapid.IntRange(1, 300), 1, 20).Draw(t, "families") {
			for i := range size {
				jobs = append(jobs, ports.Job{After: min(i, 1+i%7)})
			}
		}
		ends, err := batches(jobs)
		if err != nil || ends[len(ends)-1] != len(jobs) {
			t.Fatalf("%d jobs gave %v, %v", len(jobs), ends, err)
		}
		from := 0
		for _, end := range ends {
			for i := from; i < end; i++ {
				if i-jobs[i].After < from || end-from > batchSize+300 {
					t.Fatalf("job %d waits for %d, in the batch from %d to %d", i, i-jobs[i].After, from, end)
				}
			}
			from = end
		}
	})
}

func TestSweepsBeyondTemporalsLimitsAreRefused(t *testing.T) {
	chain := slices.Repeat([]ports.Job{{After: 1}}, mostInBatch+1)
	chain[0].After = 0
	for _, jobs := range [][]ports.Job{chain, make([]ports.Job, mostBatches*batchSize+1)} {
		if _, err := batches(jobs); !errors.Is(err, ports.ErrInvalid) {
			t.Errorf("%d jobs gave %v", len(jobs), err)
		}
	}
}

func TestSweepRetriesWithinBoundsAndGoesOn(t *testing.T) {
	jobs := []ports.Job{{Device: experiment.CPU}, {Device: experiment.CUDA, After: 1}, {Device: experiment.CPU}, {Device: experiment.CPU, After: 1}}
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(logger{})
	env := suite.NewTestWorkflowEnvironment()
	registerWorkflows(env)
	env.RegisterActivityWithOptions(func(in batchInput) ([]ports.Job, error) { return jobs[in.From:in.To], nil }, activity.RegisterOptions{Name: jobsActivity})
	var mu sync.Mutex
	last := map[int]string{}
	env.RegisterActivityWithOptions(func(ctx context.Context, a app.Assignment) (string, error) {
		mu.Lock()
		defer mu.Unlock()
		info := activity.GetInfo(ctx)
		last[a.Job] = fmt.Sprintf("%s %d %q", info.TaskQueue[len(info.TaskQueue)-4:], info.Attempt, a.Matched)
		if a.Job == 2 || a.Job == 0 && info.Attempt == 1 {
			return "", errors.New("no room")
		}
		return fmt.Sprint("outcome ", a.Job), nil
	}, activity.RegisterOptions{Name: trialActivity})

	env.ExecuteWorkflow(sweepWorkflow, sweepInput{terms{"brief", 3, time.Minute}, []int{2, 4}})
	want := map[int]string{0: `-cpu 2 ""`, 1: `cuda 1 "outcome 0"`, 2: `-cpu 3 ""`, 3: `-cpu 1 ""`}
	if err := env.GetWorkflowError(); err != nil || !maps.Equal(last, want) {
		t.Errorf("the last attempts were %v, want %v: %v", last, want, err)
	}
}
