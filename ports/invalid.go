package ports

import "errors"

// ErrInvalid marks a mistake in something that the user wrote, as opposed to a
// failure of the machine.
var ErrInvalid = errors.New("invalid input")

// Invalid returns err, with its message unchanged, marked as [ErrInvalid].
func Invalid(err error) error {
	if err == nil {
		return nil
	}
	return invalidError{err}
}

type invalidError struct{ error }

func (e invalidError) Unwrap() []error { return []error{e.error, ErrInvalid} }
