package route

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

const (
	sticking = "stick*|stuck together|together|coupl*|embed*|lodge*|lock*|latch*|join*|merg*|coalesc*|catch*|grab*|as one|perfectly inelastic*|" +
		"completely inelastic*|totally inelastic*|tangle*|entangle*|hook*|cling*|fuse*|onto|wreck*|tackle*|link*|hang on|hold on"
	colliding = sticking + "|collid*|collision|crash*|hit|hits|strik*|runs into|run into|bump*|slam*|rear end*|smash*|meets|rams"
	parting   = "recoil*|fires|fired|firing|shoots|throw*|toss*|launch*|eject*|apart|push off|pushes off|pushing off|push each other|explod*|explosion|burst*|" +
		"jump off|jumps off|jumps from|dives off|leaps off|steps off|kick back|kicks back|kickback|splits|separat*"
	// afterward opens what a question says of the time after two bodies meet.
	afterward = "after|afterward*|then|as a result|rebound*|bounce*|continu*|carries on|keeps going|stops|comes to|move off|moves off|ends up|end up|slows to|" +
		"together|stick*|coupl*|lock*|sending|leaving|recoil*|emerges|exits"
	alike = "identical|same mass|equal mass*|equally|two #|both #|kg each|g each|each of mass|another #"
)

// A body is one of two that meet. What the question does not give is empty.
type body struct {
	given
	mass, before, after string
	// tags are the words by which the question may name it again.
	tags []string
}

func (s scene) hasTwoBodies() bool {
	masses := len(s.of(mass))
	several := masses > 1 || s.l.Has(alike) && s.l.Has(colliding) || masses == 1 && s.target.is(mass)
	return several && (s.target.is(velocity) || s.target.is(momentum) || s.target.is(kinetic) || s.target.is(mass) || s.target.is(height)) &&
		s.l.Has(colliding+"|"+parting+"|total momentum|combined momentum|momentum of the system|net momentum")
}

func (s scene) sticks() bool { return asserted(s.l, sticking) != "" }

func (s scene) bodies() (two [2]body, _ error) {
	n := 0
	for _, i := range s.of(mass) {
		g := s.givens[i]
		again := n > 0 && s.l.After(g.from, "the") && (g.SI() == two[0].SI() || g.SI() == two[1].SI())
		if !again && n == 2 {
			return two, doubt.Unsupported.Because("it has more than two masses")
		} else if !again {
			from, _ := s.l.Around(g.from, pause+"|and|hits|with a|into|strikes")
			if g.label < 0 || g.label > g.from {
				from = g.from
			}
			two[n] = body{given: g, mass: g.String()}
			for _, t := range slices.Concat(s.l.Cut(max(from, g.from-5), g.from), s.l.Cut(g.to, g.to+2), s.l.Cut(g.from-3, g.from).Cut(0, 2*s.l.Ending(g.from, "("))) {
				if t.Word() && (t.Raw == "A" || !(token.Line{t}).Has("a|an|the|of|mass|has|with|at|is|moving|going|and|that|which|on|in|to|travel*|rolling|sliding")) {
					two[n].tags = append(two[n].tags, t.Text)
				}
			}
			n++
		}
	}
	if n < 2 {
		// The other body stands where the question first speaks of another.
		at := s.l.Find("another|second|other|identical|stationary|unknown|at rest")
		if at < 0 || at < two[0].from {
			at = max(s.l.Find(colliding+"|"+parting), two[0].to)
		}
		two[0].mass = cmp.Or(two[0].mass, "1 kg") // Equal masses cancel.
		two[1] = body{given: given{amount: amount{from: at, to: at}}, mass: when(!s.target.is(mass), two[0].mass)}
	}
	return two, nil
}

// named returns the body that a stretch names last, or -1.
func (s scene) named(two [2]body, from, to int) int {
	lighter := either(two[0].SI() < two[1].SI(), 0, 1)
	for i := to - 1; i >= max(from, 0); i-- {
		word := s.l[i].Text
		q, next := unit.ReadQuantity(s.l, i)
		tagged := func(b body) bool {
			return slices.Contains(b.tags, word) && s.l[i].Raw != "a" || next > i && q.Dimension == unit.Mass && q.SI() == b.SI()
		}
		switch {
		case s.l.Is(i, "first|former"), tagged(two[0]) && !tagged(two[1]):
			return 0
		case s.l.Is(i, "second|latter") && !s.l.After(i, "per|a"), tagged(two[1]) && !tagged(two[0]):
			return 1
		case s.l.Is(i, "lighter|smaller|light|small"):
			return lighter
		case s.l.Is(i, "heavier|larger|bigger|heavy|big"):
			return 1 - lighter
		}
	}
	return -1
}

