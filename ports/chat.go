package ports

import "context"

// A Desk is the one folder that a chat's tools reach. Names are relative to it, and one that
// leads outside it fails, by a link too.
type Desk interface {
	// List returns the names in a folder, sorted, with "/" after those of folders.
	List(folder string) ([]string, error)
	// Read fails with [ErrNotFound], and for a file that is large or is not text.
	Read(name string) (string, error)
	// Write replaces a file whole or not at all, and makes its folder if need be.
	Write(name, text string) error
	// Parse reads a text as the language that its name gives, and never runs it. It returns an
	// empty language if it knows none, and the syntax error if there is one.
	Parse(ctx context.Context, name, text string) (language string, broken error)
}

// Senses read what is around a learner, without keeping a turn waiting. Each returns a line, or
// nothing if it cannot be read.
type Senses interface {
	Window(ctx context.Context) string
	Music(ctx context.Context) string
	Machine(ctx context.Context) string
}

// An Approver asks the owner for leave.
type Approver interface {
	// Approve reports whether the owner has said yes. Anything else is a no.
	Approve(ctx context.Context, request Request) bool
}

// A Request is something that a learner would do.
type Request struct {
	Tool string `json:"tool"`
	// Action says it in a line, and Detail has all that would be written.
	Action string `json:"action"`
	Detail string `json:"detail,omitempty"`
	// Outside is true if the learner has read text that the owner did not write.
	Outside bool `json:"outside,omitempty"`
}
