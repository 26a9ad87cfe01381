package life

import (
	"math"
	"time"
)

// Day is the unit of a life's time.
const Day = 24 * time.Hour

// A Rating says how a review went.
type Rating int

// The ratings, from forgotten to effortless.
const (
	Again Rating = iota + 1
	Hard
	Good
	Easy
)

// A Card is what FSRS-6 estimates of one lesson's memory. The zero value has had no review.
type Card struct {
	// Stability is the days over which the chance of recall falls to 0.9. Difficulty is from 1 to 10.
	Stability  float64 `json:"stability"`
	Difficulty float64 `json:"difficulty"`
	// Steps are the short waits that must each end in a good review before whole days are
	// waited, and Step is the one under way.
	Steps    []time.Duration `json:"steps,omitempty"`
	Step     int             `json:"step,omitempty"`
	Reviewed time.Time       `json:"reviewed"`
	Due      time.Time       `json:"due"`
}

// w are FSRS-6's published default parameters, which were fitted to people.
var w = [21]float64{
	0.212, 1.2931, 2.3065, 8.2956, 6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796,
	1.4835, 0.0614, 0.2629, 1.6483, 0.6014, 1.8729, 0.5425, 0.0912, 0.0658, 0.1542,
}

// curveScale makes the forgetting curve pass through 0.9 after Stability days.
var curveScale = math.Pow(0.9, -1/w[20]) - 1

// Recall returns the chance that the card is remembered. Only whole days count.
func (c Card) Recall(now time.Time) float64 {
	if c.Stability == 0 {
		return 0
	}
	return math.Pow(1+curveScale*float64(max(0, now.Sub(c.Reviewed)/Day))/c.Stability, -w[20])
}

// Review returns the card after a review, due again when its chance of recall will be down to retention.
func (c Card) Review(rating Rating, now time.Time, retention float64) Card {
	const leastStability, longestDays = 0.001, 36500
	if c.Stability == 0 {
		c.Stability, c.Difficulty, c.Steps = w[rating-1], firstDifficulty(rating), []time.Duration{time.Minute, 10 * time.Minute}
	} else {
		eased := c.Difficulty - w[6]*float64(rating-Good)*(10-c.Difficulty)/9
		c.Stability, c.Difficulty = c.nextStability(rating, now), w[7]*firstDifficulty(Easy)+(1-w[7])*eased
	}
	c.Stability, c.Difficulty, c.Reviewed = max(leastStability, c.Stability), min(10, max(1, c.Difficulty)), now

	switch {
	case rating == Again && c.Steps == nil:
		c.Steps = []time.Duration{10 * time.Minute}
	case rating == Again:
		c.Step = 0
	case rating == Good && c.Step+1 < len(c.Steps):
		c.Step++
	case rating != Hard:
		c.Steps, c.Step = nil, 0
	}
	switch {
	case c.Steps == nil:
		days := math.RoundToEven(c.Stability / curveScale * (math.Pow(retention, -1/w[20]) - 1))
		c.Due = now.Add(time.Duration(min(longestDays, max(1, days))) * Day)
	case rating != Hard || c.Step > 0:
		c.Due = now.Add(c.Steps[c.Step])
	case len(c.Steps) == 1:
		c.Due = now.Add(c.Steps[0] * 3 / 2)
	default:
		c.Due = now.Add((c.Steps[0] + c.Steps[1]) / 2)
	}
	return c
}

func firstDifficulty(rating Rating) float64 { return w[4] + 1 - math.Exp(w[5]*float64(rating-1)) }

func (c Card) nextStability(rating Rating, now time.Time) float64 {
	s, lost := c.Stability, 1-c.Recall(now)
	if now.Sub(c.Reviewed) < Day {
		growth := math.Exp(w[17]*(float64(rating-Good)+w[18])) * math.Pow(s, -w[19])
		if rating >= Good {
			growth = max(1, growth)
		}
		return s * growth
	}
	gain := math.Exp(w[8]) * (11 - c.Difficulty) * math.Pow(s, -w[9]) * math.Expm1(w[10]*lost)
	switch rating {
	case Again:
		return min(s/math.Exp(w[17]*w[18]), w[11]*math.Pow(c.Difficulty, -w[12])*(math.Pow(s+1, w[13])-1)*math.Exp(w[14]*lost))
	case Hard:
		gain *= w[15]
	case Easy:
		gain *= w[16]
	case Good:
	}
	return s * (1 + gain)
}