var errWhose = doubt.Ambiguous.Because("it is not clear which body has which velocity")

func (s scene) readCollision() (string, error) {
	l := s.l
	two, err := s.bodies()
	signs, signErr := s.signs()
	if err = cmp.Or(err, signErr, s.unless(slanting+"|angular|rotat*|relativis*|relative to", "takes the motion off one line"),
		s.unless("external|friction|frictional|rough|brak*|engine|drag", "is an outside force, so momentum is not conserved")); err != nil {
		return "", err
	}
	parts := l.Has(parting) && !l.Drop("together|onto").Has(colliding)
	divide := len(l)
	if at := l.Cut(two[1].to, len(l)).Find(afterward); at >= 0 {
		divide = two[1].to + at
	}
	joint := ""
	for i, g := range s.givens {
		if signs[i] < 0 && g.Amount > 0 {
			g.Amount = -g.Amount
		}
		switch from, _ := l.Around(g.from, fullStop); {
		case g.is(mass), g.is(gravity), g.Bare() && g.Amount == 2 && l[g.from].Spelled:
		case !g.is(velocity):
			err = cmp.Or(err, provided(g.Dimension != unit.Length, doubt.Ambiguous.Because("it is not clear what part %s plays", l[g.from:g.to])))
		case g.label >= 0 && l.Is(g.label, "u|v") && l.Is(g.label+1, "1|2"):
			b := &two[either(l.Is(g.label+1, "2"), 1, 0)]
			*either(l.Is(g.label, "u"), &b.before, &b.after) = g.String()
		case parts && g.still:
		case parts:
			err = cmp.Or(err, s.part(&two, g, from))
		case g.from >= divide && s.sticks():
			joint = g.String()
		case g.from >= divide:
			who := s.named(two, max(from, divide-4), g.from)
			// In "A hits B and rebounds", the subject goes on.
			if l.After(divide, "and") && s.named(two, divide, g.from) < 0 {
				who = 0
			}
			if who < 0 || two[who].after != "" {
				err = cmp.Or(err, errWhose)
			} else {
				two[who].after = g.String()
			}
		default:
			err = cmp.Or(err, s.approach(&two, g, signs[i] != 0))
		}
	}
	if err != nil {
		return "", err
	}
	if s.vertical() || s.target.is(height) {
		return s.swing(two)
	}
	return s.meet(two, joint, parts)
}

// swing writes the chain for two bodies that stick, after the first has come down or before both go up.
func (s scene) swing(two [2]body) (string, error) {
	g, heights := "", s.of(height)
	for _, i := range s.of(gravity) {
		g = s.givens[i].String()
	}
	stick := func(first string, options ...string) string {
		return write("sticking", append([]string{"mass_1", two[0].mass, "initial_velocity_1", first, "mass_2", two[1].mass, "initial_velocity_2", two[1].before},
			options...)...)
	}
	switch meeting := s.l.Find(sticking); {
	case meeting < 0 || two[0].before == "" || two[1].before != "0 m/s" || s.l.Has(elsewhere) && g == "":
	case s.target.is(height) && len(heights) == 0:
		return stick(two[0].before) + "; " + write("free_motion", append([]string{
			"initial_velocity", "$0.final_velocity", "gravity", g, "initial_height", "0 m", "final_velocity", "0 m/s"}, s.options(height)...)...), nil
	case s.target.is(velocity) && s.falls && len(heights) == 1 && s.givens[heights[0]].from < min(meeting, two[1].from):
		return write("free_motion", "initial_velocity", two[0].before, "gravity", g, "initial_height", s.givens[heights[0]].String(), "final_height", "0 m") + "; " +
			stick("$0.final_velocity", s.options(velocity)...), nil
	}
	return "", doubt.Unsupported.Because("it has both a change of height and a collision")
}

