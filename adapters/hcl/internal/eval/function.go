package eval

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// Functions returns those that every expression can call. None reads a file, the
// environment, the time or chance.
func Functions() map[string]function.Function {
	return map[string]function.Function{
		"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "floor": stdlib.FloorFunc, "int": stdlib.IntFunc,
		"log": stdlib.LogFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc,
		"pow": stdlib.PowFunc, "signum": stdlib.SignumFunc, "sum": sum,

		"chomp": stdlib.ChompFunc, "lower": stdlib.LowerFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
		"split": stdlib.SplitFunc, "strlen": stdlib.StrlenFunc, "strrev": stdlib.ReverseFunc, "substr": stdlib.SubstrFunc,
		"title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
		"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
		"format":       guarded(stdlib.FormatFunc, checkFormatted),
		"formatlist":   guarded(stdlib.FormatListFunc, checkFormattedList),
		"indent":       guarded(stdlib.IndentFunc, checkIndent),
		"join":         guarded(stdlib.JoinFunc, checkJoin),
		"regexreplace": guarded(stdlib.RegexReplaceFunc, checkRegexReplace),
		"replace":      guarded(stdlib.ReplaceFunc, checkReplace),

		"alltrue": quantifier(false), "anytrue": quantifier(true), "grid": grid,
		"chunklist": stdlib.ChunklistFunc, "coalesce": stdlib.CoalesceFunc, "coalescelist": stdlib.CoalesceListFunc,
		"compact": stdlib.CompactFunc, "concat": stdlib.ConcatFunc, "contains": stdlib.ContainsFunc,
		"distinct": distinct, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc,
		"lookup": stdlib.LookupFunc, "merge": stdlib.MergeFunc, "range": sequence,
		"reverse": stdlib.ReverseListFunc, "slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "zipmap": stdlib.ZipmapFunc,
		"keys": keys, "length": count, "values": values,

		"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
		"setsymmetricdifference": stdlib.SetSymmetricDifferenceFunc, "setunion": stdlib.SetUnionFunc,
		"setproduct": guarded(stdlib.SetProductFunc, checkProduct),

		"csvdecode": stdlib.CSVDecodeFunc, "jsondecode": jsonDecode, "jsonencode": stdlib.JSONEncodeFunc,
		"formatdate": stdlib.FormatDateFunc, "timeadd": stdlib.TimeAddFunc,

		"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number), "tostring": stdlib.MakeToFunc(cty.String),
		"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)),
		"tomap":  stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
		"toset":  stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)),
	}
}

func unary(parameter, result cty.Type, call func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{{Name: "collection", Type: parameter}},
		Type:   function.StaticReturnType(result),
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return call(args[0]) },
	})
}

var errNull = errors.New("an element is null")

// quantifier returns the function whose result one decisive element settles.
func quantifier(decisive bool) function.Function {
	return unary(cty.List(cty.Bool), cty.Bool, func(list cty.Value) (cty.Value, error) {
		result := cty.BoolVal(!decisive)
		for _, element := range list.Elements() {
			switch {
			case !element.IsKnown():
				result = cty.UnknownVal(cty.Bool)
			case element.IsNull():
				return cty.NilVal, errNull
			case element.True() == decisive:
				return element, nil
			}
		}
		return result, nil
	})
}

var sum = unary(cty.List(cty.Number), cty.Number, func(list cty.Value) (cty.Value, error) {
	total := cty.Zero
	for _, element := range list.Elements() {
		if element.IsNull() {
			return cty.NilVal, errNull
		}
		total = total.Add(element)
	}
	return total, nil
})

// sequence is range, with a wider bound than the library's.
var sequence = function.New(&function.Spec{
	VarParam: &function.Parameter{Name: "params", Type: cty.Number},
	Type:     function.StaticReturnType(cty.List(cty.Number)),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if len(args) == 0 || len(args) > 3 {
			return cty.NilVal, errors.New("must have one, two, or three arguments")
		} else if len(args) == 1 {
			args = []cty.Value{cty.Zero, args[0]}
		}
		next, end := args[0], args[1].AsBigFloat()
		direction := end.Cmp(next.AsBigFloat())
		step := cty.NumberIntVal(int64(cmp.Or(direction, 1)))
		if len(args) == 3 {
			step = args[2]
		}
		switch sign := step.AsBigFloat().Sign(); {
		case sign == 0:
			return cty.NilVal, function.NewArgErrorf(2, "step must not be zero")
		case direction == 0:
			return cty.ListValEmpty(cty.Number), nil
		case sign != direction:
			return cty.NilVal, function.NewArgErrorf(1, "step must lead from start to end")
		}
		var numbers []cty.Value
		for ; end.Cmp(next.AsBigFloat()) == direction; next = next.Add(step) {
			if numbers = append(numbers, next); len(numbers) > longestRange {
				return cty.NilVal, fmt.Errorf("there would be more than %d numbers; use a shorter range or a larger step", longestRange)
			}
		}
		return cty.ListVal(numbers), nil
	},
})

