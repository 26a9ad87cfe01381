package route

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

// beyond are operations and notations that no procedure has.
const beyond = "sin|cos|tan|sine|cosine|tangent of|log|logs|logarithm|ln|exp|e ^|pi|π|mod|modulo|modulus|remainder|left over when|factorial|prime|primes|" +
	"factor|factors|" +
	"factorise|factorize|divisor|divisors|gcd|lcm|hcf|multiple of|binary|hex|hexadecimal|octal|base|roman|average|mean of|median|probability|absolute|abs|" +
	"floor of|ceiling|nearest|digit|digits|ratio|inequality|complex|imaginary|limit of|sequence|series|infinity|∞|integer division"

// gap returns a difference with the larger first.
func gap(made, a, b phrase) phrase {
	if tree, err := algebra.Parse(made.text); err == nil && algebra.Evaluate(tree, nil) < 0 {
		return join(b, "-", a, made.next)
	}
	return made
}

// alone refuses a question whose words, outside the stretch that was read, could change its meaning.
func alone(l token.Line, from, to int) error {
	rest := blank(l, from, to)
	if err := barred(rest, beyond+"|"+operators); err != nil {
		return err
	} else if l.Is(to, "!") && l[to].Tight || l.Is(to, "-|/|(") && l[to].Tight || l.After(from, "-|/|(") && l[from].Tight {
		return doubt.Unsupported.Because("the expression cannot be read to its end")
	}
	for i := range from {
		if chatter(l, i, from) {
			rest[i] = token.Token{}
		}
	}
	return stray(rest)
}

// requested reports whether a stretch is what a question asks for, and not a part of some story.
func requested(l token.Line, from, to int) bool {
	const (
		lead = "is|'s|are|does|do|would|will|be|the|me|us|down|out|for|you|i|we|exact|exactly|value of|result of|answer to|answer for|fraction|expression|" +
			"u|much|left|remains|when|if|get|please|quickly|just|about|up|take|start with|decimal|mixed number|improper fraction|sum|this|total|equal to|$|£|€"
		tail = pause + "|=|equal*|is|come*|make*|give*|work*|be|simplif*|reduce*|as|in|into|to|for|without|with|using|and|please|pls|plz|thanks|thx|" +
			"exactly|again|then|by hand|real quick|together|altogether|(|[|-|lol|anyone|what|whats|i|do|would|when|so"
	)
	at := l.Back(from, lead)
	// A sum that is written as one needs only a request somewhere. "3-1" and "9/11" may be no sums.
	sign := func(t token.Token) bool { return (token.Line{t}).Has("+|*|×|÷|^" + when(!t.Tight, "|-|/")) }
	written := slices.ContainsFunc(l.Cut(from+1, to), sign) || l.Cut(from, to).Has("plus|minus|times|divided|multipl*|sum of|product of|adding|subtract*|square root")
	return (at == 0 || written && l.Has(asking) && !l.After(at, "of|than") || l.After(at, asking+"|"+pause+"|work|figure|can|could|mind|like|put|reduce|"+
		"rewrite|turn|change|check|pls|hey|ok|so|quick|and|with|-")) && (to == len(l) || l.Is(to, tail))
}

var (
	// unlike matches a product with no sign after a division, which people read in two ways.
	unlike   = regexp.MustCompile(`[/÷] ?[\d.]+\(`)
	constant = regexp.MustCompile(`^-?[\d.]+(/\d+)?$`)
)

