package episode

import (
	"slices"

	"sbox/domain/fact"
)

// A Route is a kind of question, which decides how the memory is searched.
type Route string

// The routes.
const (
	// Simple asks for one thing.
	Simple Route = "simple"
	// Temporal asks for a time, or how things stood at one.
	Temporal Route = "temporal"
	// MultiEntity asks about several things, and is split.
	MultiEntity Route = "multi_entity"
	// Aggregation asks for all that is known of a kind.
	Aggregation Route = "aggregation"
	// Belief asks for the learner's opinion.
	Belief Route = "belief"
	// NoRoute asks for nothing, as a greeting does.
	NoRoute Route = "none"
)

// A Trace is why the memory gave an answer, or none.
type Trace struct {
	Route Route `json:"route"`
	fact.Moment
	// Gate says what the gate went by: "words", "embeddings" or "reranker".
	Gate    string   `json:"gate"`
	Lookups []Lookup `json:"lookups"`
}

// A Lookup is one question that was put to the memory: the one that was asked, or one
// made from it.
type Lookup struct {
	Question string  `json:"question"`
	Purpose  Purpose `json:"purpose"`
	// Candidates are the facts that came closest, the closest first.
	Candidates []Candidate `json:"candidates"`
}

// A Purpose says why a lookup was made.
type Purpose string

// The purposes of lookups.
const (
	AsAsked    Purpose = "as_asked"
	FollowUp   Purpose = "follow_up"
	AtTheTime  Purpose = "at_the_time"
	Listing    Purpose = "listing"
	OnePart    Purpose = "part"
	SecondPass Purpose = "second_pass"
	FirstHop   Purpose = "first_hop"
	SecondHop  Purpose = "second_hop"
	Summary    Purpose = "summary"
	OfOwner    Purpose = "owner"
)

// A Candidate is a fact that was put to the gate. It has the fact's id and not its
// words, so that a purge need not touch the questions that it did not answer.
type Candidate struct {
	Fact    string  `json:"fact"`
	Verdict Verdict `json:"verdict"`
	// Fit is the gate's estimate, from 0 to 1, that the fact says what is asked. It is
	// 0 where a rule decided against it.
	Fit float64 `json:"fit"`
}

// A Verdict is what the gate made of a fact.
type Verdict string

// The verdicts, from the closest to the farthest.
const (
	Answers       Verdict = "answers"
	Outranked     Verdict = "outranked"
	NotVerified   Verdict = "not_verified"
	NotInForce    Verdict = "not_in_force"
	OtherRelation Verdict = "other_relation"
	OtherName     Verdict = "other_name"
	OtherSubject  Verdict = "other_subject"
)

// Compare is negative if v is the closer of two verdicts.
func (v Verdict) Compare(other Verdict) int {
	order := []Verdict{Answers, Outranked, NotVerified, NotInForce, OtherRelation, OtherName, OtherSubject}
	return slices.Index(order, v) - slices.Index(order, other)
}
