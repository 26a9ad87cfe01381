// Package fact holds what a learner has been told is true: claims with their
// provenance, the rules that settle them, and the ways of asking about them.
package fact

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"sbox/domain/internal/words"
)

// A Claim says that a subject's relation has a value. The relation is a noun
// ("color") or a verb phrase ("is made of").
type Claim struct {
	Subject  string `json:"subject,omitempty"`
	Relation string `json:"relation,omitempty"`
	Value    string `json:"value,omitempty"`
}

// Structured reports whether the claim has all three of its parts.
func (c Claim) Structured() bool {
	return c.Subject != "" && c.Relation != "" && c.Value != ""
}

// A Source is a lesson that stated a fact.
type Source struct {
	Lesson  string `json:"lesson"`
	URL     string `json:"source_url"`
	License string `json:"license"`
}

// A Fact is one sentence of one lesson. Facts are never erased: [Settle] decides
// which of them hold.
type Fact struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Claim is zero for a sentence whose structure is not known.
	Claim
	Source Source `json:"source"`
	// Tags are the lesson's title and concepts.
	Tags []string `json:"tags,omitempty"`
	// Question and Answer are the lesson's own practice material.
	Question   string  `json:"question,omitempty"`
	Answer     string  `json:"answer,omitempty"`
	Confidence float64 `json:"confidence"`
	Verified   bool    `json:"verified"`
	// ValidFrom is when the fact began to hold, if its lesson says.
	ValidFrom time.Time `json:"valid_from,omitzero"`
	LearnedAt time.Time `json:"learned_at,omitzero"`
	// Order ranks facts by when they were learned, within one instant too.
	Order uint64 `json:"order"`
	// Corrects has the ids of the facts that this one was taught to replace.
	Corrects []string `json:"corrects,omitempty"`
	// RetiredAfter is zero unless the operator has retired the fact. It is then the
	// Order of the last fact that had been learned.
	RetiredAfter uint64 `json:"retired_after,omitempty"`
	// Consolidated is true once the fact stands in for the episode that taught it.
	Consolidated bool `json:"consolidated,omitempty"`
	Standing
}

// A Standing is what [Settle] concluded about a fact.
type Standing struct {
	Status Status `json:"status"`
	// By is the id of the fact that this one was merged into or superseded by.
	By     string `json:"by,omitempty"`
	Reason Reason `json:"reason,omitempty"`
	// Repeats are the sources of the duplicates that were merged into this fact.
	Repeats []Source `json:"repeats,omitempty"`
}

// A Status says whether a fact is in use.
type Status string

// The statuses of a fact. Only an active one is answered from or trained on.
const (
	Active     Status = "active"
	Merged     Status = "merged"
	Superseded Status = "superseded"
	Retired    Status = "retired"
)

// Statuses returns the statuses of a fact.
func Statuses() []Status { return []Status{Active, Merged, Superseded, Retired} }

// A Reason says why a fact was superseded.
type Reason string

// The reasons for superseding a fact, from the strongest.
const (
	Unverified    Reason = "unverified"
	Corrected     Reason = "corrected"
	Outdated      Reason = "outdated"
	LessConfident Reason = "less_confident"
	Earlier       Reason = "earlier"
)

// ID returns the id of a lesson's nth fact, counting from 0.
func ID(lesson string, n int) string {
	return digest(fmt.Sprintf("%d %s", n, lesson))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Trusted reports whether the fact may be quoted as true, or trained on.
func (f Fact) Trusted() bool {
	return f.Verified && f.Status == Active
}

// Topic is equal for facts of which only one can be active: those with one
// subject and relation or, where the structure is unknown, one text.
func (f Fact) Topic() string {
	if f.Structured() {
		return digest(words.Key(f.Subject) + "\x00" + words.Key(f.Relation))
	}
	// Signs are kept, because "x > y" does not repeat "x < y".
	return digest(strings.TrimRight(strings.ToLower(f.Text), ".!"))
}

// Same reports whether two facts say the same thing.
func (f Fact) Same(other Fact) bool {
	return f.Topic() == other.Topic() && valueKey(f.Value) == valueKey(other.Value)
}

// valueKey keeps a value's signs, so that "< 5" is not "> 5" nor "A-" "A".
func valueKey(value string) string {
	fields := strings.Fields(strings.ToLower(strings.TrimRight(value, ". ")))
	if len(fields) > 1 && (fields[0] == "a" || fields[0] == "an" || fields[0] == "the") {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}
