package route

import (
	"slices"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A scene is a question about quantities: those that it gives, and the one that it wants.
type scene struct {
	l       token.Line
	lexicon lexicon
	givens  []given
	target  target
	// falls and rises say how gravity is at work, if it is.
	falls, rises bool
}

// A given is a quantity of the question, or a phrase such as "at rest".
type given struct {
	amount
	// concepts are those that it may be, and label is where a noun names it, or -1.
	concepts []string
	label    int
	moment   moment
	// still is true of a phrase.
	still bool
}

func (g given) is(name string) bool { return slices.Contains(g.concepts, name) }

// A target is what a question asks for.
type target struct {
	concepts []string
	moment   moment
	// request is where the asking starts, and from and to bound the words that name the target.
	request, from, to int
	// unit is the one that is asked for, if any.
	unit unit.Unit
}

func (t target) is(name string) bool { return slices.Contains(t.concepts, name) }

const (
	// linking joins a noun to its amount.
	linking = "of|is|was|=|:|(|being|be|equal to|equals|about|around|approximately|roughly|exactly|just|only|a constant|a steady|constant|magnitude|size|now|" +
		"then|at|to|as|'s|~|≈"
	stopped = "to rest|to a stop|to a halt|to a standstill|to a complete stop|to a full stop|to a dead stop|stop|stops|stopped|stopping|halt|halts|halted"
	resting = "from rest|at rest|stationary|standstill|standing start|standing still|from a stop|from a dead stop|from stopped|from standing|in rest|" +
		"motionless|parked|not moving|sitting still|dead stop|resting|sitting|at a stop|still"
	dropping = "drop|drops|dropped|dropping|fall|falls|fell|falling|fallen|released|release|let go|lets go|descend*|dives|dive|diver|plunges|tumbles|slips|" +
		"slides down|slide|" +
		"sliding down|rolls down|rolls off|runs down|slipped|coasts down|goes down|skis down|swings down|swings|freewheels down|steps off|jumps off|top of|bottom|" +
		"ground level|downward*|down|lowest point|foot of|impact|landing|lands|hits the ground|h ="
	climbing = "straight up|upward*|vertically up|thrown up|up a|up an|up the|coasts up|higher|launched vertically|thrown vertically|fired vertically|uphill|" +
		"rises|rise|risen|climb*|how high|maximum height|max height|greatest height|highest point|peak|apex|tossed up"
)

func readScene(l token.Line, x lexicon) (s scene, _ error) {
	s = scene{l: l, lexicon: x}
	amounts := amountsIn(l)
	for _, a := range amounts {
		s.givens = append(s.givens, given{amount: a, label: -1})
	}
	for i := range s.givens {
		s.name(i)
	}
	for i := 0; i < len(l); i++ {
		n, m := l.Match(i, resting), always
		if longer := l.Match(i, stopped); longer > n {
			n, m = longer, finish
		}
		if l.Is(i, "still") && !l.After(i, "standing|is|both|sits|stands|lying") ||
			l.Is(i, "sitting|resting") && !l.Is(i, "sitting still") && !l.After(i, "a|the") && !l.Has(colliding) ||
			l.Is(i, "stop|halt") && !l.After(i, "to|and|it|they|then|will|would|can|must|we|i|you|both|finally") ||
			l.Is(i, "stopping force|stopping distance") {
			continue
		}
		if m == always && n > 0 {
			m = either(l.Cut(i-5, i).Has("until|before it|before the|become*|ends|end up|ending|finally|leaves it|later|is then|is left|afterward*") &&
				!l.Is(i, "from"), finish, start)
		}
		if n > 0 && !l.Cut(i-3, i).Has("not|never|doesn't|isn't|without") {
			s.givens = append(s.givens, given{amount: amount{unit.Quantity{Unit: unit.Velocity.SI()}, i, i + n}, concepts: []string{velocity}, label: -1, moment: m,
				still: true})
			i += n - 1
		}
	}
	slices.SortStableFunc(s.givens, func(a, b given) int { return a.from - b.from })
	s.aim(askedUnits(l, amounts))
	lengths := s.target.is(height) || slices.ContainsFunc(s.givens, func(g given) bool { return g.Dimension == unit.Length })
	timed := len(s.of(acceleration))+len(s.of(force)) == 0 && (len(s.of(duration)) > 0 || s.target.is(duration))
	verbs := l.Drop("slows down|slow down|slowing down|slowed down|write down|speeds up|speed falls|speed drops|velocity falls|velocity drops|speed rises|" +
		"velocity rises|down to")
	if verbs.Has("drop*|fall*|fell|dive*|released|steps off|jumps off|slides down") && !verbs.Drop("how high").Has(climbing) {
		verbs = verbs.Drop("how high")
	}
	s.rises = verbs.Has(climbing) && (lengths || timed && l.Has("thrown|throw*|toss*|launch*|fire*|shot|kick*"))
	s.falls = verbs.Has(dropping) && lengths && (!s.rises || verbs.Drop("bottom|foot of|top of|h =").Has(dropping)) ||
		timed && l.Has("dropped|free fall|freely|falls from rest|falling|falls for|thrown down*|thrown straight down|let go")
	// Heights and no friction are a slide, whatever the verb.
	s.falls = s.falls || !s.rises && len(s.of(acceleration))+len(s.of(force))+len(s.of(duration)) == 0 && l.Has(smooth+"|"+dissipating) &&
		slices.ContainsFunc(s.givens, func(g given) bool { return g.is(height) && g.label >= 0 })
	for i, g := range s.givens {
		if s.vertical() && g.is(height) {
			s.givens[i].concepts = []string{height}
		}
	}
	return s, s.mislabelled()
}

// name settles what the ith given may be, by the noun or the symbol beside it, or else by its dimension.
func (s *scene) name(i int) {
	g, l := &s.givens[i], s.l
	fit := func(found []concept, at int) bool {
		found = slices.DeleteFunc(found, func(c concept) bool {
			return c.name != foreign && c.dimension != g.Dimension && (!g.Bare() || !l.After(g.from, "=")) ||
				c.name == foreign && g.Dimension != unit.Length && g.Dimension != unit.Energy && !l.Is(at, "weight")
		})
		if len(found) == 0 || l.Is(at, "weight") && g.Dimension == unit.Mass {
			return false
		}
		g.concepts, g.label = names(s.lexicon.widen(found)), at
		return true
	}
	before := l.Back(g.from, linking)
	for at := max(0, before-4); at < before; at++ {
		if found, end := s.lexicon.nounAt(l, at); end == before && fit(found, at) {
			return
		} else if end == before && end-at > 1 {
			break // The end of a noun is no noun.
		}
		if found, m, end := s.lexicon.symbolAt(l, at); end == before && (l.Is(end, "=") || l.Is(end, "is|of") && !l.Is(at, "a")) && !s.inside(at) && fit(found, at) {
			g.moment = m
			return
		}
	}
	after := l.Skip(g.to, "of|net|resultant|braking|gravitational|total|initial|final|in")
	if found, end := s.lexicon.nounAt(l, after); !g.Bare() && !l.Is(end, "=|is #|of #|?") && !l.Is(after, "g") && fit(found, after) {
		return
	}
	// "The speed of the cart is 3 m/s."
	if from, _ := l.Around(g.from, fullStop); l.After(g.from, "is|was|be|=|reads|from|to") && !g.Bare() {
		for at := g.from - 1; at >= from; at-- {
			if found, end := s.lexicon.nounAt(l, at); end > at && found[0].name != foreign && found[0].name != energy && !l.Cut(from, at).Has("what|how|find|calculate") &&
				fit(found, at) {
				return
			}
		}
	}
	for _, c := range s.lexicon {
		if c.dimension == g.Dimension && c.name != foreign && (!c.declared || s.mayBe(*g, c)) &&
			(c.declared || !slices.Contains([]string{gravity, kinetic, potential, mechanical}, c.name)) {
			g.concepts = append(g.concepts, c.name)
		}
	}
	if adjective := slices.IndexFunc(measures, func(m [2]string) bool { return l.Is(g.to, m[0]) }); adjective >= 0 && g.Dimension == unit.Length {
		found, _ := s.lexicon.nounAt(token.Read(measures[adjective][1]), 0)
		g.concepts, g.label = names(found), g.to
	} else if l.After(g.from, "along|across|travels|covers|over|those|for") {
		g.concepts = slices.DeleteFunc(g.concepts, func(name string) bool { return name == height })
	}
}

// mayBe reports whether a given that no known noun names may be a declared concept. There are many
// kinds of length and of time, so one that the question calls something else is none of them.
func (s scene) mayBe(g given, c concept) bool {
	if g.Dimension != unit.Length && g.Dimension != unit.Time || slices.Contains(names(mechanics), c.name) {
		return true
	}
	if s.l.After(g.from, "travel*|cover*|move*|moving|goes|went|runs|walks|falls|fell|drops|rises|through") {
		return token.Read(spoken(c.name)).Has("distance|displacement")
	}
	noun := s.l.Back(g.from, "of|is|=|:") - 1
	return !s.l.At(noun).Word() || s.l.Is(noun, "a|an|the|and|by|for|in|with|after|at") || !s.l.After(s.l.Back(noun, "a|an|the"), "with|has|have|and|its|whose|if|,")
}

// measures have the noun that each adjective stands for.
var measures = [][2]string{
	{"long|in length|along", "length"}, {"wide|across|in diameter|thick", "width"}, {"away|apart|horizontally|track|runway|road|race", "distance"},
	{"high|tall|above|up|below|deep|lower|higher|vertical*", "height"},
}

// of returns the indexes of the givens that may be a concept.
func (s scene) of(name string) (found []int) {
	for i, g := range s.givens {
		if g.is(name) {
			found = append(found, i)
		}
	}
	return found
}

// mislabelled refuses a quantity whose unit is not that of its noun, as in "a mass of 5 m".
func (s scene) mislabelled() error {
	for _, g := range s.givens {
		before := s.l.Back(g.from, "of|is|was|=")
		for at := max(0, before-2); at < before && before < g.from && g.label < 0 && !g.Bare() && !g.still; at++ {
			found, end := s.lexicon.nounAt(s.l, at)
			if end != before {
				if found, _, end = s.lexicon.symbolAt(s.l, at); !s.l.Is(end, "=") {
					continue
				}
			}
			if end == before && len(found) > 0 && found[0].name != foreign && (at < s.target.from || at >= s.target.to) && !s.l.Is(at, "push|pull|drop") {
				return doubt.Dimension.Because("%s is no %s", s.l[g.from:g.to], spoken(found[0].name))
			}
		}
	}
	return nil
}

// aim finds the target: that of the last request which names one, or else a noun that has no amount.
func (s *scene) aim(units []amount) {
	l := s.l
	for i := range l {
		if n := l.Match(i, asking+"|solve for|asks for|is it|whats|'s"); n > 0 && (!l.Is(i, "'s|is it") || l.After(i, "what")) {
			// In "what force would give it an acceleration", "give" asks for nothing.
			if from, _ := l.Around(i, pause+"|and|then|so"); s.target.to == 0 || s.target.request < from || l.Is(i, "what|how|which") {
				s.request(i, i+n)
			}
		} else if found, m, end := s.lexicon.symbolAt(l, i); found != nil &&
			(i == 0 && l.Is(end, "for|of") && !l.Is(i, "a") || l.Is(end, "= ?") ||
				l.Is(end, "?|=|final|at the end|after") && l.After(i, pause) && !l.Is(i, "a final") && !l.At(end+1).Number() && !l.Is(end+1, "-")) {
			s.target = target{concepts: names(found), moment: m, request: i, from: i, to: end}
		}
	}
	if at := l.Last("_|? of"); at > 0 && s.target.to == 0 {
		_, end := readUnit(l, at)
		s.request(at, l.Skip(end, "of"))
	}
	// A question word that has led to no noun asks for something else, unless little follows it.
	const idle = "is|'s|would|will|be|it|that|this|do|does|i|we|you|get|got|then|please|the answer|should|are|magnitude|size|value|am|after|need|want"
	for i := len(l) - 1; i >= 0 && s.target.to == 0; i-- {
		from, to := l.Around(i, fullStop)
		if wh := l.Last("what|whats|how|which|who|why|where|when did"); wh > 0 && l.At(l.Skip(wh, idle)).Word() && wh > from {
			break
		}
		found, end := s.lexicon.nounAt(l, i)
		if longer, after := s.lexicon.nounAt(l, i-1); after >= end && after > i {
			found, end, i = longer, after, i-1
		}
		if s.free(i, end) && found[0].name != foreign && !l.After(i, "constant|uniform|same|no|its constant|steady|of") &&
			(l.After(i, "the|its|net") || l.Is(end, pause+"|of|for|in") || to-end <= 5 || i <= 2) &&
			(!l.Is(i, "g|push|pull|drop|weigh*|time") || l.Is(i, "time ?|time taken|time to|time needed")) {
			s.target = target{concepts: names(found), request: max(from, i-3), from: i, to: end}
		}
	}
	for _, u := range units {
		s.target.unit = u.Unit
		if s.target.to == 0 && l.After(u.from, "how many") || s.target.from == u.from {
			s.target.concepts, s.target.request, s.target.from, s.target.to = nil, u.from-2, u.from, u.to
			for _, c := range s.lexicon {
				if c.dimension == u.Dimension && (c.declared || !slices.Contains([]string{gravity, kinetic, potential, mechanical, foreign}, c.name)) {
					s.target.concepts = append(s.target.concepts, c.name)
				}
			}
		}
	}
}

// inside reports whether the token at i is part of a given.
func (s scene) inside(i int) bool {
	return slices.ContainsFunc(s.givens, func(g given) bool { return g.from <= i && i < g.to })
}

// free reports whether a stretch is a noun that names no given.
func (s scene) free(from, to int) bool {
	return to > from && !s.inside(from) && !slices.ContainsFunc(s.givens, func(g given) bool {
		_, end := s.lexicon.nounAt(s.l, g.label)
		return g.label >= 0 && g.label < to && from < max(end, g.label+1)
	})
}

// adverbs have the noun that "how" asks for with each.
var adverbs = [][2]string{
	{"fast|quickly|rapidly|quick", velocity}, {"long|soon|much time|many seconds", duration}, {"heavy|massive", mass}, {"hard|strong", force},
	{"high|tall|far up|far above|far down|deep|far below|much higher", height}, {"far", "distance"}, {"wide", "width"},
}

// request reads the words of one, from i and after its opening.
func (s *scene) request(i, at int) {
	l := s.l
	_, to := l.Around(at, fullStop)
	aim := func(noun string, end int) {
		found, _ := s.lexicon.nounAt(token.Read(noun), 0)
		s.target = target{concepts: names(s.lexicon.widen(found)), request: i, from: at, to: end}
	}
	for _, adverb := range adverbs {
		if n := l.Match(at, adverb[0]); n > 0 && l.Is(i, "how") {
			noun, rest := adverb[1], l.Cut(at, to)
			if l.Is(at, "long are|long were") || l.Is(at, "long is|long was|long must|long should") &&
				!rest.Has("force|it|time|applied|act*|accelerat*|brak*|push*|need*|take") {
				noun = "length"
			} else if verb := rest.Find("accelerat*|decelerat*|speed up|speeding up|slow down|slowing|gain speed|pick up speed"); noun == velocity && verb >= 0 &&
				!rest[:verb].Has("after|if|when|before|going|moving|#") {
				noun = acceleration
			} else if noun == "distance" && rest.Has("fall|fallen|rise|drop|dropped|risen") {
				noun = height
			}
			aim(noun, at+n)
			return
		}
	}
	for j := at; j < to; j++ {
		found, end := s.lexicon.nounAt(l, j)
		if symbols, m, after := s.lexicon.symbolAt(l, j); end == j && symbols != nil &&
			(after == len(l) || l.Is(after, pause+"|in|for|if|when|at|given|after|from|using|with|please|pls|final|come|equal*|be")) && !s.inside(j) && !l.After(j, "in|/") {
			s.target = target{concepts: names(symbols), moment: m, request: i, from: j, to: after}
			return
		}
		switch {
		case l.Is(j, "speed up|speeds up"):
		case l.Is(j, "accelerate|decelerate") && l.Is(i, "how much|at what") && !l.Cut(i, j).Has("to"), l.Is(j, "rate") &&
			l.Cut(j, to).Has("accelerat*|decelerat*|slow*|speed*|velocity"):
			aim(acceleration, j+1)
			return
		case s.free(j, end):
			s.target = target{concepts: names(s.lexicon.widen(found)), request: i, from: j, to: end}
			// In "find its speed and then its energy", the last is wanted.
			if next := l.Skip(end, "and|,|then|hence|so|also|the|its|their|final"); l.Cut(end, next).Has("and|then") {
				s.request(i, next)
			}
			return
		case l.Is(j, "it") && l.After(j, "find|calculate|determine"):
			for k := j; k >= 0; k-- {
				if found, end := s.lexicon.nounAt(l, k); s.free(k, end) {
					s.target = target{concepts: names(found), request: i, from: k, to: end}
					return
				}
			}
		case l.Is(j, "many") && l.At(j+1).Word() && !l.Cut(j, j+5).Has("of"):
			s.target = target{request: i, from: j + 1, to: j + 2}
			return
		case end > j || l.Is(j, "of|for|at|with|on|from|by|if|when|after|that|:") &&
			!l.After(j, "magnitude|size|value|amount|kind|sort|joules|newtons|units|solve|solving|asks|get|how much|number|kj") && !l.Is(j, "that mass"):
			return
		}
	}
}