func readArithmetic(l token.Line) (string, error) {
	if at := l.Find("how many"); at >= 0 {
		if chain := howOften(l, at+2); chain != "" {
			return chain, nil
		}
	}
	found, from := longest(l, false)
	reformed := l.Has("fraction|decimal|mixed number|simplif*|simplest|lowest terms|reduce")
	number := constant.MatchString(found.text)
	// A lone number is a question only if it is wanted in another form. "3/4" may be a division.
	lone := number && (found.rank == atomRank || strings.HasPrefix(found.text, "-") && !strings.Contains(found.text, "/") || found.next == from+1)
	asked := requested(l, from, found.next) || number && l.Has("as a decimal|as a fraction|lowest terms|simplest form")
	if !found.ok() || !asked || lone && (!reformed || !strings.ContainsAny(found.text, "./")) {
		return "", nil
	}
	if err := alone(l, from, found.next); err != nil {
		return "", err
	}
	span := l[from:found.next]
	if unlike.MatchString(span.String()) {
		return "", doubt.Ambiguous.Because("%s can be read in two ways; add brackets", span)
	} else if span.Has("%") || l.Has(percent) {
		return "", doubt.Ambiguous.Because("it is not clear what the percentage is of")
	}
	fractions := l.Has("fraction|mixed number")
	for i := range span {
		value, _, ok := span.Fraction(i)
		fractions = fractions || ok && !value.IsInt()
	}
	if !fractions {
		return write("arithmetic", "expression", found.text), nil
	}
	rest := l.Cut(found.next, len(l))
	return write("fraction", "expression", found.text, "form", when(rest.Has("decimal"), "decimal")+when(rest.Has("mixed") && !rest.Has("decimal"), "mixed")), nil
}

// howOften reads "how many times does 4 go into 12" and "how many quarters are in 3", from after "how many".
func howOften(l token.Line, at int) string {
	p := newPhraser(l, false)
	part := p.product(l.Skip(at, "times|does|do|will|can"))
	if !part.ok() {
		unit := token.Read("a " + l.At(at).Text)
		if !unit.At(0).Fraction {
			return ""
		}
		part = phrase{unit[0].Value.String(), at + 1, productRank}
	}
	from := l.Skip(part.next, "s|'s|go|goes|fit|fits|are|there")
	whole := p.sum(from + 1)
	if !l.Is(from, "in|into|make") || !whole.ok() || !requested(l, 0, whole.next) || alone(l, at, whole.next) != nil {
		return ""
	}
	made := join(whole, "/", part, 0)
	if strings.Count(made.text, "/") > 1 {
		return write("fraction", "expression", made.text)
	}
	return write("arithmetic", "expression", made.text)
}

func readEquation(l token.Line) (string, error) {
	const (
		link   = ",|.|and|then|i|you|we|it|which|that|to|the result|the answer|the total|my answer|will|would|must"
		equals = "=|equals|equal|is|equal to|is equal to|be equal to|gives|give|gives me|gives you|makes|make|get|got|is the same as|comes to|come to|" +
			"leaves|yields|results in|end up with|ended up with|obtain|becomes|was"
	)
	p := newPhraser(l, true)
	var equation string
	var from, to int
	for i := range l {
		left := p.whole(i)
		at := l.Skip(left.next, link)
		if !left.ok() || !l.Is(at, equals) {
			continue
		}
		right := p.whole(at + l.Match(at, equals))
		if text := left.text + " = " + right.text; right.ok() && right.next-i > to-from && len(unknowns(text)) > 0 {
			equation, from, to = text, i, right.next
		}
	}
	if strings.Contains(equation, "/ 100") && l.Has(percent) {
		return "", nil
	}
	// "x = 3" states a value, and asks nothing.
	if !strings.ContainsAny(equation, "0123456789") || to-from < 4 && !strings.ContainsAny(equation, "+*/") {
		return "", nil
	}
	if !l.Has(asking+"|= ?|solution|help|value|true|satisf*") && l.At(to).Word() || l.At(to).Word() && l.At(to).Tight || l.At(from-1).Word() && l[from].Tight {
		return "", nil
	} else if _, next := readUnit(l, to); next > to {
		return "", nil
	}
	if err := alone(l, from, to); err != nil {
		return "", err
	}
	// The question may ask for some other letter, or about a line.
	rest := blank(l, from, to)
	for i := range rest {
		if newPhraser(rest, true).variable(i) && rest.After(i, "for|find|is|'s|of|whats|out") && !slices.Contains(unknowns(equation), rest[i].Text) {
			return "", doubt.Incomplete.Because("the equation does not have %s", rest[i].Raw)
		}
	}
	if err := barred(rest, "slope|gradient|intercept|graph|square|squared|twice|double|reciprocal"); err != nil {
		return "", err
	}
	return write("linear_equation", "equation", equation), nil
}

// unknowns returns the variables of an expression or an equation.
func unknowns(text string) []string {
	tree, _ := algebra.Parse(strings.Replace(text, "=", "-", 1)) // The procedure reports the same.
	return tree.Variables()
}
