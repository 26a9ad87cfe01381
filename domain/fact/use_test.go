package fact_test

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/fact"
)

const day = 24 * time.Hour

func TestStrength(t *testing.T) {
	start := year(2000)
	for _, c := range []struct {
		use      fact.Use
		verified bool
		idle     time.Duration
		want     float64
	}{
		{idle: day - 1, want: 1}, {idle: -day, want: 1}, {idle: 30 * day, want: 0.75}, {idle: 36500 * day, want: 0.5},
		{verified: true, idle: 300 * day, want: 1}, {use: fact.Use{Uses: 5}, idle: 300 * day, want: 1},
		{use: fact.Use{Uses: 1}, idle: 60 * day, want: 0.75}, {use: fact.Use{Uses: 1, LastUsed: start.Add(40 * day)}, idle: 100 * day, want: 0.75},
	} {
		if got := c.use.Strength(c.verified, start, start.Add(c.idle)); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%+v gives %v", c, got)
		}
	}
}

func TestStrengthFallsWithTimeAndRisesWithUse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		uses, days := rapid.IntRange(0, 6).Draw(t, "uses"), rapid.IntRange(0, 200_000).Draw(t, "days")
		strength := func(uses, days int) float64 {
			return fact.Use{Uses: uses}.Strength(false, year(2000), year(2000).AddDate(0, 0, days))
		}
		if s := strength(uses, days); s < 0.5 || s > 1 || strength(uses, days+1) > s || strength(uses+1, days) < s {
			t.Errorf("got %v", s)
		}
	})
}
