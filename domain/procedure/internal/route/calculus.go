package route

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

const (
	differentiating = "derivat*|differentiat*|deriv|diff|derive|slope|gradient|rate of change"
	integrating     = "integral|integrat*|int #|int x|int (|int of|antiderivative|anti derivative|antidiff*|primitive|∫|area under|area lies under|" +
		"area is under|area enclosed|area bounded|area beneath|area below|area between"
)

// An analysis is a question of calculus, from which each notation is struck out as it is read.
type analysis struct {
	l token.Line
	// order is that of the derivative, or 0.
	order                  int
	variable, at, from, to string
	// given is true if a derivative is said to equal the function.
	given bool
	// names are those of the function, and of any that is differentiated.
	names []string
}

func readCalculus(l token.Line) (string, error) {
	a := &analysis{l: l}
	// A derivative that is given asks to be undone.
	undone := l.Has("whose derivative|as its derivative|has derivative|has a derivative|with derivative|differentiates to|when differentiated|whose gradient function")
	a.strike(a.notation)
	if undone = undone || a.given && !l.Has("second|' '"); undone {
		a.order = 0
	}
	integral := l.Has(integrating) || undone
	if l.Has(differentiating) && !undone || l.Has("power rule") && !integral {
		a.order = max(a.order, 1)
	}
	if !integral && a.order == 0 {
		return "", nil
	}
	if integral {
		a.strike(a.bounds)
	} else {
		a.strike(a.point)
	}
	found, from := longest(a.l, true)
	// A slope may be a hill's, and the derivative of "x" may be a word's.
	if !found.ok() || a.l.Is(from, someone) || len(unknowns(found.text)) == 0 &&
		!a.l.After(a.l.Back(from, "the|constant|function|,|just"), "derivative of|differentiate|integral of|integrate|antiderivative of|∫") && a.variable == "" ||
		!l.Has("derivat*|deriv|differentiat*|"+integrating) && a.variable == "" && len(a.names) == 0 && !l.Has("x ^|x squared|x cubed") {
		return "", nil
	}
	rest := blank(a.l, from, found.next)
	if len(strings.Trim(found.text, "()")) == 1 && len(unknowns(found.text)) > 0 && found.text != "x" && found.text != a.variable {
		return "", doubt.Incomplete.Because("the function is not given")
	}
	err := cmp.Or(barred(l, "partial|implicit*|double integral|triple integral|surface area|revolution|revolv*|rotat*|arc length|normal|"+
		"equation of the tangent|maximum|minimum|stationary|"+
		"turning|average|passes through|passing through|tangent line equation|xy|sin|sinx|cos|cosx|tan|sec|e ^|ln|log"), alone(a.l, from, found.next))
	switch {
	case err != nil:
		return "", err
	case l.Has("an antiderivative|the antiderivative|the integral") && l.Has("of what|of which|is an antiderivative of|whose integral|whose antiderivative"),
		undone && (a.at != "" || l.Has("at x|when x|slope|gradient at")):
		return "", doubt.Ambiguous.Because("it is not clear whether to differentiate or to integrate")
	case integral && a.order > 0:
		return "", doubt.Unsupported.Because("it asks for both an integral and a derivative")
	case a.l.At(found.next).Word() && a.l[found.next].Tight, rest.Has("="):
		return "", doubt.Unsupported.Because("the function cannot be read to its end")
	case len(slices.Compact(slices.Sorted(slices.Values(a.names)))) > 1:
		return "", doubt.Incomplete.Because("it asks about another function than it gives")
	case integral:
		return a.integral(found.text, rest)
	case a.at == "" && (rest.Has("point|at x|at t|there|at that|at the given") && !rest.Has("any point|every point|general")):
		return "", doubt.Incomplete.Because("the point is not given")
	}
	return write("derivative", "function", found.text, "variable", a.other(found.text), "order", when(a.order > 1, strconv.Itoa(a.order)), "at", a.at), nil
}

// other returns the variable that was named, unless that goes without saying.
func (a *analysis) other(function string) string {
	return when(!slices.Contains(unknowns(function), a.variable) && (a.variable != "x" || len(unknowns(function)) > 0), a.variable)
}

func (a *analysis) integral(function string, rest token.Line) (string, error) {
	if (a.from == "") != (a.to == "") || a.from == "" &&
		(rest.Has("definite|area|interval|bounds|limits|from #|from x|from a|between #|between x|numerical") && !rest.Has("no bounds|no limits|indefinite")) {
		return "", doubt.Incomplete.Because("the bounds are not both given")
	}
	if rest.Has("area") && !rest.Has("signed|net") && dips(function, a.from, a.to) {
		return "", doubt.Unsupported.Because("the curve goes below the axis, so its area is not its integral")
	}
	return write("integral", "function", function, "variable", a.other(function), "from", a.from, "to", a.to), nil
}

func dips(function, from, to string) bool {
	const samples = 1000
	value := func(text string, x float64) float64 {
		tree, err := algebra.Parse(text)
		if err != nil {
			return 0
		}
		return algebra.Evaluate(tree, map[string]float64{strings.Join(tree.Variables(), ""): x})
	}
	low, high := value(from, 0), value(to, 0)
	for i := range samples + 1 {
		if value(function, low+(high-low)*float64(i)/samples) < -1e-9 {
			return true
		}
	}
	return false
}

// strike strikes out each stretch that read takes. It returns the end of one that starts at i, or i.
func (a *analysis) strike(read func(i int) int) {
	for i := 0; i < len(a.l); i++ {
		if end := read(i); end > i {
			a.l = blank(a.l, i, end)
		}
	}
}

