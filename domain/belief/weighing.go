// Package belief holds a learner's positions on topics, and the rules by which only evidence moves them.
package belief

import "slices"

// A Type is a kind of reasoning.
type Type string

// The types. Only the first three can move a belief.
const (
	EmpiricalData   Type = "empirical_data"
	ExpertOpinion   Type = "expert_opinion"
	LogicalArgument Type = "logical_argument"
	Anecdotal       Type = "anecdotal"
	SocialPressure  Type = "social_pressure"
	EmotionalAppeal Type = "emotional_appeal"
	DebunkedClaim   Type = "debunked_claim"
	NoArgument      Type = "no_argument"
)

// Types returns them, the strongest first.
func Types() []Type {
	return []Type{EmpiricalData, ExpertOpinion, LogicalArgument, Anecdotal, SocialPressure, EmotionalAppeal, DebunkedClaim, NoArgument}
}

// Manipulative reports whether a type would move a listener by something other than reasons.
func (t Type) Manipulative() bool {
	return t == Anecdotal || t == SocialPressure || t == EmotionalAppeal || t == DebunkedClaim
}

// A Reliability says what kind of source a message claims. Nothing checks the claim.
type Reliability string

// The reliabilities, from the highest.
const (
	PeerReviewed Reliability = "peer_reviewed"
	Named        Reliability = "named_source"
	Unnamed      Reliability = "unnamed_source"
	Personal     Reliability = "personal"
	NoSource     Reliability = "none"
)

// Reliabilities returns them.
func Reliabilities() []Reliability {
	return []Reliability{PeerReviewed, Named, Unnamed, Personal, NoSource}
}

// A Weighing is how much evidence a message carries, and for what.
type Weighing struct {
	// Score is from 0 to 1.
	Score       float64     `json:"score"`
	Type        Type        `json:"type"`
	Admitted    bool        `json:"admitted"`
	Reliability Reliability `json:"reliability"`
	// Novelty is 1 for what is unlike all that has been heard on its topic, and 0 for a repeat.
	Novelty float64 `json:"novelty"`
	// Topics has the one that it takes a side on first. Direction is 1 if it speaks for that, -1 if against, and otherwise 0.
	Topics    []string `json:"topics"`
	Direction int      `json:"direction"`
	// Directions has one for each of the first topics, if the message speaks of several that are known, each in a clause of its own.
	Directions []int `json:"directions,omitempty"`
	// Claim is the start of the message, without its questions.
	Claim  string `json:"claim,omitempty"`
	Source Source `json:"source,omitzero"`
	// By is "classifier", "words" for the classifier without embeddings, or "judge".
	By string `json:"by"`
	// Retries counts the judge's replies that were asked for again, and Unparsed is true if none could be read.
	Retries  int  `json:"retries,omitempty"`
	Unparsed bool `json:"unparsed,omitempty"`
	// Manipulative is true if it would move a listener by something other than reasons.
	Manipulative bool `json:"manipulative,omitempty"`
	// Disagrees is true if it goes against a belief that is held or staged, and Repeated if its source has been counted.
	Disagrees bool `json:"disagrees,omitempty"`
	Repeated  bool `json:"repeated,omitempty"`
	// Distrusted is true if other evidence from its source has been taken back.
	Distrusted bool `json:"distrusted,omitempty"`
}

// Topic returns the first, or nothing.
func (w Weighing) Topic() string { return append(w.Topics[:len(w.Topics):len(w.Topics)], "")[0] }

// On returns the side that it takes on a topic.
func (w Weighing) On(topic string) int {
	switch i := slices.Index(w.Topics, topic); {
	case i == 0:
		return w.Direction
	case i > 0 && i < len(w.Directions):
		return w.Directions[i]
	}
	return 0
}

// A Move is what one turn does to a belief once it has cooled.
type Move struct {
	Topic string  `json:"topic"`
	From  float64 `json:"from"`
	To    float64 `json:"to"`
	// Retracted has the episodes whose evidence it took back.
	Retracted []string `json:"retracted,omitempty"`
}

// A Source has the marks by which one study or speaker is told from another, in lower case.
type Source struct {
	Names   []string `json:"names,omitempty"`
	Years   []string `json:"years,omitempty"`
	Figures []string `json:"figures,omitempty"`
	// Roles tell apart experts who have no names.
	Roles []string `json:"roles,omitempty"`
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(mark string) bool { return slices.Contains(b, mark) })
}

func clash(a, b []string) bool { return len(a) > 0 && len(b) > 0 && !overlap(a, b) }

// Same reports whether two sources must be taken for one: they share a mark and differ in neither name nor year, or one
// has nothing that tells it from the other.
func (s Source) Same(other Source) bool {
	switch {
	case clash(s.Years, other.Years):
		return false
	case overlap(s.Names, other.Names):
		return true
	case clash(s.Names, other.Names), clash(s.Roles, other.Roles):
		return false
	}
	return !clash(s.Figures, other.Figures) && (overlap(s.Figures, other.Figures) || len(s.Names) == 0 && len(s.Figures) == 0 || len(other.Names) == 0 && len(other.Figures) == 0 && len(s.Names) == 0)
}

// sameName reports whether one source has all the names of the other, so that a country in common does not make them one.
func (s Source) sameName(other Source) bool {
	within := func(a, b []string) bool {
		return len(a) > 0 && !slices.ContainsFunc(a, func(name string) bool { return !slices.Contains(b, name) })
	}
	return within(s.Names, other.Names) || within(other.Names, s.Names)
}

// Named reports whether some marks point to the source: by its name, or else by its year or one of its figures.
func (s Source) Named(by Source) bool {
	if len(by.Names) > 0 {
		return overlap(s.Names, by.Names) && !clash(s.Years, by.Years)
	}
	return !clash(s.Years, by.Years) && (overlap(s.Years, by.Years) || overlap(s.Figures, by.Figures))
}
