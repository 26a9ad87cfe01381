package procedure_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/procedure"
)

// A family has the units of the variables whose names contain its kind, each with its worth in SI.
type family struct {
	kind  string
	worth map[string]float64
}

var units = []family{
	{"mass", map[string]float64{"kg": 1, "g": 1e-3, "tonnes": 1e3, "lb": 0.45359237, "milligrams": 1e-6}},
	{"velocity", map[string]float64{"m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704, "feet per second": 0.3048}},
	{"acceleration", map[string]float64{"m/s²": 1, "cm/s^2": 0.01, "ft/s/s": 0.3048, "N/kg": 1}},
	{"gravity", map[string]float64{"m s^-2": 1, "cm/s^2": 0.01}},
	{"time", map[string]float64{"s": 1, "ms": 1e-3, "minutes": 60, "h": 3600}},
	{"force", map[string]float64{"N": 1, "kN": 1e3, "lbf": 4.4482216152605}},
	{"energy", map[string]float64{"J": 1, "MJ": 1e6, "kcal": 4184, "kWh": 3.6e6}},
	{"momentum", map[string]float64{"kg m/s": 1, "N·s": 1, "g cm/s": 1e-5}},
	{"height", map[string]float64{"m": 1, "km": 1e3, "inches": 0.0254}},
}

// written returns an amount of SI in a unit that is drawn.
func written(t *rapid.T, name string, si float64) string {
	i := slices.IndexFunc(units, func(f family) bool { return strings.Contains(name, f.kind) })
	symbol := rapid.SampledFrom(slices.Sorted(maps.Keys(units[i].worth))).Draw(t, "unit of "+name)
	return fmt.Sprintf("%.15g %s", si/units[i].worth[symbol], symbol)
}

func amount(t *rapid.T, name string) float64 {
	return float64(rapid.IntRange(10, 9999).Draw(t, name)) / 100
}

func near(got any, want float64) bool {
	value, ok := got.(float64)
	return ok && math.Abs(value-want) <= 1e-6*math.Abs(want)+1e-9
}

func TestSolvingForAnInputGivesItBackInAnyUnits(t *testing.T) {
	k := kit(t)
	formulas := slices.DeleteFunc(k.Outlines(), func(o procedure.Outline) bool {
		return !strings.Contains(o.Rule, " = ") || strings.HasPrefix(o.Name, "percent")
	})
	for _, f := range formulas {
		t.Run(f.Name, rapid.MakeCheck(func(t *rapid.T) {
			values, output := map[string]float64{}, f.Inputs[len(f.Inputs)-1]
			solve := func(unknown string) *procedure.Working {
				var inputs []string
				for _, name := range f.Inputs {
					if name != unknown {
						inputs = append(inputs, name+"="+written(t, name, values[name]))
					}
				}
				return k.Call(f.Name+"("+strings.Join(inputs, ", ")+")", open)
			}
			// Values that differ leave every input with a bearing on the output.
			for i, n := range rapid.SliceOfNDistinct(rapid.IntRange(1, 999), len(f.Inputs), len(f.Inputs), rapid.ID).Draw(t, "values") {
				values[f.Inputs[i]] = float64(n) / 10
			}
			if values["initial_height"] < values["final_height"] {
				values["initial_height"], values["final_height"] = values["final_height"], values["initial_height"]
			}
			first := solve(output)
			if first.Refusal != nil {
				t.Fatalf("%+v", first)
			}
			values[output], _ = first.Result().Value.(float64)
			if f.Name == "collision" && near(values[output], values["initial_velocity_2"]) {
				t.Skip("the masses have no bearing")
			}
			for _, name := range f.Inputs {
				if got := solve(name); !near(got.Result().Value, values[name]) {
					t.Fatalf("%s is %v, and %s gives %s", name, values[name], got.Chain, outcome(got))
				}
			}
		}))
	}
}

func TestAQuestionsUnitsAndOrderChangeNothing(t *testing.T) {
	k := kit(t)
	rapid.Check(t, func(t *rapid.T) {
		m, u, a, s := amount(t, "m"), amount(t, "u"), amount(t, "a"), amount(t, "t")
		clauses := rapid.Permutation([]string{
			"has a mass of " + written(t, "mass", m), "starts at " + written(t, "velocity", u),
			"accelerates at " + written(t, "acceleration", a), "goes on for " + written(t, "time", s),
		}).Draw(t, "order")
		question := "A cart " + strings.Join(clauses, ", ") + ". What is its final kinetic energy?"
		if got := k.Work(question, open); got == nil || !near(got.Result().Value, m*(u+a*s)*(u+a*s)/2) {
			t.Fatalf("%s: %+v", question, got)
		}
	})
}

func TestTheDerivativeUndoesTheIntegral(t *testing.T) {
	k := kit(t)
	rapid.Check(t, func(t *rapid.T) {
		var terms []string
		for _, power := range rapid.SliceOfN(rapid.IntRange(-5, 9).Filter(func(n int) bool { return n != -1 }), 1, 4).Draw(t, "powers") {
			terms = append(terms, fmt.Sprintf("%dx^%d", rapid.IntRange(1, 20).Draw(t, "coefficient"), power))
		}
		function := strings.Join(terms, " - ")
		primitive := strings.TrimSuffix(outcome(k.Work("Integrate "+function, open)), " + C")
		back := outcome(k.Call("derivative(function="+strings.Replace(primitive, "C", "0", 1)+")", open))
		if zero := outcome(k.Call("derivative(function=x * ("+back+" - ("+function+")))", open)); zero != "0" {
			t.Fatalf("%s integrates to %s, and that gives %s", function, primitive, back)
		}
	})
}

func TestShiftingADateAndCountingAgree(t *testing.T) {
	k := kit(t)
	rapid.Check(t, func(t *rapid.T) {
		from, days := time.Date(1700, 1, rapid.IntRange(1, 200_000).Draw(t, "day"), 0, 0, 0, 0, time.UTC), rapid.IntRange(1, 200_000).Draw(t, "days")
		to := outcome(k.Work(fmt.Sprintf("What date is %d days after %s?", days, from.Format("2 January 2006")), open))
		if got := outcome(k.Work(fmt.Sprintf("How many days are there from %s to %s?", from.Format("Jan 2, 2006"), to), open)); got != fmt.Sprint(days, " days") {
			t.Fatalf("%d days after %v is %s, which is %s on", days, from, to, got)
		}
	})
}

// Pieces of real questions reach far more of the router than random letters do.
func TestAnyTextGetsAWorkingThatCanBeStored(t *testing.T) {
	k, rows := kit(t, declared...), development(t)
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		for range 30 {
			checkSound(t, k, splice(rows, random))
		}
	})
}

