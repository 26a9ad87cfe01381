package route

import (
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
)

const (
	early = "from|initial*|start*|begin*|began|original*|at first|thrown|throw|throws|launch*|fired|shot|kicked|tossed|released|release|enters|top|crest|leaves|" +
		"before|beforehand|earlier|previous*|already|now"
	late = "to|reach*|final*|end|ends|ended|ending|hits|hit|strik*|lands|land|landing|impact|attain*|achiev*|until|after|afterward*|later|bottom|foot|lowest|" +
		"new|then|becomes|" +
		"rebound*|bounces back|acquir*|whereupon|gets to|up to|down to|finish*|further|ground|maximum|max|top speed|greatest|highest"
	slowing  = "decelerat*|decel|slow|slows|slowed|slowing|brak*|retard*|" + stopped + "|loses speed|losing speed|oppos*|against|resist*|skid*"
	changing = slowing + "|accelerat*|speeds up|speeding up|speed up|sped up|push*|boost*|collid*|collision|bounc*|rebound*|doubl*|halv*|later|increas*|decreas*"
)

// vertical reports whether gravity is at work.
func (s scene) vertical() bool { return s.falls || s.rises }

// dynamic reports whether the start and the end may differ.
func (s scene) dynamic() bool {
	if s.lifted() {
		return false
	}
	twice := func(name string) bool {
		return len(s.of(name)) > 1 && slices.ContainsFunc(s.of(name), func(i int) bool { return !s.givens[i].still }) ||
			len(s.of(name)) == 1 && s.target.is(name)
	}
	return s.vertical() || len(s.of(acceleration))+len(s.of(force)) > 0 || s.l.Has(changing) || s.target.is(acceleration) || s.target.is(force) || s.target.is(duration) ||
		slices.ContainsFunc([]string{velocity, height, kinetic, potential, mechanical, momentum}, twice) ||
		len(s.of(potential)) > 0 && len(s.of(mechanical)) == 0 && !s.target.is(mechanical)
}

// lifted reports whether the question is about one potential energy, and no motion.
func (s scene) lifted() bool {
	others := len(s.of(kinetic)) + len(s.of(mechanical)) + len(s.of(duration))
	for _, i := range s.of(velocity) {
		if !s.givens[i].still {
			others++
		}
	}
	heights, energies := len(s.of(height)), len(s.of(potential))+len(s.of(energy))
	if s.target.is(potential) {
		return others+energies == 0 && heights == 1 && !s.l.Cut(s.target.to, len(s.l)).Has("bottom|lands|hits|reaches|left")
	}
	return others == 0 && len(s.of(potential)) == 1 && energies == 1 && heights <= 1 && !s.target.is(kinetic) && !s.target.is(velocity) && !s.target.is(mechanical)
}

// cue returns the moment that the words nearest to a given name, if they name one.
func (s scene) cue(i int) moment {
	g, l := s.givens[i], s.l
	if g.moment != always {
		return g.moment
	}
	from, to := l.Around(g.from, pause+"|but|while")
	if g.Amount == 0 && l.Is(g.to, "to #|- #") || l.Is(g.to, "now|initially|at first|at the start|to begin with|to start|at the top|before|when it starts|"+
		"when it begins") || l.Is(g.from, "from") {
		return start
	} else if l.Cut(g.to, min(to, g.to+4)).Has("at the end|afterward*|later|at the bottom|is reached|on impact") && !l.Is(g.to, "for|and") || l.Is(g.to, "after #") ||
		l.Cut(g.to, min(to, g.to+3)).Has("after bounc*|after hitting|after the") {
		return finish
	}
	if i > 0 && s.givens[i-1].is(velocity) == g.is(velocity) && s.givens[i-1].Dimension == g.Dimension {
		from = max(from, s.givens[i-1].to)
	}
	for at := g.from; at > from; at-- {
		switch near := g.from-at <= 2; {
		case l.After(at, "after it|after he|after she|after they|after passing|after leaving|after a|after an|leaves the ground|leave the ground"):
			return start
		case l.After(at, "top speed"):
			return finish
		case l.After(at, "-") && l.After(at-1, "0"):
			return finish
		case l.After(at, "from|to") && !near, l.After(at, "now") && !l.Has("will"), l.After(at, "ground|hit|hits|lands") &&
			(!s.falls || l.Is(at, "a|an")), l.After(at, "to") && l.Is(at, "a #"):
		case l.After(at, "before") && l.Is(at, "it|hitting|landing|impact|striking|reaching"):
			return finish
		case l.After(at, early):
			return start
		case l.After(at, late) && (!l.After(at, "ground") || g.is(velocity)):
			return finish
		}
	}
	// "After 4 s, it is moving at 9 m/s."
	if sentence, _ := l.Around(g.from, fullStop); g.is(velocity) &&
		(l.Is(sentence, "after") || l.Cut(sentence, g.from).Has("later|further along|and is then|at the bottom")) {
		return finish
	}
	return always
}

// wanted returns the moment of the target.
func (s scene) wanted(name string) moment {
	l, t := s.l, s.target
	_, to := l.Around(t.to, fullStop+"|if|given|#")
	before, after := l.Cut(t.request-2, t.from), l.Cut(t.to, to)
	switch {
	case t.moment != always:
		return t.moment
	case before.Has("final|new|maximum|max|impact|landing|end|top|greatest") &&
		(name != height || s.rises), after.Has("just before|right before|before it hits|before hitting|before impact|before landing|before it lands") && s.vertical():
		return finish
	case before.Has("initial*|start*|original*|launch*|release|takeoff|from"),
		after.Has("initially|originally|at first|at the start|at the beginning|to begin with|to start with|start*|begin|began|beforehand") &&
			!after.Has("after|from rest|starting from"),
		name != height && after.Has("before|be thrown|be launched|it thrown|it launched|need to throw|must i throw|leave the ground") &&
			!after.Has("after"), after.Has("right now|at that instant|at this instant|currently"):
		return start
	case name == height && !s.rises && len(s.of(height)) == 0:
		return start
	case name == velocity && s.rises && !s.falls && len(s.of(velocity))+len(s.of(duration)) == 0:
		return start
	}
	for _, i := range s.of(name) {
		if s.cue(i) == finish && len(s.of(name)) == 1 && !before.Has("final") {
			return start
		}
	}
	return finish
}

