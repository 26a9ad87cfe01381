package condition

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"sbox/adapters/hcl/internal/eval"
	"sbox/domain/experiment"
	"sbox/domain/score"
)

// A pair is a difference that a condition asks for.
type pair struct {
	a, b  experiment.Key
	level float64
}

// A reading evaluates a condition, and notes each figure that it reads.
type reading struct {
	tree      *Tree
	evaluator *eval.Evaluator
	// result and difference give the figures. A figure that they lack is unknown.
	result     func(experiment.Key) (score.Summary, bool)
	difference func(pair) (score.Summary, bool)

	used  map[experiment.Key]bool
	pairs []pair
}

// newReading returns a reading that knows no figure.
func newReading(tree *Tree) *reading {
	return &reading{
		tree: tree, used: map[experiment.Key]bool{},
		result:     func(experiment.Key) (score.Summary, bool) { return score.Summary{}, false },
		difference: func(pair) (score.Summary, bool) { return score.Summary{}, false },
	}
}

func (r *reading) read(condition hclsyntax.Expression, scope map[string]cty.Value, inclusive bool) (cty.Value, hcl.Diagnostics) {
	r.evaluator = newEvaluator(r.differenceFunction())
	r.evaluator.Inclusive = inclusive
	names := map[string]cty.Value{"arm": r.value(r.tree.root)}
	maps.Copy(names, scope)
	return r.evaluator.Value(condition, names)
}

func newEvaluator(difference function.Function) *eval.Evaluator {
	const strict = "A condition cannot pass over a result that is missing. Remove the call."
	functions := eval.Functions()
	functions["difference"] = difference
	return &eval.Evaluator{Functions: functions, Absent: map[string]string{
		"try": strict, "can": strict, "each": "Use a for-expression to go over repeated arms.",
	}}
}

func (r *reading) value(b *branch) cty.Value {
	thing := b.thing
	key, ok := thing.Is.(experiment.Key)
	if !ok {
		thing.Member = func(name string) cty.Value { return r.value(b.children[name]) }
		return thing.Value()
	}
	thing.Title, thing.Noun, thing.Names = "A metric", "statistic", []string{"mean", "stddev", "low", "high", "n", "values"}
	thing.Member = func(name string) cty.Value {
		r.used[key] = true
		summary, ok := r.result(key)
		return r.statistic(name, summary, ok)
	}
	return thing.Value()
}

func (r *reading) statistic(name string, summary score.Summary, known bool) cty.Value {
	unknown := cty.UnknownVal(cty.Number)
	switch {
	case name != "values" && !known:
		return unknown
	case name != "values":
		return number(map[string]float64{
			"mean": summary.Mean, "stddev": summary.StdDev, "low": summary.Low, "high": summary.High, "n": float64(summary.N),
		}[name])
	case !known && r.evaluator.Inclusive:
		// One element takes a for-expression over the values into its body.
		return cty.ListVal([]cty.Value{unknown})
	case !known:
		return cty.UnknownVal(cty.List(cty.Number))
	case len(summary.Values) == 0:
		return cty.ListValEmpty(cty.Number)
	}
	values := make([]cty.Value, len(summary.Values))
	for i, value := range summary.Values {
		values[i] = number(value)
	}
	return cty.ListVal(values)
}

// number rounds to twelve places, so that the mean of 0.7, 0.8 and 0.9 is 0.8.
func number(figure float64) cty.Value {
	return cty.MustParseNumberVal(strconv.FormatFloat(figure, 'f', 12, 64))
}

// usable reports whether all of a summary is finite numbers.
func usable(s score.Summary) bool {
	figures := append([]float64{s.Mean, s.StdDev, s.Low, s.High}, s.Values...)
	return !slices.ContainsFunc(figures, func(f float64) bool { return math.IsNaN(f) || math.IsInf(f, 0) })
}

func (r *reading) differenceFunction() function.Function {
	return function.New(&function.Spec{
		Params:   []function.Parameter{{Name: "a", Type: cty.DynamicPseudoType, AllowUnknown: true}, {Name: "b", Type: cty.DynamicPseudoType, AllowUnknown: true}},
		VarParam: &function.Parameter{Name: "level", Type: cty.Number},
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			for _, arg := range args[:2] {
				if !arg.IsKnown() && arg.Type() != cty.Number {
					return cty.DynamicVal, nil
				}
			}
			p, err := pairOf(args)
			if err != nil {
				return cty.NilVal, err
			}
			thing := eval.Thing{
				Path: "difference(...)", Title: "A difference", Is: p,
				Noun: "statistic", Names: []string{"mean", "stddev", "low", "high", "n"},
				Member: func(name string) cty.Value {
					r.used[p.a], r.used[p.b] = true, true
					if !slices.Contains(r.pairs, p) {
						r.pairs = append(r.pairs, p)
					}
					summary, ok := r.difference(p)
					return r.statistic(name, summary, ok)
				},
			}
			return thing.Value(), nil
		},
	})
}

func pairOf(args []cty.Value) (pair, error) {
	var keys [2]experiment.Key
	for i := range keys {
		ok := false
		if thing := eval.ThingOf(args[i]); thing != nil {
			keys[i], ok = thing.Is.(experiment.Key)
		}
		if !ok {
			return pair{}, function.NewArgErrorf(i, "give a metric, as in arm.A.PHASE.EXAM.accuracy, with no statistic after it")
		}
	}
	p := pair{a: keys[0], b: keys[1], level: score.Level}
	if len(args) > 3 {
		return pair{}, errors.New("give two metrics and at most one level")
	}
	if len(args) == 3 {
		if p.level, _ = args[2].AsBigFloat().Float64(); p.level <= 0 || p.level >= 1 {
			return pair{}, function.NewArgErrorf(2, "a confidence level is between 0 and 1, such as 0.99")
		}
	}
	return p, nil
}
