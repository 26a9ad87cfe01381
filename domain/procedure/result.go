package procedure

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A value keeps the digits that floating point has not blurred, and a text those that a reader wants.
const valueDigits, textDigits = 13, 7

var errRange = doubt.Unsupported.Because("the result is too large")

func measured(name string, amount float64, symbol string) (Result, error) {
	if math.IsNaN(amount) || math.IsInf(amount, 0) {
		return Result{}, errRange
	}
	exact := token.Decimal(amount, valueDigits)
	value, err := strconv.ParseFloat(exact, 64)
	if err != nil {
		return Result{}, errRange
	}
	// Whole digits are never rounded away, nor are those of a short decimal.
	text := token.Decimal(amount, max(textDigits, min(valueDigits, int(math.Log10(math.Abs(amount)+1))+1)))
	if exact == token.Decimal(amount, valueDigits-3) {
		text = exact
	}
	suffix := strings.Replace(strings.TrimRight(" "+symbol, " "), " %", "%", 1)
	return Result{Name: name, Text: text + suffix, Value: value, Unit: symbol, exact: exact + suffix}, nil
}

// converted returns an amount of an SI unit in the unit that is asked for, if any.
func converted(name string, si float64, dimension unit.Dimension, asked string) (Result, error) {
	if asked == "" {
		return measured(name, si, dimension.SI().Symbol)
	}
	u, ok := unit.Parse(asked)
	switch {
	case !ok:
		return Result{}, doubt.Unsupported.Because("the unit %q is not known", asked)
	case u.Vague:
		return Result{}, vague(u)
	case u.Dimension == unit.Time && dimension == unit.Calendar, u.Dimension == unit.Calendar && dimension == unit.Time:
		return Result{}, doubt.Ambiguous.Because("months and years have no fixed length")
	case u.Dimension != dimension:
		return Result{}, doubt.Dimension.Because("%s cannot be given in %s", measure(dimension), asked)
	}
	return measured(name, u.From(si), u.Symbol)
}

func measure(d unit.Dimension) string {
	if d == (unit.Dimension{}) {
		return "a plain number"
	}
	return "an amount of " + d.SI().Symbol
}

func vague(u unit.Unit) error {
	return doubt.Ambiguous.Because("%q has several meanings; say which, such as tonne or short ton", u.Symbol)
}

// quantity reads one, or a sum of several in one dimension.
func quantity(name, text string) (unit.Quantity, error) {
	first, rest, isSum := strings.Cut(text, " + ")
	q, ok := unit.ParseQuantity(first)
	switch {
	case !ok:
		return q, doubt.Malformed.Because("%s is %.40q, which is no number with a known unit", name, text)
	case q.Vague:
		return q, vague(q.Unit)
	case q.Dimension == unit.Temperature && q.SI() < 0:
		return q, doubt.Undefined.Because("%s is below absolute zero", text)
	case !isSum:
		return q, nil
	}
	more, err := quantity(name, rest)
	if err == nil && (more.Dimension != q.Dimension || q.Offset != 0) {
		err = doubt.Dimension.Because("%s cannot be added to %s", rest, first)
	}
	q.Amount += q.From(more.SI())
	return q, err
}

// exactly returns a constant as a decimal or, unless it is rounded, in another form.
func exactly(name string, constant algebra.Polynomial, form string) (Result, error) {
	value := constant.Coefficient(0)
	amount, _ := value.Float64()
	r, err := measured(name, amount, "")
	if digits, ends := value.FloatPrec(); err != nil || constant.Rounded {
		return r, err
	} else if r.Value, r.exact = amount, token.Exact(value); ends && digits < 20 {
		r.Text = r.exact
	}
	whole, rest := new(big.Int).QuoRem(value.Num(), value.Denom(), new(big.Int))
	switch {
	case form == "mixed" && whole.Sign() != 0 && rest.Sign() != 0:
		r.Text = whole.String() + " " + rest.Abs(rest).String() + "/" + value.Denom().String()
	case form == "mixed", form == "fraction":
		r.Text = value.RatString()
	}
	return r, nil
}

func said(name, text string) Result { return Result{Name: name, Text: text, Value: text, exact: text} }

func verdict(name string, yes bool) Result {
	if yes {
		return said(name, "yes")
	}
	return said(name, "no")
}
