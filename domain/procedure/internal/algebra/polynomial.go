package algebra

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
)

// A Term is a coefficient times a rational power of the variable.
type Term struct{ Coefficient, Power *big.Rat }

// A Polynomial has its terms by falling power, and none that is zero.
type Polynomial struct {
	Terms []Term
	// Rounded is true if an irrational number has been at work.
	Rounded bool
}

// mostBits bounds the size of a number, and so the work that a question can ask for.
const mostBits = 4096

var (
	zero, one = big.NewRat(0, 1), big.NewRat(1, 1)

	errByZero = doubt.Undefined.Because("it divides by zero")
	errHuge   = doubt.Unsupported.Because("a number in it is too large")
)

func monomial(coefficient, power *big.Rat) Polynomial {
	return Polynomial{}.Plus(Polynomial{Terms: []Term{{coefficient, power}}})
}

// Coefficient returns that of a whole power.
func (p Polynomial) Coefficient(power int64) *big.Rat {
	if i := slices.IndexFunc(p.Terms, func(t Term) bool { return t.Power.Cmp(big.NewRat(power, 1)) == 0 }); i >= 0 {
		return p.Terms[i].Coefficient
	}
	return zero
}

// Constant reports whether the variable does not stand in it.
func (p Polynomial) Constant() bool {
	return !slices.ContainsFunc(p.Terms, func(t Term) bool { return t.Power.Sign() != 0 })
}

// Plus returns a sum.
func (p Polynomial) Plus(q Polynomial) Polynomial {
	sum := Polynomial{Rounded: p.Rounded || q.Rounded}
	all := slices.Concat(p.Terms, q.Terms)
	slices.SortStableFunc(all, func(a, b Term) int { return b.Power.Cmp(a.Power) })
	for _, t := range all {
		if last := len(sum.Terms) - 1; last >= 0 && sum.Terms[last].Power.Cmp(t.Power) == 0 {
			sum.Terms[last].Coefficient = new(big.Rat).Add(sum.Terms[last].Coefficient, t.Coefficient)
		} else {
			sum.Terms = append(sum.Terms, t)
		}
	}
	sum.Terms = slices.DeleteFunc(sum.Terms, func(t Term) bool { return t.Coefficient.Sign() == 0 })
	return sum
}

// Minus returns a difference.
func (p Polynomial) Minus(q Polynomial) Polynomial {
	return p.Plus(q.Each(func(t Term) Term { return Term{new(big.Rat).Neg(t.Coefficient), t.Power} }))
}

// Each returns the sum of what a rule makes of each term.
func (p Polynomial) Each(rule func(Term) Term) Polynomial {
	made := Polynomial{Rounded: p.Rounded}
	for _, t := range p.Terms {
		made.Terms = append(made.Terms, rule(t))
	}
	return made.Plus(Polynomial{})
}

// Expand works an expression out as a sum of powers of one variable, which may be "". It does not
// multiply out two sums that have the variable.
func Expand(n *Node, variable string) (p Polynomial, err error) {
	switch n.Operator {
	case Constant:
		return monomial(n.Value, zero), nil
	case Variable:
		if n.Name != variable {
			return p, doubt.Incomplete.Because("%s has no value", n.Name)
		}
		return monomial(one, one), nil
	case Exp, Log:
		return p, doubt.Unsupported.Because("no procedure works out %s", n.Operator)
	}
	left, err := Expand(n.Left, variable)
	if err != nil {
		return p, err
	}
	right, err := Expand(n.Right, variable)
	if err != nil {
		return p, err
	}
	switch n.Operator {
	case Add:
		p = left.Plus(right)
	case Subtract:
		p = left.Minus(right)
	case Multiply:
		p, err = left.times(right)
	case Divide:
		if right, err = right.raised(monomial(big.NewRat(-1, 1), zero)); err == nil {
			p, err = left.times(right)
		}
	default:
		p, err = left.raised(right)
	}
	if slices.ContainsFunc(p.Terms, func(t Term) bool { return max(bits(t.Coefficient), bits(t.Power)) > mostBits }) {
		err = errHuge
	}
	return p, err
}

