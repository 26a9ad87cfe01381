package life

import "slices"

// A Stage is a period of a life.
type Stage string

// The stages.
const (
	Infancy     Stage = "infancy"
	Childhood   Stage = "childhood"
	School      Stage = "school"
	Adolescence Stage = "adolescence"
	Adulthood   Stage = "adulthood"
	Reflection  Stage = "reflection"
)

// Stages returns the stages in order. The last has no lessons of its own.
func Stages() []Stage { return []Stage{Infancy, Childhood, School, Adolescence, Adulthood, Reflection} }

// Rank is a stage's place in [Stages], or -1.
func (s Stage) Rank() int { return slices.Index(Stages(), s) }

// A Role is someone whom a learner meets.
type Role string

// The roles.
const (
	Parent     Role = "parent"
	Teacher    Role = "teacher"
	Friend     Role = "friend"
	Mentor     Role = "mentor"
	Employer   Role = "employer"
	Researcher Role = "researcher"
)

// Roles returns the roles.
func Roles() []Role { return []Role{Parent, Teacher, Friend, Mentor, Employer, Researcher} }

// Telling returns the id under which the role's own statement of a lesson is stored.
func (r Role) Telling(lesson string) string { return lesson + "~" + string(r) }

// A Part of a life can be switched off.
type Part string

// The parts of a life. docs/life.md says what happens without each.
const (
	Ordering      Part = "ordering"
	Difficulty    Part = "difficulty"
	Spacing       Part = "spacing"
	Adaptive      Part = "adaptive"
	Diagnosing    Part = "diagnosis"
	Mastery       Part = "mastery"
	Transfer      Part = "transfer"
	Motivation    Part = "motivation"
	Trusting      Part = "trust"
	Relationships Part = "relationships"
	Reflecting    Part = "reflection"
)

// Parts returns the parts of a life.
func Parts() []Part {
	return []Part{Ordering, Difficulty, Spacing, Adaptive, Diagnosing, Mastery, Transfer, Motivation, Trusting, Relationships, Reflecting}
}

// A Regime says whether a world is lived through, or only trained on.
type Regime string

// The regimes.
const (
	Staged Regime = "staged"
	// Static is told the whole world at once, and trains evenly on what finally holds.
	Static Regime = "static"
	// Shuffled trains on another life's very rows, in a random order.
	Shuffled Regime = "shuffled"
)

// Motives are scores for doing something, each from 0 to 1, or the weights of those scores.
type Motives struct {
	Curiosity   float64 `json:"curiosity"`
	Uncertainty float64 `json:"uncertainty"`
	Mastery     float64 `json:"mastery"`
	Social      float64 `json:"social"`
	Project     float64 `json:"project"`
	Preference  float64 `json:"preference"`
}

// Under returns the weighted mean of the scores.
func (m Motives) Under(weights Motives) float64 {
	dot := func(m Motives) float64 {
		return m.Curiosity*weights.Curiosity + m.Uncertainty*weights.Uncertainty + m.Mastery*weights.Mastery +
			m.Social*weights.Social + m.Project*weights.Project + m.Preference*weights.Preference
	}
	if total := dot(Motives{1, 1, 1, 1, 1, 1}); total > 0 {
		return dot(m) / total
	}
	return 0
}

// Ways say how a life is led.
type Ways struct {
	Regime  Regime `json:"regime"`
	Without []Part `json:"without,omitempty"`
	Roles   []Role `json:"roles"`
	// Reliability is the chance that a role's word is good. It is 1 for those that it leaves out.
	Reliability map[Role]float64 `json:"reliability,omitempty"`
	// Models has the model that a role speaks with, if it has one.
	Models map[Role]string `json:"models,omitempty"`
	// Effort is what a day has room for. A question takes one.
	Effort int `json:"effort"`
	// Retention is the chance of recall at which a review falls due.
	Retention float64 `json:"retention"`
	// Retakes is how often a failed lesson is tried again before it is set aside.
	Retakes int `json:"retakes"`
	// StageMastery is the share of a stage's lessons that must be mastered to leave it.
	StageMastery float64 `json:"stage_mastery"`
	// RequireMastery keeps a lesson out of the weights until its test is passed.
	RequireMastery bool    `json:"require_mastery,omitempty"`
	Drives         Motives `json:"drives"`
}

// LeastEffort has room for the dearest activity.
const LeastEffort = 10

// DefaultWays returns those of a life that changes none.
func DefaultWays() Ways {
	return Ways{Regime: Staged, Roles: Roles(), Effort: 120, Retention: 0.9, Retakes: 3, StageMastery: 0.7, Drives: Motives{1, 1, 1, 1, 1, 1}}
}

// Has reports whether a part is switched on.
func (w Ways) Has(part Part) bool { return !slices.Contains(w.Without, part) }
