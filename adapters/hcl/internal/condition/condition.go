// Package condition checks and evaluates the conditions of criteria.
//
// A condition is first read with every figure unknown and every filter open,
// which visits all the results that it refers to. Whether any is missing is
// decided from that list, so no operator or function can hide one.
package condition

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"sbox/adapters/hcl/internal/eval"
	"sbox/adapters/hcl/internal/source"
	"sbox/domain/experiment"
	"sbox/domain/score"
	"sbox/ports"
)

// Capture returns the members of names that a condition refers to, as a
// criterion's scope. It reports false if any is unknown.
func Capture(condition hclsyntax.Expression, names map[string]cty.Value) (json.RawMessage, bool, hcl.Diagnostics) {
	visible := map[string]cty.Value{"arm": cty.DynamicVal}
	maps.Copy(visible, names)
	if diagnostics := newEvaluator(newReading(nil).differenceFunction()).Check(condition, visible); diagnostics != nil {
		return nil, false, diagnostics
	}
	wanted := map[string][]string{}
	for _, traversal := range condition.Variables() {
		root := traversal.RootName()
		if thing := eval.ThingOf(visible[root]); thing != nil && len(traversal) == 1 {
			wanted[root] = append(wanted[root], thing.Names...)
		} else if thing != nil {
			name, _ := eval.StepName(traversal[1])
			wanted[root] = append(wanted[root], name)
		}
	}
	if len(wanted) == 0 {
		return nil, true, nil
	}
	roots := map[string]cty.Value{}
	for _, root := range slices.Sorted(maps.Keys(wanted)) {
		members := map[string]cty.Value{}
		for _, name := range wanted[root] {
			members[name] = eval.Plain(eval.ThingOf(names[root]).Member(name))
		}
		roots[root] = cty.ObjectVal(members)
	}
	scope := cty.ObjectVal(roots)
	if !scope.IsWhollyKnown() {
		return nil, false, nil
	}
	encoded, err := ctyjson.Marshal(scope, cty.DynamicPseudoType)
	if err != nil {
		return nil, false, source.Problem(condition.Range(), "Invalid condition", "A value that it refers to cannot be stored: %v. Use finite numbers.", err)
	}
	return encoded, true, nil
}

func decode(encoded json.RawMessage) (map[string]cty.Value, error) {
	if len(encoded) == 0 {
		return map[string]cty.Value{}, nil
	}
	scope, err := ctyjson.Unmarshal(encoded, cty.DynamicPseudoType)
	if err != nil {
		return nil, fmt.Errorf("read the scope: %w", err)
	}
	if !eval.IsMapping(scope) {
		return nil, errors.New("read the scope: it is not an object")
	}
	return scope.AsValueMap(), nil
}

// Check reports what would keep a condition from ever being judged. If the tree
// is partial, a condition is not blamed for finding no result in it.
func (t *Tree) Check(condition hclsyntax.Expression, encodedScope json.RawMessage, partial bool) hcl.Diagnostics {
	where := condition.Range()
	scope, err := decode(encodedScope)
	if err != nil {
		return source.Problem(where, "Invalid condition", "sbox cannot %v.", err)
	}
	r := newReading(t)
	widest, _ := r.read(condition, scope, true)
	dangling := r.evaluator.Dangling
	value, diagnostics := r.read(condition, scope, false)
	if diagnostics = append(diagnostics, dangling...); diagnostics.HasErrors() {
		return diagnostics
	}
	const example = "Compare a result, as in arm.A.PHASE.EXAM.accuracy.mean >= 0.9."
	for _, v := range []cty.Value{value, widest} {
		if v.Type() != cty.Bool && v.Type() != cty.DynamicPseudoType || v.IsNull() {
			return source.Problem(where, "Condition is not true or false", "Its value is of the type %s. %s", v.Type().FriendlyName(), example)
		}
	}
	switch {
	case partial:
	case len(r.used) == 0:
		return source.Problem(where, "Condition refers to no result", "It would come out the same whatever the trials gave. %s", example)
	case value.IsKnown():
		return source.Problem(where, "Condition depends on no result", "It is %s whatever the trials give. Remove the part that settles it.", eval.Source(value))
	}
	return nil
}

// Judge evaluates a criterion's condition on results, as [ports.Judge] says.
func Judge(criterion experiment.Criterion, results ports.Results) (ports.Judgement, error) {
	condition, diagnostics := source.ParseExpression(criterion.Condition)
	if diagnostics.HasErrors() {
		return ports.Judgement{}, explain(diagnostics)
	}
	scope, err := decode(criterion.Scope)
	if err != nil {
		return ports.Judgement{}, err
	}
	r := newReading(NewTree(results.Keys()))
	_, _ = r.read(condition, scope, true) // The second reading meets any error that matters.
	dangling := r.evaluator.Dangling
	comparisons := r.consult(results)
	value, diagnostics := r.read(condition, scope, false)

	judgement := ports.Judgement{Known: true}
	for _, key := range r.tree.keys {
		if r.used[key] {
			_, ok := r.result(key)
			judgement.Known, judgement.Used = judgement.Known && ok, append(judgement.Used, key)
		}
	}
	for _, p := range r.pairs {
		if _, ok := r.difference(p); ok {
			judgement.Differences = append(judgement.Differences, *comparisons[p])
		} else {
			judgement.Known = false
		}
	}
	switch dangling = append(dangling, r.evaluator.Dangling...); {
	case len(dangling) > 0:
		return ports.Judgement{Used: judgement.Used}, explain(dangling)
	case !judgement.Known:
		return judgement, nil
	case diagnostics.HasErrors():
		return ports.Judgement{Used: judgement.Used}, explain(diagnostics)
	case value.Type() != cty.Bool || !value.IsKnown() || value.IsNull():
		return ports.Judgement{Used: judgement.Used}, errors.New("the condition is neither true nor false")
	case len(judgement.Used) == 0:
		return ports.Judgement{}, errors.New("the condition refers to no result")
	}
	judgement.Holds = value.True()
	return judgement, nil
}

// consult makes the reading take its figures from results, asking for each once.
// The map that it returns fills with the comparisons, nil where one is missing.
func (r *reading) consult(results ports.Results) map[pair]*experiment.Comparison {
	summaries := map[experiment.Key]*score.Summary{}
	r.result = func(key experiment.Key) (score.Summary, bool) {
		if _, asked := summaries[key]; !asked {
			summaries[key] = nil
			if result, ok := results.Result(key); ok && usable(result.Summary) {
				summaries[key] = &result.Summary
			}
		}
		if summaries[key] == nil {
			return score.Summary{}, false
		}
		return *summaries[key], true
	}
	comparisons := map[pair]*experiment.Comparison{}
	r.difference = func(p pair) (score.Summary, bool) {
		if _, asked := comparisons[p]; !asked {
			comparisons[p] = nil
			if comparison, ok := results.Compare(p.a, p.b, p.level); ok && usable(comparison.Summary) {
				comparisons[p] = &comparison
			}
		}
		if comparisons[p] == nil {
			return score.Summary{}, false
		}
		return comparisons[p].Summary, true
	}
	return comparisons
}

func explain(diagnostics hcl.Diagnostics) error {
	return fmt.Errorf("%s: %s", diagnostics[0].Summary, diagnostics[0].Detail)
}
