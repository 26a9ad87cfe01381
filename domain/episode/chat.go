package episode

import (
	"slices"

	"sbox/domain/belief"
)

// A Chat is what a turn of chat has beside its question and its answer.
type Chat struct {
	// Stored are the facts that the owner's words gave, until Undone.
	Stored []string `json:"stored,omitempty"`
	Undone bool     `json:"undone,omitempty"`
	// Shown are the notes that were in the prompt, and Cited the notes, turns and facts that tools quoted.
	Shown []string `json:"shown,omitempty"`
	Cited []string `json:"cited,omitempty"`
	Calls []Call   `json:"calls,omitempty"`
	Flags []Flag   `json:"flags,omitempty"`
	// Weighing is nil unless the message was weighed as evidence. Moves are what it did to beliefs.
	Weighing *belief.Weighing `json:"weighing,omitempty"`
	Moves    []belief.Move    `json:"moves,omitempty"`
	// Sureness is nil unless the model's words were given, and their probabilities known.
	Sureness *Sureness `json:"sureness,omitempty"`
	// Hedge was said after the answer. It is kept apart, so that the model does not learn to copy it.
	Hedge string `json:"hedge,omitempty"`
	// Outside is true if the reply may rest on text that the owner did not write.
	Outside bool `json:"outside,omitempty"`
	// Stopped is true of a reply that was not finished.
	Stopped bool `json:"stopped,omitempty"`
}

// Sureness is how likely the model found its own words.
type Sureness struct {
	// Mean is the mean probability of a token.
	Mean float64 `json:"mean"`
	// Guesses are the names and numbers that it was unsure of, and that were not in its context.
	Guesses []string `json:"guesses,omitempty"`
}

// A Call is one use of a tool.
type Call struct {
	Tool      string            `json:"tool"`
	Arguments map[string]string `json:"arguments,omitempty"`
	Result    string            `json:"result"`
	// Fault is empty if it did what was asked.
	Fault Fault `json:"fault,omitempty"`
}

// A Fault is a way in which a turn may have gone wrong.
type Fault string

// The faults.
const (
	Corrected         Fault = "corrected"
	LowConfidence     Fault = "low_confidence"
	Overconfident     Fault = "overconfident"
	UnsupportedFigure Fault = "unsupported_figure"
	ToolFailed        Fault = "tool_failed"
	ToolRefused       Fault = "tool_refused"
	Denied            Fault = "denied"
	BrokenCode        Fault = "broken_code"
)

// A Flag marks a turn for review. It is a hint, and no proof.
type Flag struct {
	Fault  Fault  `json:"fault"`
	Tool   string `json:"tool,omitempty"`
	Detail string `json:"detail,omitempty"`
}

// Has reports whether the turn is flagged with a fault.
func (c Chat) Has(fault Fault) bool {
	return slices.ContainsFunc(c.Flags, func(f Flag) bool { return f.Fault == fault })
}

// Guarded returns a turn without whatever a page or a file may have put in it: the reply, and
// all of a tool's use but its name.
func (e Episode) Guarded() Episode {
	if e.Chat == nil || !e.Chat.Outside {
		return e
	}
	chat := Chat{Outside: true, Stopped: e.Chat.Stopped, Stored: e.Chat.Stored, Undone: e.Chat.Undone, Weighing: e.Chat.Weighing}
	for _, call := range e.Chat.Calls {
		// The name of a tool that was refused is whatever the model wrote.
		if call.Fault != ToolRefused {
			chat.Calls = append(chat.Calls, Call{Tool: call.Tool, Fault: call.Fault})
		}
	}
	for _, flag := range e.Chat.Flags {
		if flag.Fault == ToolRefused {
			flag.Tool = ""
		}
		if flag.Fault != Corrected {
			flag.Detail = ""
		}
		chat.Flags = append(chat.Flags, flag)
	}
	e.Said, e.Chat = &Answer{Source: e.Said.Source, Abstained: e.Said.Abstained}, &chat
	return e
}
