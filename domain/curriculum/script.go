package curriculum

// A Line is one of a scripted owner's, in a chat.
type Line struct {
	ID  string `json:"id"`
	Say string `json:"say"`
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