// jsonDecode is not [guarded], since finding its result's type already reads the whole text.
var jsonDecode = function.New(&function.Spec{
	Params: stdlib.JSONDecodeFunc.Params(), Type: function.StaticReturnType(cty.DynamicPseudoType),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if err := checkJSON(args[0].AsString()); err != nil {
			return cty.NilVal, err
		}
		return stdlib.JSONDecode(args[0])
	},
})

// distinct keeps the first of equal elements. The library's compares every pair.
var distinct = function.New(&function.Spec{
	Params: stdlib.DistinctFunc.Params(), Type: stdlib.DistinctFunc.ReturnTypeForValues,
	Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
		if !args[0].IsWhollyKnown() || args[0].LengthInt() == 0 {
			return stdlib.Distinct(args[0])
		}
		var kept []cty.Value
		seen := cty.NewValueSet(result.ElementType())
		for _, element := range args[0].Elements() {
			if !seen.Has(element) {
				seen.Add(element)
				kept = append(kept, element)
			}
		}
		return cty.ListVal(kept), nil
	},
})

var keys = unary(cty.DynamicPseudoType, cty.DynamicPseudoType, func(collection cty.Value) (cty.Value, error) {
	thing := ThingOf(collection)
	if thing == nil {
		return stdlib.Keys(collection)
	}
	names := make([]cty.Value, len(thing.Names))
	for i, name := range thing.Names {
		names[i] = cty.StringVal(name)
	}
	return cty.TupleVal(names), nil
})

var values = unary(cty.DynamicPseudoType, cty.DynamicPseudoType, func(collection cty.Value) (cty.Value, error) {
	if thing := ThingOf(collection); thing != nil {
		return cty.TupleVal(thing.Members()), nil
	}
	return stdlib.Values(collection)
})

var count = unary(cty.DynamicPseudoType, cty.Number, func(collection cty.Value) (cty.Value, error) {
	switch thing := ThingOf(collection); {
	case thing != nil && thing.Is != nil:
		return cty.NilVal, fmt.Errorf("%s is not a collection", thing.Path)
	case thing != nil:
		return cty.NumberIntVal(int64(len(thing.Names))), nil
	case collection.Type() == cty.String:
		return stdlib.Strlen(collection)
	case collection.Type().IsObjectType():
		return cty.NumberIntVal(int64(collection.LengthInt())), nil
	}
	return stdlib.Length(collection)
})

// grid returns an object for each combination of an object's lists. The names are
// taken in alphabetical order, and the last varies fastest.
var grid = unary(cty.DynamicPseudoType, cty.DynamicPseudoType, func(object cty.Value) (cty.Value, error) {
	if !object.IsWhollyKnown() {
		return cty.DynamicVal, nil
	}
	if !IsMapping(object) || object.LengthInt() == 0 {
		return cty.NilVal, errors.New("give an object of lists, as in grid({ rank = [4, 16], replay = [0, 1] })")
	}
	axes := object.AsValueMap()
	names := slices.Sorted(maps.Keys(axes))
	for _, name := range names {
		if !IsSequence(axes[name]) {
			return cty.NilVal, fmt.Errorf("%q must be a list", name)
		}
	}
	if err := checkProduct(slices.Collect(maps.Values(axes))); err != nil {
		return cty.NilVal, err
	}
	total := 1
	for _, axis := range axes {
		total *= axis.LengthInt()
	}
	if total*len(names) > largestValue {
		return cty.NilVal, fmt.Errorf("there would be more than %d elements; use fewer lists", largestValue)
	}
	choices := map[string][]cty.Value{}
	for name, axis := range axes {
		choices[name] = axis.AsValueSlice()
	}
	points := make([]cty.Value, total)
	for i := range points {
		point, rest := map[string]cty.Value{}, i
		for _, name := range slices.Backward(names) {
			point[name], rest = choices[name][rest%len(choices[name])], rest/len(choices[name])
		}
		points[i] = cty.ObjectVal(point)
	}
	return cty.TupleVal(points), nil
})
