// Package fact holds what a learner has been told is true: claims with their
// provenance, the rules that settle them, and the ways of asking about them.
package fact

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// A Claim says that a subject's relation has a value. The relation is a noun
// ("color") or a verb phrase ("is made of").
type Claim struct {
	Subject  string `json:"subject,omitempty"`
	Relation string `json:"relation,omitempty"`
	Value    string `json:"value,omitempty"`
	// Verb is true if the relation was read from a sentence as its verb.
	Verb bool `json:"verb,omitempty"`
	// Setting is what opens the sentence and limits the claim: "In winter,".
	Setting string `json:"setting,omitempty"`
	// Scope is a digest of what else limits it, such as the title under which "the server"
	// is spoken of. Claims in different settings or scopes neither rival nor repeat each other.
	Scope string `json:"scope,omitempty"`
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

// A Fact is one sentence of one lesson. Nothing but a purge erases a fact:
// [Settle] decides which of them hold.
type Fact struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Claim has only a subject, or nothing, for a sentence whose structure is not known.
	Claim
	// Multiple is true if the lesson or the sentence says that the relation may have other values too.
	Multiple bool `json:"multiple,omitempty"`
	// Referent is what the pronoun that opens the sentence stands for.
	Referent string `json:"referent,omitempty"`
	// Opening is the sentence up to its value, if the lesson gives the two apart.
	Opening string `json:"opening,omitempty"`
	// Steps make the fact a procedural memory: how to do what its subject names.
	Steps []string `json:"steps,omitempty"`
	// Filed is the topic under which the fact was stored, which no later rule moves.
	Filed string `json:"topic,omitempty"`
	// Episode is the one in which the fact was taught.
	Episode string `json:"episode,omitempty"`
	Source  Source `json:"source"`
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
	// VerifiedAt is zero unless the fact was verified after it was learned.
	VerifiedAt time.Time `json:"verified_at,omitzero"`
	// Order ranks facts by when they were learned, within one instant too.
	Order uint64 `json:"order"`
	// Corrects has the ids of the facts that this one was taught to replace.
	Corrects []string `json:"corrects,omitempty"`
	// RetiredAfter is zero unless the fact is retired. It is then the
	// Order of the last fact that had been learned.
	RetiredAfter uint64       `json:"retired_after,omitempty"`
	Retirements  []Retirement `json:"retirements,omitempty"`
	Use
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
	// Purged is all that is left of a fact that was erased, beside its id.
	Purged Status = "purged"
)

// Statuses returns the statuses of a fact that has not been erased.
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
	// Contradicted is why consolidation retires a fact.
	Contradicted Reason = "contradicted"
)

// ID returns the id of a lesson's nth fact, counting from 0.
func ID(lesson string, n int) string {
	return digest(fmt.Sprintf("%d %s", n, lesson))
}

// IDs returns the facts' ids.
func IDs(facts []Fact) []string {
	ids := make([]string, len(facts))
	for i, f := range facts {
		ids[i] = f.ID
	}
	return ids
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Trusted reports whether the fact may be quoted as true, or trained on.
func (f Fact) Trusted() bool {
	return f.Verified && f.Status == Active
}
