package ports

import "time"

// A Clock tells a learner's time: logical in a trial, real in a lasting box.
type Clock interface {
	Now() time.Time
}

// A Meter measures the process. Its readings go in ledgers and never in results.
type Meter interface {
	Read() Usage
}

// Usage is what the process has used so far.
type Usage struct {
	Now             time.Time
	CPU             time.Duration
	PeakMemoryBytes int64
}
