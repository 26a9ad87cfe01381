package hcl_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/adapters/hcl"
	"sbox/domain/experiment"
	"sbox/domain/score"
	"sbox/ports"
)

// accuracies are results that hold, for some arms, each seed's accuracy.
type accuracies struct {
	keys []experiment.Key
	of   map[string][]float64
}

func (a accuracies) Keys() []experiment.Key { return a.keys }

func (a accuracies) Result(key experiment.Key) (experiment.Result, bool) {
	values := a.of[key.Arm]
	if values == nil || key.Metric != experiment.Accuracy {
		return experiment.Result{}, false
	}
	summary := score.Summary{Low: slices.Min(values), High: slices.Max(values), StdDev: 0.25, N: len(values), Values: values}
	for _, value := range values {
		summary.Mean += value
	}
	summary.Mean /= float64(len(values))
	return experiment.Result{Key: key, Summary: summary}, true
}

// Compare cannot pair arms whose counts of seeds differ.
func (a accuracies) Compare(x, y experiment.Key, level float64) (experiment.Comparison, bool) {
	first, firstOK := a.Result(x)
	second, secondOK := a.Result(y)
	mean := first.Mean - second.Mean
	summary := score.Summary{Mean: mean, Low: mean - level/10, High: mean + level/10, N: first.N}
	return experiment.Comparison{A: x, B: y, Summary: summary, Level: level}, firstOK && secondOK && first.N == second.N
}

const judged = opening + `
variable "bar" { default = 0.8 }
locals {
  bars  = { "2" = var.bar, "10" = 0.1 }
  parts = curriculum.c.parts
}
arm "r" { for_each = [2, 10] }
arm "short" {}
arm "lost" {}
arm "nan" {}
phase "p" {
  exam "e" { curriculum = curriculum.c }
}
`

var figures = map[string][]float64{"r[2]": {0.7, 0.8, 0.9}, "r[10]": {0.1, 0.2, 0.3}, "short": {0.7}, "nan": {math.NaN()}}

// judge loads a condition in which "~" is short for ".p.e.accuracy", stores and
// reads back its criterion, and judges that.
func judge(t *testing.T, condition string) (ports.Judgement, error) {
	t.Helper()
	spec := load(t, judged+"criterion \"k\" {\ncondition = "+strings.ReplaceAll(condition, "~", ".p.e.accuracy")+"\n}").Spec
	var criterion experiment.Criterion
	if err := json.Unmarshal([]byte(encode(t, spec.Criteria[0])), &criterion); err != nil {
		t.Fatal(err)
	}
	return hcl.Judge{}.Judge(criterion, accuracies{spec.Keys(), figures})
}

func usedArms(judgement ports.Judgement) string {
	var arms []string
	for _, key := range judgement.Used {
		arms = append(arms, key.Arm)
	}
	return strings.Join(arms, " ")
}

