package route

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// readQuantities tries each way of matching a question's quantities with the variables of formulas.
// It returns those that lead to the target and use the most of them.
func readQuantities(l token.Line, formulas []Formula) (readings []string, refusal error) {
	s, err := readScene(l, newLexicon(formulas))
	measured := slices.ContainsFunc(s.givens, func(g given) bool { return !g.still && (!g.Bare() || g.label >= 0) && !g.percent() })
	switch {
	case len(s.target.concepts) == 0:
		return nil, nil
	case !measured:
		return nil, provided((l.Has("calculate|compute|work out") && !l.Has("how|to calculate|to compute|to work out") || len(s.givens) > 1 && l.Has("is #|of #")) &&
			!s.target.is(foreign), doubt.Incomplete.Because("it gives no quantity with a unit"))
	case s.target.is(foreign):
		return nil, doubt.Unsupported.Because("no procedure gives %q", l[s.target.from:s.target.to].String())
	}
	if err := cmp.Or(err, barred(l, ""), s.loose()); err != nil {
		return nil, err
	}
	if s.hasTwoBodies() {
		return only(s.readCollision())
	}
	most := 0
	for _, wanted := range s.target.concepts {
		for _, concepts := range s.matchings() {
			chain, used, err := s.reading(formulas, concepts, wanted)
			switch {
			case err != nil:
				refusal = cmp.Or(refusal, err)
			case used > most:
				readings, most = []string{chain}, used
			case used == most && !slices.Contains(readings, chain):
				readings = append(readings, chain)
			}
		}
	}
	return readings, provided(len(readings) == 0, refusal)
}

// loose refuses a quantity that is only bounded, or is one of two.
func (s scene) loose() error {
	for i, g := range s.givens {
		if !g.still && !g.Bare() && (s.l.After(g.from, "at least|at most|more than|less than|greater than|faster than|slower than|±|<|>") ||
			s.l.After(g.from, "between") && !g.is(mass) || s.l.Is(g.to, "or more|or less|or so|faster|slower|heavier|lighter|more|less") ||
			i > 0 && s.l.After(g.from, "or") && s.givens[i-1].Dimension == g.Dimension) {
			return doubt.Ambiguous.Because("%s is not the exact value of anything", s.l[g.from:g.to])
		}
	}
	return nil
}

// matchings returns each choice of one concept for every given.
func (s scene) matchings() [][]string {
	const most = 256
	all := [][]string{nil}
	for _, g := range s.givens {
		options := g.concepts
		if len(options) == 0 {
			options = []string{foreign}
		}
		var longer [][]string
		for _, chosen := range all {
			for _, name := range options {
				longer = append(longer, append(slices.Clone(chosen), s.kindOf(name)))
			}
		}
		if all = longer; len(all) > most {
			return nil
		}
	}
	return all
}

// kindOf takes an energy of no named kind for that of motion, unless something is lifted.
func (s scene) kindOf(name string) string {
	switch {
	case name != energy:
		return name
	case s.l.Has("lift*|rais*|hoist*|shelf|stored") && len(s.of(velocity)) == 0:
		return potential
	case len(s.of(height)) > 0 && len(s.of(velocity)) > 0 && s.vertical():
		return foreign
	}
	return kinetic
}

// reading returns the chain for one matching, and how many givens it uses.
func (s scene) reading(formulas []Formula, concepts []string, wanted string) (chain string, used int, err error) {
	goal := slot{concept: s.kindOf(wanted)}
	flat := func(name string) moment { return either(s.lexicon.get(name).momentary, start, always) }
	if goal.moment = flat(goal.concept); s.dynamic() {
		if goal.moment != always {
			goal.moment = s.wanted(goal.concept)
		}
		var moments []moment
		if moments, err = s.moments(concepts, goal); err == nil {
			chain, used, err = s.plan(formulas, concepts, moments, goal, s.implied(goal))
		}
		// A mass is the same at any moment, so one state that is described whole gives it.
		if err == nil || goal.concept != mass || s.vertical() || len(s.of(acceleration))+len(s.of(force)) > 0 {
			return chain, used, err
		}
	}
	moments := make([]moment, len(concepts))
	for i, name := range concepts {
		moments[i] = flat(name)
	}
	return s.plan(formulas, concepts, moments, goal, map[slot]string{})
}

