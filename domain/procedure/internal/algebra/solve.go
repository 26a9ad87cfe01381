package algebra

import (
	"math"
	"slices"

	"sbox/domain/procedure/internal/doubt"
)

// Evaluate returns an expression's value, which may not be finite. Every variable must have one.
func Evaluate(n *Node, values map[string]float64) float64 {
	switch n.Operator {
	case Constant:
		value, _ := n.Value.Float64()
		return value
	case Variable:
		return values[n.Name]
	case Exp:
		return math.Exp(Evaluate(n.Left, values))
	case Log:
		return math.Log(Evaluate(n.Left, values))
	}
	return apply(n.Operator, Evaluate(n.Left, values), Evaluate(n.Right, values))
}

func apply(operator Operator, a, b float64) float64 {
	switch operator {
	case Add:
		// What is left when two equal amounts cancel is rounding.
		if math.Abs(a+b) < 1e-14*math.Abs(a) {
			return 0
		}
		return a + b
	case Subtract:
		return apply(Add, a, -b)
	case Multiply:
		return a * b
	case Divide:
		return a / b
	}
	return math.Pow(a, b)
}

// Solve returns every finite value of the unknown for which two sides are equal, in rising order.
// It undoes one operation after another while the unknown stands in one place, and from there
// solves what comes to a quadratic at most.
func Solve(left, right *Node, unknown string, values map[string]float64) ([]float64, error) {
	s := solver{unknown, values}
	roots, err := s.undo(&Node{Operator: Subtract, Left: left, Right: right}, 0)
	roots = slices.DeleteFunc(roots, func(root float64) bool { return math.IsNaN(root) || math.IsInf(root, 0) })
	slices.Sort(roots)
	return slices.Compact(roots), err
}

type solver struct {
	unknown string
	values  map[string]float64
}

// undo returns the values of the unknown that give n a value.
func (s solver) undo(n *Node, value float64) ([]float64, error) {
	inLeft := n.Left.Has(s.unknown)
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return nil, nil
	case n.Operator == Variable:
		return []float64{value}, nil
	case n.Operator == Exp:
		return s.undo(n.Left, math.Log(value))
	case n.Operator == Log:
		return s.undo(n.Left, math.Exp(value))
	case inLeft && n.Right.Has(s.unknown):
		return s.quadratic(n, value)
	case !inLeft:
		a := Evaluate(n.Left, s.values)
		return s.undo(n.Right, map[Operator]float64{
			Add: apply(Subtract, value, a), Subtract: apply(Subtract, a, value), Multiply: value / a, Divide: a / value, Power: math.Log(value) / math.Log(a),
		}[n.Operator])
	}
	b := Evaluate(n.Right, s.values)
	if n.Operator == Divide && b == 0 {
		return nil, nil
	} else if n.Operator != Power {
		inverse := map[Operator]Operator{Add: Subtract, Subtract: Add, Multiply: Divide, Divide: Multiply}
		return s.undo(n.Left, apply(inverse[n.Operator], value, b))
	}
	var roots []float64
	size := math.Pow(math.Abs(value), 1/b)
	for _, base := range []float64{size, -size} {
		if back := math.Pow(base, b); math.Abs(back-value) <= 1e-9*math.Abs(value) {
			more, err := s.undo(n.Left, base)
			if roots = append(roots, more...); err != nil {
				return nil, err
			}
		}
	}
	return roots, nil
}

// A series has the coefficient of each power of the unknown, from the zeroth.
type series []float64

func (a series) plus(b series, times float64) series {
	sum := append(slices.Clone(a), make(series, max(0, len(b)-len(a)))...)
	for i, v := range b {
		sum[i] = apply(Add, sum[i], times*v)
	}
	return sum
}

func (a series) times(b series) (product series) {
	for i, v := range a {
		product = product.plus(append(make(series, i), b...), v)
	}
	return product
}

func (s solver) quadratic(n *Node, value float64) (roots []float64, _ error) {
	above, below, ok := s.ratio(n)
	c := above.plus(below, -value).plus(series{0, 0, 0}, 1)
	if !ok || slices.ContainsFunc(c[3:], func(v float64) bool { return v != 0 }) {
		return nil, doubt.Unsupported.Because("the formula cannot be rearranged for %s", s.unknown)
	}
	roots = []float64{-c[0] / c[1]}
	if c[2] != 0 {
		q := -(c[1] + math.Copysign(math.Sqrt(apply(Subtract, c[1]*c[1], 4*c[2]*c[0])), c[1])) / 2
		roots = []float64{q / c[2], c[0] / q}
	}
	// Clearing denominators can add a root at which the formula has no value.
	return slices.DeleteFunc(roots, func(root float64) bool {
		at := 0.0
		for _, v := range slices.Backward(below) {
			at = apply(Add, at*root, v)
		}
		return at == 0
	}), nil
}

// ratio returns an expression as one series over another.
func (s solver) ratio(n *Node) (above, below series, ok bool) {
	const longest = 9
	switch {
	case !n.Has(s.unknown):
		return series{Evaluate(n, s.values)}, series{1}, true
	case n.Operator == Variable:
		return series{0, 1}, series{1}, true
	case n.Right == nil:
		return nil, nil, false
	}
	a, b, leftOK := s.ratio(n.Left)
	c, d, rightOK := s.ratio(n.Right)
	if !leftOK || !rightOK || max(len(a), len(b), len(c), len(d)) > longest {
		return nil, nil, false
	}
	switch n.Operator {
	case Add:
		return a.times(d).plus(c.times(b), 1), b.times(d), true
	case Subtract:
		return a.times(d).plus(c.times(b), -1), b.times(d), true
	case Multiply:
		return a.times(c), b.times(d), true
	case Divide:
		return a.times(d), b.times(c), true
	}
	return a.times(a), b.times(b), !n.Right.Has(s.unknown) && c[0] == 2
}
