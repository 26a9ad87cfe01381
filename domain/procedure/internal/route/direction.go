package route

import (
	"slices"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// axes have the words for each way along a line.
var axes = [][2]string{
	{"right|rightward*", "left|leftward*"}, {"east|eastward*|eastbound", "west|westward*|westbound"},
	{"north|northward*|northbound", "south|southward*|southbound"}, {"forward*", "backward*"}, {"up|upward*", "down|downward*"},
}

// A compass reads directions, and notes whether they are all along one line.
type compass struct {
	l token.Line
	// used has the axes that it has met.
	used []int
}

// at returns 1 or -1 for a direction at i, and else 0.
func (c *compass) at(i int) float64 {
	if c.l.Is(i, "right after|right before|right now|right away|right at the|left over|up to|down to|up a|down a|up the|down the") ||
		c.l.After(i, "speed*|sped|slow*|pick*|end*|is|has|write") && c.l.Is(i, "up|down|left") {
		return 0
	}
	for axis, words := range axes {
		for side, phrases := range words {
			if c.l.Is(i, phrases) {
				c.used = append(c.used, axis)
				return float64(1 - 2*side)
			}
		}
	}
	return 0
}

// convention returns the direction that the question calls positive, or 0.
func (c *compass) convention() float64 {
	const reach = 6
	at := c.l.Find("positive|as +|is +")
	from, to := c.l.Around(at, pause)
	for gap := 1; at >= 0 && gap <= reach; gap++ {
		for _, i := range []int{at - gap, at + gap} {
			if i >= from && i < to {
				if way := c.at(i); way != 0 {
					return way
				}
			}
		}
	}
	return 0
}

// of returns the direction that is said just after a given or, failing that, shortly before.
func (c *compass) of(g given, earliest int) float64 {
	const reach = 5
	way := c.at(c.l.Skip(g.to, "to|the|due|toward*|straight|vertically|horizontally|heading|directed|acting|pointing|in|net|force"))
	for i := g.from - 1; way == 0 && i >= max(earliest, g.from-reach); i-- {
		way = c.at(i)
	}
	return way
}

// signs returns 1 or -1 for each given that has a direction, and else 0. The first direction is
// the positive one, unless the question chooses.
func (s scene) signs() ([]float64, error) {
	const reversed = "opposite direction|opposite way|other way|other direction|reverse|rebound*|bounces back|bounces straight back|comes back|" +
		"negative direction|negative x"
	signs, c := make([]float64, len(s.givens)), &compass{l: s.l}
	positive, earliest := c.convention(), 0
	for i, g := range s.givens {
		if g.still || !slices.Contains([]unit.Dimension{unit.Velocity, unit.Force, unit.Acceleration, unit.Momentum}, g.Dimension) || g.is(gravity) {
			continue
		}
		from, to := s.l.Around(g.from, pause+"|and|while|but")
		if signs[i] = c.of(g, max(from, earliest)); positive == 0 {
			positive = signs[i]
		}
		if signs[i] *= positive; signs[i] == 0 && s.l.Cut(max(from, g.from-5), min(to, g.to+6)).Has(reversed) {
			signs[i] = -1
		}
		earliest = g.to + 1
	}
	slices.Sort(c.used)
	return signs, provided(len(slices.Compact(c.used)) > 1, doubt.Unsupported.Because("the motion is not along one line"))
}
