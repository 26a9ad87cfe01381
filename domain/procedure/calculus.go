package procedure

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
)

// function returns the input of that name, its variable, and a way to write others like it.
func (in inputs) function() (f algebra.Polynomial, write func(algebra.Polynomial) string, _ error) {
	x, err := variableOf(in["function"], in["variable"])
	if err != nil {
		return f, nil, doubt.Unsupported.Because("the power rule takes one variable, and %v", err)
	}
	f, err = in.expand("function", x)
	return f, func(p algebra.Polynomial) string { return p.Write(x, strings.Contains(in["function"], ".")) }, err
}

// valueAt returns a polynomial's value where an input says.
func (in inputs) valueAt(p algebra.Polynomial, name string) (value algebra.Polynomial, point *big.Rat, _ error) {
	constant, err := in.expand(name, "")
	if err != nil {
		return value, nil, err
	}
	value, err = p.At(constant.Coefficient(0))
	value.Rounded = value.Rounded || constant.Rounded
	return value, constant.Coefficient(0), err
}

func differentiate(in inputs) (steps []string, _ Result, _ error) {
	f, write, err := in.function()
	order, orderErr := in.choice("order", "1", "2", "3", "4")
	if err = cmp.Or(err, orderErr); err != nil {
		return nil, Result{}, err
	}
	for range order[0] - '0' {
		before := write(f)
		f = f.Each(func(t algebra.Term) algebra.Term {
			return algebra.Term{Coefficient: new(big.Rat).Mul(t.Coefficient, t.Power), Power: new(big.Rat).Sub(t.Power, big.NewRat(1, 1))}
		})
		steps = append(steps, fmt.Sprintf("(%s)' = %s", before, write(f)))
	}
	if in["at"] == "" && !f.Constant() {
		return steps, said("derivative", write(f)), nil
	} else if in["at"] != "" {
		if f, _, err = in.valueAt(f, "at"); err != nil {
			return nil, Result{}, err
		}
		steps = append(steps, fmt.Sprintf("at %s, that is %s", in["at"], write(f)))
	}
	r, err := exactly("derivative", f, "decimal")
	return steps, r, err
}

func integrate(in inputs) ([]string, Result, error) {
	f, write, err := in.function()
	if err != nil {
		return nil, Result{}, err
	} else if f.Coefficient(-1).Sign() != 0 {
		return nil, Result{}, doubt.Unsupported.Because("the power rule does not integrate a power of -1")
	}
	primitive := f.Each(func(t algebra.Term) algebra.Term {
		power := new(big.Rat).Add(t.Power, big.NewRat(1, 1))
		return algebra.Term{Coefficient: new(big.Rat).Quo(t.Coefficient, power), Power: power}
	})
	text := strings.TrimPrefix(write(primitive)+" + C", "0 + ")
	steps := []string{fmt.Sprintf("∫ %s = %s", write(f), text)}
	if in["from"] == "" && in["to"] == "" {
		return steps, said("integral", text), nil
	}
	low, from, lowErr := in.valueAt(primitive, "from")
	high, to, highErr := in.valueAt(primitive, "to")
	if err := cmp.Or(lowErr, highErr); err != nil {
		return nil, Result{}, err
	}
	if from.Sign()*to.Sign() < 0 && slices.ContainsFunc(f.Terms, func(t algebra.Term) bool { return t.Power.Sign() < 0 }) {
		return nil, Result{}, doubt.Undefined.Because("the function has no value at 0, which lies between the bounds")
	}
	r, err := exactly("integral", high.Minus(low), "decimal")
	return append(steps, fmt.Sprintf("%s - (%s) = %s", write(high), write(low), r.Text)), r, err
}