// approach gives a body a velocity from before the two meet.
func (s scene) approach(two *[2]body, g given, directed bool) error {
	who := 0
	// The nearest mass before it owns it, unless it is an adjective of the next or the first still has none.
	if g.still && two[1].from >= g.to-1 && two[1].from-g.to <= 4 && s.l.After(g.from, "a|an|the|another|second|,|identical") ||
		g.from >= two[1].from && (two[0].before != "" || g.still || !s.l.Has("respectively")) {
		who = 1
	}
	opposed := s.l.Has("head on|opposite direction*|toward each other|towards each other|toward it|towards it|oncoming|coming at it|coming the other way|" +
		"approach*|at each other")
	if who == 1 && !g.still && !directed && !strings.HasPrefix(two[0].before, "0 ") && g.Amount > 0 && !strings.HasPrefix(two[0].before, "-") {
		if opposed {
			g.Amount = -g.Amount
		} else if !s.l.Has("same direction|same way|behind|rear|catches up|ahead|in front|overtak*|+|-|back of") {
			return doubt.Ambiguous.Because("it does not say whether the two move the same way")
		}
	}
	if two[who].before != "" && two[who].before != g.String() {
		return errWhose
	}
	two[who].before = g.String()
	return nil
}

// part gives a body the velocity with which it leaves the other.
func (s scene) part(two *[2]body, g given, sentence int) error {
	who := s.named(*two, max(sentence, 0), g.from)
	if s.l.Has("fire*|firing|shoot*|bullet|muzzle|throw*|toss*") && two[1].mass != "" {
		// What is thrown is the lighter.
		if who = either(two[0].SI() < two[1].SI(), 0, 1); s.l.Cut(max(sentence, g.from-6), g.from).Has("recoil*|backward*|kick*") {
			who = 1 - who
		}
	} else if g.from < two[1].from && who < 0 || g.from >= two[1].from && two[1].mass == "" && two[0].after != "" {
		who = either(g.from < two[1].from, 0, 1)
	}
	if who < 0 || two[who].after != "" || g.from < s.l.Find(parting) && !s.l.Has("recoil*") {
		return errWhose
	}
	if g.Amount = math.Abs(g.Amount); two[1-who].after != "" {
		g.Amount = -g.Amount
	}
	two[who].after = g.String()
	return nil
}

// meet writes the call for two bodies, and another if their energy or momentum is wanted.
func (s scene) meet(two [2]body, joint string, parts bool) (string, error) {
	l, t := s.l, s.target
	_, to := l.Around(t.to, fullStop)
	request, wanted := l.Cut(t.request, to), t.concepts[0]
	if parts {
		two[0].before, two[1].before = "0 m/s", "0 m/s"
	}
	a, b := two[0], two[1]
	options := s.options(wanted)
	if wanted == momentum && l.Has("total|combined|system|net") {
		return write("total_momentum", append([]string{"mass_1", a.mass, "velocity_1", a.before, "mass_2", b.mass, "velocity_2", b.before}, options...)...), nil
	} else if request.Has("lost|lose|loss|change|dissipated|converted") || request.Has("total") && !s.sticks() || wanted != velocity && request.Has("before") {
		return "", doubt.Unsupported.Because("it asks for a total or a change of %s", spoken(wanted))
	}
	inputs := []string{"mass_1", a.mass, "initial_velocity_1", a.before, "mass_2", b.mass, "initial_velocity_2", b.before}
	procedure, moved, result := "sticking", a.mass+" + "+b.mass, "$0.final_velocity"
	if inputs = append(inputs, "final_velocity", joint); parts || !s.sticks() {
		who := either(a.after != "", 1, 0)
		procedure, moved, result = "collision", two[who].mass, result+[]string{"_1", "_2"}[who]
		inputs = append(inputs[:8], "final_velocity_1", a.after, "final_velocity_2", b.after)
		if asked := s.named(two, t.request, min(to, t.to+5)); wanted != mass && asked >= 0 && two[asked].after != "" && a.before != "" && b.before != "" {
			return "", errWhose
		}
	}
	if wanted == velocity && (a.before == "" || b.before == "") && !request.Has("before|initial*|original*|was|muzzle|incoming|did") {
		return "", doubt.Incomplete.Because("it does not give the velocity of each body before they meet")
	} else if wanted == velocity || wanted == mass {
		return write(procedure, append(inputs, options...)...), nil
	}
	return write(procedure, inputs...) + "; " + write(wanted, append([]string{mass, moved, velocity, result}, options...)...), nil
}
