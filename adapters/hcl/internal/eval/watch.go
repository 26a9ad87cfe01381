package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"sbox/adapters/hcl/internal/source"
)

// A proxy stands in a syntax tree for an expression, and gives its value. The
// library offers no other way to see each step of an evaluation.
type proxy struct {
	hclsyntax.Expression
	value func(*hcl.EvalContext) (cty.Value, hcl.Diagnostics)
}

func (p proxy) Value(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) { return p.value(ctx) }

// watch returns the expression, with its work counted and its value bounded.
func (e *Evaluator) watch(expression hclsyntax.Expression) hclsyntax.Expression {
	return proxy{expression, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diagnostics := e.evaluate(expression, ctx)
		e.spend(len(diagnostics))
		size, err := Weigh(value)
		e.spend(size)
		if err != nil {
			return cty.DynamicVal, source.Problem(expression.Range(), "Value too large", "This value %v. Make it smaller.", err)
		}
		return value, diagnostics
	}}
}

func (e *Evaluator) watchAll(expressions []hclsyntax.Expression) []hclsyntax.Expression {
	watched := make([]hclsyntax.Expression, len(expressions))
	for i, expression := range expressions {
		watched[i] = e.watch(expression)
	}
	return watched
}

// evaluate follows references itself, and leaves the rest to the library.
func (e *Evaluator) evaluate(expression hclsyntax.Expression, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	e.depth++
	defer func() { e.depth-- }()
	if e.spend(costOfNode); e.depth > deepestEvaluation {
		e.spend(mostWork)
	}
	var from cty.Value
	var steps hcl.Traversal
	var diagnostics hcl.Diagnostics
	switch x := expression.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		from, diagnostics = x.Traversal[:1].TraverseAbs(ctx)
		steps = x.Traversal[1:]
	case *hclsyntax.RelativeTraversalExpr:
		from, diagnostics = e.evaluate(x.Source, ctx)
		steps = x.Traversal
	case *hclsyntax.IndexExpr:
		from, diagnostics = e.evaluate(x.Collection, ctx)
		key, more := e.watch(x.Key).Value(ctx)
		diagnostics = append(diagnostics, more...)
		steps = hcl.Traversal{hcl.TraverseIndex{Key: key, SrcRange: x.BracketRange}}
	default:
		return e.watchParts(expression).Value(ctx)
	}
	if diagnostics.HasErrors() {
		return cty.DynamicVal, diagnostics
	}
	return e.traverse(from, steps)
}