func (s scene) plan(formulas []Formula, concepts []string, moments []moment, goal slot, known map[slot]string) (chain string, used int, _ error) {
	signs, err := s.signs()
	if err != nil {
		return "", 0, err
	}
	slots, givers := make([]slot, len(concepts)), map[slot]given{}
	for i, g := range s.givens {
		if g.Amount > 0 && signs[i] < 0 {
			g.Amount = -g.Amount
		}
		slots[i] = slot{concepts[i], moments[i]}
		// "Gains 6 m/s" is a change, which is all that an acceleration depends on.
		if concepts[i] == velocity && s.l.After(s.l.Back(g.from, "of|is|was"), "by|gains|gained|gaining|loses|change in velocity|change in speed|velocity change|change of") {
			if goal.moment != always || len(s.of(velocity)) > 1 || len(s.of(kinetic)) > 0 {
				return "", 0, doubt.Unsupported.Because("%s is a change of velocity", g)
			}
			slots[i].moment = either(s.l.Has(slowing+"|loses|drops|falls|decreas*"), start, finish)
			known[slot{velocity, slots[i].other()}] = "0 m/s"
		}
		switch other, taken := givers[slots[i]]; {
		case concepts[i] == foreign:
		case slots[i] == goal && !s.restates(g):
			return "", 0, doubt.Incomplete.Because("it does not give enough to find the %s", spoken(goal.concept))
		case taken && math.Abs(other.SI()-g.SI()) > 1e-9*math.Abs(g.SI()), taken && concepts[i] != velocity && concepts[i] != mass:
			return "", 0, doubt.Ambiguous.Because("it gives more than one %s: %s and %s", spoken(concepts[i]), s.l[other.from:other.to], s.l[g.from:g.to])
		case slots[i] != goal:
			givers[slots[i]], known[slots[i]] = g, g.String()
		}
	}
	if err := s.fallen(givers, known, goal); err != nil {
		return "", 0, err
	}
	steps := derive(slices.DeleteFunc(s.lexicon.relationsOf(formulas), func(r relation) bool { return !s.admits(r.Formula) }), known, goal)
	if len(steps) == 0 {
		return "", 0, doubt.Incomplete.Because("it does not give enough to find the %s", spoken(goal.concept))
	}
	for i, g := range s.givens {
		if uses(steps, slots[i]) {
			used++
		} else if err := s.aside(g, concepts[i], steps); err != nil {
			return "", 0, err
		}
	}
	if err := cmp.Or(s.assumptions(steps, goal, known), s.brake(steps, givers, known, goal)); err != nil {
		return "", 0, err
	}
	return chainOf(steps, known, s.options(goal.concept)...), used + 1, nil
}

// restates reports whether a phrase such as "stops" only names the target again.
func (s scene) restates(g given) bool {
	return g.still && g.to > s.target.request && s.target.is(height)
}

// fallen takes "after falling 5 m" for a difference of heights.
func (s scene) fallen(givers map[slot]given, known map[slot]string, goal slot) error {
	low, ok := givers[slot{height, finish}]
	if !ok || !s.falls || !s.l.After(s.l.Back(low.from, "through|by|a|distance|height|vertical|of|down"), "falling|fallen|falls|fell|dropping|dropped|drops|descend*") &&
		!s.l.Is(low.to, "below|lower") {
		return nil
	}
	if goal.concept != velocity && goal.concept != kinetic && goal.concept != momentum {
		return doubt.Unsupported.Because("%s is a change of height", low)
	}
	known[slot{height, start}], known[slot{height, finish}] = low.String(), "0 m"
	return nil
}

// brake gives what slows a body the sign against its motion.
func (s scene) brake(steps []step, givers map[slot]given, known map[slot]string, goal slot) error {
	if !calls(steps, "velocity") || asserted(s.l.Drop("air resistance|bus stop"), slowing) == "" ||
		s.l.Has("from a stop|from a dead stop|from stopped|stopped at") && !s.l.Has("brak*|decel*|slow*") {
		return nil
	}
	for _, cause := range slices.SortedFunc(maps.Keys(givers), func(a, b slot) int { return cmp.Compare(a.concept, b.concept) }) {
		if g := givers[cause]; (cause.concept == acceleration || cause.concept == force) && g.Amount*givers[slot{velocity, start}].Amount >= 0 && g.Amount > 0 {
			known[cause] = "-" + g.String()
		}
	}
	rate := math.Abs(givers[slot{concept: acceleration}].SI())
	if m := givers[slot{concept: mass}].SI(); rate == 0 && m > 0 {
		rate = math.Abs(givers[slot{concept: force}].SI()) / m
	}
	if initial, ok := givers[slot{velocity, start}]; ok && goal.moment == finish && rate*givers[slot{concept: duration}].SI() > math.Abs(initial.SI())*(1+1e-9) &&
		s.l.Has("brak*|friction|skid*|slow*|decelerat*") {
		return doubt.Ambiguous.Because("it stops before the time is up, and the question does not say what happens then")
	}
	return nil
}

// options returns the inputs that say how the answer is wanted.
func (s scene) options(wanted string) []string {
	t := s.target
	_, to := s.l.Around(t.to, fullStop)
	named, request := s.l.Cut(t.request, t.to), s.l.Cut(t.request, to)
	size := request.Has("magnitude|size") || s.l.Is(0, "magnitude") || s.l.Has("just the magnitude|magnitude only|as a positive|the magnitude") ||
		named.Has("decel*|retard*|braking|stopping|speed|how fast|how hard|how much|how large|how big|friction*|resistive") ||
		wanted == acceleration && request.Has("decelerat*|slow*") && named.Has("how|rate")
	// Only what can come out negative needs saying.
	signed := slices.Contains([]string{force, acceleration, velocity, momentum}, wanted) &&
		(s.l.Has(slowing+"|-|minus|negative|recoil*|"+colliding+"|"+parting) || s.rises || len(s.of(velocity)) > 1 || named.Has("initial*|start*"))
	asked := t.unit
	if asked.Factor == 1 && asked.Offset == 0 && asked.Dimension == s.lexicon.get(wanted).dimension && asked.Dimension != (unit.Dimension{}) {
		asked.Symbol = ""
	}
	return []string{"unit", asked.Symbol, "magnitude", when(size && signed, "true")}
}
