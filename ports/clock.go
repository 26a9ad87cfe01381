package ports

import "time"

// A Clock tells a learner's time: logical in a trial, real in a lasting box.
type Clock interface {
	Now() time.Time
}
