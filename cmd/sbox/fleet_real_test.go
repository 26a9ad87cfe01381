//go:build real

package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/workflowservice/v1"
	"go.temporal.io/sdk/client"
	"google.golang.org/protobuf/proto"

	"sbox/adapters/hub"
	"sbox/adapters/workspace"
	"sbox/domain/experiment"
	"sbox/ports/portstest"
)

var patience = flag.Duration("patience", 3*time.Minute, "how long a script of a fleet waits for anything")

func fleetScenario(vars ...string) testscript.Params {
	params := withCluster(scenario(map[string]string{
		".": "testdata/scripts/given", "tiny": "testdata/tiny-gpt2", "bert": "testdata/tiny-bert", "reranker": "testdata/tiny-reranker", "checkpoints": "testdata/checkpoints",
	}))
	setup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, vars...)
		return setup(env)
	}
	return params
}

// TestRealFleet runs sweeps of the tiny models on real Temporal and S3 servers.
func TestRealFleet(t *testing.T) {
	params := fleetScenario("MODEL=./tiny", "STEPS=60", "KILL_AT=20")
	params.Dir = filepath.Join(repository, "testdata", "scripts", "fleet")
	testscript.Run(t, params)
}

// TestSweep is TestRealFleet's scenario of mishaps on GPT-2, which takes many minutes.
func TestSweep(t *testing.T) {
	models := hub.New(hub.Options{})
	if _, err := models.Model(t.Context(), defaultModel); err != nil {
		t.Fatal(err)
	}
	params := fleetScenario("MODEL="+defaultModel, "STEPS=60", "KILL_AT=50", "HF_HUB_CACHE="+models.CacheDir())
	params.Files = []string{filepath.Join(repository, "testdata", "scripts", "fleet", "mishaps.txtar")}
	testscript.Run(t, params)
}

func TestRealS3(t *testing.T) {
	clusterFor(t)
	artifacts, err := openArtifacts(t.Context(), fleetFlags{artifacts: "s3://sbox/a/prefix"})
	if err != nil {
		t.Fatal(err)
	}
	portstest.Artifacts(t, artifacts)
}

func TestRealSweepOfBatches(t *testing.T) {
	if s := trivialSweep(t, 210); s.workflows != 3 {
		t.Errorf("the sweep had %d workflows, want itself and two batches", s.workflows)
	}
}

func BenchmarkSweep(b *testing.B) {
	const trials = 2000
	for b.Loop() {
		s := trivialSweep(b, trials)
		for unit, value := range map[string]float64{
			"local-s": s.local.Seconds(), "fleet-s": s.fleet.Seconds(), "overhead-s/trial": (s.fleet - s.local).Seconds() / trials,
			"most-events": float64(s.mostEvents), "most-history-bytes": float64(s.mostBytes), "largest-event-bytes": float64(s.largestEvent),
			"events/trial": float64(s.events) / trials, "history-bytes/trial": float64(s.bytes) / trials,
			"temporal-cpu-s/trial": s.cpu["temporal"].Seconds() / trials, "s3-cpu-s/trial": s.cpu["s3"].Seconds() / trials,
			"worker-cpu-s/trial": s.cpu["worker"].Seconds() / trials, "submitter-cpu-s/trial": s.cpu["submitter"].Seconds() / trials,
		} {
			b.ReportMetric(value, unit)
		}
	}
}

type sweepCosts struct {
	local, fleet                                                  time.Duration
	cpu                                                           map[string]time.Duration
	workflows, events, bytes, mostEvents, mostBytes, largestEvent int
}

// trivialSweep runs trials that need no model, one at a time, here and then on one worker.
// Each history must stay below the sizes at which Temporal begins to warn.
func trivialSweep(t testing.TB, trials int) (s sweepCosts) {
	c, dir := clusterFor(t), t.TempDir()
	t.Setenv("SBOX_CACHE", filepath.Join(dir, "cache"))
	t.Setenv("SBOX_EMBEDDER", "none")
	if err := os.WriteFile(filepath.Join(dir, "trivial.hcl"), fmt.Appendf(nil, `
experiment "trivial" { seeds = range(%d) }
curriculum "facts" {
  verified = true
  generate "facts" { count = 1 }
}
arm "a" { answer = "safe" }
arm "b" { answer = "safe" }
phase "only" {
  teach { curriculum = curriculum.facts }
  exam "all" { curriculum = curriculum.facts }
}`, trials/2), 0o644); err != nil {
		t.Fatal(err)
	}
	s.cpu = map[string]time.Duration{}
	run := func(out string, args ...string) (took time.Duration, run experiment.Run) {
		command, start := exec.Command("sbox", append([]string{"run", dir, "--out", filepath.Join(dir, out), "--log-level", "warn"}, args...)...), time.Now()
		output, err := command.CombinedOutput()
		if took = time.Since(start); err == nil {
			run, err = workspace.LoadRun(filepath.Join(dir, out))
		}
		if err != nil || len(run.Trials) != trials {
			t.Fatalf("%d trials ended: %v\n%s", len(run.Trials), err, output)
		}
		s.cpu["submitter"] = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		return took, run
	}
	var local, fleet experiment.Run
	s.local, local = run("local", "--jobs", "1")
	if err := c.start("worker", exec.Command("sbox", "worker", "--jobs", "1")); err != nil {
		t.Fatal(err)
	}
	if s.fleet, fleet = run("fleet", "--executor", "temporal"); show(fleet.Report.Results) != show(local.Report.Results) {
		t.Error("the results differ")
	}
	s.readHistories(t)
	for name, command := range c.running {
		_ = c.stop(name, syscall.SIGKILL)
		s.cpu[name] = command.ProcessState.UserTime() + command.ProcessState.SystemTime()
	}
	if s.mostEvents > 10240 || s.mostBytes > 10<<20 || s.largestEvent > 256<<10 {
		t.Errorf("Temporal would warn of %+v", s)
	}
	return s
}

func (s *sweepCosts) readHistories(t testing.TB) {
	service, err := client.Dial(client.Options{HostPort: os.Getenv("TEMPORAL_ADDRESS")})
	if err != nil {
		t.Fatal(err)
	}
	defer service.Close()
	list, err := service.ListWorkflow(t.Context(), &workflowservice.ListWorkflowExecutionsRequest{})
	if err != nil {
		t.Fatal(err)
	}
	for _, workflow := range list.GetExecutions() {
		events, bytes := 0, 0
		for history := service.GetWorkflowHistory(t.Context(), workflow.GetExecution().GetWorkflowId(), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); history.HasNext(); {
			event, err := history.Next()
			if err != nil {
				t.Fatal(err)
			}
			events, bytes, s.largestEvent = events+1, bytes+proto.Size(event), max(s.largestEvent, proto.Size(event))
		}
		s.workflows, s.events, s.bytes, s.mostEvents, s.mostBytes = s.workflows+1, s.events+events, s.bytes+bytes, max(s.mostEvents, events), max(s.mostBytes, bytes)
	}
}
