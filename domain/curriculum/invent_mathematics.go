package curriculum

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/life"
)

// A concept of mathematics gives a problem for each of some operands.
type concept struct {
	id, summary, needs string
	size               Size
	stage              life.Stage
	// wordings has three phrases to practise, one to test and one to hold out, between bars.
	wordings string
	operands [][2]int
	// pose returns the problem's parts, and last its answer.
	pose func(a, b int) []any
}

// upTo returns single operands from 1.
func upTo(n int) (operands [][2]int) {
	for a := 1; a <= n; a++ {
		operands = append(operands, [2]int{a, a})
	}
	return operands
}

// pairs returns two different operands from 1, each pair once in either order, so that no
// problem that is held out is a practised one turned round.
func pairs(n int) (operands [][2]int) {
	for a := 2; a <= n; a++ {
		for b := 1; b < a; b++ {
			if (a+b/2)%2 == 0 {
				operands = append(operands, [2]int{a, b})
			} else {
				operands = append(operands, [2]int{b, a})
			}
		}
	}
	return operands
}

// three returns numbers in which the largest may stand anywhere, and then one picked from them.
func three(pick func([]int) int) func(a, b int) []any {
	return func(a, b int) []any {
		n := []int{2 * a, 2 * b, 1 + 2*(a*b%10)}
		return []any{n[a%3], n[(a+1)%3], n[(a+2)%3], pick(n)}
	}
}

var concepts = []concept{
	{"successor", "The successor of a number is one more than it.", "", Small, life.Childhood,
		"the number after {1}|one more than {1}|the successor of {1}|the next number up from {1}|the number that follows {1}",
		upTo(40), func(a, _ int) []any { return []any{a, a + 1} }},
	{"predecessor", "The predecessor of a number is one less than it.", "successor", Medium, life.Childhood,
		"the number before {1}|one less than {1}|the predecessor of {1}|the next number down from {1}|the number that precedes {1}",
		upTo(40), func(a, _ int) []any { return []any{a, a - 1} }},
	{"larger", "The larger of two numbers is the one that is reached later in counting.", "", Small, life.Childhood,
		"the larger of {1} and {2}|the bigger of {1} and {2}|the maximum of {1} and {2}|the higher number of {1} and {2}|the greater one among {1} and {2}",
		pairs(10), func(a, b int) []any { return []any{a, b, max(a, b)} }},
	{"smaller", "The smaller of two numbers is the one that is reached sooner in counting.", "larger", Full, life.Childhood,
		"the smaller of {1} and {2}|the lesser of {1} and {2}|the minimum of {1} and {2}|the lower number of {1} and {2}|the least one among {1} and {2}",
		pairs(10), func(a, b int) []any { return []any{a, b, min(a, b)} }},
	{"counting", "To count things, say one number for each, and keep the last.", "successor", Full, life.Childhood,
		"the number of words in {1}|the count of {1}|the length of the list {1}|the total of words in {1}|the size of the list {1}",
		upTo(40), func(a, _ int) []any { return []any{strings.Join(nouns[a:][:1+a%5], ", "), 1 + a%5} }},
	{"parity", "A number is even if it can be halved, and otherwise it is odd.", "successor", Full, life.Childhood,
		"the parity of {1}|{1}, even or odd|{1}, odd or even|the kind of {1}, even or odd|the class of {1}, odd or even",
		upTo(40), func(a, _ int) []any { return []any{a, []string{"even", "odd"}[a%2]} }},
	{"addition", "To add two numbers, count on from the first by the second.", "successor", Medium, life.School,
		"{1} plus {2}|the sum of {1} and {2}|{1} added to {2}|the total of {1} and {2}|{1} increased by {2}",
		pairs(10), func(a, b int) []any { return []any{a, b, a + b} }},
	{"subtraction", "To subtract a number, count back by it.", "addition", Full, life.School,
		"{1} minus {2}|{1} take away {2}|{2} subtracted from {1}|{1} reduced by {2}|{1} decreased by {2}",
		pairs(10), func(a, b int) []any { return []any{a + b, b, a} }},
	{"doubling", "To double a number, add it to itself.", "successor", Small, life.School,
		"double {1}|twice {1}|{1} doubled|two lots of {1}|the number twice as large as {1}",
		upTo(40), func(a, _ int) []any { return []any{a, 2 * a} }},
	{"halving", "Half of a number is what doubles to give it.", "doubling", Full, life.School,
		"half of {1}|{1} halved|one half of {1}|{1} cut in half|the number half as large as {1}",
		upTo(40), func(a, _ int) []any { return []any{2 * a, a} }},
	{"tens", "In a number of two digits, the first counts the tens.", "successor", Full, life.School,
		"the tens digit of {1}|the first digit of {1}|the digit in the tens place of {1}|the left digit of {1}|the leading digit in {1}",
		pairs(9), func(a, b int) []any { return []any{10*a + b, a} }},
	{"ones", "The last digit of a number counts the ones.", "tens", Full, life.School,
		"the ones digit of {1}|the last digit of {1}|the digit in the ones place of {1}|the right digit of {1}|the final digit in {1}",
		pairs(9), func(a, b int) []any { return []any{10*a + b, b} }},
	{"multiplication", "To multiply a number, add it up so many times.", "addition", Full, life.School,
		"{1} times {2}|the product of {1} and {2}|{1} multiplied by {2}|{1} lots of {2}|the result of multiplying {1} with {2}",
		pairs(10), func(a, b int) []any { return []any{a, b, a * b} }},
	{"division", "To divide by a number, find how many times it fits.", "multiplication", Full, life.Adolescence,
		"{1} divided by {2}|the quotient of {1} and {2}|{1} over {2}|{1} shared among {2}|the result of dividing {1} by {2}",
		pairs(10), func(a, b int) []any { return []any{a * b, b, a} }},
	{"rounding", "To round to ten, go up if the last digit is five or more, and otherwise down.", "ones", Full, life.Adolescence,
		"{1} rounded to ten|{1} to the nearest ten|the ten nearest to {1}|the closest ten to {1}|{1} once it is rounded off to tens",
		pairs(9), func(a, b int) []any { return []any{10*a + b, (10*a + b + 5) / 10 * 10} }},
	{"sequences", "A sequence goes on by the same step each time.", "addition", Medium, life.Adolescence,
		"the next term of {1}, {2}, {3}|the number that continues {1}, {2}, {3}|the term after {1}, {2}, {3}|the next number in {1}, {2}, {3}|the fourth term of {1}, {2}, {3}",
		upTo(40), func(a, _ int) []any { step := 1 + a%3; return []any{a, a + step, a + 2*step, a + 3*step} }},
	{"largest", "The largest of several numbers is larger than each of the others.", "larger", Medium, life.Adolescence,
		"the largest of {1}, {2} and {3}|the biggest of {1}, {2} and {3}|the maximum of {1}, {2} and {3}|the highest number of {1}, {2} and {3}|the greatest one among {1}, {2} and {3}",
		pairs(10), three(slices.Max)},
	{"equations", "To find a missing part of a sum, take the known part from the whole.", "subtraction", Full, life.Adulthood,
		"x if x + {1} = {2}|x when {1} + x = {2}|the missing number in _ + {1} = {2}|the solution of x + {1} = {2}|the number that gives {2} when {1} is added",
		pairs(10), func(a, b int) []any { return []any{b, a + b, a} }},
	{"remainders", "The remainder is what is left once a number has been divided.", "division", Full, life.Adulthood,
		"the remainder of {1} by {2}|{1} modulo {2}|the rest when {1} is divided by {2}|the leftover of {1} divided by {2}|the remainder after dividing {1} by {2}",
		pairs(10), func(a, b int) []any { return []any{10 + a, 1 + b, (10 + a) % (1 + b)} }},
	{"averages", "The average of two numbers is half of their sum.", "halving", Full, life.Adulthood,
		"the average of {1} and {2}|the mean of {1} and {2}|the number midway between {1} and {2}|the middle of {1} and {2}|the point halfway from {1} to {2}",
		pairs(10), func(a, b int) []any { return []any{2 * a, 2 * b, a + b} }},
}

