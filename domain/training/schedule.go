package training

import (
	"math"
	"math/rand/v2"
	"slices"

	"sbox/domain/fact"
	"sbox/domain/life"
)

// A Regimen says how long and how hard to train.
type Regimen struct {
	// Steps is zero if Exposures, the rows of each new fact, decides the length.
	Steps     int `json:"steps"`
	Exposures int `json:"exposures,omitempty"`
	// Batch is the number of rows of facts in a step.
	Batch        int     `json:"batch"`
	LearningRate float64 `json:"learning_rate"`
	// Warmup is the part of the steps over which the rate rises, and Curve what it does then.
	Warmup float64 `json:"warmup"`
	Curve  Curve   `json:"schedule,omitempty"`
	Optimizer
}

// A Curve is the course of the learning rate after its warm-up.
type Curve string

// The curves. A trapezoid, the default, holds and then falls over the last three tenths.
const (
	Trapezoid Curve = "trapezoid"
	Constant  Curve = "constant"
	Linear    Curve = "linear"
	Cosine    Curve = "cosine"
)

// Curves returns the curves, the default first.
func Curves() []Curve { return []Curve{Trapezoid, Constant, Linear, Cosine} }

// DefaultRegimen returns the settings of a training that gives none.
func DefaultRegimen() Regimen {
	return Regimen{Steps: 120, Batch: 8, LearningRate: 1e-3, Warmup: 0.1, Curve: Trapezoid, Optimizer: Optimizer{Clip: 1}}
}

// DefaultLoRA returns the adapter of a given rank. Alpha is twice the rank, so
// that the update's scale is the same at every rank.
func DefaultLoRA(rank int) LoRA {
	return LoRA{Rank: rank, Alpha: float64(2 * rank)}
}

// DefaultRank is the rank of an adapter that gives none.
const DefaultRank = 16

// A Kind says what a row is for.
type Kind string

// The kinds of row, other than those that teach a fact.
const (
	UnknownName      Kind = "unknown"
	NearMiss         Kind = "near_miss"
	UntaughtRelation Kind = "untaught_relation"
	// Dropped refuses a question about a fact that was learned, and has been retired.
	Dropped     Kind = "dropped"
	GeneralText Kind = "general"
	Neighbor    Kind = "neighbor"
	// Solved is a result that was marked correct, and Synthetic a variant of one.
	Solved    Kind = "solved"
	Synthetic Kind = "synthetic"
	// Task is one that goes with a lesson of a life.
	Task Kind = "task"
)

// A Row is an example that teaches a fact or, if it has a kind, is modelled on one.
type Row struct {
	Kind Kind `json:"kind,omitempty"`
	// Fact is the id of its fact, or Episode that of its result in the replay buffer.
	Fact    string `json:"fact,omitempty"`
	Episode string `json:"episode,omitempty"`
	Lesson  string `json:"lesson"`
	// Old is true if the adapter had learned the fact before.
	Old bool `json:"old,omitempty"`
	// Phase is the one in which it did.
	Phase string `json:"phase,omitempty"`
	// Drill is what the example was made from.
	Drill fact.Drill `json:"-"`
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

// fewestSteps is what a training of so many exposures takes at least. Whatever the number of
// facts, it takes that long to learn the frame and the refusal.
const fewestSteps = 60

// Length returns the steps to declare for so many new and old facts.
func (r Regimen) Length(replay Replay, fresh, old int) int {
	if r.Steps > 0 {
		return r.Steps
	}
	return max(fewestSteps, int(math.Ceil(r.Exposing(replay, fresh, old))))
}

// Exposing returns the steps that give so many new facts their exposures, beside so many old ones.
func (r Regimen) Exposing(replay Replay, fresh, old int) float64 {
	rows := float64(r.Exposures * fresh)
	if replay.Hold != HoldExposures {
		rows *= 1 + replay.ratio(fresh, old)
	}
	return rows / float64(r.Batch)
}

// Schedule returns the steps of a training. Each element of fresh and old holds
// the rows of one fact; fresh must not be empty. For [Weakest], old has the weakest first.
//
// The counts of new and old rows are exactly those declared, to the nearest row.
// The facts take turns, as do a fact's rows, and the whole is
// shuffled, so that no stretch of training favours anything.
func Schedule(regimen Regimen, replay Replay, fresh, old [][]Row, random *rand.Rand) []Step {
	newRows, oldRows := regimen.Steps*regimen.Batch, 0
	replay.Ratio = replay.ratio(len(fresh), len(old))
	switch {
	case len(old) == 0 || newRows == 0:
	case replay.Hold == HoldExposures:
		oldRows = int(math.Round(float64(newRows) * replay.Ratio))
	default:
		oldRows = min(newRows-1, int(math.Round(float64(newRows)*replay.Ratio/(1+replay.Ratio))))
		newRows -= oldRows
	}
	rows := draw(fresh, life.Deal(random, len(fresh), newRows), random)
	if oldRows > 0 {
		rows = append(rows, draw(old, replay.Policy.turns(old, oldRows, random), random)...)
	}
	random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })

	batches := slices.Collect(slices.Chunk(rows, regimen.Batch))
	steps := make([]Step, len(batches))
	for i, batch := range batches {
		steps[i] = Step{Rows: batch, LearningRate: regimen.rate(i, len(batches))}
	}
	return steps
}

// turns returns n indexes of old.
func (p Policy) turns(old [][]Row, n int, random *rand.Rand) []int {
	switch p {
	case Balanced:
		return turnsByPhase(old, n, random)
	case Weakest:
		// The weakest of m facts has m shares and the strongest one. Rounding favours the weak.
		var turns []int
		shares, total := 0, len(old)*(len(old)+1)/2
		for i := range old {
			for shares += len(old) - i; len(turns)*total < shares*n; {
				turns = append(turns, i)
			}
		}
		return turns
	default:
		return life.Deal(random, len(old), n)
	}
}

func turnsByPhase(old [][]Row, n int, random *rand.Rand) []int {
	var phases []string
	members := map[string][]int{}
	for i, rows := range old {
		phase := rows[0].Phase
		if members[phase] = append(members[phase], i); len(members[phase]) == 1 {
			phases = append(phases, phase)
		}
	}
	counts := make([]int, len(phases))
	for _, phase := range life.Deal(random, len(phases), n) {
		counts[phase]++
	}
	var turns []int
	for i, phase := range phases {
		for _, member := range life.Deal(random, len(members[phase]), counts[i]) {
			turns = append(turns, members[phase][member])
		}
	}
	return turns
}

// draw returns a row for each turn of a fact.
func draw(facts [][]Row, turns []int, random *rand.Rand) []Row {
	rows := make([]Row, len(turns))
	left := make([][]int, len(facts))
	for i, f := range turns {
		if len(left[f]) == 0 {
			left[f] = random.Perm(len(facts[f]))
		}
		rows[i], left[f] = facts[f][left[f][0]], left[f][1:]
	}
	return rows
}

// rate returns the learning rate of a step, which is above zero.
func (r Regimen) rate(step, steps int) float64 {
	const fall = 0.3
	left := float64(steps-step) / float64(steps)
	share := 1.0
	switch r.Curve {
	case Constant:
	case Linear:
		share = left / (1 - r.Warmup)
	case Cosine:
		share = (1 - math.Cos(math.Pi*min(1, left/(1-r.Warmup)))) / 2
	default:
		share = float64(steps-step) / (fall * float64(steps))
	}
	return r.LearningRate * min(1, share, float64(step+1)/(r.Warmup*float64(steps)))
}
