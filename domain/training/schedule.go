package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"sbox/domain/life"
)

// A Regimen says how long and how hard to train.
type Regimen struct {
	Steps int `json:"steps"`
	// Batch is the number of rows in a step.
	Batch        int     `json:"batch"`
	LearningRate float64 `json:"learning_rate"`
	Optimizer
}

// DefaultRegimen returns the settings of a training that gives none.
func DefaultRegimen() Regimen {
	return Regimen{Steps: 120, Batch: 8, LearningRate: 1e-3, Optimizer: Optimizer{Clip: 1}}
}

// DefaultLoRA returns the adapter of a given rank. Alpha is twice the rank, so
// that the update's scale is the same at every rank.
func DefaultLoRA(rank int) LoRA {
	return LoRA{Rank: rank, Alpha: float64(2 * rank)}
}

// DefaultRank is the rank of an adapter that gives none.
const DefaultRank = 16

// Replay says how many rows of old facts to mix among the new.
type Replay struct {
	// Ratio is old rows for each new row. A share s of all rows is s / (1 − s).
	Ratio float64 `json:"ratio"`
	Hold  Hold    `json:"hold,omitempty"`
}

// A Hold says what stays fixed as the replay ratio grows.
type Hold string

// What replay can hold fixed.
const (
	// HoldSteps fits old rows into the same steps, in place of new ones. It is
	// the default.
	HoldSteps Hold = "steps"
	// HoldExposures keeps every new row, and adds steps for the old ones.
	HoldExposures Hold = "exposures"
)

// A Row is an example that teaches a fact.
type Row struct {
	Fact   string `json:"fact"`
	Lesson string `json:"lesson"`
	// Old is true if the adapter had learned the fact before.
	Old bool `json:"old,omitempty"`
	Example
}

// A Step is one update.
type Step struct {
	Rows         []Row   `json:"rows"`
	LearningRate float64 `json:"learning_rate"`
}

// Examples returns the step's batch.
func (s Step) Examples() []Example {
	examples := make([]Example, len(s.Rows))
	for i, row := range s.Rows {
		examples[i] = row.Example
	}
	return examples
}

// Schedule returns the steps of a training. Each element of fresh and old holds
// the rows of one fact; fresh must not be empty.
//
// The counts of new and old rows are exactly those declared, to the nearest row.
// Within each group the facts take turns, as do a fact's rows, and the whole is
// shuffled, so that no stretch of training favours anything.
func Schedule(regimen Regimen, replay Replay, fresh, old [][]Row, random *rand.Rand) []Step {
	newRows, oldRows := regimen.Steps*regimen.Batch, 0
	switch {
	case len(old) == 0 || newRows == 0:
	case replay.Hold == HoldExposures:
		oldRows = int(math.Round(float64(newRows) * replay.Ratio))
	default:
		oldRows = min(newRows-1, int(math.Round(float64(newRows)*replay.Ratio/(1+replay.Ratio))))
		newRows -= oldRows
	}
	rows := append(draw(fresh, newRows, random), draw(old, oldRows, random)...)
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })

	batches := slices.Collect(slices.Chunk(rows, regimen.Batch))
	steps := make([]Step, len(batches))
	for i, batch := range batches {
		steps[i] = Step{Rows: batch, LearningRate: regimen.LearningRate * rateShare(i, len(batches))}
	}
	return steps
}

func draw(facts [][]Row, n int, random *rand.Rand) []Row {
	if n <= 0 {
		return nil
	}
	rows := make([]Row, n)
	turns := make([][]int, len(facts))
	for i, f := range life.Deal(random, len(facts), n) {
		if len(turns[f]) == 0 {
			turns[f] = random.Perm(len(facts[f]))
		}
		rows[i], turns[f] = facts[f][turns[f][0]], turns[f][1:]
	}
	return rows
}

// rateShare rises over the first tenth of the steps, holds, and falls towards
// zero over the last three tenths.
func rateShare(step, steps int) float64 {
	const rise, fall = 0.1, 0.3
	return min(1, float64(step+1)/(rise*float64(steps)), float64(steps-step)/(fall*float64(steps)))
}
