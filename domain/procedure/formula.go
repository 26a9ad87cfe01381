package procedure

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/algebra"
	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/route"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A Formula says that its output equals an expression of its inputs. It solves for whichever one
// of them a call leaves out. The expression is worked out in SI units.
type Formula struct {
	Name string `json:"name"`
	// Lesson is the id of the lesson that must hold.
	Lesson     string     `json:"lesson"`
	Inputs     []Variable `json:"inputs"`
	Output     Variable   `json:"output"`
	Expression string     `json:"expression"`
	// About, unless it is empty, has words of which a question must have one for the router to use the formula.
	About []string `json:"about,omitempty"`
}

// A Variable is an input or the output of a formula.
type Variable struct {
	Name string `json:"name"`
	// Unit gives its dimension, and is that of a bare number. It is empty for a plain number.
	Unit string `json:"unit,omitempty"`
	// Names are what else a question may call it.
	Names []string `json:"names,omitempty"`
	// Default is a quantity that stands in where none is given.
	Default string `json:"default,omitempty"`
	// Positive is true if it is never below zero.
	Positive bool `json:"positive,omitempty"`
}

// formulaOptions are the inputs that every formula takes.
var formulaOptions = []string{"unit", "magnitude"}

type formula struct {
	// variables have the output last.
	variables []variable
	tree      *algebra.Node
	text      string
	about     []string
	// fastest, unless zero, is the speed up to which the formula holds.
	fastest float64
}

type variable struct {
	Variable
	unit unit.Unit
}

var identifier = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// Validate returns what is wrong with the formula, as a clause.
func (f Formula) Validate() error {
	_, err := NewKit(f)
	return errors.Unwrap(err)
}

func (f Formula) compile() (p procedure, err error) {
	const mostInputs = 12
	switch {
	case !identifier.MatchString(f.Name):
		return p, errors.New("its name must be of lower-case letters, digits and underscores")
	case f.Lesson == "":
		return p, errors.New("it names no lesson")
	case len(f.Inputs) == 0 || len(f.Inputs) > mostInputs:
		return p, fmt.Errorf("it must have from 1 to %d inputs", mostInputs)
	}
	c := &formula{text: strings.Join(strings.Fields(f.Expression), " "), about: f.About}
	if c.tree, err = algebra.Parse(f.Expression); err != nil {
		return p, err
	}
	p = procedure{Outline: Outline{Name: f.Name, Lesson: f.Lesson, Rule: f.Output.Name + " = " + c.text}, run: c.solve, formula: c}
	dimensions := map[string]unit.Dimension{}
	for i, declared := range append(slices.Clone(f.Inputs), f.Output) {
		v, err := declared.compile()
		isInput := i < len(f.Inputs)
		switch {
		case err != nil:
			return p, err
		case slices.Contains(p.Inputs, v.Name):
			return p, fmt.Errorf("%s is declared twice", v.Name)
		case isInput && !c.tree.Has(v.Name):
			return p, fmt.Errorf("the expression does not use %s", v.Name)
		case isInput:
			dimensions[v.Name] = v.unit.Dimension
		}
		c.variables, p.Inputs = append(c.variables, v), append(p.Inputs, v.Name)
	}
	got, err := dimensionOf(c.tree, dimensions)
	if want := c.output().unit.Dimension; err == nil && got != want {
		err = fmt.Errorf("the expression gives %s, and %s is %s", measure(got), f.Output.Name, measure(want))
	}
	return p, err
}

func (declared Variable) compile() (v variable, err error) {
	u, known := unit.Parse(declared.Unit)
	switch v = (variable{declared, u}); {
	case !identifier.MatchString(v.Name):
		err = fmt.Errorf("the name %q must be of lower-case letters, digits and underscores", v.Name)
	case slices.Contains(formulaOptions, v.Name) || slices.Contains(strings.Fields("result sqrt pow exp ln pi"), v.Name):
		err = fmt.Errorf("the name %s is reserved", v.Name)
	case !known || u.Vague:
		err = fmt.Errorf("the unit %q of %s is not known", v.Unit, v.Name)
	case v.Default != "":
		_, err = v.read(v.Default)
	}
	return v, err
}

func dimensionOf(n *algebra.Node, variables map[string]unit.Dimension) (d unit.Dimension, _ error) {
	if n == nil || n.Operator == algebra.Constant || n.Name == "pi" {
		return d, nil
	} else if d, ok := variables[n.Name]; n.Operator == algebra.Variable && !ok {
		return d, fmt.Errorf("the expression uses %s, which is no input", n.Name)
	} else if ok {
		return d, nil
	}
	left, leftErr := dimensionOf(n.Left, variables)
	right, rightErr := dimensionOf(n.Right, variables)
	switch plain := d; {
	case leftErr != nil:
		return d, leftErr
	case rightErr != nil:
		return d, rightErr
	case n.Operator == algebra.Multiply:
		return left.Times(right, 1), nil
	case n.Operator == algebra.Divide:
		return left.Times(right, -1), nil
	case left == right && (left == plain || n.Operator == algebra.Add || n.Operator == algebra.Subtract):
		return left, nil
	case n.Operator == algebra.Add || n.Operator == algebra.Subtract:
		return d, fmt.Errorf("the expression adds %s and %s", measure(left), measure(right))
	case n.Operator == algebra.Power && len(n.Right.Variables()) == 0:
		if d, ok := left.Raised(algebra.Evaluate(n.Right, nil)); ok {
			return d, nil
		}
	}
	return d, errors.New("the expression has a power or a logarithm that its units do not allow")
}

