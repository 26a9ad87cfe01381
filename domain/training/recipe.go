package training

import "sbox/domain/fact"

// A Recipe says what a training's rows are made of. The zero value asks questions about new
// facts, and has nothing else.
type Recipe struct {
	// Forms are the ways in which each fact is put. None means questions.
	Forms   []fact.Form `json:"forms,omitempty"`
	Replay  Replay      `json:"replay"`
	Refusal Refusals    `json:"refusal,omitzero"`
	Anchor  Anchors     `json:"anchor,omitzero"`
}

// Replay says how many rows of old facts to mix among the new, and of which.
type Replay struct {
	// Ratio is old rows for each new row. A share s of the rows of facts is s / (1 − s).
	Ratio float64 `json:"ratio"`
	// PerFact, unless zero, sets the ratio so that an old fact has this part of a new one's turns.
	PerFact float64 `json:"per_fact,omitempty"`
	Hold    Hold    `json:"hold,omitempty"`
	Policy  Policy  `json:"policy,omitempty"`
	// Capacity is the most facts in a [Reservoir].
	Capacity int `json:"capacity,omitempty"`
}

// ratio returns the old rows for each new row, with so many facts of each.
func (r Replay) ratio(fresh, old int) float64 {
	switch {
	case old == 0:
		return 0
	case r.Policy == Retrain:
		return float64(old) / float64(fresh)
	case r.PerFact > 0:
		return r.PerFact * float64(old) / float64(fresh)
	}
	return r.Ratio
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

// A Policy says which old facts are replayed.
type Policy string

// The replay policies.
const (
	// Uniform gives every old fact the same turns. It is the default.
	Uniform Policy = "uniform"
	// Reservoir keeps a bounded, even sample of all that was learned, and replays only that.
	Reservoir Policy = "reservoir"
	// Balanced gives every earlier phase the same turns.
	Balanced Policy = "balanced"
	// Weakest gives facts turns in proportion to their rank by loss under the adapter.
	Weakest Policy = "weakest"
	// Retrain begins a new adapter, in which every fact has the same turns whatever the ratio.
	Retrain Policy = "retrain"
)

// Policies returns the replay policies, the default first.
func Policies() []Policy { return []Policy{Uniform, Reservoir, Balanced, Weakest, Retrain} }

// Refusals are rows that ask about what was never taught, and answer "I do not know.". They
// come on top of a step's rows of facts.
type Refusals struct {
	// Share is their share of the rows of facts and refusals together.
	Share float64 `json:"share,omitempty"`
	// Ramp is the part of a new adapter's steps over which their number rises from none.
	Ramp float64 `json:"ramp,omitempty"`
	// Unknown, NearMiss and Relation are the odds of each kind.
	Unknown  float64 `json:"unknown,omitempty"`
	NearMiss float64 `json:"near_miss,omitempty"`
	Relation float64 `json:"untaught_relation,omitempty"`
	// Names, unless zero, is the size of a fixed list of unknown names. Otherwise each row has a fresh one.
	Names int `json:"fixed_names,omitempty"`
	// Oversample is how many times a row of a fact counts. Zero means once.
	Oversample float64 `json:"oversample,omitempty"`
	// Threshold turns an answer of lower probability into a refusal. If Calibrate is true,
	// it is fitted after each training instead.
	Threshold float64 `json:"threshold,omitempty"`
	Calibrate bool    `json:"calibrate,omitempty"`
}

// Anchors are rows on which the adapter is held to the base model. They come on top of a
// step's other rows.
type Anchors struct {
	// General is passages of general text for each row of a fact.
	General float64 `json:"general,omitempty"`
	// Text names the paper that the passages are cut from. If it is empty, the base model writes them.
	Text string `json:"text,omitempty"`
	// Neighbors is statements about other names for each row of a fact.
	Neighbors float64 `json:"neighbors,omitempty"`
	// Weight is how many times an anchored token counts. Zero means once.
	Weight float64 `json:"weight,omitempty"`
}
