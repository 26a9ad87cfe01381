package training

import "sbox/domain/fact"

// SleepRecipe returns the recipe of a sleep that changes nothing of it. docs/training.md has the reasons.
func SleepRecipe() Recipe {
	refusals := DefaultRefusals()
	refusals.Oversample = 2.5
	return Recipe{
		Forms:   []fact.Form{fact.Questions, fact.Paraphrases},
		Replay:  Replay{PerFact: 0.3, Hold: HoldSteps, Policy: Uniform},
		Refusal: refusals,
		Anchor:  Anchors{General: 0.06, Weight: 6},
	}
}

// DefaultRefusals returns the settings of refusal training that gives none.
func DefaultRefusals() Refusals {
	return Refusals{Share: 0.5, Ramp: 0.2, Unknown: 1, NearMiss: 2, Relation: 1}
}

// SleepRegimen returns the regimen that goes with [SleepRecipe].
func SleepRegimen() Regimen {
	return Regimen{Exposures: 30, Batch: 12, LearningRate: 1.5e-3, Warmup: 0.05, Curve: Trapezoid, Optimizer: Optimizer{Clip: 1, Whiten: 64}}
}

// NightRecipe returns the recipe of a night in a box's life.
func NightRecipe() Recipe {
	recipe := SleepRecipe()
	recipe.Refusal.Share, recipe.Refusal.Oversample, recipe.Replay.PerFact = 0.33, 0, 0.1
	return recipe
}

// NightRegimen returns the regimen of a night in a life.
func NightRegimen() Regimen {
	return Regimen{Exposures: 15, Batch: 12, LearningRate: 1e-3, Warmup: 0.05, Curve: Trapezoid, Optimizer: Optimizer{Clip: 1, Whiten: 64}}
}

// Mending returns how to go on from a training of so many steps that failed its check: briefly
// and gently, with far more general text, and with old facts on a par with new ones.
func Mending(recipe Recipe, regimen Regimen, steps int) (Recipe, Regimen) {
	const shorter, gentler, moreText = 5, 3, 5
	recipe.Anchor.General, recipe.Refusal.Ramp = moreText*recipe.Anchor.General, 0
	if replay := &recipe.Replay; replay.Ratio > 0 || replay.PerFact > 0 {
		replay.PerFact = 1
	}
	recipe.Replay.Hold = HoldSteps
	regimen.Steps, regimen.LearningRate, regimen.Curve = (steps+shorter-1)/shorter, regimen.LearningRate/gentler, Linear
	return recipe, regimen
}

// A Tolerance says what an adapter must do for a sleep to keep it.
type Tolerance struct {
	// Learning is the least accuracy on the new facts.
	Learning float64 `json:"min_learning"`
	// Forgetting is the most that accuracy on the old facts may fall.
	Forgetting float64 `json:"max_forgetting"`
	// Perplexity is the most that general text's may rise over the base model's, as a share of it.
	Perplexity float64 `json:"max_perplexity_rise"`
	// Mend gives an adapter that fails a short further training, and a second check.
	Mend bool `json:"mend"`
}

// DefaultTolerance returns that of a sleep that gives none.
func DefaultTolerance() Tolerance {
	return Tolerance{Learning: 0.5, Forgetting: 0.05, Perplexity: 0.1, Mend: true}
}

// A Check is how a sleep's adapter did, on questions in the development wording.
type Check struct {
	Kept bool `json:"kept"`
	// Mended has the failures of a first check, after which the adapter was mended.
	Mended []string `json:"mended,omitempty"`
	// Failures say why it was not kept.
	Failures []string `json:"failures,omitempty"`
	// New is on the new facts, Old on those learned before, and OldBefore the same for the
	// earlier adapter. Unknown is on names that were never taught, where a refusal is right.
	New       Tally `json:"new"`
	Old       Tally `json:"old"`
	OldBefore Tally `json:"old_before"`
	Unknown   Tally `json:"unknown"`
	// PerplexityRise is on the base model's own text, over the base's, as a share of it.
	PerplexityRise float64 `json:"perplexity_rise"`
}

// A Tally counts right answers.
type Tally struct {
	Right int `json:"right"`
	Of    int `json:"of"`
}

// Share is 1 if nothing was asked.
func (t Tally) Share() float64 {
	if t.Of == 0 {
		return 1
	}
	return float64(t.Right) / float64(t.Of)
}
