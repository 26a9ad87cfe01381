package route

import (
	"strconv"
	"strings"

	"sbox/domain/procedure/internal/token"
)

// A phraser reads an expression in symbols, in words or in both, and writes it in symbols.
type phraser struct {
	l token.Line
	// letters is true if there may be variables.
	letters bool
	// fuel bounds the work, since the grammar backtracks.
	fuel int
}

// A phrase is an expression that ends before next. The zero value is none.
type phrase struct {
	text string
	next int
	// rank is how tightly the text binds.
	rank int
}

// The ranks.
const (
	sumRank = iota + 1
	productRank
	powerRank
	atomRank
)

func (p phrase) ok() bool { return p.rank > 0 }

func (p phrase) within(rank int) string {
	if p.rank < rank {
		return "(" + p.text + ")"
	}
	return p.text
}

// join writes an operation that ends before next. It is none if either side is.
func join(a phrase, operator string, b phrase, next int) phrase {
	if !a.ok() || !b.ok() {
		return phrase{}
	}
	switch operator {
	case "^":
		return phrase{a.within(atomRank) + "^" + b.within(atomRank), next, powerRank}
	case "+", "-":
		return phrase{a.text + " " + operator + " " + b.within(productRank), next, sumRank}
	case "":
		return phrase{a.within(productRank) + b.within(powerRank), next, productRank}
	}
	return phrase{a.within(productRank) + " " + operator + " " + b.within(powerRank), next, productRank}
}

func literal(text string) phrase { return phrase{text: text, rank: atomRank} }

// longest returns the longest phrase in a line that has a number or a variable, and its start.
func longest(l token.Line, letters bool) (best phrase, start int) {
	p := newPhraser(l, letters)
	for i := range l {
		if found := p.whole(i); found.ok() && found.next-i > best.next-start {
			best, start = found, i
		}
	}
	return best, start
}

func newPhraser(l token.Line, letters bool) *phraser {
	return &phraser{l: l, letters: letters, fuel: 20_000}
}

const (
	plus    = "+|plus|added to|increased by"
	minus   = "-|minus|take away|less|subtract|decreased by|reduced by|diminished by"
	times   = "*|×|times|multiplied by|lots of|groups of"
	divided = "/|÷|divided by|over|shared by"
	summing = "add up to|added together|together make|sum to"
	// it stands for what has been worked out so far.
	it      = "it|that|this|the result|the answer|the total|the sum|the product|the lot|everything|the whole thing|that number|the number"
	someone = "a number|the number|some number|a certain number|an unknown number|my number|that number|the same number|what number|which number|itself|" +
		"something|a mystery number"
)

// An operation in words has its opening, what stands between its operands, and its operator. A
// swapped one names them in the other order.
var operations = []struct {
	opening, between, operator string
	swapped                    bool
}{
	{"sum of|total of|add|add up|add together|sum|adding", "and|,|, and|to|plus", "+", false},
	{"difference between|difference of", "and", "-", false},
	{"subtract|take|take away|deduct|subtracting", "from|away from", "-", true},
	{"product of|multiply|multiplying|multiply together", "and|,|, and|by|with", "*", false},
	{"quotient of|divide|dividing|split", "and|by", "/", false},
	{"divide", "into", "/", true},
	{"much does", "exceed", "-", false},
	{"much does", "fall short of", "-", true},
	{"from", "subtract|, subtract|take|, take|take away|, take away", "-", false},
}

// functions have the operator and the second operand that each name stands for.
var functions = [][3]string{
	{"square root of|square root|positive square root of|sqrt|sqrt of|√|root", "^", "(1/2)"}, {"cube root of|cubic root of|cbrt|∛", "^", "(1/3)"},
	{"fourth root of", "^", "(1/4)"}, {"square of|square|square the fraction", "^", "2"}, {"cube of|cube", "^", "3"}, {"reciprocal of", "^", "(-1)"},
	{"twice|double|double of|doubling", "*", "2"}, {"triple|treble|thrice|tripling", "*", "3"}, {"halve", "/", "2"},
}

