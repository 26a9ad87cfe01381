// Package algebra parses expressions, works them out exactly, and solves equations.
package algebra

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
)

// An Operator says what a node is.
type Operator string

// The operators. A negation is a product with -1, and a root is a power.
const (
	Constant Operator = "constant"
	Variable Operator = "variable"
	Add      Operator = "+"
	Subtract Operator = "-"
	Multiply Operator = "*"
	Divide   Operator = "/"
	Power    Operator = "^"
	Exp      Operator = "exp"
	Log      Operator = "ln"
)

// A Node is an expression. It is never changed.
type Node struct {
	Operator    Operator
	Value       *big.Rat
	Name        string
	Left, Right *Node
}

// Has reports whether a variable stands in the expression.
func (n *Node) Has(name string) bool { return slices.Contains(n.Variables(), name) }

// Variables returns their names, in order of first use.
func (n *Node) Variables() (names []string) {
	if n == nil {
		return nil
	} else if n.Operator == Variable {
		return []string{n.Name}
	}
	for _, name := range slices.Concat(n.Left.Variables(), n.Right.Variables()) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

const mostPieces = 400

var piece = regexp.MustCompile(`(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,3}\b)?|[\pL_][\pL\d_]*|\S`)

// Replace returns an expression's text with each name put through a function.
func Replace(text string, with func(name string) string) string {
	return piece.ReplaceAllStringFunc(text, func(p string) string {
		if name.MatchString(p) {
			return with(p)
		}
		return p
	})
}

var (
	name    = regexp.MustCompile(`^[\pL_]`)
	numeral = regexp.MustCompile(`^\.?\d`)
)

// Parse reads numbers, names, + - * / ^, brackets, and sqrt, pow, exp and ln. A factor may follow
// another with no sign, as in "2x".
func Parse(text string) (*Node, error) {
	p := &parser{pieces: piece.FindAllString(text, mostPieces+1)}
	if len(p.pieces) > mostPieces {
		return nil, doubt.Unsupported.Because("the expression has more than %d parts", mostPieces)
	}
	n := p.sum()
	if len(p.pieces) > 0 {
		p.fail()
	}
	return n, p.err
}

type parser struct {
	pieces []string
	err    error
}

func (p *parser) fail() {
	if p.err == nil && len(p.pieces) == 0 {
		p.err = doubt.Malformed.Because("the expression ends too soon")
	} else if p.err == nil {
		p.err = doubt.Malformed.Because("the expression cannot be read from %.20q on", strings.Join(p.pieces, " "))
	}
	p.pieces = nil
}

func (p *parser) take(options ...string) string {
	if len(p.pieces) == 0 || !slices.Contains(options, p.pieces[0]) {
		return ""
	}
	taken := p.pieces[0]
	p.pieces = p.pieces[1:]
	return taken
}

func (p *parser) need(mark string) {
	if p.take(mark) == "" {
		p.fail()
	}
}

func (p *parser) sum() *Node {
	n := p.product()
	for mark := p.take("+", "-"); mark != ""; mark = p.take("+", "-") {
		n = &Node{Operator: Operator(mark), Left: n, Right: p.product()}
	}
	return n
}

func (p *parser) product() *Node {
	n := p.signed()
	for len(p.pieces) > 0 {
		mark := p.take("*", "/")
		if mark == "" && p.pieces[0] != "(" && !name.MatchString(p.pieces[0]) {
			break
		} else if mark == "" {
			mark = "*"
		}
		n = &Node{Operator: Operator(mark), Left: n, Right: p.signed()}
	}
	return n
}

func (p *parser) signed() *Node {
	switch p.take("-", "+") {
	case "-":
		return &Node{Operator: Multiply, Left: number(-1, 1), Right: p.signed()}
	case "+":
		return p.signed()
	}
	n := p.atom()
	if p.take("^") != "" {
		return &Node{Operator: Power, Left: n, Right: p.signed()}
	}
	return n
}

func number(above, below int64) *Node {
	return &Node{Operator: Constant, Value: big.NewRat(above, below)}
}

func (p *parser) atom() *Node {
	if function := p.take("(", "sqrt", "pow", "exp", "ln"); function != "" {
		if function != "(" {
			p.need("(")
		}
		n := p.sum()
		switch function {
		case "sqrt":
			n = &Node{Operator: Power, Left: n, Right: number(1, 2)}
		case "pow":
			p.need(",")
			n = &Node{Operator: Power, Left: n, Right: p.sum()}
		case "exp", "ln":
			n = &Node{Operator: Operator(function), Left: n}
		}
		p.need(")")
		return n
	}
	if len(p.pieces) > 0 && name.MatchString(p.pieces[0]) {
		return &Node{Operator: Variable, Name: p.take(p.pieces[0])}
	}
	if len(p.pieces) > 0 && numeral.MatchString(p.pieces[0]) {
		if value, ok := new(big.Rat).SetString(p.take(p.pieces[0])); ok {
			return &Node{Operator: Constant, Value: value}
		}
	}
	p.fail()
	return number(0, 1)
}
