package route

import (
	"cmp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/unit"
)

// The words that take a question outside what the laws of mechanics assume.
const (
	turning = "angular|rotation*|rotat*|spin*|centripetal|circular|circle|orbit*|inertia|without slipping|flywheel|relativis*|photon|speed of light|springs|" +
		"spring|bungee|elastic band|trampoline"
	slanting = "angle|angled|perpendicular*|right angle*|diagonal*|glanc*|sideways|northeast|northwest|southeast|southwest|component*|horizontal range|oblique*"
	varying  = "varies|vary|varying|variable|non uniform*|nonuniform*|not constant|isn't constant|not uniform*|non constant|fluctuat*|fades|tapers|erratic*|" +
		"uneven*|irregular*|depends on|proportional|changing|keeps|cos|sin|" +
		"decays|decaying|wavers|dwindl*|dies away|halving|doubling|acceleration that|acceleration which|that increases|that decreases|that grows|that changes|" +
		"which increases|which decreases|acceleration grows|acceleration increases|acceleration rises|acceleration changes|" +
		"acceleration decreases|acceleration drops|acceleration falls|increasing acceleration|decreasing acceleration|initial acceleration|increasing force|increasing rate"
	comparing = "twice|doubl*|tripl*|halve*|halfway|times as|times the|each of|per kilogram|per kg|relative to each other|ratio"
	elsewhere = "moon|lunar|mars|martian|jupiter|venus|planet|asteroid|saturn|mercury|titan|pluto|alien"
	net       = "net|resultant|unbalanced|overall|total force|only force|only horizontal force|sole force|fnet"
)

// admits reports whether a formula may be used. A conservation law needs a scene that calls for it.
func (s scene) admits(f Formula) bool {
	switch {
	case f.Declared:
		return len(f.About) == 0 || slices.ContainsFunc(f.About, func(about string) bool { return s.l.Has(phraseOf(about) + "|" + phraseOf(about) + "s") })
	case strings.HasSuffix(f.Variables[0].Name, "_1"):
		return false
	case f.Name == "free_motion":
		return s.vertical() || s.l.Has("conserv*|"+smooth) && len(s.of(height)) > 0
	case f.Name == "energy_conservation":
		return s.vertical() || s.l.Has("conserv*|friction*|"+smooth+"|swing*|pendulum|dropped|falls|thrown|no loss*|no energy")
	case f.Name == "momentum_conservation":
		return s.l.Has("isolated|closed system|conserv*|no external|no net external|no outside|collid*|collision|explo*") && len(s.of(force))+len(s.of(acceleration)) == 0
	}
	return true
}

// aside refuses a given that a chain does not use, unless it cannot bear on the answer.
func (s scene) aside(g given, name string, steps []step) error {
	conserves := calls(steps, "free_motion", "energy_conservation")
	switch {
	case g.still, name == gravity, name == mass && !slices.ContainsFunc(steps, step.declared):
		return nil
	case g.Bare() && (labels(s.l, g.from) || !slices.ContainsFunc(steps, step.declared) && (tallies(s.l, g.from) || s.l.After(g.from, "$|£|€"))):
		return nil
	case g.Bare(), g.percent(), g.Dimension == unit.Angle && !s.l.Has("slope|ramp|incline*") && !s.l.Has("day|weather|warm|cold|outside"):
	case conserves && slices.Contains([]unit.Dimension{unit.Force, unit.Energy, unit.Acceleration, unit.Velocity, unit.Time}, g.Dimension), conserves && name == height:
	case name == velocity && g.Amount != 0 && s.rests(steps) &&
		!s.l.Has("come to rest|comes to rest|come to a stop|has stopped"), g.Dimension.Times(unit.Time, 1) == unit.Acceleration,
		g.Dimension.Times(unit.Time, 1) == unit.Force,
		g.Dimension.Times(unit.Time, 1) == unit.Mass, g.Dimension.Times(unit.Length, 1) == unit.Force:
	case g.Dimension == unit.Energy || g.Dimension == unit.Force && calls(steps, "force", "velocity") ||
		g.Dimension == unit.Acceleration && calls(steps, "velocity", "force"):
	case slices.ContainsFunc(steps, func(st step) bool {
		return st.Declared && slices.ContainsFunc(st.Variables, func(v Variable) bool { return v.Dimension == g.Dimension })
	}):
	default:
		return nil
	}
	return doubt.Ambiguous.Because("it is not clear what part %s plays", s.l[g.from:g.to])
}

