package unit

import (
	"math"
	"strings"

	"sbox/domain/procedure/internal/token"
)

// Parse reads a text that is one unit. "" and "1" are that of a plain number.
func Parse(text string) (Unit, bool) {
	l := token.Read(text)
	if len(l) == 0 || text == "1" {
		return Unit{Factor: 1}, true
	}
	u, next := Read(l, 0)
	return u, next == len(l)
}

// ParseQuantity reads a text that is one number, with or without a unit.
func ParseQuantity(text string) (Quantity, bool) {
	l := token.Read(text)
	q, next := ReadQuantity(l, 0)
	return q, next > 0 && next == len(l)
}

// ReadQuantity reads a number at i, and any unit after it. Next is i if there is no number.
func ReadQuantity(l token.Line, i int) (q Quantity, next int) {
	amount, next, ok := l.Amount(i)
	if !ok {
		return q, i
	}
	q.Amount, _ = amount.Float64()
	if q.Factor = 1; math.IsInf(q.Amount, 0) {
		return q, i
	}
	at := next
	if l.Is(at, "-") && l[at].Tight && l.At(at+1).Tight {
		at++
	} else if l.At(i).Number() && !amount.IsInt() {
		at += l.Match(at, "of a|of an")
	}
	// In "5 in the box", "in" is no inch.
	if u, end := Read(l, at); end > at && (!l.Is(at, "in") || end > at+1 || !l.At(end).Word() && !l.At(end).Number() || l.Is(end, "to|in|into|long|tall|wide|high")) {
		q.Unit, next = u, end
	}
	return q, next
}

// Read reads a unit at i: a product of simple ones, over others. Next is i if there is none.
func Read(l token.Line, i int) (u Unit, next int) {
	if l.Is(i, "1 /") {
		u, next = Unit{Symbol: "1", Factor: 1}, i+1
	} else if u, next = factor(l, i); next == i {
		return u, i
	}
	const mostFactors = 6
	for range mostFactors {
		at, sign := next+l.Match(next, "*"), 1
		if n := l.Match(next, "/|per|an|a|each|every"); n > 0 && l[next].Raw != "A" {
			at, sign = next+n, -1
		} else if l.Is(next, ".|-") && l[next].Tight && l.At(next+1).Tight {
			at++
		}
		other, end := factor(l, at)
		if sign < 0 && l.Is(at, "(") {
			if other, end = Read(l, at+1); !l.Is(end, ")") || end == at+1 {
				break
			}
			end, other.Symbol = end+1, "("+other.Symbol+")"
		}
		if end == at || at == next && !follows(u, other, l, at, end) || l.Is(next, "an|a|each|every") && other.Dimension != Time ||
			l.Is(end, "=") && !l[at].Tight && sign > 0 {
			break
		}
		u, next = u.with(other, sign), end
	}
	return u, next
}

// follows reports whether a unit multiplies another with only a space between, as in "kg m/s". In
// "a 2 kg stone" it does not.
func follows(u, other Unit, l token.Line, at, end int) bool {
	return l.Cut(at, end).Has("^|-") || u.Dimension == Mass && other.Dimension == Length && l.Is(end, "/|per|s|*") ||
		u.Dimension == Mass && other.Dimension == Velocity ||
		u.Dimension == Force && (other.Symbol == "s" || other.Symbol == "m") || u.Dimension == power && other.Symbol == "h"
}

func (u Unit) with(other Unit, sign int) Unit {
	symbol := u.Symbol + "*" + other.Symbol
	if sign < 0 {
		if symbol = u.Symbol + "/" + other.Symbol; strings.HasSuffix(u.Symbol, "/"+other.Symbol) {
			symbol = u.Symbol + "^2"
		}
	}
	return Unit{symbol, u.Dimension.Times(other.Dimension, sign), u.Factor * math.Pow(other.Factor, float64(sign)), 0, u.Vague || other.Vague}
}

// factor reads a simple unit with any power.
func factor(l token.Line, i int) (u Unit, next int) {
	at, power := i, 1
	if l.Is(i, "square|sq") {
		at, power = l.Skip(i+1, "."), 2
	} else if l.Is(i, "cubic|cu") {
		at, power = l.Skip(i+1, "."), 3
	}
	if u, next = simple(l, at); next == at {
		return u, i
	}
	if power == 1 {
		power, next = exponent(l, next)
	}
	switch {
	case l[at].Text == "ms" && power < 0: // "ms^-1" is meant as metres a second.
		return symbols["m"].with(symbols["s"].raised(-power), -1), next
	case l[at].Text == "kgms" && power < 0:
		return symbols["kg"].with(symbols["m"], 1).with(symbols["s"].raised(-power), -1), next
	case power != 1 && strings.ContainsAny(u.Symbol, "/*^"):
		return u, i
	}
	return u.raised(power), next
}

func (u Unit) raised(power int) Unit {
	if power == 1 {
		return u
	}
	return Unit{raise(u.Symbol, power), Dimension{}.Times(u.Dimension, power), math.Pow(u.Factor, float64(power)), 0, u.Vague}
}

func exponent(l token.Line, i int) (power, next int) {
	const highest = 4
	if l.Is(i, "squared") {
		return 2, i + 1
	} else if l.Is(i, "cubed") {
		return 3, i + 1
	}
	at := i + l.Match(i, "^")
	open := l.Match(at, "(|{")
	minus := l.Match(at+open, "-")
	next = at + open + minus + 1
	power, ok := l.At(next - 1).Whole()
	if !ok || power == 0 || power > highest || at == i && (!l[i].Tight || !l[next-1].Tight) || l.Match(next, ")|}") < open {
		return 1, i
	}
	return power * (1 - 2*minus), next + open
}

func simple(l token.Line, i int) (Unit, int) {
	const longestName = 4
	for n := min(longestName, len(l)-i); n > 0 && i >= 0; n-- {
		var words []string
		for _, t := range l[i : i+n] {
			words = append(words, t.Text)
		}
		if u, ok := symbols[l[i].Raw]; ok && n == 1 {
			return u, i + 1
		} else if u, ok := names[strings.Join(words, " ")]; ok {
			return u, i + n
		}
	}
	if l.Is(i, "kgm|kgms") {
		return symbols["kg"].with(symbols["m"], 1), i + 1
	}
	return Unit{}, i
}
