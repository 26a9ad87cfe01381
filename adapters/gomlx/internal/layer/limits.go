package layer

import "fmt"

// maxSize keeps every product of two sizes far from overflow.
const maxSize = 1 << 24

// LargestHead bounds the tables that are computed for a head's channels.
const LargestHead = 1024

// Limits checks the numbers of config.json, each under its key.
type Limits struct {
	// Err is the first fault.
	Err error
}

// Within requires a value from low to high.
func (l *Limits) Within(key string, value, low, high int) {
	if l.Err == nil && (value < low || value > high) {
		l.Err = fmt.Errorf("%s is %d, and must be from %d to %d", key, value, low, high)
	}
}

// Size requires a value that can be a tensor's dimension.
func (l *Limits) Size(key string, value int) { l.Within(key, value, 1, maxSize) }

// Multiple requires a multiple of a factor that has passed [Limits.Size].
func (l *Limits) Multiple(key string, value int, factorKey string, factor int) {
	if l.Err == nil && value%factor != 0 {
		l.Err = fmt.Errorf("%s, %d, must be a multiple of %s, %d", key, value, factorKey, factor)
	}
}

// Positive requires a value above 0.
func (l *Limits) Positive(key string, value float64) {
	if l.Err == nil && value <= 0 {
		l.Err = fmt.Errorf("%s must be above 0", key)
	}
}
