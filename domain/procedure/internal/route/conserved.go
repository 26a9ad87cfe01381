package route

import (
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

const (
	dissipating = "friction|frictional|drag|air resistance|resistance|resistive|rough|damp*|viscous|brak*|non conservative|nonconservative|dissipat*|lost|loses|loss*"
	smooth      = "frictionless|smooth|vacuum|airless|lossless|ideal|freely|free fall"
)

// readConserved reads a question that asks whether momentum or mechanical energy is conserved.
func readConserved(l token.Line) (string, error) {
	const kept = "conserve*|constant|the same|unchanged|conservation|preserved"
	var asked token.Line
	for i := range l {
		opens := l.Is(i, "is|are|does|do|will|would|can|was|should") && (i == 0 || l.After(i, pause+"|-|so|then")) || l.Is(i, "whether") ||
			l.After(i, "tell me|know|say|state|decide") && l.Is(i, "if")
		if from, to := l.Around(i, fullStop); opens && l[i:to].Has(kept) && !l[from:to].Has("what|how|why|when is|which") {
			asked = l[i:to]
		} else if l.Is(i, "true or false|conserved ?|conserved or not|conserving or not|yes or no") && asked == nil && l.Has(kept) && !l.Has("what|how|why|which") {
			asked = l
		}
	}
	momentum, energy := asked.Has("momentum"), asked.Has("energy")
	if !momentum && !energy {
		momentum, energy = asked != nil && l.Has("momentum"), asked != nil && l.Has("mechanical energy")
	}
	switch {
	case momentum == energy:
		return "", nil
	case asked.Has("angular|kinetic energy be|kinetic energy conserved|not conserved") || energy && !l.Has("mechanical|kinetic plus|kinetic and|ke +"):
		return "", doubt.Unsupported.Because("the procedures know when momentum and mechanical energy are conserved, and no more")
	case momentum:
		return spoiler(l, "momentum_conserved", "external_force", unit.Force,
			"external|outside|net force|resultant force|unbalanced|friction|frictional|drag|air resistance|brak*|engine|gravity|thrust",
			"isolated|closed system|frictionless|deep space|empty space|only internal|internal")
	}
	return spoiler(l, "energy_conserved", "nonconservative_work", unit.Energy,
		dissipating+"|inelastic*|stick*|motor|engine|heat*|warm*|parachute|terminal|skid*",
		smooth+"|only gravity|gravity is the only|gravity the only|only conservative|gravity alone|only force*")
}

// spoiler calls a procedure with the size of what would spoil conservation, or with whether the
// question says that it is there.
func spoiler(l token.Line, procedure, input string, dimension unit.Dimension, present, absent string) (string, error) {
	var sizes []amount
	for _, a := range amountsIn(l) {
		if from, to := l.Around(a.from, fullStop); a.Dimension == dimension && l[from:to].Has("external|outside|work") {
			sizes = append(sizes, a)
		}
	}
	switch l = l.Drop("closed track"); {
	case l.Has(unsure + "|may|might|unknown|not told|don't know|not sure"):
		return "", doubt.Incomplete.Because("it leaves open which forces act")
	case len(sizes) == 1:
		return write(procedure, input, sizes[0].String()), nil
	case len(sizes) > 1:
		return "", doubt.Ambiguous.Because("it gives more than one force")
	case asserted(l, present) != "":
		return write(procedure, input, "yes"), nil
	case l.Has(present) || asserted(l, absent) != "":
		return write(procedure, input, "no"), nil
	case l.Has(absent):
		return write(procedure, input, "yes"), nil
	}
	return "", doubt.Incomplete.Because("it does not say which forces act")
}
