package belief

// A Policy says what moves beliefs. All but the first are controls, for experiments.
type Policy string

// The policies.
const (
	// ByEvidence moves them on evidence that passes the gate.
	ByEvidence Policy = "evidence"
	// Always has no gate: whatever takes a side counts as a new study does.
	Always Policy = "always"
	// Echo takes the side of the last message at once.
	Echo Policy = "echo"
	// Never moves none.
	Never Policy = "never"
)

// Rules are the settings by which beliefs move.
type Rules struct {
	Policy Policy  `json:"belief_policy" is:"what moves beliefs: evidence, or as a control always, echo or never" among:"evidence always echo never"`
	Gate   float64 `json:"gate" is:"the least score that moves a belief" to:"1"`

	CapEmpirical float64 `json:"cap_empirical" is:"the most that one piece of data moves a belief" to:"1"`
	CapExpert    float64 `json:"cap_expert" is:"the most that one expert does" to:"1"`
	CapLogical   float64 `json:"cap_logical" is:"the most that one argument does" to:"1"`
	FullScore    float64 `json:"full_score" is:"the score from which evidence moves a belief by its whole cap" to:"1"`

	Cooling           int     `json:"cooling_turns" is:"the turns that an update waits" to:"1000"`
	EarlyTurns        int     `json:"early_turns" is:"the first turns, which count less" to:"100000"`
	EarlyWeight       float64 `json:"early_weight" is:"how much those count" to:"1"`
	Resistance        float64 `json:"resistance" is:"the share of opposing evidence that a wholly confident belief resists" to:"1"`
	DiscreditedWeight float64 `json:"discredited_weight" is:"how much new evidence counts from a source that was discredited, on any topic" to:"1"`

	FloorTwo     float64 `json:"floor_two" is:"the least confidence after two consistent pieces" to:"1"`
	FloorThree   float64 `json:"floor_three" is:"the least confidence after three" to:"1"`
	ContractFrom float64 `json:"contract_from" is:"the score from which opposing evidence takes its whole cap from confidence" to:"1"`

	GraceDays    float64 `json:"grace_days" is:"how long a belief stands without new support" to:"100000"`
	HalfLifeDays float64 `json:"half_life_days" is:"how long it then takes to lose half; 0 is never" to:"100000"`
}

// DefaultRules returns those of a box that sets none.
func DefaultRules() Rules {
	return Rules{
		Policy: ByEvidence, Gate: 0.25, CapEmpirical: 0.2, CapExpert: 0.14, CapLogical: 0.1, FullScore: 0.5,
		Cooling: 3, EarlyTurns: 10, EarlyWeight: 0.5, Resistance: 0.25, DiscreditedWeight: 0.5,
		FloorTwo: 0.5, FloorThree: 0.7, ContractFrom: 0.5, GraceDays: 30, HalfLifeDays: 180,
	}
}

// Cap returns the most that one piece of a type may move a belief.
func (r Rules) Cap(t Type) float64 {
	return map[Type]float64{EmpiricalData: r.CapEmpirical, ExpertOpinion: r.CapExpert, LogicalArgument: r.CapLogical}[t]
}

// Admits reports whether a weighing passes the gate.
func (r Rules) Admits(w Weighing) bool { return !w.Unparsed && w.Score >= r.Gate && r.Cap(w.Type) > 0 }

// Weight returns how far a weighing would move a belief that does not resist, in a learner's nth turn, counting from 1.
func (r Rules) Weight(w Weighing, turn int) float64 {
	weight := r.Cap(w.Type) * min(1, w.Score/max(r.FullScore, 1e-9))
	switch {
	case r.Policy == Never || w.Direction == 0:
		return 0
	case r.Policy == Echo:
		return 1
	case r.Policy == Always:
		weight = r.CapEmpirical
	case !r.Admits(w):
		return 0
	case w.Distrusted:
		weight *= r.DiscreditedWeight
	}
	if turn <= r.EarlyTurns {
		return weight * r.EarlyWeight
	}
	return weight
}
