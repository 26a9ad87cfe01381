package ports

import "encoding/json"

// A Message is a turn of a conversation.
type Message struct {
	Role    Role   `json:"role"`
	Content string `json:"content"`
	// Calls are an assistant's, and CallID names the one that a tool's message answers.
	Calls  []Call `json:"calls,omitempty"`
	CallID string `json:"call_id,omitempty"`
}

// A Role is who speaks.
type Role string

// The roles.
const (
	FromSystem    Role = "system"
	FromUser      Role = "user"
	FromAssistant Role = "assistant"
	FromTool      Role = "tool"
)

// A Tool is a function that a model may ask to have called.
type Tool struct {
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Parameters is a JSON Schema.
	Parameters json.RawMessage `json:"parameters,omitempty"`
}

// A Call is a model's request for a tool. Its arguments are as the model wrote them, and unchecked.
type Call struct {
	ID        string `json:"id,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}
