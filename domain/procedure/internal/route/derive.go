package route

import (
	"fmt"
	"slices"
	"strings"
)

// A relation is a formula whose variables each have a slot.
type relation struct {
	Formula
	slots []slot
}

// relationsOf returns each formula, and one with momentary variables once for each moment.
func (x lexicon) relationsOf(formulas []Formula) (relations []relation) {
	for _, f := range formulas {
		for _, m := range []moment{start, finish} {
			r, timed := relation{Formula: f}, false
			for _, v := range f.Variables {
				s := x.slotOf(v)
				if i := slices.IndexFunc(x, func(c concept) bool { return c.name == s.concept }); i >= 0 && x[i].momentary && s.moment == always {
					s.moment, timed = m, true
				}
				r.slots = append(r.slots, s)
			}
			if timed || m == start {
				relations = append(relations, r)
			}
		}
	}
	return relations
}

// A step solves a relation for one of its variables.
type step struct {
	relation
	solves int
}

func (s step) declared() bool { return s.Declared }

// longestChain bounds how many relations deep the router looks.
const longestChain = 5

// derive returns the fewest rounds of steps that lead from what is known to a goal, in order, or none.
func derive(relations []relation, known map[slot]string, goal slot) []step {
	found := map[slot]step{}
	has := func(s slot) bool { return known[s] != "" || found[s].slots != nil }
	for round := 0; round < longestChain && !has(goal); round++ {
		var fresh []step
		for _, r := range relations {
			var missing []int
			for i, s := range r.slots {
				if !has(s) && (!r.Variables[i].Optional || s == goal) {
					missing = append(missing, i)
				}
			}
			if len(missing) == 1 {
				fresh = append(fresh, step{r, missing[0]})
			}
		}
		for _, s := range fresh {
			if !has(s.slots[s.solves]) {
				found[s.slots[s.solves]] = s
			}
		}
	}
	var steps []step
	var need func(slot)
	need = func(wanted slot) {
		if s, ok := found[wanted]; ok {
			delete(found, wanted)
			for _, input := range s.slots {
				need(input)
			}
			steps = append(steps, s)
		}
	}
	need(goal)
	return steps
}

// chainOf writes steps as calls. The last one gets the options.
func chainOf(steps []step, known map[slot]string, options ...string) string {
	var calls []string
	results := map[slot]string{}
	for i, s := range steps {
		var inputs []string
		for j, v := range s.Variables {
			if j != s.solves {
				inputs = append(inputs, v.Name, known[s.slots[j]]+results[s.slots[j]])
			}
		}
		if i == len(steps)-1 {
			inputs = append(inputs, options...)
		}
		calls, results[s.slots[s.solves]] = append(calls, write(s.Name, inputs...)), fmt.Sprintf("$%d.%s", i, s.Variables[s.solves].Name)
	}
	return strings.Join(calls, "; ")
}

func uses(steps []step, s slot) bool {
	return slices.ContainsFunc(steps, func(st step) bool { return slices.Contains(st.slots, s) })
}

func calls(steps []step, procedures ...string) bool {
	return slices.ContainsFunc(steps, func(s step) bool { return slices.Contains(procedures, s.Name) })
}
