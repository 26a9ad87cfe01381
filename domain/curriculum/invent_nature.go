package curriculum

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/life"
)

// laws say that a property of a thing decides what it does in some setting. The seed pairs values with outcomes.
var laws = []struct{ id, property, values, setting, outcomes string }{
	{"buoyancy", "texture", "rough smooth sticky", "in water", "floats sinks dissolves"},
	{"heat", "color", "red green blue", "in a flame", "melts burns cracks"},
	{"magnetism", "shape", "round flat pointed", "near a magnet", "turns jumps rests"},
	{"acidity", "smell", "mint smoke honey", "in acid", "fizzes darkens swells"},
	{"seasons", "habitat", "desert forest ocean", "in winter", "sleeps travels hides"},
	{"light", "taste", "sweet sour bitter", "in sunlight", "glows fades shrinks"},
	{"hardness", "grain", "fine coarse mixed", "under a hammer", "bends shatters rings"},
	{"electricity", "origin", "volcano glacier meteor", "in a circuit", "conducts sparks blocks"},
	{"rhythms", "food", "seeds fish leaves", "at night", "sings hunts digs"},
	{"growth", "bark", "thick thin scaly", "in a drought", "wilts blooms spreads"},
}

// science gives each law nine specimens. What three of them do is practised, what four do is
// left to reasoning, and two turn out to have another value.
func (w *inventor) science() {
	const specimens, practised, kept = 9, 3, 7
	for _, law := range laws[:w.share(1, 3, len(laws))] {
		values, outcomes := strings.Fields(law.values), shuffled(w.random(law.id), strings.Fields(law.outcomes))
		var rules []string
		var problems []problem
		for i, value := range values {
			rules = append(rules, fmt.Sprintf("%s if its %s is %s", outcomes[i], law.property, value))
			problems = append(problems, problem{parts: []string{"a thing whose " + law.property + " is " + value, law.setting}, answer: outcomes[i], use: Practice})
		}
		for i, v := range life.Deal(w.random(law.property), len(values), specimens) {
			l := Lesson{ID: numbered(law.id, i), Claim: fact.Claim{Subject: w.name(), Relation: law.property, Value: values[v]}}
			p := problem{parts: []string{l.Subject, law.setting}, answer: outcomes[v], hard: true, needs: []string{l.ID}, use: Practice}
			later := []life.Stage{life.Adolescence, life.Adulthood}[i%2]
			switch {
			case i < practised:
				w.add(l, "science", life.School)
			case i < kept:
				w.add(l, "science", later)
				p.use = Reasoning
			default:
				w.revise(l, "science", life.School, later, values[(v+1)%len(values)])
				continue
			}
			problems = append(problems, p)
		}
		asking := wordings{
			"What does {1} do {2}?", "Say how {1} behaves {2}.", "What happens to {1} {2}?", "Can you predict what {1} does {2}?", "Suppose that {1} is {2}. What follows?",
		}
		summary := fmt.Sprintf("A thing %s %s, %s, and %s.", law.setting, rules[0], rules[1], rules[2])
		w.add(Lesson{ID: law.id, Summary: summary, Tasks: asking.tasks(problems)}, "science", life.School)
	}
}

var (
	occasions = strings.Split("meet an elder|get a gift|enter a house|leave a meal|break a cup|hear a song|win a game|"+
		"see a stranger|borrow a tool|lose a race|pass a grave|finish a job", "|")
	gestures = strings.Fields("bow clap wave kneel smile hum nod stamp point whistle wink salute")
)

// customs adds a social rule for each occasion, and one for several in a row. Three in a row are left to planning.
func (w *inventor) customs() {
	n, gestures := w.share(4, 6, len(occasions)), shuffled(w.random("customs"), gestures)
	asking := wordings{
		"What do you do when you {1}?", "You {1}. What is the custom?", "What is polite when you {1}?", "Can you say how to behave when you {1}?", "Imagine that you {1}. How should you act?",
	}
	row := func(at ...int) (p problem) {
		var told, done []string
		for _, i := range at {
			told, done, p.needs = append(told, occasions[i]), append(done, gestures[i]), append(p.needs, numbered("custom", i))
		}
		p.parts, p.answer = []string{strings.Join(told, " and then ")}, strings.Join(done, " then ")
		return p
	}
	var twos, threes []problem
	for i := range n {
		one := problem{parts: occasions[i : i+1], answer: gestures[i], use: Practice}
		w.add(Lesson{ID: numbered("custom", i), Summary: "When you " + occasions[i] + ", you " + gestures[i] + ".", Tasks: asking.tasks([]problem{one})}, "customs", life.Childhood)
		for j := 1; j < n; j++ {
			twos = append(twos, row(i, (i+j)%n))
		}
		threes = append(threes, row(i, (i+2)%n, (i+1)%n))
	}
	w.add(Lesson{
		ID: "manners", Summary: "When several things happen, follow the custom for each in turn.", Prerequisites: []string{numbered("custom", 0), numbered("custom", 1)},
		Tasks: slices.Concat(asking.tasks(w.split("manners", twos, 30, Planning)), w.aside(Planning, asking[0], threes)),
	}, "customs", life.Adolescence)
}
