package hcl

import (
	"math"

	"sbox/adapters/hcl/internal/schema"
	"sbox/domain/experiment"
)

// Only an arm's budget can match another arm.
var (
	capShape    = schema.Shape{Kind: "budget", Attributes: []string{"tokens", "flops", "steps"}}
	budgetShape = schema.Shape{Kind: "budget", Attributes: []string{"tokens", "flops", "steps", "match", "unit"}}
)

func readCap(f *fields) experiment.Spend {
	amount := func(name string) int64 {
		return int64(f.numberThat(name, 0, "a whole number from 1 to 9e18", func(n float64) bool {
			return n == math.Trunc(n) && 1 <= n && n <= 9e18
		}))
	}
	return experiment.Spend{Steps: amount("steps"), Tokens: amount("tokens"), FLOPs: amount("flops")}
}

// readBudget needs the arm's steps. A circle of matches is a circular reference,
// and was reported as one.
func (l *loader) readBudget(a *arm, own *fields) experiment.Budget {
	f := a.settings[budgetShape.Kind]
	budget := experiment.Budget{Cap: readCap(f)}
	unit := choice(f, "unit", experiment.FLOPs, experiment.Tokens, experiment.Steps)
	matched, ok := referent[*arm](f, "match", "arm")
	switch {
	case !f.has("match") && a.repeated:
	case !f.has("match"):
		f.onlyWith("match", "unit")
	case !ok || l.gaps || a.failed || matched.failed:
	case !trains(a.Arm) && (own.has("match") || a.LoRA != nil):
		f.report("match", "Arm does not train", "Arm %q takes no train step, so it has nothing to lengthen or shorten. Give it a lora block and a train step, or remove the match.", a.Name)
	case !trains(a.Arm):
		// An arm that switches lora off leaves its parent's match behind.
	case !trains(matched.Arm):
		f.report("match", "Matched arm does not train", "Arm %q takes no train step, so it has no spending to match. Match an arm with a lora block.", matched.Name)
	case matched.MaxSeeds > 0 && a.Takes(matched.MaxSeeds):
		f.report("match", "Matched arm has fewer seeds", "Arm %q has max_seeds = %d. Give arm %q no more than that.", matched.Name, matched.MaxSeeds, a.Name)
	case a.Lives() && liveSteps(a.Arm) != liveSteps(matched.Arm):
		f.report("match", "Lives differ in steps", "Each live step matches the other arm's, and arm %q takes %d where %q takes %d. Skip the same ones in both.",
			a.Name, liveSteps(a.Arm), matched.Name, liveSteps(matched.Arm))
	case !a.Lives() && !fixedLengths(a.Arm):
		f.report("match", "Steps are not declared", "A match is shared out by the steps that each training declares, and one of arm %q declares none. Set steps in each train and sleep step.", a.Name)
	default:
		budget.Match, budget.Unit = matched.Name, unit
	}
	return budget
}

func trains(a experiment.Arm) bool {
	for _, step := range a.Steps() {
		if step.Trains() && a.LoRA != nil {
			return true
		}
	}
	return false
}

func fixedLengths(a experiment.Arm) bool {
	for _, step := range a.Steps() {
		if step.Trains() && step.Regimen.Steps == 0 {
			return false
		}
	}
	return true
}
