//go:build real

package evidence

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"sbox/domain/belief"
)

// A stepper is AdaGrad over some weights.
type stepper struct{ weights, squares []float64 }

func newStepper() stepper { return stepper{make([]float64, places), make([]float64, places)} }

func (s stepper) step(m marks, miss, rate, decay float64) {
	for _, place := range m {
		g := miss + decay*s.weights[place]
		s.squares[place] += g * g
		s.weights[place] -= rate * g / math.Sqrt(1+s.squares[place])
	}
}

type sided struct {
	*row
	rivals    []marks
	right     int
	direction marks
}

func fitReader(all []sided) reader {
	topic, favours, opposes := newStepper(), newStepper(), newStepper()
	r, random := reader{topic.weights, favours.weights, opposes.weights}, rand.New(rand.NewPCG(1, 1))
	is := map[bool]float64{true: 1}
	for range 6 {
		for _, i := range random.Perm(len(all)) {
			s := all[i]
			// Only evidence moves a belief, so its side matters most.
			weight := 0.4 + 0.6*is[belief.DefaultRules().Cap(s.Type) > 0.1 || s.Type == belief.NoArgument]
			yes, no := r.chances(s.direction)
			favours.step(s.direction, weight*(yes-is[s.Direction > 0]), 0.07, 0.03)
			opposes.step(s.direction, weight*(no-is[s.Direction < 0]), 0.07, 0.03)
			chances, total := make([]float64, len(s.rivals)), 0.0
			for k, m := range s.rivals {
				chances[k] = math.Exp(m.sum(r.topic))
				total += chances[k]
			}
			for k, m := range s.rivals {
				if miss := chances[k]/total - is[k == s.right]; s.right >= 0 && math.Abs(miss) > 0.005 {
					topic.step(m, miss, 0.15, 0)
				}
			}
		}
	}
	return r
}

// TestTrainSides fits the reader of topics and directions and writes sides.bin. It first measures that with each topic held out.
func TestTrainSides(t *testing.T) {
	if *data == "" {
		t.Skip("it needs -data")
	}
	var all []sided
	for _, r := range ownRows() {
		if r.Topic == "" || !Mentions(r.Text, r.Topic) {
			continue
		}
		s, each := sided{row: r, right: -1, direction: directionMarks(r.Text, r.Topic)}, terms(r.Text)
		for i, span := range candidates(each) {
			s.rivals = append(s.rivals, topicMarks(each, span))
			if s.right < 0 && strings.EqualFold(r.Text[each[span.From].Start:each[span.To-1].End], r.Topic) {
				s.right = i
			}
		}
		all = append(all, s)
	}
	tallies := map[string][2]float64{}
	for fold := range folds {
		r := fitReader(slices.DeleteFunc(slices.Clone(all), func(s sided) bool { return s.fold == fold }))
		for _, s := range all {
			if s.fold != fold {
				continue
			}
			fresh, direction := r.side(s.Text, s.Type, nil), r.direction(s.Text, s.Topic, s.Type)
			for name, yes := range map[string]bool{
				"topic: its words, a part or more": Mentions(fresh.Topic, s.Topic) || Mentions(s.Topic, fresh.Topic), "side: right": direction == s.Direction, "side: opposite": direction*s.Direction < 0,
			} {
				for _, name := range []string{name, name + ", " + string(s.Type)} {
					tallies[name] = [2]float64{tallies[name][0] + map[bool]float64{true: 1}[yes], tallies[name][1] + 1}
				}
			}
		}
	}
	report(t, tallies)
	r := fitReader(all)
	must(0, os.WriteFile("sides.bin", encode(slices.Concat(r.topic, r.favours, r.opposes)), 0o644))
}