// actions go on from a result: "..., then add 4".
var actions = [][3]string{
	{"add*|plus|increase* by|increased by", "+", ""}, {"subtract*|take away|took away|minus|take off|take|decreased by|reduced by", "-", ""},
	{"multipl*|times", "*", ""}, {"divid*|over", "/", ""}, {"doubl*", "*", "2"}, {"tripl*|trebl*", "*", "3"}, {"halv*", "/", "2"},
	{"square|squared", "^", "2"}, {"cube|cubed", "^", "3"},
}

// whole reads a sum, and any actions on it.
func (p *phraser) whole(i int) phrase {
	const links = ",|.|;|and|then|all|now|next|finally|i|you|if|when|is|gets|after that"
	made := p.sum(i)
	for made.ok() {
		at := p.l.Skip(made.next, links)
		at = p.l.Skip(at+p.l.Match(at, it), links)
		more := phrase{}
		for _, action := range actions {
			if n := p.l.Match(at, action[0]); n > 0 && (at > made.next || action[2] == "") {
				from := p.l.Skip(p.l.Skip(at+n, it), "by|on|another")
				operand := literal(action[2])
				if operand.next = from; action[2] == "" {
					operand = p.product(from)
				}
				if end := operand.next; p.l.Is(end, "to|from") && p.l.Is(end+1, it) {
					operand.next += 1 + p.l.Match(end+1, it)
				}
				more = join(made, action[1], operand, operand.next)
			}
		}
		if !more.ok() {
			break
		}
		made = more
	}
	return made
}

func (p *phraser) sum(i int) phrase {
	made := p.product(i)
	for made.ok() {
		at, more := made.next, phrase{}
		if n := p.l.Match(at, "less than|fewer than|subtracted from|is subtracted from|taken from|is taken from|taken away from|is taken away from"); n > 0 {
			rest := p.sum(at + n)
			more = join(rest, "-", made, rest.next)
		} else if p.l.Is(at, "and") && p.l.Has(summing) {
			if rest := p.product(at + 1); p.l.Is(rest.next, summing) {
				more = join(made, "+", rest, rest.next+p.l.Match(rest.next, summing))
			}
		} else if n := p.l.Match(at, plus+"|more than|greater than|is added to"); n > 0 {
			rest := p.product(at + n)
			more = join(made, "+", rest, rest.next)
		} else if n := p.l.Match(at, minus); n > 0 {
			rest := p.product(at + n)
			more = join(made, "-", rest, rest.next)
		}
		if !more.ok() {
			break
		}
		made = more
	}
	return made
}

func (p *phraser) product(i int) phrase {
	made := p.signed(i, true)
	for made.ok() {
		at, operator := made.next, "*"
		n, last := p.l.Match(at, times+when(!p.letters && p.l.At(at).Tight == p.l.At(at+1).Tight, "|x")), p.l.At(at-1)
		share := last.Fraction || last.Text == "%" || p.l.After(at, "/ #")
		switch {
		case n > 0:
		case p.l.Is(at, divided):
			n, operator = p.l.Match(at, divided), "/"
		case share && p.l.Is(at, "of"):
			n = 1
		case p.l.Is(at, "(") && (p.l[at].Tight || last.Text == ")"), p.l.Is(at, "√|sqrt"), share && p.l.Is(at, someone):
		case p.variable(at) && !last.Word():
			operator = when(!last.Number() || made.rank != atomRank && !strings.HasPrefix(made.text, "-"), "*")
		case last.Fraction && p.l.At(at).Number():
		default:
			return made
		}
		rest := p.signed(at+n, !p.l.Is(at, "/") || !p.l[at].Tight)
		if !rest.ok() {
			break
		}
		made = join(made, operator, rest, rest.next)
	}
	return made
}

