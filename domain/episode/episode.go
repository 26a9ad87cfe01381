// Package episode holds what happened to a learner: what it saw, what it said
// and on what grounds, and what it was told in return.
package episode

import (
	"fmt"
	"time"

	"sbox/domain/fact"
)

// An Episode is a lesson that was taught, or a question that was answered.
type Episode struct {
	ID   string    `json:"id"`
	Time time.Time `json:"time"`
	// Seen is the lesson's text, or the question.
	Seen string `json:"seen"`
	// Said is nil for a lesson.
	Said     *Answer   `json:"said,omitempty"`
	Feedback *Feedback `json:"feedback,omitempty"`
	// Source is the lesson that was taught or practised.
	Source fact.Source `json:"source,omitzero"`
	// Facts are the ids of the facts that the episode stated.
	Facts []string `json:"facts,omitempty"`
	// Distilled is true once consolidation has put its facts in its place.
	Distilled bool `json:"distilled,omitempty"`
}

// Feedback is what a teacher said about an answer.
type Feedback struct {
	Correct bool `json:"correct"`
	// Text is the teacher's correction of a wrong answer.
	Text string `json:"text,omitempty"`
}

// ID returns the id of a learner's nth episode. Ids sort in the order of events.
func ID(n uint64) string {
	return fmt.Sprintf("e%010d", n)
}

// Told returns what the learner was told in the episode, if anything. Its own
// words are left out, so that a mistake is never recalled as knowledge.
func (e Episode) Told() string {
	switch {
	case e.Said == nil:
		return e.Seen
	case e.Feedback != nil:
		return e.Feedback.Text
	}
	return ""
}