func TestJudge(t *testing.T) {
	for _, c := range []struct{ condition, outcome, used string }{
		{`arm.r["2"]~.mean >= 0.8`, "holds", "r[2]"},
		{`arm.r[2]~.mean > var.bar`, "fails", "r[2]"},
		{`arm.short~.mean >= 0.7 && arm.short~.mean <= 0.7`, "holds", "short"},
		{`arm.r[2]~.low == 0.7 && arm.r[2]~.high == 0.9 && arm.r[2]~.stddev == 0.25 && arm.r[2]~.n == 3`, "holds", "r[2]"},
		{`min(arm.r[2]~.values...) > max(arm.r[10]~.values...)`, "holds", "r[2] r[10]"},
		{`alltrue([for v in arm.r[2]~.values : v >= 0.8])`, "fails", "r[2]"},
		{`alltrue([for k, a in arm.r : a~.mean >= local.bars[k]])`, "holds", "r[2] r[10]"},
		{`alltrue([for k, a in arm.r : a~.mean > 0.5 if k != "10"])`, "holds", "r[2]"},
		{`[for a in arm.r : a~.mean][0] > values(arm.r)[1]~.mean`, "holds", "r[2] r[10]"},
		{`sum(arm.r[*]~.mean) / length(arm.r) == 0.5`, "holds", "r[2] r[10]"},
		{`length([for a in arm.r : a if a~.mean > 0.5]) == 1`, "holds", "r[2] r[10]"},
		{`arm.short~.n * 12 == length(local.parts) && length(curriculum.c.parts) == 12`, "holds", "short"},
		{`arm.short~.mean > 0.5 || arm.r[10]~.mean > 0.5`, "holds", "r[10] short"},
		{`(arm.short~.mean > 0.5 ? arm.r[2] : arm.r[10])~.mean > 0.5`, "holds", "r[2] short"},
		{`difference(arm.r[2]~, arm.r[10]~).low > 0.5`, "holds", "r[2] r[10]"},
		{`difference(arm.r[10]~, arm.r[2]~, 0.5).high == -0.55`, "holds", "r[2] r[10]"},

		{`!(arm.lost~.mean > 0.5)`, "unknown", "lost"},
		{`arm.short~.mean > 0.5 || arm.lost~.mean > 0.5`, "unknown", "short lost"},
		{`!(arm.short~.mean > 0.9 && arm.lost~.mean > 0.5)`, "unknown", "short lost"},
		{`arm.short~.mean > 0.5 ? true : arm.lost~.mean > 0.5`, "unknown", "short lost"},
		{`anytrue([arm.short~.mean > 0.5, arm.lost~.mean > 0.5])`, "unknown", "short lost"},
		{`coalesce(arm.short~.mean, arm.lost~.mean) > 0.5`, "unknown", "short lost"},
		{`[arm.short~.mean, arm.lost~.n][0] > 0.5`, "unknown", "short lost"},
		{`alltrue([for v in arm.lost~.values : v > arm.short~.mean])`, "unknown", "short lost"},
		{`alltrue([for a in arm.r : arm.lost~.mean > 0 if a~.mean > 0.99])`, "unknown", "r[2] r[10] lost"},
		{`alltrue([for a in [for a in arm.r : a if a~.mean > 0.99] : a.p.e.stale.mean == 0])`, "unknown", "r[2] r[2] r[10] r[10]"},
		{`arm.short~.mean > 0.5 || difference(arm.r[2]~, arm.lost~).low > 0`, "unknown", "r[2] short lost"},
		{`!(difference(arm.r[2]~, arm.short~).low > 0)`, "unknown", "r[2] short"},
		{`!(arm.nan~.mean > 0.5)`, "unknown", "nan"},
	} {
		judgement, err := judge(t, c.condition)
		outcome := map[[2]bool]string{{true, true}: "holds", {true, false}: "fails", {false, false}: "unknown"}[[2]bool{judgement.Known, judgement.Holds}]
		equal(t, c.condition, []any{outcome, usedArms(judgement), err}, []any{c.outcome, c.used, nil})
	}
}

func TestJudgeListsEachDifferenceOnce(t *testing.T) {
	judgement, err := judge(t, `difference(arm.r[2]~, arm.r[10]~).low > 0 && difference(arm.r[2]~, arm.r[10]~, 0.95).n == 3 && difference(arm.r[2]~, arm.r[10]~, 0.99).low > 0`)
	var got []string
	for _, d := range judgement.Differences {
		got = append(got, fmt.Sprint(d.A.Arm, " ", d.B.Arm, " ", d.Level))
	}
	equal(t, "differences", []any{got, err}, []any{[]string{"r[2] r[10] 0.95", "r[2] r[10] 0.99"}, nil})
}