func splice(rows []row, random *rand.Rand) string {
	var words []string
	for range 1 + random.IntN(3) {
		all := strings.Fields(rows[random.IntN(len(rows))].Question)
		from := random.IntN(len(all)) * random.IntN(2)
		words = append(words, all[from:from+1+random.IntN(len(all)-from)]...)
	}
	return strings.Join(words, " ")
}

func checkSound(t rapid.TB, k procedure.Kit, question string) {
	t.Helper()
	w := k.Work(question, open)
	if _, err := json.Marshal(w); err != nil || w != nil && (w.Refusal == nil) == (w.Result().Text == "") {
		t.Fatalf("%q gives %+v: %v", question, w, err)
	}
}

func FuzzWork(f *testing.F) {
	k := kit(f, declared...)
	for _, r := range development(f)[:100] {
		f.Add(r.Question)
	}
	f.Add("force(mass=$0.x, acceleration=1e308); arithmetic(expression=(((1)))^0.5)")
	f.Fuzz(func(t *testing.T, question string) { checkSound(t, k, question) })
}

func TestVariantsAreSolvedSplitAndTakeBothBranches(t *testing.T) {
	k := kit(t)
	for question, outcomes := range map[string][]string{
		"A 3 kg cart accelerates at 4 m/s^2. What is the net force on it?": nil,
		"What is the derivative of 3x^4?":                                  nil,
		"What day of the week was 2020-05-17?":                             {"Monday", "Friday"},
		"What size is the product of a 2x3 matrix and a 3x4 matrix?":       {"not defined"},
		"No external force acts. Is momentum conserved?":                   {"yes", "no"},
	} {
		p, random := procedure.Problem{Question: question, Working: *k.Work(question, open)}, rand.New(rand.NewPCG(1, 1))
		trained, results, wordings := map[string]bool{}, map[string]bool{}, map[string]bool{}
		for range 200 {
			v, ok := k.Variant(p, false, random)
			if !ok || !slices.Equal(v.Procedures(), p.Procedures()) {
				t.Fatalf("%s has the variant %+v", question, v)
			}
			// The router is no part of a wording's making, so it checks that the words mean the call.
			if read := k.Work(v.Question, open); outcome(read) != v.Result().Text {
				t.Fatalf("%q is labelled %s, and reads as %s", v.Question, v.Result().Text, outcome(read))
			}
			trained[v.Chain], results[v.Result().Text], wordings[strings.Fields(v.Question)[0]] = true, true, true
		}
		for range 50 {
			if v, ok := k.Variant(p, true, random); ok && (trained[v.Chain] || v.Chain == p.Chain) {
				t.Errorf("%s is both reserved and trained", v.Chain)
			}
		}
		for _, r := range k.Reword(p) {
			if wordings[strings.Fields(r.Question)[0]] || r.Chain != p.Chain {
				t.Errorf("%q is not held out", r.Question)
			}
		}
		if len(results) < 2 || len(k.Reword(p)) != 2 || slices.ContainsFunc(outcomes, func(o string) bool { return !results[o] }) {
			t.Errorf("%s has only the results %v", question, results)
		}
	}
}
