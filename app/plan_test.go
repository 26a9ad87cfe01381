package app_test

import (
	"math"
	"testing"

	"sbox/app"
	"sbox/domain/experiment"
	"sbox/ports"
)

func (f *fixture) plan(t *testing.T) experiment.Plan {
	t.Helper()
	f.steps = 0
	plan, err := f.lab.Plan(t.Context(), app.PlanRequest{Spec: f.spec, Lock: unlocked{}, NewBox: func() ports.Box { return newBox() }})
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestAPlanEstimatesFromAFewStepsAndCountsSharedWorkOnce(t *testing.T) {
	f := newFixture()
	twin := f.spec.Arms[0]
	twin.Name = "twin"
	f.spec.Arms = append(f.spec.Arms, twin)

	plan := f.plan(t)
	if plan.Total.Steps != 2*steps || plan.Left.Steps != steps {
		t.Errorf("%d steps are charged and %d left, want %d and %d", plan.Total.Steps, plan.Left.Steps, 2*steps, steps)
	}
	// A parrot's steps take one time whatever their length, which an estimate by FLOPs nearly finds.
	if want := steps * stepTime.Seconds(); math.Abs(plan.Left.Seconds-want) > 0.2*want {
		t.Errorf("the estimate is %.0f s, want about %.0f", plan.Left.Seconds, want)
	}
	if f.steps >= steps/2 {
		t.Errorf("planning took %d steps of a training of %d", f.steps, steps)
	}
}

func TestAPlanCachesNothingAndLeavesOutWhatIsCached(t *testing.T) {
	f := newFixture()
	f.plan(t)
	if f.run(t.Context(), t, experiment.Finished); f.steps != steps {
		t.Errorf("the run after a plan took %d steps, want all %d", f.steps, steps)
	}
	if plan := f.plan(t); plan.Left != (experiment.Cost{}) || plan.Total.Steps != steps || f.steps != 0 {
		t.Errorf("after the run, %+v is left of %+v, and planning took %d steps", plan.Left, plan.Total, f.steps)
	}
}