// untaught are the concepts that have no lesson, by the one that is nearest to each.
var untaught = map[string]concept{
	"successor":      {wordings: "two more than {1}", operands: upTo(40), pose: func(a, _ int) []any { return []any{a, a + 2} }},
	"predecessor":    {wordings: "two less than {1}", operands: upTo(40), pose: func(a, _ int) []any { return []any{a + 2, a} }},
	"doubling":       {wordings: "triple {1}", operands: upTo(12), pose: func(a, _ int) []any { return []any{a, 3 * a} }},
	"largest":        {wordings: "the smallest of {1}, {2} and {3}", operands: pairs(10), pose: three(slices.Min)},
	"addition":       {wordings: "the gap between {1} and {2}", operands: pairs(10), pose: func(a, b int) []any { return []any{a, b, max(a-b, b-a)} }},
	"multiplication": {wordings: "the square of {1}", operands: upTo(12), pose: func(a, _ int) []any { return []any{a, a * a} }},
}

// problems are hard in the later half of the operands.
func (c concept) problems() (problems []problem) {
	for i, operands := range c.operands {
		var texts []string
		for _, part := range c.pose(operands[0], operands[1]) {
			texts = append(texts, fmt.Sprint(part))
		}
		problems = append(problems, problem{parts: texts[:len(texts)-1], answer: texts[len(texts)-1], hard: 2*i >= len(c.operands)})
	}
	return problems
}

func (w *inventor) mathematics() {
	const practised = 24
	for _, c := range concepts {
		if !c.size.within(w.size) {
			continue
		}
		asking := wordings{"What is %s?", "Give %s.", "Find %s.", "Can you work out %s?", "Tell me %s."}
		for i, phrase := range strings.Split(c.wordings, "|") {
			asking[i] = fmt.Sprintf(asking[i], phrase)
		}
		near := untaught[c.id]
		w.add(Lesson{ID: c.id, Summary: c.summary, Prerequisites: strings.Fields(c.needs), Tasks: slices.Concat(
			asking.tasks(w.split(c.id, c.problems(), practised, Composition)), w.aside(Concept, "What is "+near.wordings+"?", near.problems()),
		)}, "mathematics", c.stage)
	}
	var routes []problem
	for from := 3; from <= 14; from++ {
		for i, to := range []int{from + 2, 2*from + 1, 2*from + 2, 4 * from} {
			steps := []string{"add", "double"}
			routes = append(routes, problem{parts: []string{fmt.Sprint(from), fmt.Sprint(to)}, answer: steps[i%2] + " then " + steps[i/2]})
		}
	}
	asking := wordings{
		"Which two steps take {1} to {2}?", "Plan two steps from {1} to {2}.", "How do you get from {1} to {2} in two steps?",
		"Can you find two steps that turn {1} into {2}?", "Starting at {1}, what two moves reach {2}?",
	}
	w.add(Lesson{
		ID: "routes", Summary: "A route between numbers has two steps, each of which is to add one or to double.", Prerequisites: []string{"doubling"},
		Tasks: asking.tasks(w.split("routes", routes, practised, Planning)),
	}, "mathematics", life.Adulthood)
}
