package device

import "fmt"

// Recover is deferred, and turns a panic of a library or a kernel into an error.
func Recover(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = cause
	default:
		*err = fmt.Errorf("%v", cause)
	}
}

// Check panics with an error, for [Recover].
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// Must returns a value, unless [Check] panics with the error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// As asserts the type of a value that was handed back as any.
func As[T any](value any) T {
	typed, ok := value.(T)
	if !ok {
		panic(fmt.Errorf("the backend gave a %T in place of a %T", value, typed))
	}
	return typed
}