// moments returns the moment of each given, once each has one concept.
func (s scene) moments(concepts []string, goal slot) ([]moment, error) {
	moments := make([]moment, len(s.givens))
	for i := range s.givens {
		if s.lexicon.get(concepts[i]).momentary {
			moments[i] = s.cue(i)
		}
	}
	for i, name := range concepts {
		if !s.lexicon.get(name).momentary {
			continue
		}
		var others []int
		for j, other := range concepts {
			if other == name && j != i && (!s.givens[i].still || !s.givens[j].still) {
				others = append(others, j)
			}
		}
		switch {
		case name == height && len(others) == 1 && s.vertical() && (moments[i] == moments[others[0]] || moments[i] == always && moments[others[0]] == always):
			moments[i], moments[others[0]] = start, finish
		case name == height && len(others) == 0 && goal.concept != height && s.rises && !s.falls:
			moments[i] = finish
		case name == height && len(others) == 0 && s.falls && !s.l.Cut(s.givens[i].from-4, s.givens[i].from).Has("when|point|passes|reaches"):
			moments[i] = start
		case len(others) == 1 && !s.givens[i].still && s.givens[others[0]].still && moments[others[0]] != always:
			moments[i] = moments[others[0]].other()
		case moments[i] != always:
		case len(others) == 1 && moments[others[0]] != always:
			moments[i] = moments[others[0]].other()
		case len(others) == 1 && s.l.Cut(s.givens[i].to, s.givens[others[0]].from).Has("later|then|after|further|when|and is|until|at another"):
			moments[i], moments[others[0]] = start, finish
		case len(others) > 0:
			return nil, doubt.Ambiguous.Because("it gives more than one %s", spoken(name))
		case name != velocity && name != height && slices.ContainsFunc(s.givens, func(g given) bool { return g.still && g.moment != finish }) && name != potential &&
			name != mechanical:
			moments[i] = finish // What starts at rest has none at the start.
		case name == goal.concept:
			moments[i] = goal.other()
		case name == velocity && goal == slot{height, start}:
			moments[i] = finish
		default:
			moments[i] = s.beside(i, concepts, moments)
		}
	}
	return moments, nil
}

// beside returns the moment of another given in the same sentence, if the two describe one state, and else the start.
func (s scene) beside(i int, concepts []string, moments []moment) moment {
	from, to := s.l.Around(s.givens[i].from, fullStop)
	for j, g := range s.givens {
		between := s.l.Cut(min(g.to, s.givens[i].to), max(g.from, s.givens[i].from))
		if moments[j] != always && g.from >= from && g.from < to && !g.still && concepts[j] != height && len(between) <= 5 && between.Has("and|with") &&
			!between.Has(changing) {
			return moments[j]
		}
	}
	return start
}

// implied returns what goes without saying: a dropped thing starts at rest and ends at the ground.
func (s scene) implied(goal slot) map[slot]string {
	const rest, ground = "0 m/s", "0 m"
	known, l := map[slot]string{}, s.l
	timed := len(s.of(duration)) > 0 || goal.concept == duration
	propelled := l.Has("thrown|throw*|launch*|fired|shot|kick*|pushed|push|toss*|hurl*|already|initial speed|initial velocity|some speed|unknown|" +
		"moving at the top|jumps|leaps")
	switch {
	case s.rises && (!s.falls || len(s.of(velocity))+len(s.of(kinetic)) > 0 || goal == slot{velocity, start}):
		known[slot{height, start}] = ground
		if !timed && (goal == slot{height, finish} || goal == slot{potential, finish} && len(s.of(height)) == 0 || goal.moment == start) ||
			timed && l.Has("highest|peak|apex|top|maximum height|max height") {
			known[slot{velocity, finish}] = rest
			if len(s.of(kinetic)) > 0 && len(s.of(mass)) == 0 {
				known[slot{kinetic, finish}] = "0 J"
			}
		}
	case s.falls:
		if !propelled {
			known[slot{velocity, start}] = rest
		}
		if !timed && !l.Has("partway|part way|midway|halfway|some point|somewhere") {
			known[slot{height, finish}] = ground
		}
	}
	if s.vertical() && timed && len(s.of(acceleration)) == 0 {
		g := "9.81 m/s^2"
		for _, i := range s.of(gravity) {
			g = strings.TrimPrefix(s.givens[i].String(), "-")
		}
		known[slot{acceleration, always}] = when(s.rises, "-") + g
	}
	if len(s.of(potential))+len(s.of(mechanical)) > 0 && len(s.of(height)) == 0 || len(s.of(kinetic)) > 0 && goal.concept == potential {
		if l.Has("dropped|released|from rest|at rest|falls") && !propelled {
			known[slot{kinetic, start}] = "0 J"
		}
		if l.Has("highest|peak|apex") && goal.concept == potential {
			known[slot{kinetic, finish}] = "0 J"
		}
		if l.Has("bottom|lowest|ground|floor|impact|lands") {
			known[slot{potential, either(goal.concept == potential && len(s.of(potential)) == 0, start, finish)}] = "0 J"
		}
	}
	delete(known, goal)
	return known
}
