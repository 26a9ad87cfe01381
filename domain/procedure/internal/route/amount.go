package route

import (
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// An amount is a number in a question, with any unit.
type amount struct {
	unit.Quantity
	from, to int
}

func (a amount) percent() bool { return a.Symbol == "%" }

// amountsIn returns them in order. A word such as "one" is among them only if it counts, or has a unit.
func amountsIn(l token.Line) (amounts []amount) {
	for i := 0; i < len(l); i++ {
		// The digit of "v0" is part of a name.
		if l[i].Number() && l[i].Tight && (l.At(i-1).Letter() || l.After(i, "_")) && !l.After(i, "x") {
			continue
		}
		// So is that of "in m^2".
		if _, end := readUnit(l, i); end > i+1 {
			i = end - 1
			continue
		}
		q, next := unit.ReadQuantity(l, i)
		if l.Is(i, "a minute|an hour|a second") && l.After(i, "in|for|after|within|takes") && l.Is(i+2, pause+"|and 0.5|at|from") {
			q.Unit, next = unit.Read(l.Cut(0, i+2), i+1)
			if q.Amount = 1; l.Is(next, "and 0.5") {
				q.Amount, next = 1.5, next+2
			}
		}
		// "From 0 to 60 mph" names its unit once.
		if other, _ := unit.ReadQuantity(l, next+1); next > i && q.Bare() && (l.Is(next, "to") && l.After(i, "from") || l.Is(next, "to|-") && q.Amount == 0) &&
			other.Factor != 0 {
			q.Unit = other.Unit
		}
		if next > i && (!q.Bare() || counts(l, next-1) && !l.Is(i, "0 friction|0 drag|0 air|0 resistance")) {
			amounts, i = append(amounts, amount{q, i, next}), next-1
		}
	}
	return amounts
}

// readUnit reads a unit with no number before it. A word that is one only by chance is not read.
func readUnit(l token.Line, i int) (unit.Unit, int) {
	u, next := unit.Read(l, i)
	if next == i+1 && l.Is(i, "a|in|second|'s") && l[i].Raw != "A" {
		return unit.Unit{}, i
	}
	return u, next
}

// askedUnits returns those in which a question wants its answer.
func askedUnits(l token.Line, amounts []amount) (asked []amount) {
	inside := map[int]bool{}
	for _, a := range amounts {
		for i := a.from; i < a.to; i++ {
			inside[i] = true
		}
	}
	for i := 0; i < len(l); i++ {
		at := l.Back(i, "the|units of|unit of|whole|_|?|degrees|equivalent|a value in")
		if inside[i] || !l.After(at, "in|into|to|as|how many|number of|=|use|using|many|what|(|does|shows|reads|need|want|needs|wants") || l.Is(i, "the") {
			continue
		}
		if u, next := readUnit(l, i); next > i && !l.Is(next, "=|'s") && (!l.After(i, "the|(") || l.Is(next, ")|scale")) {
			asked, i = append(asked, amount{unit.Quantity{Unit: u}, i, next}), next-1
		}
	}
	return asked
}