func bits(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

func (p Polynomial) times(q Polynomial) (product Polynomial, _ error) {
	if len(p.Terms) > 1 && len(q.Terms) > 1 {
		return product, doubt.Unsupported.Because("it multiplies two sums")
	}
	product.Rounded = p.Rounded || q.Rounded
	for _, a := range p.Terms {
		product = product.Plus(q.Each(func(b Term) Term {
			return Term{new(big.Rat).Mul(a.Coefficient, b.Coefficient), new(big.Rat).Add(a.Power, b.Power)}
		}))
	}
	return product, nil
}

func (p Polynomial) raised(exponent Polynomial) (Polynomial, error) {
	power := exponent.Coefficient(0)
	switch {
	case !exponent.Constant():
		return p, doubt.Unsupported.Because("the variable stands in an exponent")
	case len(p.Terms) > 1:
		return p, doubt.Unsupported.Because("it raises a sum to a power, or divides by one")
	case len(p.Terms) == 0 && power.Sign() < 0:
		return p, errByZero
	case len(p.Terms) == 0 && power.Sign() == 0:
		return p, doubt.Undefined.Because("it raises zero to the power of zero")
	case len(p.Terms) == 0:
		return p, nil
	}
	t := p.Terms[0]
	// The square root of x² is not x.
	if t.Power.Sign() != 0 && t.Power.Num().Bit(0) == 0 && power.Denom().Bit(0) == 0 {
		return p, doubt.Unsupported.Because("it takes an even root of an even power")
	}
	coefficient, rounded, err := raise(t.Coefficient, power)
	if err != nil {
		return p, err
	}
	made := monomial(coefficient, new(big.Rat).Mul(t.Power, power))
	made.Rounded = rounded || p.Rounded || exponent.Rounded
	return made, nil
}

// raise takes a base that is not zero. Only an irrational result is rounded.
func raise(base, power *big.Rat) (result *big.Rat, rounded bool, _ error) {
	if bits(power) > 30 {
		return nil, false, errHuge
	}
	above, below := power.Num().Int64(), power.Denom().Int64()
	if below == 1 {
		if int64(bits(base)-1)*max(above, -above) > mostBits {
			return nil, false, errHuge
		}
		size := big.NewInt(max(above, -above))
		if result = new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), size, nil), new(big.Int).Exp(base.Denom(), size, nil)); above < 0 {
			result.Inv(result)
		}
		return result, false, nil
	}
	if base.Sign() < 0 && below%2 == 0 {
		return nil, false, doubt.Undefined.Because("it takes an even root of a negative number")
	}
	root := func(n *big.Int) float64 {
		f, _ := n.Float64()
		return math.Copysign(math.Pow(math.Abs(f), 1/float64(below)), f)
	}
	top, bottom := root(base.Num()), root(base.Denom())
	if guess := new(big.Rat).SetFloat64(math.Round(top)); guess != nil && !math.IsInf(bottom, 0) {
		guess.Quo(guess, new(big.Rat).SetFloat64(math.Round(bottom)))
		if back, _, err := raise(guess, big.NewRat(below, 1)); err == nil && back.Cmp(base) == 0 {
			return raise(guess, big.NewRat(above, 1))
		}
	}
	if result = new(big.Rat).SetFloat64(math.Pow(top/bottom, float64(above))); result == nil {
		return nil, false, errHuge
	}
	return result, true, nil
}

// At returns the value at a point, as a constant.
func (p Polynomial) At(x *big.Rat) (Polynomial, error) {
	sum := Polynomial{Rounded: p.Rounded}
	for _, t := range p.Terms {
		value, err := monomial(one, zero), error(nil)
		if t.Power.Sign() != 0 {
			value, err = monomial(x, zero).raised(monomial(t.Power, zero))
		}
		if err != nil {
			return sum, err
		}
		sum = sum.Plus(value.Each(func(v Term) Term { return Term{new(big.Rat).Mul(v.Coefficient, t.Coefficient), zero} }))
	}
	return sum, nil
}

// Write gives the text that [Parse] reads, as "2x^3/3 - x". Coefficients are fractions unless decimals
// are asked for and end.
func (p Polynomial) Write(variable string, decimals bool) string {
	var text strings.Builder
	for i, t := range p.Terms {
		size := new(big.Rat).Abs(t.Coefficient)
		switch negative := t.Coefficient.Sign() < 0; {
		case negative && i == 0:
			text.WriteString("-")
		case negative:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		above, below := size.Num().String(), "/"+size.Denom().String()
		if _, ends := size.FloatPrec(); p.Rounded {
			f, _ := size.Float64()
			above, below = token.Decimal(f, 7), ""
		} else if size.IsInt() || decimals && ends {
			above, below = token.Exact(size), ""
		}
		power := variable + "^(" + t.Power.RatString() + ")"
		switch {
		case t.Power.Sign() == 0:
			power = ""
		case t.Power.Cmp(one) == 0:
			power = variable
		case t.Power.IsInt():
			power = variable + "^" + t.Power.RatString()
		}
		if above == "1" && power != "" {
			above = ""
		}
		text.WriteString(above + power + below)
	}
	if text.Len() == 0 {
		return "0"
	}
	return text.String()
}
