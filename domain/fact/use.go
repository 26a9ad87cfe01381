package fact

import (
	"math"
	"time"
)

// A Use counts the answers that drew on a fact or an episode. Exams count for nothing.
type Use struct {
	Uses     int       `json:"uses"`
	LastUsed time.Time `json:"last_used,omitzero"`
}

const (
	// wellUsed is how many uses spare a memory from decay.
	wellUsed = 5
	// halfLife is how long an unused memory takes to lose half of what it can lose.
	halfLife = 30 * 24 * time.Hour
	// faintest is the strength that is never lost, so that an old memory is still found.
	faintest = 0.5
)

// Strength is the share of its rank that a memory keeps: all of it if it is verified or
// well used, and otherwise less with each whole day since it was learned or last used.
// Each use slows that.
func (u Use) Strength(verified bool, learned, now time.Time) float64 {
	if u.LastUsed.After(learned) {
		learned = u.LastUsed
	}
	idle := now.Sub(learned).Truncate(24 * time.Hour)
	if verified || u.Uses >= wellUsed || idle <= 0 {
		return 1
	}
	return faintest + (1-faintest)*math.Exp2(-float64(idle)/float64(halfLife)/float64(1+u.Uses))
}