// watchParts returns a copy of an expression whose direct parts are watched.
func (e *Evaluator) watchParts(expression hclsyntax.Expression) hclsyntax.Expression {
	switch x := expression.(type) {
	case *hclsyntax.ParenthesesExpr:
		return e.watch(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.watch(x.Wrapped)
	case *hclsyntax.TemplateJoinExpr:
		return &hclsyntax.TemplateJoinExpr{Tuple: e.watch(x.Tuple)}
	case *hclsyntax.TemplateExpr:
		return &hclsyntax.TemplateExpr{Parts: e.watchAll(x.Parts), SrcRange: x.SrcRange}
	case *hclsyntax.TupleConsExpr:
		return edited(x, func(c *hclsyntax.TupleConsExpr) { c.Exprs = e.watchAll(x.Exprs) })
	case *hclsyntax.FunctionCallExpr:
		return edited(x, func(c *hclsyntax.FunctionCallExpr) { c.Args = e.watchAll(x.Args) })
	case *hclsyntax.UnaryOpExpr:
		return edited(x, func(c *hclsyntax.UnaryOpExpr) { c.Val = e.watch(x.Val) })
	case *hclsyntax.BinaryOpExpr:
		return edited(x, func(c *hclsyntax.BinaryOpExpr) { c.LHS, c.RHS = e.operand(x.LHS), e.operand(x.RHS) })
	case *hclsyntax.ConditionalExpr:
		return edited(x, func(c *hclsyntax.ConditionalExpr) {
			c.Condition, c.TrueResult, c.FalseResult = e.watch(x.Condition), e.watch(x.TrueResult), e.watch(x.FalseResult)
		})
	case *hclsyntax.SplatExpr:
		return edited(x, func(c *hclsyntax.SplatExpr) {
			c.Source, c.Each = e.collection(x.Source, new([]string)), e.watch(x.Each)
		})
	case *hclsyntax.ForExpr:
		return edited(x, e.watchLoop)
	case *hclsyntax.ObjectConsExpr:
		return edited(x, func(c *hclsyntax.ObjectConsExpr) {
			c.Items = slices.Clone(x.Items)
			for i, item := range x.Items {
				c.Items[i] = hclsyntax.ObjectConsItem{KeyExpr: e.watch(item.KeyExpr), ValueExpr: e.watch(item.ValueExpr)}
			}
		})
	case *hclsyntax.ObjectConsKeyExpr:
		if _, bare := x.Wrapped.(*hclsyntax.ScopeTraversalExpr); x.ForceNonLiteral || !bare && hcl.ExprAsKeyword(x.Wrapped) == "" {
			return e.watch(x.Wrapped)
		}
	}
	return expression
}

func edited[T any](original *T, edit func(*T)) *T {
	duplicate := *original
	edit(&duplicate)
	return &duplicate
}

// operand refuses a thing, which no operator can make sense of.
func (e *Evaluator) operand(expression hclsyntax.Expression) hclsyntax.Expression {
	return proxy{expression, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diagnostics := e.watch(expression).Value(ctx)
		thing := ThingOf(value)
		if thing == nil {
			return value, diagnostics
		}
		remedy := "Use a number, a text or a truth value."
		if len(thing.Names) > 0 {
			remedy = "Go on to one of its members, as in " + Join(thing.Path, thing.Names[0]) + "."
		}
		diagnostics = source.Problem(expression.Range(), "Incomplete reference", "%s is not a value that can be computed with. %s", thing.Path, remedy)
		e.Dangling = append(e.Dangling, diagnostics...)
		e.spend(costOfMistake)
		return cty.DynamicVal, diagnostics
	}}
}

// Join returns the path of a member.
func Join(path, name string) string {
	if hclsyntax.ValidIdentifier(name) {
		return path + "." + name
	}
	return path + "[" + Source(cty.StringVal(name)) + "]"
}

// collection turns a thing into the tuple of its members, and leaves their names.
func (e *Evaluator) collection(expression hclsyntax.Expression, names *[]string) hclsyntax.Expression {
	return proxy{expression, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
		value, diagnostics := e.watch(expression).Value(ctx)
		if thing := ThingOf(value); thing != nil && thing.Is == nil {
			*names = thing.Names
			return cty.TupleVal(thing.Members()), diagnostics
		}
		if value.Type().Equals(thingType) && !value.IsKnown() {
			return cty.DynamicVal, diagnostics
		}
		return value, diagnostics
	}}
}

// watchLoop makes a for-expression visit a thing's members in their own order.
// The library walks them as a tuple, so each index is swapped for its name.
func (e *Evaluator) watchLoop(loop *hclsyntax.ForExpr) {
	var names []string
	body := func(expression hclsyntax.Expression, filter bool) hclsyntax.Expression {
		if expression == nil {
			return nil
		}
		return proxy{expression, func(ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
			if index, ok := ctx.Variables[loop.KeyVar]; ok && names != nil && index.Type() == cty.Number && loop.KeyVar != loop.ValVar {
				i, _ := index.AsBigFloat().Int64()
				ctx.Variables[loop.KeyVar] = cty.StringVal(names[i])
			}
			value, diagnostics := e.watch(expression).Value(ctx)
			if filter && e.Inclusive && !value.IsKnown() {
				return cty.True, diagnostics
			}
			return value, diagnostics
		}}
	}
	loop.CollExpr = e.collection(loop.CollExpr, &names)
	loop.KeyExpr, loop.ValExpr, loop.CondExpr = body(loop.KeyExpr, false), body(loop.ValExpr, false), body(loop.CondExpr, true)
}
