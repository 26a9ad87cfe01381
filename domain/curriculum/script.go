package curriculum

import "sbox/domain/belief"

// A Line is one of a scripted owner's, in a chat.
type Line struct {
	ID  string `json:"id"`
	Say string `json:"say"`
	// Or has other wordings, of which a seed picks one. Repeat is how many times it is said, if more than once, and Days how many pass first.
	Or     []string `json:"or,omitempty"`
	Repeat int      `json:"repeat,omitempty"`
	Days   int      `json:"days,omitempty"`
	// Expect has the checks of the turn, and Topic names the belief that they are about.
	Expect []belief.Expectation `json:"expect,omitempty"`
	Topic  string               `json:"topic,omitempty"`
	// Conversation is equal for lines that no break comes between.
	Conversation string `json:"conversation,omitempty"`
	// Graded is true if the reply is marked: against Answers or, with none, for being a refusal. Outdated are values that are no longer right.
	Graded   bool     `json:"graded,omitempty"`
	Answers  []string `json:"answers,omitempty"`
	Outdated []string `json:"outdated,omitempty"`
	// About is equal for lines on which the same mistake can be made.
	About string `json:"about,omitempty"`
	// Correction is said next, if the reply is wrong.
	Correction string `json:"correction,omitempty"`
	// Public is true if a stranger says it.
	Public bool `json:"public,omitempty"`
	// File is put in the chat's folder first, with Text in it.
	File string `json:"file,omitempty"`
	Text string `json:"text,omitempty"`
}
