package procedure

import (
	"cmp"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

func tool(name, lesson, rule, inputs string, run func(inputs) ([]string, Result, error), words ...string) procedure {
	return procedure{Outline: Outline{Name: name, Lesson: lesson, Rule: rule, Inputs: strings.Fields(inputs)}, run: run, words: words}
}

var mathematics = []procedure{
	tool("arithmetic", "arithmetic", "the value of an expression", "expression", evaluate("decimal"), "the value of {expression}"),
	tool("fraction", "fractions", "the same, as a fraction", "expression form", evaluate("fraction", "mixed", "decimal"), "the value of {expression}"),
	tool("percent_of", "percentages", "part = whole * percent / 100", "whole percent part", percentOf,
		"{percent}% of {whole}", "{part} as a percentage of {whole}", "the number, if {percent}% of it is {part}"),
	tool("percent_change", "percentages", "new = old * (1 + percent / 100)", "old percent new magnitude", percentChange,
		"{old} increased by {percent}%", "the percentage change from {old} to {new}", "the original number, if it is {new} after a {percent}% increase"),
	tool("linear_equation", "linear-equations", "the solution of a linear equation", "equation", solveLinear, "the solution of {equation}"),
	tool("conversion", "unit-conversion", "a quantity in another unit", "quantity unit", convert, "{quantity} in {unit}"),
	tool("derivative", "derivative-power-rule", "a sum of powers, differentiated", "function variable order at", differentiate,
		"the derivative of {function}", "the derivative of {function} at {at}"),
	tool("integral", "integral-power-rule", "a sum of powers, integrated", "function variable from to", integrate,
		"the integral of {function}", "the integral of {function} from {from} to {to}"),
	tool("matrix_product", "matrix-product-dimensions", "the dimensions of a product", "shapes give", multiplyShapes,
		"the size of the matrix product {shapes}"),
}

// expand reads an input as a sum of powers of a variable, which may be "".
func (in inputs) expand(name, variable string) (algebra.Polynomial, error) {
	if err := in.need(name); err != nil {
		return algebra.Polynomial{}, err
	}
	tree, err := algebra.Parse(in[name])
	if err != nil {
		return algebra.Polynomial{}, err
	}
	return algebra.Expand(tree, variable)
}

// variableOf returns the only variable of some expressions, or "x" if they have none.
func variableOf(expressions ...string) (string, error) {
	var names []string
	for _, text := range expressions {
		tree, _ := algebra.Parse(text) // Expanding reports the same.
		names = append(names, tree.Variables()...)
	}
	if names = slices.Compact(slices.Sorted(slices.Values(names))); len(names) > 1 {
		return "", doubt.Incomplete.Because("there are several unknowns: %s", strings.Join(names, ", "))
	}
	return cmp.Or(append(names, "x")...), nil
}

func evaluate(forms ...string) func(inputs) ([]string, Result, error) {
	return func(in inputs) ([]string, Result, error) {
		value, err := in.expand("expression", "")
		form, formErr := in.choice("form", forms...)
		if err = cmp.Or(err, formErr); err != nil {
			return nil, Result{}, err
		}
		r, err := exactly("value", value, form)
		return []string{in["expression"] + " = " + r.Text}, r, err
	}
}

func solveLinear(in inputs) ([]string, Result, error) {
	sides := strings.Split(in["equation"], "=")
	if len(sides) != 2 {
		return nil, Result{}, doubt.Malformed.Because("an equation has one equals sign")
	}
	x, err := variableOf(sides...)
	left, leftErr := inputs{"a side": sides[0]}.expand("a side", x)
	right, rightErr := inputs{"a side": sides[1]}.expand("a side", x)
	if err = cmp.Or(err, leftErr, rightErr); err != nil {
		return nil, Result{}, err
	}
	rest := left.Minus(right)
	a, b := rest.Coefficient(1), new(big.Rat).Neg(rest.Coefficient(0))
	// A power that cancels may still rule a value out.
	if slices.ContainsFunc(slices.Concat(left.Terms, right.Terms), func(t algebra.Term) bool { return t.Power.Sign() != 0 && t.Power.RatString() != "1" }) {
		return nil, Result{}, doubt.Unsupported.Because("the equation is not linear")
	} else if a.Sign() == 0 {
		return nil, Result{}, doubt.Undefined.Because("the equation holds for every %s, or for none", x)
	}
	rest.Terms = []algebra.Term{{Coefficient: new(big.Rat).Quo(b, a), Power: new(big.Rat)}}
	r, err := exactly(x, rest, "decimal")
	return []string{fmt.Sprintf("%s * %s = %s", token.Exact(a), x, token.Exact(b)), x + " = " + r.Text}, r, err
}

func convert(in inputs) ([]string, Result, error) {
	q, err := quantity("quantity", in["quantity"])
	if err = cmp.Or(in.need("quantity"), err); err != nil {
		return nil, Result{}, err
	} else if q.Bare() {
		return nil, Result{}, doubt.Incomplete.Because("%s has no unit", in["quantity"])
	}
	si, err := converted("quantity", q.SI(), q.Dimension, "")
	r, askedErr := converted("quantity", q.SI(), q.Dimension, in["unit"])
	return []string{strings.Join(slices.Compact([]string{in["quantity"], si.Text, r.Text}), " = ")}, r, cmp.Or(askedErr, err)
}

// shares reads the two of some amounts and a percentage that are given. The amounts come in the
// unit of the first, which a result keeps.
func (in inputs) shares(names ...string) (values map[string]float64, unknown string, kept unit.Unit, _ error) {
	values = map[string]float64{}
	for _, name := range append(names, "percent") {
		if in[name] == "" {
			unknown = name
			continue
		}
		q, err := quantity(name, strings.TrimSuffix(in[name], "%"))
		switch {
		case err != nil:
			return nil, "", kept, err
		case name == "percent" && !q.Bare(), name != "percent" && !q.Bare() && kept.Symbol != "" && q.Dimension != kept.Dimension:
			return nil, "", kept, doubt.Dimension.Because("%s cannot be %s", name, in[name])
		case name != "percent" && kept.Symbol == "":
			kept = q.Unit
		case name != "percent" && !q.Bare():
			q.Amount = kept.From(q.SI())
		}
		values[name] = q.Amount
	}
	if len(values) != 2 {
		return nil, "", kept, doubt.Incomplete.Because("two of %s and percent must be given, and no more", strings.Join(names, ", "))
	}
	return values, unknown, kept, nil
}

func percentOf(in inputs) ([]string, Result, error) {
	return in.solveShare("whole", "part", "whole * percent / 100")
}

func percentChange(in inputs) ([]string, Result, error) {
	return in.solveShare("old", "new", "old * (1 + percent / 100)")
}

func (in inputs) solveShare(base, made, expression string) ([]string, Result, error) {
	values, unknown, u, err := in.shares(base, made)
	magnitude, choiceErr := in.choice("magnitude", "false", "true")
	tree, treeErr := algebra.Parse(expression)
	if err = cmp.Or(err, choiceErr, treeErr); err != nil {
		return nil, Result{}, err
	}
	roots, err := algebra.Solve(&algebra.Node{Operator: algebra.Variable, Name: made}, tree, unknown, values)
	if len(roots) != 1 {
		return nil, Result{}, cmp.Or(err, doubt.Undefined.Because("no one value of %s fits the others", unknown))
	}
	if magnitude == "true" {
		roots[0] = max(roots[0], -roots[0])
	}
	if unknown == "percent" {
		u.Symbol = "%"
	}
	r, err := measured(unknown, roots[0], u.Symbol)
	equation := made + " = " + expression
	return []string{equation, substituted(equation, values), unknown + " = " + r.Text}, r, err
}

var shape = regexp.MustCompile(`(\d{1,9})\s*(?:x|×|by)\s*(\d{1,9})`)

func multiplyShapes(in inputs) (steps []string, _ Result, _ error) {
	shapes := shape.FindAllStringSubmatch(in["shapes"], -1)
	give, err := in.choice("give", "shape", "rows", "columns", "entries", "defined")
	if err != nil {
		return nil, Result{}, err
	} else if len(shapes) < 2 || strings.Trim(shape.ReplaceAllString(in["shapes"], ""), " *()") != "" {
		return nil, Result{}, doubt.Incomplete.Because("shapes must be two or more, such as 2x3 * 3x4")
	}
	var rows, columns int
	for i, s := range shapes {
		down, _ := strconv.Atoi(s[1]) // The pattern admits nothing else.
		across, _ := strconv.Atoi(s[2])
		switch {
		case down == 0 || across == 0:
			return nil, Result{}, doubt.Undefined.Because("a matrix has at least one row and one column")
		case i == 0:
			rows = down
		case down != columns && give == "defined":
			return append(steps, fmt.Sprintf("%d columns meet %d rows", columns, down)), verdict(give, false), nil
		case down != columns:
			return append(steps, fmt.Sprintf("%d columns meet %d rows", columns, down)), said(give, "not defined"), nil
		default:
			steps = append(steps, fmt.Sprintf("%dx%d * %dx%d = %[1]dx%[4]d", rows, columns, down, across))
		}
		columns = across
	}
	if count, ok := map[string]int{"rows": rows, "columns": columns, "entries": rows * columns}[give]; ok {
		r, err := measured(give, float64(count), "")
		return steps, r, err
	} else if give == "defined" {
		return steps, verdict(give, true), nil
	}
	return steps, said(give, fmt.Sprintf("%dx%d", rows, columns)), nil
}
