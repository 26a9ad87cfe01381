package route

import (
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// scale takes a lone C or F for a temperature's.
func scale(u unit.Unit) unit.Unit {
	if u.Symbol == "C" || u.Symbol == "F" {
		u, _ = unit.Parse("°" + u.Symbol)
	}
	return u
}

func readConversion(l token.Line) (string, error) {
	l = slices.Clone(l)
	for i := range l {
		if l.Is(i, "c|f|k") && l.After(i, "#|to|in|into") {
			l[i].Raw = strings.ToUpper(l[i].Raw)
		}
	}
	amounts := slices.DeleteFunc(amountsIn(l), func(a amount) bool { return a.Bare() && labels(l, a.from) })
	// In "how many feet are in a mile", the article is the number.
	for i := range l {
		if u, next := readUnit(l, i+1); len(amounts) == 0 && l.Is(i, "a|an") && next > i+1 && (i == 0 || l.After(i, "in|is|up|make|makes|to|convert|'s|express|equal")) {
			amounts = append(amounts, amount{unit.Quantity{Amount: 1, Unit: u}, i, next})
		}
	}
	asked := askedUnits(l, amounts)
	if len(amounts) == 2 && amounts[0].Quantity == amounts[1].Quantity && !l.Cut(amounts[0].to, amounts[1].from).Has("and|plus|another|+") {
		amounts = amounts[1:]
	}
	if chain := addQuantities(l, amounts, asked); chain != "" {
		return chain, nil
	}
	if len(asked) == 0 || len(amounts) == 0 || !requestsUnit(l, asked[len(asked)-1]) {
		return "", nil
	}
	to := scale(asked[len(asked)-1].Unit)
	var parts []string
	for i, a := range amounts {
		// "5 ft 11 in" is one length.
		if a.Unit = scale(a.Unit); i > 0 && (a.from != l.Skip(amounts[i-1].to, "and|,") || a.Dimension != amounts[0].Dimension || a.Factor >= amounts[i-1].Factor) {
			return "", nil
		}
		parts = append(parts, a.String())
	}
	from := scale(amounts[0].Unit)
	switch explicit := l.Has("convert*|express|change|turn|rewrite") || asked[0].from == amounts[0].to+1; {
	case from.Symbol == to.Symbol, from.Dimension != to.Dimension && !explicit && !l.Has("are in|are there in|is in"):
		return "", nil
	case from.Symbol == "" && l[amounts[0].from].Spelled:
		return "", nil
	case from.Symbol == "":
		return "", doubt.Incomplete.Because("%s has no unit that is known", l[amounts[0].from].Raw)
	case len(asked) > 1 && asked[0].Dimension == to.Dimension && asked[0].Symbol != to.Symbol && asked[0].Symbol != from.Symbol, l.Is(asked[len(asked)-1].to, "and|or"):
		return "", doubt.Ambiguous.Because("it asks for more than one unit")
	}
	return write("conversion", "quantity", strings.Join(parts, " + "), "unit", to.Symbol), barred(l,
		"accelerat*|decelerat*|brak*|slows|speeds up|doubl*|tripl*|twice|halve*|left|remain*|more than|less than|longer|shorter|farther|further|"+
			"final|after it|collid*|collision|area of a|circumference|perimeter|average|troy|on the moon"+when(from.Dimension == unit.Temperature, "|by #|difference|"+
			"rise|change of|increase|drop"))
}

// addQuantities reads a sum such as "5 km + 300 m".
func addQuantities(l token.Line, amounts, asked []amount) string {
	var terms []string
	for i, a := range amounts {
		if a.Bare() || a.percent() || i > 0 && (a.from != amounts[i-1].to+1 || !l.After(a.from, "+|plus|-|minus") || l.After(a.from, "-") && l[a.from].Tight) {
			return ""
		} else if i > 0 && l.After(a.from, "-|minus") {
			a.Amount = -a.Amount
		}
		terms = append(terms, a.String())
	}
	if len(terms) < 2 || !requested(l, amounts[0].from, amounts[len(amounts)-1].to) {
		return ""
	}
	return write("conversion", "quantity", strings.Join(terms, " + "), "unit", append(asked, amount{})[0].Symbol)
}

// requestsUnit reports whether a unit is asked for as another way to say an amount. In "how many
// hours did she sleep", it is not.
func requestsUnit(l token.Line, asked amount) bool {
	if !l.After(asked.from, "how many|number of|many") {
		return true
	}
	at := l.Skip(asked.to, "are|is|'s|there|does|do|would|will|was|were|of|long|tall|high|exactly|r")
	return at == len(l) || l.Is(at, pause+"|in|that|this|it|make*|equal*|correspond*|go|fit|#|a|an|i|did i|did we|to|equivalent|the same|-|minus") ||
		l.Cut(at, len(l)).Has("that|this|equal*|hold*|contain*")
}