func (f *formula) output() variable { return f.variables[len(f.variables)-1] }

func (f *formula) routed() (variables []route.Variable) {
	for _, v := range f.variables {
		variables = append(variables, route.Variable{Name: v.Name, Dimension: v.unit.Dimension, Names: v.Names, Optional: v.Default != ""})
	}
	return variables
}

// read returns a value in SI units.
func (v variable) read(text string) (float64, error) {
	q, err := quantity(v.Name, text)
	if q.Bare() {
		q.Unit = v.unit
	}
	switch {
	case err != nil:
		return 0, err
	case q.Dimension != v.unit.Dimension:
		return 0, doubt.Dimension.Because("%s is %s, and cannot be %s", v.Name, measure(v.unit.Dimension), text)
	case (v.Positive || q.Dimension == unit.Temperature) && q.SI() < 0:
		return 0, doubt.Undefined.Because("%s cannot be negative", v.Name)
	}
	return q.SI(), nil
}

// unknown returns the variable that the inputs leave out. A default stands in unless it is the only one.
func (f *formula) unknown(in inputs) (variable, error) {
	missing := slices.DeleteFunc(slices.Clone(f.variables), func(v variable) bool { return in[v.Name] != "" })
	if len(missing) > 1 {
		missing = slices.DeleteFunc(missing, func(v variable) bool { return v.Default != "" })
	}
	switch len(missing) {
	case 0:
		return variable{}, doubt.Ambiguous.Because("nothing is left to solve for")
	case 1:
		return missing[0], nil
	}
	return variable{}, doubt.Incomplete.Because("neither %s nor %s is given", missing[0].Name, missing[1].Name)
}

func (f *formula) solve(in inputs) (steps []string, r Result, err error) {
	unknown, err := f.unknown(in)
	if err != nil {
		return nil, r, err
	}
	values := map[string]float64{"pi": math.Pi}
	for _, v := range f.variables {
		text := in[v.Name]
		if v.Name == unknown.Name {
			continue
		} else if text == "" {
			text, steps = v.Default, append(steps, fmt.Sprintf("%s is taken to be %s", v.Name, v.Default))
		}
		if values[v.Name], err = v.read(text); err != nil {
			return nil, r, err
		}
	}
	equation := f.output().Name + " = " + f.text
	steps = append(steps, equation, substituted(equation, values))
	root, err := f.root(unknown, values)
	if err != nil {
		return nil, r, err
	}
	magnitude, err := in.choice("magnitude", "false", "true")
	if err != nil {
		return nil, r, err
	} else if magnitude == "true" {
		root = math.Abs(root)
	}
	asked := in["unit"]
	if asked == "" && unknown.unit.Dimension == (unit.Dimension{}) {
		asked = unknown.Unit
	}
	r, err = converted(unknown.Name, root, unknown.unit.Dimension, asked)
	return append(steps, r.Name+" = "+r.Text), r, err
}

func substituted(equation string, values map[string]float64) string {
	return algebra.Replace(equation, func(name string) string {
		if value, ok := values[name]; ok && value < 0 {
			return "(" + token.Decimal(value, textDigits) + ")"
		} else if ok {
			return token.Decimal(value, textDigits)
		}
		return name
	})
}

// root returns the one solution. Of two that differ only in sign, that is the positive one.
func (f *formula) root(unknown variable, values map[string]float64) (float64, error) {
	roots, err := algebra.Solve(&algebra.Node{Operator: algebra.Variable, Name: f.output().Name}, f.tree, unknown.Name, values)
	if opposite := len(roots) == 2 && roots[0] == -roots[1]; opposite || unknown.Positive {
		roots = slices.DeleteFunc(roots, func(root float64) bool { return root < 0 })
	}
	switch {
	case err != nil:
		return 0, err
	case len(roots) == 0:
		return 0, doubt.Undefined.Because("no one value of %s fits the others", unknown.Name)
	case len(roots) > 1:
		return 0, doubt.Ambiguous.Because("%s may be %.7g or %.7g", unknown.Name, roots[0], roots[1])
	}
	values[unknown.Name] = roots[0]
	for _, v := range f.variables {
		if f.fastest > 0 && v.unit.Dimension == unit.Velocity && math.Abs(values[v.Name]) > f.fastest {
			return 0, doubt.Unsupported.Because("%s is too near the speed of light for the formula to hold", v.Name)
		}
	}
	return roots[0], nil
}