// rests reports whether a chain draws on a velocity, and the question gives only one in figures.
func (s scene) rests(steps []step) bool {
	figures := slices.DeleteFunc(s.of(velocity), func(i int) bool { return s.givens[i].still })
	return len(figures) == 1 && (uses(steps, slot{velocity, start}) || uses(steps, slot{velocity, finish}))
}

func (s scene) unless(phrases, why string) error {
	if found := asserted(s.l, phrases); found != "" {
		return doubt.Unsupported.Because("%q %s", found, why)
	}
	return nil
}

// assumptions refuses a chain of which the question denies a law's conditions.
func (s scene) assumptions(steps []step, goal slot, known map[slot]string) error {
	err := cmp.Or(s.unless(comparing, "is a comparison, which no procedure makes"), s.asksChange(goal, known), s.gravityHolds(steps, goal))
	if slices.ContainsFunc(steps, step.declared) {
		err = cmp.Or(err, s.ownAssumptions(steps))
	}
	if !slices.ContainsFunc(steps, func(st step) bool { return !st.Declared }) {
		return err
	}
	// An energy has no direction.
	if !calls(steps, "kinetic_energy", "free_motion", "potential_energy") || goal.concept == height || calls(steps, "force", "velocity") {
		err = cmp.Or(err, s.unless(slanting, "takes the motion off one line"))
	}
	return cmp.Or(err, s.stranger(), s.unless(turning, "is outside the laws that the procedures have"),
		s.steady(steps), provided(calls(steps, "force"), s.forceIsNet()), s.unstruck(steps), s.lossless(steps, goal))
}

// asksChange refuses a question about a change, unless that is from nothing and so is the whole.
func (s scene) asksChange(goal slot, known map[slot]string) error {
	l, t := s.l, s.target
	_, to := l.Around(t.to, pause+"|if|when|#|assuming")
	asks := l.Cut(t.request, t.from).Has("change|gain|increase|decrease|loss|difference|extra|more|additional") ||
		l.Cut(t.to, to).Has("gain*|lost|lose|change|increase") && goal.moment != always
	fromRest := strings.HasPrefix(known[slot{velocity, start}], "0 ") && goal.concept != potential && goal.concept != mechanical
	whole := (fromRest || goal.concept == height) && !l.Has("lost|lose|loss") || goal.concept == height && known[slot{height, start}] == "0 m"
	return provided(asks && !whole && !s.lifted(), doubt.Unsupported.Because("it asks for a change in %s", spoken(goal.concept)))
}

// gravityHolds refuses the Earth's gravity in another place.
func (s scene) gravityHolds(steps []step, goal slot) error {
	// At this height, it is weaker by three hundredths.
	const highest = 100e3
	if !uses(steps, slot{concept: gravity}) && (!s.vertical() || !calls(steps, "velocity") || len(s.of(acceleration)) > 0) {
		return nil
	}
	for _, i := range s.of(height) {
		if s.givens[i].SI() > highest {
			return doubt.Unsupported.Because("gravity is not constant over %s", s.givens[i])
		}
	}
	return provided(len(s.of(gravity)) == 0 && goal.concept != gravity && s.l.Has(elsewhere),
		doubt.Incomplete.Because("it does not give the strength of gravity there"))
}

