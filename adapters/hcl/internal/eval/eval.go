// Package eval evaluates expressions, within bounds on work and size, and with
// references to things that are not plain values.
//
// An expression that fails has an unknown value. Whatever is computed from that
// is unknown too and reports nothing, so one mistake gives one diagnostic.
package eval

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"sbox/adapters/hcl/internal/phrase"
	"sbox/adapters/hcl/internal/source"
)

// An Evaluator shares one allowance of work among all that it evaluates.
type Evaluator struct {
	Functions map[string]function.Function
	// Absent says, for names that mean something elsewhere, why they do not here.
	Absent map[string]string
	// Inclusive lets every element pass a for-expression's filter of unknown value,
	// so that all which the expression could refer to is visited.
	Inclusive bool
	// Dangling collects the references to members that a [Thing] lacks, even in
	// branches that were not taken.
	Dangling hcl.Diagnostics

	work, depth int
	exhausted   bool
}

// Value evaluates an expression that can refer to names. The value is unknown if
// there are diagnostics.
func (e *Evaluator) Value(expression hclsyntax.Expression, names map[string]cty.Value) (value cty.Value, diagnostics hcl.Diagnostics) {
	if e.exhausted {
		return cty.DynamicVal, nil
	}
	if diagnostics := e.Check(expression, names); diagnostics != nil {
		return cty.DynamicVal, diagnostics
	}
	defer func() {
		cause := recover()
		switch {
		case e.exhausted:
			value, diagnostics = cty.DynamicVal, nil
		case e.work > mostWork:
			e.exhausted = true
			value, diagnostics = cty.DynamicVal, source.Problem(expression.Range(), "Too much to compute",
				"The experiment's expressions take too many operations. Use smaller collections, or fewer nested for-expressions.")
		case cause != nil:
			value, diagnostics = cty.DynamicVal, source.Problem(expression.Range(), "Invalid expression",
				"This expression has no value: %v. Check what it is given.", cause)
		}
	}()
	value, diagnostics = e.watch(expression).Value(&hcl.EvalContext{Variables: names, Functions: e.Functions})
	if !diagnostics.HasErrors() {
		return value, nil
	}
	for _, d := range diagnostics {
		// The library words a function's panic with a stack trace.
		if before, _, ok := strings.Cut(d.Detail, "panic in function implementation"); ok {
			d.Detail = before + "there is no result for these values."
		}
	}
	return cty.DynamicVal, diagnostics
}

// Check reports the names and functions that do not exist, in every branch.
func (e *Evaluator) Check(expression hclsyntax.Expression, names map[string]cty.Value) hcl.Diagnostics {
	diagnostics := hclsyntax.VisitAll(expression, func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok {
			return nil
		}
		if _, ok := e.Functions[call.Name]; ok {
			return nil
		}
		remedy, ok := e.Absent[call.Name]
		if !ok {
			remedy = phrase.Remedy(call.Name, slices.Sorted(maps.Keys(e.Functions)), "The functions are listed in docs/language.md.")
		}
		return source.Problem(call.NameRange, "Unknown function", "There is no function %q here. %s", call.Name, remedy)
	})
	for _, traversal := range expression.Variables() {
		root, ok := names[traversal.RootName()]
		if !ok {
			diagnostics = append(diagnostics, e.unknownName(traversal, slices.Sorted(maps.Keys(names)))...)
		} else if thing := ThingOf(root); thing != nil && len(traversal) > 1 {
			name, _ := StepName(traversal[1])
			diagnostics = append(diagnostics, thing.lacks(name, traversal[1].SourceRange())...)
		}
	}
	return diagnostics
}

func (e *Evaluator) unknownName(traversal hcl.Traversal, names []string) hcl.Diagnostics {
	name := traversal.RootName()
	remedy, ok := e.Absent[name]
	switch {
	case ok:
	case len(traversal) == 1:
		remedy = fmt.Sprintf("If it is a text, put it in quotes: %q.", name)
	case len(names) == 0:
		remedy = "Write the value itself."
	default:
		remedy = phrase.Remedy(name, names, fmt.Sprintf("A reference starts with %s.", phrase.List(names, "or")))
	}
	return source.Problem(traversal[0].SourceRange(), "Unknown name", "There is no %q here. %s", name, remedy)
}
