package app

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/experiment"
	"sbox/ports"
)

// A PlanRequest is an experiment to plan.
type PlanRequest struct {
	Spec experiment.Spec
	Selection
	Lock ports.LockFile
	// NewBox returns an empty box that outlasts being closed, and is on no disk.
	NewBox func() ports.Box
}

// Plan says what a run would do and cost. It lives every trial with an understudy
// in the model's place, so its counts come from the code that the run would take.
// The model itself is only timed, for a few seconds, and learns nothing.
func (l Lab) Plan(ctx context.Context, request PlanRequest) (experiment.Plan, error) {
	spec := request.Spec
	arms, seeds, err := request.resolve(spec)
	if err != nil {
		return experiment.Plan{}, err
	}
	lock, err := request.Lock.Load()
	if err != nil {
		return experiment.Plan{}, err
	}
	cast, err := l.openModels(ctx, arms, lock)
	if err != nil {
		return experiment.Plan{}, err
	}
	plan := experiment.Plan{Experiment: spec.Name, Question: spec.Question, Trials: len(arms) * len(seeds), Warnings: []string{}}
	plan.Warnings = append(plan.Warnings, lock.Changes(experiment.Lock{Models: cast.records, Files: spec.Inputs}, sinceLocked)...)
	loads := map[ModelChoice]*workload{}
	for choice := range cast.models {
		loads[choice] = &workload{}
	}
	l.Cache, l.Progress = &scratchCache{under: l.Cache, entries: map[string][]byte{}}, unwatched{}
	l.snapshots = &snapshots{blobs: l.Snapshots, lock: request.Lock, planning: true, seen: map[string]snapshot{}}

	for i, seed := range seeds {
		var earlier []experiment.Trial
		for _, arm := range arms {
			if !arm.Takes(i) {
				plan.Trials--
				continue
			}
			box := request.NewBox()
			t := &trial{lab: l, spec: spec, arm: arm, openBox: func() (ports.Box, error) { return box, nil }}
			t.Arm, t.Seed, t.Status = arm.Name, seed, experiment.Finished
			if model, ok := cast.models[modelOf(arm)]; ok {
				t.base.Model = understudy{Model: model.Model, info: model.Info(), load: loads[modelOf(arm)]}
			}
			t.encoders, _ = cast.encoders(arm)
			t.voices = map[string]cognition.Model{}
			for _, choice := range voicesOf(arm) {
				t.voices[choice.Source] = understudy{Model: cast.models[choice].Model, info: cast.models[choice].Info(), load: loads[choice]}
			}
			shown := experiment.ArmPlan{Arm: arm.Name, Model: arm.Model, Seeds: seeds}
			if !arm.Takes(len(seeds)) {
				shown.Seeds = seeds[:arm.MaxSeeds]
			}
			t.observe = func(step experiment.StepPlan) { shown.Steps = append(shown.Steps, step) }
			if err := errors.Join(t.match(earlier), t.live(ctx)); err != nil {
				if ctx.Err() == nil {
					err = ports.Invalid(err)
				}
				return plan, fmt.Errorf("arm %s would fail with seed %d: %w", arm.Name, seed, err)
			}
			// The encoders' work is not cached, so the run takes as long over it again.
			searched := t.Ledger.Total(experiment.Embedder)
			plan.Encoders = plan.Encoders.Plus(searched.Spend)
			plan.Left = plan.Left.Plus(experiment.Cost{Seconds: searched.Seconds, CPUSeconds: searched.CPUSeconds})
			earlier, shown.Spend = append(earlier, t.Trial), t.Ledger.Total(experiment.Learner).Spend
			if plan.Total = plan.Total.Plus(shown.Spend); i == 0 {
				plan.Arms = append(plan.Arms, shown)
			}
		}
	}
	for choice, load := range loads {
		left, err := load.estimate(ctx, l.Meter)
		if err != nil {
			return plan, fmt.Errorf("time %s: %w", choice.Source, err)
		}
		plan.Left = plan.Left.Plus(left)
	}
	if l.snapshots.unpinned {
		plan.Warnings = append(plan.Warnings, "a plan asks no search engine, so what the lock file does not pin is planned as finding nothing")
	}
	if slices.ContainsFunc(arms, experiment.Arm.Lives) {
		plan.Warnings = append(plan.Warnings, "a life is planned as if every answer were right; its mistakes will cost more")
	}
	return plan, nil
}

// A scratchCache reads through to a cache, and keeps its own writes from it.
type scratchCache struct {
	under   ports.Cache
	entries map[string][]byte
}

func (c *scratchCache) Get(ctx context.Context, key string) ([]byte, error) {
	if data, ok := c.entries[key]; ok {
		return data, nil
	}
	return c.under.Get(ctx, key)
}

func (c *scratchCache) Put(_ context.Context, key string, data []byte) error {
	c.entries[key] = data
	return nil
}

func (c *scratchCache) Delete(_ context.Context, key string) error {
	delete(c.entries, key)
	return nil
}

// unwatched shows no progress.
type unwatched struct{}

func (unwatched) Begin(string, int64, ports.Unit) ports.Task { return unwatched{} }
func (unwatched) Set(int64)                                  {}
func (unwatched) End()                                       {}
