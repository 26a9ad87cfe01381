package procedure

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Target is what a model is trained to write for a problem.
type Target string

// The targets.
const (
	// Answer is the result alone, and Steps is the working that ends in it.
	Answer Target = "answer"
	Steps  Target = "steps"
	// Calls is the chain, for the procedures to run.
	Calls Target = "call"
)

// Targets returns the targets, the default first.
func Targets() []Target { return []Target{Answer, Steps, Calls} }

// A Drill says what rows are made of each problem that was marked correct.
type Drill struct {
	Target Target `json:"target"`
	// Synthetic is how many variants are added to each.
	Synthetic int `json:"synthetic"`
}

// A Problem is a question that was worked out.
type Problem struct {
	Question string `json:"question"`
	Working
}

// Prompt returns the question as a model is asked it. That names the procedures, unless it is
// the model that must.
func (p Problem) Prompt(target Target) string {
	if target == Calls {
		return p.Question
	}
	return "Procedure: " + strings.Join(p.Procedures(), ", ") + ". " + p.Question
}

// Solution returns what a model should write.
func (p Problem) Solution(target Target) string {
	var steps []string
	for _, run := range p.Runs {
		// A formula's own equation is the same in every problem.
		steps = append(steps, run.Steps[max(0, len(run.Steps)-2):]...)
	}
	switch result := p.Result().Text; {
	case target == Calls:
		return p.Chain
	case target != Steps:
		return result
	case !strings.HasSuffix(steps[len(steps)-1], "= "+result):
		steps = append(steps, "answer = "+result)
	}
	return strings.Join(steps, "; ")
}

// A frame has {given} for what is known and {wanted} for what is asked. The held-out ones are in no training row.
var (
	trainedFrames = [][2]string{
		{"Find {wanted}.", "Find {wanted}, if {given}."}, {"Give {wanted}.", "Suppose that {given}. What is {wanted}?"},
		{"Calculate {wanted}.", "Calculate {wanted} when {given}."}, {"State {wanted}, please.", "We know that {given}. State {wanted}."},
	}
	heldOutFrames = [][2]string{
		{"Could you tell me {wanted}?", "Could you tell me {wanted}? Here {given}."}, {"I need to know {wanted}.", "Since {given}, I need to know {wanted}."},
	}
	blank = regexp.MustCompile(`\{\w+\}`)
)

// Reword returns a problem in each of the held-out wordings. There is none for a call that words cannot say.
func (k Kit) Reword(p Problem) (reworded []Problem) {
	for i := range heldOutFrames {
		if question := k.say(p.Working, heldOutFrames[i], i%2 == 1); question != "" {
			reworded = append(reworded, Problem{question, p.Working})
		}
	}
	return reworded
}

// say puts a chain in words, with what is given in order or backward.
func (k Kit) say(w Working, frame [2]string, backward bool) string {
	calls, _ := parseChain(w.Chain) // It has been run.
	var given []string
	for _, c := range calls {
		p, _ := k.find(c.procedure)
		if p.formula == nil && len(calls) == 1 {
			return p.say(c.inputs, frame[0])
		} else if p.formula == nil {
			return ""
		}
		for _, name := range p.Inputs {
			if clause := "the " + spaced(name) + " is " + c.inputs[name]; c.inputs[name] != "" && !strings.Contains(clause, "$") && !slices.Contains(given, clause) {
				given = append(given, clause)
			}
		}
	}
	last, wanted := calls[len(calls)-1].inputs, "the "+spaced(w.Result().Name)
	if last["magnitude"] == "true" {
		wanted = "the magnitude of " + wanted
	}
	if last["unit"] != "" {
		wanted += " in " + last["unit"]
	}
	if backward {
		slices.Reverse(given)
	}
	return strings.NewReplacer("{wanted}", wanted, "{given}", strings.Join(given, " and ")).Replace(frame[1])
}

func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }

