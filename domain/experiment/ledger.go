package experiment

// A Unit is a measure of spending.
type Unit string

// The units of a [Spend].
const (
	FLOPs  Unit = "flops"
	Tokens Unit = "tokens"
	Steps  Unit = "steps"
)

// A Spend is an amount of a model's work. It depends on the text alone, so it is
// the same on every machine; training.Shape defines the FLOPs.
type Spend struct {
	Steps  int64 `json:"steps"`
	Tokens int64 `json:"tokens"`
	FLOPs  int64 `json:"flops"`
}

// Plus returns the sum of two amounts.
func (s Spend) Plus(other Spend) Spend {
	return Spend{Steps: s.Steps + other.Steps, Tokens: s.Tokens + other.Tokens, FLOPs: s.FLOPs + other.FLOPs}
}

// in returns the amount in one unit.
func (s Spend) in(unit Unit) int64 {
	switch unit {
	case Steps:
		return s.Steps
	case Tokens:
		return s.Tokens
	default:
		return s.FLOPs
	}
}

// Exceeds reports whether s is above any of limit's non-zero amounts.
func (s Spend) Exceeds(limit Spend) bool {
	over := func(unit Unit) bool { return limit.in(unit) > 0 && s.in(unit) > limit.in(unit) }
	return over(Steps) || over(Tokens) || over(FLOPs)
}

// A Cost is work, with the time that it took when it was done. Work that comes
// from the cache is charged in full to every trial that uses it.
type Cost struct {
	Spend
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds"`
}

// Plus returns the sum of two costs.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Spend.Plus(other.Spend), c.Seconds + other.Seconds, c.CPUSeconds + other.CPUSeconds}
}

// A Party is someone whose work is counted apart.
type Party string

// The parties to a trial.
const (
	Learner  Party = "learner"
	Embedder Party = "embedder"
	Teacher  Party = "teacher"
)

// A Charge is what one party spent on one step.
type Charge struct {
	Party Party    `json:"party"`
	Phase string   `json:"phase"`
	Step  StepKind `json:"step"`
	Cost
	// Cached is true if the work was done earlier, for this trial or another.
	Cached bool `json:"cached,omitempty"`
}

// A Ledger is what a trial cost.
type Ledger struct {
	Charges []Charge `json:"charges"`
	// PeakMemoryBytes is the most that the process had held when the trial, or any
	// cached work that it used, ended.
	PeakMemoryBytes int64 `json:"peak_memory_bytes"`
	// StorageBytes is the size of the trial's box.
	StorageBytes int64 `json:"storage_bytes"`
}

// Total returns a party's cost over all steps.
func (l Ledger) Total(party Party) Cost {
	return l.sum(func(c Charge) bool { return c.Party == party })
}

// Learning returns the learner's cost outside exams.
func (l Ledger) Learning() Cost {
	return l.sum(Charge.learns)
}

func (c Charge) learns() bool { return c.Party == Learner && c.Step != Examine }

func (l Ledger) sum(counts func(Charge) bool) Cost {
	var total Cost
	for _, charge := range l.Charges {
		if counts(charge) {
			total = total.Plus(charge.Cost)
		}
	}
	return total
}
