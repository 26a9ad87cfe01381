package procedure_test

import (
	"encoding/json"
	"testing"

	"sbox/domain/procedure"
)

// A call is worked out or refused, and never both.
func FuzzCall(f *testing.F) {
	k := kit(f, declared...)
	f.Add("force(mass=3 kg, acceleration=2 m/s^2); arithmetic(expression=$0 * (2 + 1)^0.5)")
	for _, r := range development(f)[:100] {
		if w := k.Work(r.Question, open); w != nil {
			f.Add(w.Chain)
		}
	}
	f.Fuzz(func(t *testing.T, chain string) {
		w := k.Call(chain, open)
		if _, err := json.Marshal(w); err != nil || w != nil && (w.Refusal == nil) == (w.Result().Text == "") {
			t.Fatalf("it gives %+v: %v", w, err)
		}
	})
}

// A formula that is valid can be called.
func FuzzFormula(f *testing.F) {
	f.Add("0.5 * x^2 / sqrt(4)", "m/s", "m^2/s^2", "x=3 km/h")
	f.Add("exp(ln(x)) - 2x", "", "1", "y=-2")
	f.Fuzz(func(t *testing.T, expression, in, out, inputs string) {
		formula := procedure.Formula{
			Name: "made", Lesson: "l", Expression: expression, Inputs: []procedure.Variable{{Name: "x", Unit: in}}, Output: procedure.Variable{Name: "y", Unit: out},
		}
		if formula.Validate() != nil {
			return
		}
		w := kit(t, formula).Call("made(x=1 "+in+"); made("+inputs+")", open)
		if _, err := json.Marshal(w); err != nil || w == nil || (w.Refusal == nil) == (w.Result().Text == "") {
			t.Fatalf("it gives %+v: %v", w, err)
		}
	})
}
