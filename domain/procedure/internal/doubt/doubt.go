// Package doubt names the reasons for which a calculation is refused.
package doubt

import "fmt"

// A Kind is a reason for refusing. Its values are stored.
type Kind string

// The kinds of doubt.
const (
	Incomplete  Kind = "incomplete"
	Ambiguous   Kind = "ambiguous"
	Dimension   Kind = "dimension"
	Unsupported Kind = "unsupported"
	// Undefined is a sound question with no answer, such as a division by zero.
	Undefined Kind = "undefined"
	// Malformed is a call that cannot be read, and Reference one that points to no result.
	Malformed Kind = "malformed"
	Reference Kind = "bad_reference"
	// Locked is a procedure whose lesson does not hold.
	Locked Kind = "locked"
)

// An Error is a refusal. Its detail is a clause.
type Error struct {
	Kind   Kind
	Detail string
}

func (e Error) Error() string { return e.Detail }

// Because returns a refusal of the kind.
func (k Kind) Because(format string, args ...any) error {
	return Error{k, fmt.Sprintf(format, args...)}
}