// signed takes "3/4" as one number if fractions is true, so that it can be divided by.
func (p *phraser) signed(i int, fractions bool) phrase {
	if p.l.Is(i, "-|minus|negative") {
		rest := p.signed(i+1, fractions)
		if rest.ok() {
			rest.text, rest.rank = "-"+rest.within(powerRank), productRank
		}
		return rest
	}
	made := p.atom(i, fractions)
	for made.ok() {
		at, exponent := made.next, phrase{}
		n := p.l.Match(at, "^|to the|to the power|to the power of|raised to|raised to the|raised to the power|raised to the power of")
		switch rank, end, isRank := p.l.Rank(at + n); {
		case p.l.Is(at, "squared"):
			exponent = phrase{"2", at + 1, atomRank}
		case p.l.Is(at, "cubed"):
			exponent = phrase{"3", at + 1, atomRank}
		case p.l.Is(at, "%"):
			return join(made, "/", literal("100"), at+1)
		case n > 1 && isRank:
			exponent = phrase{strconv.Itoa(rank), end + p.l.Match(end, "power"), atomRank}
		case n > 0:
			exponent = p.signed(at+n, false)
		}
		if !exponent.ok() {
			break
		}
		made = join(made, "^", exponent, exponent.next)
	}
	return made
}

// variable reports whether the token at i is one. "A" and "I" are, only beside a number or a sign.
func (p *phraser) variable(i int) bool {
	t := p.l.At(i)
	if !p.letters || !t.Letter() || t.Text == "π" || p.l.Is(i, "e ^") {
		return false
	}
	return !p.l.Is(i, "a|i") || t.Tight && i > 0 || p.l.Is(i+1, "+|-|/|*|=|^|)") || p.l.After(i, "+|-|/|*")
}

func (p *phraser) atom(i int, fractions bool) phrase {
	if p.fuel--; p.fuel < 0 {
		return phrase{}
	}
	l := p.l
	if value, next, ok := l.Fraction(i); ok && (fractions || l[i].Fraction) {
		if next == i+3 {
			return phrase{l[i].Text + "/" + l[i+2].Text, next, productRank}
		}
		return phrase{value.String(), next, productRank}
	}
	switch t := l.At(i); {
	case t.Number() && !t.Ordinal:
		return phrase{t.Text, i + 1, atomRank}
	case p.letters && l.Is(i, someone):
		return phrase{"x", i + l.Match(i, someone), atomRank}
	case p.letters && l.Is(i, "_|□|? +|? -|? ×"):
		return phrase{"x", max(i+1, l.Skip(i, "_")), atomRank}
	case p.variable(i):
		return phrase{t.Text, i + 1, atomRank}
	case l.Is(i, "(|[|{"):
		if inner := p.whole(i + 1); inner.ok() && l.Is(inner.next, ")|]|}") {
			inner.text, inner.rank, inner.next = inner.within(atomRank), atomRank, inner.next+1
			return inner
		}
	}
	if l.Is(i, "raise") {
		return p.signed(i+1, true)
	}
	return p.worded(i + l.Match(i, "the"))
}

// worded reads an operation or a function that opens with its name.
func (p *phraser) worded(i int) phrase {
	for _, f := range functions {
		if n := p.l.Match(i, f[0]); n > 0 {
			operand := p.signed(i+n, true)
			return join(operand, f[1], literal(f[2]), operand.next)
		}
	}
	for _, o := range operations {
		n := p.l.Match(i, o.opening)
		if n == 0 {
			continue
		}
		made, operands := p.product(p.l.Skip(i+n, "the fractions|the numbers|the mixed numbers|these fractions|these numbers|these|:")), 1
		for made.ok() && p.l.Is(made.next, o.between) {
			rest := p.product(made.next + p.l.Match(made.next, o.between))
			if !rest.ok() || operands > 1 && (o.operator != "+" && o.operator != "*" || p.l.Is(rest.next-1, it)) {
				break
			}
			a, b := made, rest
			if o.swapped {
				a, b = b, a
			}
			made, operands = join(a, o.operator, b, rest.next), operands+1
			if p.l.Is(i, "difference between") && !p.letters {
				made = gap(made, a, b)
			}
		}
		if operands > 1 {
			return made
		}
	}
	return phrase{}
}
