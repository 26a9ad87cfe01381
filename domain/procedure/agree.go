package procedure

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A reading is a result's text, understood.
type reading struct {
	// form is equal for results of one kind, such as forces or dates.
	form     string
	quantity unit.Quantity
	// places is how many decimals a quantity is written with, and text stands for anything else.
	places int
	text   string
}

var (
	decimals   = regexp.MustCompile(`^[^.eE/]*\.(\d+)(?:[^\deE]|$)`)
	wholeShape = regexp.MustCompile(`^` + shape.String() + `$`)
	forms      = []struct {
		name string
		*regexp.Regexp
	}{
		{"verdict", regexp.MustCompile(`^(yes|no)$`)}, {"shape", regexp.MustCompile(`^(not defined|undefined)$`)},
		{"date", regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)}, {"weekday", regexp.MustCompile(`^(mon|tues|wednes|thurs|fri|satur|sun)day$`)},
	}
)

// understand reads what follows the last equals sign of a text. Its form is empty if that is no result.
func understand(text string) reading {
	text = strings.TrimRight(strings.TrimSpace(text[strings.LastIndex(text, "=")+1:]), ".")
	lower := strings.ToLower(text)
	for _, form := range forms {
		if form.MatchString(lower) {
			return reading{form: form.name, text: strings.Replace(lower, "undefined", "not defined", 1)}
		}
	}
	if sides := wholeShape.FindStringSubmatch(lower); sides != nil {
		return reading{form: "shape", text: sides[1] + "x" + sides[2]}
	}
	// "5t" is a term, and "5 t" a mass.
	if q, ok := unit.ParseQuantity(text); ok && (q.Bare() || strings.ContainsAny(text, " %°")) {
		r := reading{form: measure(q.Dimension), quantity: q, places: -1}
		if digits := decimals.FindStringSubmatch(text); digits != nil {
			r.places = len(digits[1])
		}
		return r
	}
	function, open := strings.CutSuffix(strings.ReplaceAll(lower, " ", ""), "+c")
	x, err := variableOf(function)
	p, expandErr := inputs{"function": function}.expand("function", x)
	if err != nil || expandErr != nil || len(x) > 1 {
		return reading{}
	} else if open {
		return reading{form: "integral", text: p.Write(x, false)}
	}
	return reading{form: "polynomial", text: p.Write(x, false)}
}

// Agrees reports whether a reply ends in the result that is expected. Its unit is that one or
// the SI's, and a polynomial's terms may be in any order. Two numbers agree if one is the other rounded to three
// significant digits or more. A bare number that is expected takes the reply's unit.
func Agrees(reply, expected string) bool {
	got, want := understand(reply), understand(expected)
	if got.form == "" || got.text != "" || want.text != "" {
		return got.form != "" && got.form == want.form && got.text == want.text
	}
	a, b := got.quantity, want.quantity
	if b.Bare() {
		b.Unit = a.Unit
	}
	inUnit := math.Abs(a.Factor-b.Factor) <= 1e-9*b.Factor && a.Offset == b.Offset || a.Factor == 1 && a.Offset == 0
	if want.form == "" || a.Dimension != b.Dimension || a.Bare() != b.Bare() || !inUnit {
		return false
	}
	rounds := func(short reading, u unit.Unit, long float64) bool {
		gap := math.Abs(short.quantity.Amount - u.From(long))
		return gap <= 1e-6*math.Abs(short.quantity.Amount) ||
			short.places >= 0 && gap <= 0.5001*math.Pow10(-short.places) && math.Abs(short.quantity.Amount) >= math.Pow10(2-short.places)
	}
	return rounds(got, a.Unit, b.SI()) || rounds(want, b.Unit, a.SI())
}

// Confuses reports whether a reply has the form of one of some other results, and not that of
// the one expected: a velocity for a force, or a derivative for an integral.
func Confuses(reply, expected string, others []string) bool {
	form := understand(reply).form
	return form != "" && form != understand(expected).form && slices.ContainsFunc(others, func(other string) bool { return understand(other).form == form })
}

// Numbers returns those of a text, as plain digits. One in words counts only if it has a unit.
func Numbers(text string) (numbers []string) {
	l := token.Read(text)
	for i, t := range l {
		if q, _ := unit.ReadQuantity(l, i); t.Number() && (!t.Spelled || !q.Bare()) {
			numbers = append(numbers, t.Text)
		}
	}
	return numbers
}