func TestJudgeFailsWhereThereIsNoValue(t *testing.T) {
	for _, condition := range []string{`(arm.short~.n - 1) / (arm.short~.n - 1) > 0`, `arm.short~.values[2] > 0`} {
		if judgement, err := judge(t, condition); err == nil || judgement.Holds {
			t.Errorf("%s gives %+v and %v", condition, judgement, err)
		}
	}
	// A stored criterion may not fit the results that it is judged on.
	results := accuracies{load(t, judged).Spec.Keys(), figures}
	for _, criterion := range []experiment.Criterion{
		{Condition: "true"},
		{Condition: "1 +"},
		{Condition: "arm.short.p.e.accuracy.mean"},
		{Condition: "arm.short.p.e.accuracy.mean > 0 || arm.gone.p.e.accuracy.mean > 0"},
		{Condition: "arm.short.p.e.accuracy.mean > 0 || arm.short.p.gone.accuracy.mean > 0"},
		{Condition: "arm.short.p.e.accuracy.mean > var.bar"},
		{Condition: "arm.short.p.e.accuracy.mean > 0", Scope: json.RawMessage(`[1]`)},
	} {
		if judgement, err := (hcl.Judge{}).Judge(criterion, results); err == nil || judgement.Holds {
			t.Errorf("%s gives %+v and %v", criterion.Condition, judgement, err)
		}
	}
}

func TestScopeHoldsOnlyWhatIsReferredTo(t *testing.T) {
	scope := func(condition string, vars ...string) string {
		return string(load(t, judged+"criterion \"k\" { condition = arm.short.p.e.accuracy.mean > "+condition+" }", vars...).Spec.Criteria[0].Scope)
	}
	equal(t, "no scope", scope("0.5"), "")
	equal(t, "a default, given", scope("var.bar", "bar=0.80"), scope("var.bar"))
	if got := scope(`local.bars["2"]`, "bar=0.25"); !strings.Contains(got, "0.25") || strings.Contains(got, "parts") {
		t.Errorf("the scope is %s", got)
	}
}

// A formula is a random condition, its value, and the arms that it refers to.
type formula struct {
	text  string
	value bool
	arms  []string
}

func drawFormula(t *rapid.T, depth int) formula {
	kind := rapid.IntRange(0, 7*min(depth, 1)).Draw(t, "kind")
	if kind == 0 {
		arm := rapid.SampledFrom([]string{"r[2]", "r[10]", "short", "lost"}).Draw(t, "arm")
		return formula{"arm." + arm + ".p.e.accuracy.mean > 0.5", arm != "r[10]", []string{arm}}
	}
	a, b, c := drawFormula(t, depth-1), drawFormula(t, depth-1), drawFormula(t, depth-1)
	both := slices.Concat(a.arms, b.arms)
	return []formula{
		{fmt.Sprintf("!(%s)", a.text), !a.value, a.arms},
		{fmt.Sprintf("(%s) && (%s)", a.text, b.text), a.value && b.value, both},
		{fmt.Sprintf("(%s) || (%s)", a.text, b.text), a.value || b.value, both},
		{fmt.Sprintf("anytrue([%s, %s])", a.text, b.text), a.value || b.value, both},
		{fmt.Sprintf("alltrue([for i in [1] : %s if %s])", a.text, b.text), a.value || !b.value, both},
		{fmt.Sprintf("[%s, %s][0]", a.text, b.text), a.value, both},
		{fmt.Sprintf("(%s) ? (%s) : (%s)", a.text, b.text, c.text), a.value && b.value || !a.value && c.value, slices.Concat(both, c.arms)},
	}[kind-1]
}

func TestAMissingResultNeverLetsAConditionHold(t *testing.T) {
	results := accuracies{load(t, judged).Spec.Keys(), figures}
	rapid.Check(t, func(t *rapid.T) {
		f := drawFormula(t, 3)
		known := !slices.Contains(f.arms, "lost")
		used := slices.DeleteFunc([]string{"r[2]", "r[10]", "short", "lost"}, func(arm string) bool { return !slices.Contains(f.arms, arm) })
		got, err := hcl.Judge{}.Judge(experiment.Criterion{Condition: f.text}, results)
		if err != nil || got.Known != known || got.Holds != (known && f.value) || usedArms(got) != strings.Join(used, " ") {
			t.Fatalf("%s gives %+v and %v", f.text, got, err)
		}
	})
}
