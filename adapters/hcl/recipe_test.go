package hcl_test

import (
	"testing"

	"sbox/domain/fact"
	"sbox/domain/training"
)

func TestARecipeReachesTrainingsAndSleeps(t *testing.T) {
	arms := armsOf(load(t, `
experiment "x" {}
model { source = "org/model" }
curriculum "c" {
  verified = true
  generate "facts" { count = 4 }
}
arm "bare" {
  lora {}
}
arm "own" {
  lora { layers = range(2, 4) }
  rows { forms = ["reverse", "question"] }
  replay {
    policy   = "reservoir"
    capacity = 3
    ratio    = 2
  }
  refusal {
    share       = 0.25
    ramp        = 0
    near_miss   = 5
    fixed_names = 12
    oversample  = 3
    threshold   = "calibrated"
  }
  anchor { neighbors = 0.5 }
}
arm "full" {
  extends = arm.own
  lora { full = true }
  replay { per_fact = 0.1 }
  refusal { threshold = 0.6 }
}
phase "p" {
  teach { curriculum = curriculum.c }
  train {
    exposures = 9
    schedule  = "cosine"
    whiten    = 4
  }
  sleep {
    steps          = 5
    max_forgetting = 0
  }
  exam "e" { curriculum = curriculum.c }
}`).Spec)
	equal(t, "bare", arms["bare"].Recipe, training.Recipe{Replay: training.Replay{Hold: training.HoldSteps, Policy: training.Uniform}})
	equal(t, "bare, asleep", arms["bare"].Sleep, training.SleepRecipe())
	want := training.Recipe{
		Forms:   []fact.Form{fact.Questions, fact.Reverses},
		Replay:  training.Replay{Ratio: 2, Hold: training.HoldSteps, Policy: training.Reservoir, Capacity: 3},
		Refusal: training.Refusals{Share: 0.25, Unknown: 1, NearMiss: 5, Relation: 1, Names: 12, Oversample: 3, Calibrate: true},
		Anchor:  training.Anchors{Neighbors: 0.5},
	}
	equal(t, "own", arms["own"].Recipe, want)
	want.Anchor.General, want.Anchor.Weight = training.SleepRecipe().Anchor.General, training.SleepRecipe().Anchor.Weight
	equal(t, "own, asleep", arms["own"].Sleep, want)
	want.Replay.Ratio, want.Replay.PerFact, want.Refusal.Calibrate, want.Refusal.Threshold = 0, 0.1, false, 0.6
	equal(t, "full, asleep", arms["full"].Sleep, want)
	equal(t, "full", *arms["full"].LoRA, training.LoRA{Layers: []int{2, 3}, Full: true})

	steps, train, sleep := arms["bare"].Phases[0].Steps, training.DefaultRegimen(), training.SleepRegimen()
	train.Steps, train.Exposures, train.Curve, train.Whiten = 0, 9, training.Cosine, 4
	sleep.Steps, sleep.Exposures = 5, 0
	equal(t, "regimens", []training.Regimen{steps[1].Regimen, steps[2].Regimen}, []training.Regimen{train, sleep})
	equal(t, "tolerance", steps[2].Tolerance, training.Tolerance{Learning: 0.5, Perplexity: 0.1, Mend: true})
}
