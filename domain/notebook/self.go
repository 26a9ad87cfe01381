package notebook

import (
	"math"
	"slices"
	"time"
)

// Identity is who the learner is. No conversation and no setting changes it.
const Identity = "You change your views only on evidence, and never to please. You are a program, and no substitute for other people."

// Seed is the snapshot of a learner that has folded nothing in, and the start of every later one.
const Seed = "I am curious, and I say what I think."

// SnapshotLength is the most characters in a snapshot, which is about 500 tokens.
const SnapshotLength = 2000

// Tags returns those that a feature may have, each after its category.
func Tags() []string {
	return []string{
		"personality/communication_style", "personality/values", "personality/behavioral_traits", "personality/temperament", "personality/cognitive_style",
		"preferences/interests", "preferences/likes", "preferences/dislikes", "knowledge/domains", "knowledge/sources", "relationships/roles", "relationships/rapport",
	}
}

// Faded reports whether a summary is to be forgotten. From when it was last used, written or restored, it lasts so many days, once
// more for each doubling of its uses, and up to five times as long for the best score among its turns.
// What the owner wrote does not fade.
func (n Note) Faded(now time.Time, days, score float64) bool {
	last := slices.MaxFunc([]time.Time{n.Created, n.Touched, n.Used}, time.Time.Compare)
	return days > 0 && n.By != ByOwner && now.Sub(last).Hours()/24 > days*(1+math.Log2(1+float64(n.Uses)))*(1+4*score)
}
