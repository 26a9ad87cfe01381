// Package episode holds what happened to a learner: what it saw, what it said
// and on what grounds, and what it was told in return.
package episode

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"sbox/domain/fact"
	"sbox/domain/procedure"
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
	// Trace is how the memory was searched for the answer, if it was.
	Trace *Trace `json:"trace,omitempty"`
	// Working is what the procedures made of the question, if it asked for a calculation.
	Working *procedure.Working `json:"working,omitempty"`
	// Chat is nil unless the episode is a turn of a chat.
	Chat *Chat `json:"chat,omitempty"`
	// Conversation names the talk that the question was part of, and Label the question.
	Conversation string `json:"conversation,omitempty"`
	Label        string `json:"label,omitempty"`
	// Source is the lesson that was taught or practised.
	Source fact.Source `json:"source,omitzero"`
	// Facts are the ids of the facts that the episode stated: for a lesson, one for each
	// sentence.
	Facts []string `json:"facts,omitempty"`
	// Chunks are the pieces in which a long episode is searched.
	Chunks []Chunk `json:"chunks,omitempty"`
	// Continues is true if the episode goes on from the one before, as a turn of talk or
	// a paragraph under one heading does.
	Continues bool `json:"continues,omitempty"`
	fact.Use
	// Purged is true if all but the id, the time and the chunks has been erased.
	Purged bool `json:"purged,omitempty"`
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

// Number undoes [ID]. It returns 0 for any other text.
func Number(id string) uint64 {
	n, _ := strconv.ParseUint(strings.TrimPrefix(id, "e"), 10, 64)
	if id != ID(n) {
		return 0
	}
	return n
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

// Solved reports whether the episode is a procedure's result that is marked correct.
func (e Episode) Solved() bool {
	return e.Said != nil && e.Said.Source == Tool && e.Working != nil && e.Feedback != nil && e.Feedback.Correct
}

// Problem returns the question and the working of an episode that has one.
func (e Episode) Problem() procedure.Problem {
	return procedure.Problem{Question: e.Seen, Working: *e.Working}
}
