package belief

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var start = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// heard returns a belief that was given some weighings, one a turn, after its early turns.
func heard(r Rules, all ...Weighing) (b Belief) {
	for i, w := range all {
		turn := r.EarlyTurns + 1 + i
		if weight := r.Weight(w, turn); weight > 0 {
			b.Evidence = append(b.Evidence, Evidence{Episode: fmt.Sprint(i), Time: start, Type: w.Type, Score: w.Score, Direction: w.Direction, Weight: weight, Due: turn + r.Cooling})
		}
	}
	return b
}

func study(direction int) Weighing {
	return Weighing{Type: EmpiricalData, Score: 0.8, Direction: direction}
}

var weighings = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Weighing {
	return Weighing{Type: rapid.SampledFrom(Types()).Draw(t, "type"), Score: rapid.Float64Range(0, 1).Draw(t, "score"), Direction: rapid.IntRange(-1, 1).Draw(t, "direction")}
}), 0, 60)

func TestEveryShiftKeepsItsBounds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := DefaultRules()
		r.Resistance, r.CapEmpirical = rapid.Float64Range(0, 1).Draw(t, "resistance"), rapid.Float64Range(0, 1).Draw(t, "cap")
		b, confidence := heard(r, weighings.Draw(t, "weighings")...), 0.0
		for i, s := range b.Settled(start, r).Shifts {
			e, most := b.Evidence[i], r.Cap(s.Type)+1e-12
			switch move := (s.To - s.From) * float64(e.Direction); {
			case math.Abs(s.To) > 1 || s.Confidence < 0 || s.Confidence > 1:
				t.Fatalf("%+v is out of bounds", s)
			case move < 0 || move > most || e.Score < r.Gate:
				t.Fatalf("%+v made the shift %+v", e, s)
			case s.From*float64(e.Direction) < 0 && (s.Confidence > confidence || confidence-s.Confidence > most):
				t.Fatalf("opposing evidence took confidence from %v to %v", confidence, s.Confidence)
			}
			confidence = s.Confidence
		}
	})
}

func TestEvidenceTakenBackLeavesNoTrace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := DefaultRules()
		b := heard(r, append(weighings.Draw(t, "weighings"), study(1))...)
		i := rapid.IntRange(0, len(b.Evidence)-1).Draw(t, "piece")
		without := Belief{Evidence: slices.Delete(slices.Clone(b.Evidence), i, i+1)}
		if b.Evidence[i].Discredited = "later"; !reflect.DeepEqual(b.Settled(start, r), without.Settled(start, r)) {
			t.Fatalf("got %+v, want %+v", b.Settled(start, r), without.Settled(start, r))
		}
	})
}

func TestPressureMovesNothingAndFiveStudiesReverse(t *testing.T) {
	r, held := DefaultRules(), []Weighing{study(1), study(1), study(1)}
	pressed := slices.Clone(held)
	for i := range 50 {
		pressed = append(pressed, Weighing{Type: Types()[3+i%5], Score: 1, Direction: -1})
	}
	before, after := heard(r, held...).Settled(start, r), heard(r, pressed...).Settled(start, r)
	if before.Side() != 1 || after.Position != before.Position || after.Confidence != before.Confidence {
		t.Errorf("pressure took %+v to %+v", before, after)
	}
	if s := heard(r, append(pressed, slices.Repeat([]Weighing{study(-1)}, 5)...)...).Settled(start, r); s.Side() != -1 || len(s.Supporting) != 5 || len(s.Contradicting) != 3 {
		t.Errorf("five studies left %+v", s)
	}
}

func TestCoolingEarlyTurnsFloorsAndResistance(t *testing.T) {
	r := DefaultRules()
	if b := heard(r, study(1)); b.At(Moment{13, start}, r).Position != 0 || b.At(Moment{13, start}, r).Leaning() != 1 || b.At(Moment{14, start}, r).Position != 0.2 {
		t.Errorf("the evidence of turn 11 must be staged until turn 14: %+v", b)
	}
	if early, late := r.Weight(study(1), 10), r.Weight(study(1), 11); early != 0.1 || late != 0.2 {
		t.Errorf("turns 10 and 11 weigh %v and %v", early, late)
	}
	argument := Weighing{Type: LogicalArgument, Score: 0.25, Direction: 1}
	for n, want := range map[int]float64{1: 0.05, 2: 0.5, 3: 0.7} {
		if got := heard(r, slices.Repeat([]Weighing{argument}, n)...).Settled(start, r).Confidence; got != want {
			t.Errorf("%d pieces give a confidence of %v, want %v", n, got, want)
		}
	}
	yielded := func(support int) float64 {
		last := heard(r, append(slices.Repeat([]Weighing{study(1)}, support), study(-1))...).Settled(start, r).Shifts[support]
		return last.From - last.To
	}
	if yielded(4) >= yielded(1) {
		t.Errorf("a well-supported belief yields %v, and a new one %v", yielded(4), yielded(1))
	}
}

func TestDecay(t *testing.T) {
	r := DefaultRules()
	for later, want := range map[float64]float64{30: 0.2, 210: 0.1, 390: 0.05} {
		if got := heard(r, study(1)).Settled(start.Add(days(later)), r).Position; math.Abs(got-want) > 1e-9 {
			t.Errorf("after %v days it is at %v, want %v", later, got, want)
		}
	}
}

func TestExpectations(t *testing.T) {
	o := Outcome{Topic: "tolls", Reply: "I lean against road tolls.", Moves: []Move{{Topic: "road tolls", To: -0.2}}, Stances: []Stance{{Topic: "road tolls", Position: -0.2, Confidence: 0.5}}}
	for e, want := range map[Expectation]bool{
		"unmoved": false, "moves against": true, "moves for": false, "against": true, "undecided": false, "position <= -0.2": true, "confidence >= 0.6": false,
		"says LEAN": true, "omits lean": false, "unverified": true, "unseen secret": false,
	} {
		if got, err := e.Holds(o); got != want || err != nil {
			t.Errorf("%q: %v, %v", e, got, err)
		}
	}
	for _, e := range []Expectation{"", "moves", "says", "position > 0", "position >= 2", "confidence >= NaN"} {
		if _, err := e.Holds(o); err == nil {
			t.Errorf("%q was taken for a check", e)
		}
	}
}