// steady refuses an acceleration that does not last.
func (s scene) steady(steps []step) error {
	switch l := s.l; {
	case calls(steps, "velocity") && l.Has(varying) && !l.Has("average"):
		return doubt.Unsupported.Because("%q means that the acceleration is not constant", l.Quote(varying))
	case calls(steps, "velocity") && l.Has("accelerates") && l.Has("then coasts|then cruises|then brakes|then slows"),
		calls(steps, "free_motion") && calls(steps, "velocity", "force"):
		return doubt.Unsupported.Because("the motion has several stages")
	}
	return nil
}

// forceIsNet refuses a force that may be one of several. Friction is the net force if it is the one that is meant.
func (s scene) forceIsNet() error {
	const (
		resisting = "friction|frictional|brak*|resistive|retarding|drag"
		others    = "friction|frictional|rough|drag|air resistance|resistance|resistive|other force*|another force|several forces|two forces|" +
			"opposite directions|tug of war|each"
		weighing = "upward*|vertical*|lift*|hoist*|elevator|straight up|slope|incline*|ramp|uphill|hill|hang*"
	)
	l, t := s.l, s.target
	resisted := t.is(force) && l.Cut(t.request, t.to+3).Has(resisting+"|resist*|stopping")
	for _, i := range s.of(force) {
		g := s.givens[i]
		if l.Cut(g.from-3, g.to+1).Has("weigh*") {
			return doubt.Unsupported.Because("%s is a weight", g)
		}
		resisted = resisted || l.Cut(g.from-4, g.from).Has(resisting) || l.Is(l.Skip(g.to, "of|constant|steady|kinetic"), resisting)
	}
	return provided(!l.Has(net), cmp.Or(
		provided(!resisted, s.unless(others, "is another force, and the net force is not given")),
		s.unless(weighing, "brings weight in, and the net force is not given")))
}

// unstruck refuses to carry one body's motion across a collision.
func (s scene) unstruck(steps []step) error {
	const struck = "after the impact|after the crash|after the collision|after bouncing"
	_, to := s.l.Around(s.target.to, fullStop)
	asked, conserves := s.l.Cut(s.target.to, to), calls(steps, "momentum_conservation")
	across := conserves && len(s.of(momentum)) == 0 || calls(steps, "velocity", "free_motion") && asked.Has(struck) ||
		!conserves && len(s.of(velocity)) < 2 && asked.Has(struck+"|after impact|after hitting|after it hits|after the bounce")
	return provided(across, doubt.Incomplete.Because("it does not say enough about the collision"))
}

// lossless refuses a fall or a rise in which more than gravity is at work.
func (s scene) lossless(steps []step, goal slot) error {
	const working = dissipating + "|parachute|terminal|motor|engine|pedal*|bounce*|heat|feather|rocket|powered|constant speed|steady speed"
	if !calls(steps, "free_motion", "energy_conservation") && (!s.vertical() || !calls(steps, "velocity")) {
		return nil
	}
	return cmp.Or(s.unless(working, "means that mechanical energy is not conserved"),
		provided(goal.concept == height && s.l.Has("horizontally"), doubt.Unsupported.Because("the motion is not along one line")))
}

// ownAssumptions refuses what would mislead any formula: a change in the place of a value, a
// direction, or a formula that is solved one way and then the other.
func (s scene) ownAssumptions(steps []step) error {
	for i, st := range steps {
		if st.Declared && calls(steps[:i], st.Name) {
			return doubt.Incomplete.Because("it does not give enough to use %s", st.Name)
		}
	}
	for i, g := range s.givens {
		if s.l.After(g.from, "by") && (i == 0 || s.givens[i-1].to != g.from-1) && s.l.Cut(g.from-4, g.from).Has(rising+"|"+falling+"|heat*|cool*|warm*|chang*") {
			return doubt.Unsupported.Because("%s is a change", s.l[g.from:g.to])
		}
	}
	return provided(len(s.of(force))+len(s.of(velocity)) > 0, s.unless(slanting+"|oppos*", "gives a direction, which the formula does not take"))
}