// say uses the words that have exactly the inputs.
func (p procedure) say(in inputs, frame string) string {
	for _, words := range p.words {
		blanks := blank.FindAllString(words, -1)
		if len(blanks) == len(in) && !slices.ContainsFunc(blanks, func(b string) bool { return in[strings.Trim(b, "{}")] == "" }) {
			return strings.Replace(frame, "{wanted}", blank.ReplaceAllStringFunc(words, func(b string) string {
				value := in[strings.Trim(b, "{}")]
				return cmp.Or(map[string]string{"yes": "not zero", "no": "zero"}[value], value)
			}), 1)
		}
	}
	return ""
}

// Variant returns a problem like another, with other numbers and perhaps the other outcome: a
// product that is not defined, or something that is not conserved. Its wording is the problem's own
// or a trained one. One chain in four, by its text alone, is reserved: a variant is one of those
// if and only if that is asked for. It reports false if it finds none.
func (k Kit) Variant(p Problem, reserved bool, random *rand.Rand) (Problem, bool) {
	const tries, oneIn = 60, 4
	for range tries {
		v := varier{random, map[string]string{}}
		chain := v.branch(v.vary(p.Chain))
		w := k.run(chain, open)
		isReserved := strings.ContainsAny(chain, "123456789") && crc32.ChecksumIEEE([]byte(chain))%oneIn == 0
		if w.Refusal != nil || isReserved != reserved || chain == p.Chain && reserved {
			continue
		}
		// The question's own words are kept only if the router reads them as the same chain.
		question, frame := v.vary(p.Question), random.IntN(2*len(trainedFrames))
		own := k.Work(question, open)
		if sound := own != nil && own.Chain == chain; frame < len(trainedFrames) || !sound {
			if said := k.say(*w, trainedFrames[frame%len(trainedFrames)], random.IntN(2) == 0); said != "" || !sound {
				question = said
			}
		}
		if question != "" {
			return Problem{question, *w}, true
		}
	}
	return Problem{}, false
}

// A varier gives each number another of its size, and the same one wherever it stands.
type varier struct {
	random *rand.Rand
	chosen map[string]string
}

var (
	// figure matches a date or a number, and first what only looks like one.
	figure  = regexp.MustCompile(`\$\d+|_\d|[sm]\^-?\d|order=\d|\d{4}-\d\d-\d\d|\d+(?:\.\d+)?`)
	inner   = regexp.MustCompile(`x(\d+) \* (\d+)x`)
	spoiled = regexp.MustCompile(`_conserved\((\w+)=.*\)`)
)

func (v varier) vary(text string) string {
	return figure.ReplaceAllStringFunc(text, func(old string) string {
		if v.chosen[old] == "" {
			v.chosen[old] = v.other(old)
		}
		return v.chosen[old]
	})
}

func (v varier) other(old string) string {
	const fewest, decade = 12, 3652
	if date, err := time.Parse(time.DateOnly, old); err == nil {
		return date.AddDate(0, 0, v.random.IntN(2*decade)-decade).Format(time.DateOnly)
	}
	value, err := strconv.ParseFloat(old, 64)
	_, decimals, _ := strings.Cut(old, ".")
	scale := math.Pow10(len(decimals))
	if err != nil || value == 0 || value*scale > 1e9 {
		return old
	}
	return strconv.FormatFloat(float64(2+v.random.IntN(max(fewest, int(2*value*scale))-1))/scale, 'f', len(decimals), 64)
}

// branch takes each outcome of a procedure that has two, half of the time.
func (v varier) branch(chain string) string {
	negative := v.random.IntN(2) == 0
	chain = spoiled.ReplaceAllString(chain, "_conserved(${1}="+verdict("", negative).Text+")")
	if sides := inner.FindStringSubmatch(chain); sides != nil {
		rows := sides[1]
		for negative && rows == sides[1] {
			rows = v.other("9")
		}
		chain = strings.Replace(chain, sides[0], fmt.Sprintf("x%s * %sx", sides[1], rows), 1)
	}
	return chain
}
