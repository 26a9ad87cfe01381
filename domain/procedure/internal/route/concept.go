package route

import (
	"slices"
	"strings"

	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A concept is a kind of quantity, under the name that formulas have for it.
type concept struct {
	name      string
	dimension unit.Dimension
	// nouns name it, and symbols do before an equals sign.
	nouns, symbols string
	// momentary is true if it may differ between the start and the end of what happens.
	momentary bool
	// declared is true if a user's formula has it.
	declared bool
}

// The concepts of mechanics.
const (
	mass, force, acceleration, duration, gravity = "mass", "force", "acceleration", "time", "gravity"
	velocity, momentum, height                   = "velocity", "momentum", "height"
	kinetic, potential, mechanical               = "kinetic_energy", "potential_energy", "mechanical_energy"
	// energy is of a kind that the question does not name, and foreign is what no formula has.
	energy, foreign = "energy", ""
)

var mechanics = []concept{
	{name: mass, dimension: unit.Mass, nouns: "mass|masses|weigh|weighs|weighing", symbols: "m|m1|m2"},
	{name: force, dimension: unit.Force, nouns: "force|thrust|fnet|push|pull|resultant", symbols: "f|fnet"},
	{name: acceleration, dimension: unit.Acceleration, nouns: "acceleration|accel|acc|deceleration|decel|retardation", symbols: "a"},
	{name: duration, dimension: unit.Time, nouns: "time|duration", symbols: "t|δt|dt"},
	{name: gravity, dimension: unit.Acceleration, nouns: "gravity|gravitational acceleration|acceleration due to gravity|acceleration of gravity|" +
		"field strength|g", symbols: "g"},
	{name: velocity, dimension: unit.Velocity, nouns: "velocity|speed|vel", symbols: "v|u|v0|vi|vf|v1|v2|u1|u2", momentary: true},
	{name: momentum, dimension: unit.Momentum, nouns: "momentum", symbols: "p", momentary: true},
	{name: height, dimension: unit.Length, nouns: "height|altitude|elevation|drop|depth", symbols: "h|h0|h1|h2|hi|hf", momentary: true},
	{name: kinetic, dimension: unit.Energy, nouns: "kinetic energy|kinetic|ke|ek|k . e|energy of motion|energy of its motion|motion energy", symbols: "k|ke|" +
		"ek", momentary: true},
	{name: potential, dimension: unit.Energy, nouns: "potential energy|potential|pe|gpe|ep|gravitational energy", symbols: "pe|ep|gpe", momentary: true},
	{name: mechanical, dimension: unit.Energy, nouns: "mechanical energy|total energy", momentary: true},
	{name: energy, dimension: unit.Energy, nouns: "energy", symbols: "e", momentary: true},
	{name: foreign, nouns: "distance|displacement|range|length|width|radius|diameter|power|work|weight|impulse|pressure|torque|tension|density|volume|area|" +
		"angle|period|frequency|wavelength|temperature|heat|current|voltage|charge|jerk|coefficient|efficiency|cost|price|fuel|" +
		"surface area|normal force|reaction force|spring constant|average speed|average velocity|terminal velocity|terminal speed|escape velocity|escape speed|" +
		"thermal energy|heat energy|chemical energy|electrical energy|internal energy|rest energy|direction|position|colour|color", symbols: "s|d|x|w"},
}

// A moment is when a momentary quantity holds.
type moment int

// The moments.
const (
	always moment = iota
	start
	finish
)

func (m moment) other() moment { return start + finish - m }

// A slot is a concept at a moment.
type slot struct {
	concept string
	moment
}

// A lexicon has the concepts of mechanics, after those that only declared formulas have.
type lexicon []concept

func newLexicon(formulas []Formula) lexicon {
	x := lexicon(slices.Clone(mechanics))
	for _, f := range formulas {
		for _, v := range f.Variables {
			if !f.Declared {
				continue
			}
			name := x.slotOf(v).concept
			i := slices.IndexFunc(x, func(c concept) bool { return c.name == name })
			if i < 0 {
				x, i = slices.Insert(x, 0, concept{name: name, dimension: v.Dimension, nouns: phraseOf(v.Name)}), 0
			}
			x[i].declared = true
			for _, noun := range append(slices.Clone(v.Names), v.Name) {
				if written := token.Read(noun); len(written) == 1 && written[0].Letter() {
					x[i].symbols += "|" + written[0].Text
				} else if len(written) > 0 && x.slotOf(v).moment == always {
					x[i].nouns += "|" + phraseOf(noun)
				}
			}
		}
	}
	return x
}

func phraseOf(name string) string {
	var words []string
	for _, t := range token.Read(strings.NewReplacer("_", " ", "|", " ", "*", " ", "#", " ").Replace(name)) {
		words = append(words, t.Text)
	}
	return when(len(words) > 1 || len(name) > 1, strings.Join(words, " "))
}

// slotOf returns a variable's slot. A momentary one that names no moment has none yet.
func (lexicon) slotOf(v Variable) slot {
	name, m := v.Name, always
	for prefix, at := range map[string]moment{"initial_": start, "final_": finish} {
		if rest, ok := strings.CutPrefix(v.Name, prefix); ok {
			name, m = rest, at
		}
	}
	for _, c := range mechanics {
		if (c.name == name || name == "speed" && c.name == velocity) && c.dimension == v.Dimension && c.name != energy && (c.momentary || m == always) {
			return slot{c.name, m}
		}
	}
	// Its dimension sets it apart from any other of its name.
	return slot{concept: v.Name + " in " + v.Dimension.SI().Symbol}
}

func (x lexicon) get(name string) concept {
	return x[slices.IndexFunc(x, func(c concept) bool { return c.name == name })]
}

// nounAt returns the concepts of the longest noun at i, and its end.
func (x lexicon) nounAt(l token.Line, i int) (found []concept, end int) {
	end = i
	for _, c := range x {
		if n := l.Match(i, c.nouns); i+n > end {
			found, end = []concept{c}, i+n
		} else if n > 0 && i+n == end && c.name != foreign {
			found = append(found, c)
		}
	}
	return found, end
}

// symbolAt returns the concepts of a symbol such as "v_0" at i, any moment that it names, and its end.
func (x lexicon) symbolAt(l token.Line, i int) (found []concept, _ moment, end int) {
	symbol := l.At(i).Text
	for end = i + 1; l.At(i).Word() && l.At(end).Tight && (l.Is(end, "_|0|1|2") || l.After(end, "_")); end++ {
		symbol += strings.Trim(l[end].Text, "_")
	}
	for _, c := range x {
		if l.At(i).Word() && slices.Contains(strings.Split(c.symbols, "|"), symbol) && (c.name != foreign || found == nil) {
			found = append(found, c)
		}
	}
	switch {
	case symbol == "u" || len(symbol) == 2 && strings.ContainsAny(symbol[1:], "0i1"):
		return found, start, end
	case len(symbol) == 2 && strings.ContainsAny(symbol[1:], "f2"), symbol == "v" && l.Has("u =|v 0|v _ 0"):
		return found, finish, end
	}
	return found, always, end
}

// widen adds the declared concepts that a plain noun may mean too: "mass" a "first_mass", and
// "energy" or "time" any of their dimension.
func (x lexicon) widen(found []concept) []concept {
	for _, c := range x {
		if c.declared && !slices.Contains(names(found), c.name) && slices.ContainsFunc(found, func(plain concept) bool {
			return plain.name != foreign && plain.dimension == c.dimension &&
				(plain.name == energy || plain.name == duration || slices.Contains(strings.Fields(spoken(c.name)), plain.name))
		}) {
			found = append(found, c)
		}
	}
	return found
}

func names(concepts []concept) (all []string) {
	for _, c := range concepts {
		all = append(all, c.name)
	}
	return all
}

// spoken returns a concept's name as a message has it.
func spoken(name string) string {
	name, _, _ = strings.Cut(name, " in ")
	return strings.ReplaceAll(name, "_", " ")
}