// differential returns the letter after the d of "dx".
func differential(t token.Token) string {
	return when((token.Line{t}).Has("dx|dy|dz|dt|du|dv|dw|dr|ds|dp|dq|df|dg|dh"), strings.TrimPrefix(t.Text, "d"))
}

// notation reads "d/dx", "f'(2)", "f(x) =", "second derivative", "dx" and "with respect to x".
func (a *analysis) notation(i int) int {
	l := a.l
	switch rank, end, isRank := l.Rank(i); {
	case l.Is(i+1, "/") && (l.Is(i, "d") || differential(l[i]) != "") && differential(l.At(i+2)) != "":
		a.order, a.variable = 1, differential(l[i+2])
		a.given = a.given || l.Is(i+3, "=") && newPhraser(l, true).sum(i+4).ok()
		return i + 3 + l.Match(i+3, "= ?|=")
	case l.Is(i, "d ^ 2") && l.Is(i+3+either(l.At(i+3).Letter(), 1, 0), "/"):
		end = i + 5 + either(l.At(i+3).Letter(), 1, 0)
		a.order, a.variable = 2, differential(l.At(end-1))
		return end + l.Match(end, "^ 2")
	case isRank && (l[i].Ordinal || l[i].Word()) && l.Is(end, "derivative|deriv|order derivative"):
		a.order = rank
		return end
	case l.Is(i, "twice|two times") && l.Has("differentiat*"):
		a.order = 2
		return i + l.Match(i, "twice|two times")
	case l.Is(i, "with respect to|wrt|w . r . t .|w . r . t|in terms of"):
		end = i + l.Match(i, "with respect to|wrt|w . r . t .|w . r . t|in terms of")
		a.variable = when(l.At(end).Letter(), l.At(end).Text)
		return end + len(a.variable)
	case differential(l[i]) != "" && l.Has(integrating):
		a.variable = differential(l[i])
		return i + 1 + l.Match(i+1, "= ?")
	case l.Is(i, "+ c|plus c|x axis|x - axis|= ?"):
		return i + l.Match(i, "+ c|plus c|x axis|x - axis|= ?")
	case l[i].Letter() && !l.At(i-1).Number() && !l.After(i, operators+"|-|/"):
		return a.function(i)
	}
	return i
}

// function reads one's name at i, with its primes and its argument.
func (a *analysis) function(i int) int {
	l := a.l
	end := l.Skip(i+1, "'|prime")
	primes := end - i - 1
	if l.Is(end, "(") && l.At(end+1).Letter() && l.Is(end+2, ")") && (primes > 0 || l.Is(end+3, "=") || l.Is(i, "f|g")) {
		a.variable, end = l[end+1].Text, end+3
	} else if point := newPhraser(l, false).signed(end+1, true); primes > 0 && l.Is(end, "(") && point.ok() && l.Is(point.next, ")") {
		a.at, end = point.text, point.next+1
	} else if next := newPhraser(l, true).sum(end + 1); primes == 0 && (!l.Is(end, "=") || len(unknowns(next.text)) == 0 && !l.Is(i, "y")) {
		return i
	}
	a.given = a.given || primes > 0 && l.Is(end, "=") && newPhraser(l, true).sum(end+1).ok()
	if a.order = max(a.order, primes); l[i].Text != "y" {
		a.names = append(a.names, l[i].Text)
	}
	return end + l.Match(end, "= ?|=")
}

// place reads "x = 2" or "2" at i.
func (a *analysis) place(i int) phrase {
	if a.l.At(i).Letter() && a.l.Is(i+1, "=|equals|is") {
		i += 2
	}
	return newPhraser(a.l, false).signed(i, true)
}

func (a *analysis) point(i int) int {
	l := a.l
	at := l.Skip(i, "at|when|where|for|the point|if|plug in|with")
	if l.Is(at, "(") && at > i {
		if x := a.place(at + 1); x.ok() && l.Is(x.next, ",") && l.Is(a.place(x.next+1).next, ")") {
			a.at = x.text
			return a.place(x.next+1).next + 1
		}
	}
	named := l.At(at).Letter() && l.Is(at+1, "=|equals|is")
	if x := a.place(at); x.ok() && (named || l.Is(i, "at")) && a.at == "" && !newPhraser(l, true).variable(x.next) {
		a.at = x.text
		return x.next
	}
	return i
}

func (a *analysis) bounds(i int) int {
	l := a.l
	if n := l.Match(i, "lower limit|lower bound|upper limit|upper bound"); n > 0 {
		bound := a.place(l.Skip(i+n, "of|is|=|:"))
		if l.Is(i, "lower") {
			a.from = bound.text
		} else {
			a.to = bound.text
		}
		return max(i, bound.next)
	}
	for _, form := range [][3]string{
		{"from|between|limits|bounds|limits are|limits of|limits from|bounds are|over|for|on|,", "to|and|up to|through|until|. .", ""},
		{"[", ",", "]"}, {"_|∫", "^|} ^", "}"}, {"for", "≤ x ≤|< = x < =", ""},
	} {
		n := l.Match(i, form[0])
		low := a.place(i + n)
		if n == 0 || !low.ok() || a.from != "" {
			continue
		}
		// "_0^2" has been read as a power.
		if from, to, ok := strings.Cut(low.text, "^"); ok && form[0] == "_|∫" {
			a.from, a.to = from, to
			return low.next
		}
		if high := a.place(low.next + l.Match(low.next, form[1])); l.Is(low.next, form[1]) && high.ok() {
			a.from, a.to = low.text, high.text
			return high.next + l.Match(high.next, form[2])
		}
	}
	return i
}
