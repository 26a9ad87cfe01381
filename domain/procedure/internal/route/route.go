// Package route reads a question in ordinary words as a chain of calls.
//
// It would rather refuse than guess. Every number in a question must find a part in the call or
// be plainly beside the point, and a word that would make the formula wrong stops it.
package route

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/procedure/internal/doubt"
	"sbox/domain/procedure/internal/token"
	"sbox/domain/procedure/internal/unit"
)

// A Formula is what the router needs to know of one.
type Formula struct {
	Name      string
	Variables []Variable
	// About, unless it is empty, has phrases of which a question must have one.
	About []string
	// Declared is true of a user's.
	Declared bool
}

// A Variable is one of a formula's. Formulas that have one of the same name and dimension can be chained.
type Variable struct {
	Name      string
	Dimension unit.Dimension
	Names     []string
	// Optional is true if it has a default.
	Optional bool
}

// A reader returns the chain that a question means, or why it cannot tell. It returns neither
// if the question is not of its kind.
type reader func(token.Line) (string, error)

const longestQuestion = 2000

// Read returns each chain that a question may mean. With none, the error says why, and is nil if
// the question asks for no calculation.
func Read(question string, formulas []Formula) (readings []string, _ error) {
	if len(question) > longestQuestion {
		return nil, nil
	}
	l := token.Read(tidy(question))
	// These know their own by a word or a date, and no other may then take it.
	for _, read := range []reader{readCalculus, readMatrices, readDates, readConserved} {
		if chain, err := read(l); chain != "" || err != nil {
			return only(chain, err)
		}
	}
	readings, refusal := readQuantities(l, formulas)
	if len(readings) > 0 {
		return readings, nil
	}
	for _, read := range []reader{readEquation, readPercentage, readConversion, readArithmetic} {
		chain, err := read(l)
		if chain != "" {
			return only(chain, err)
		} else if refusal == nil {
			refusal = err
		}
	}
	if refusal == nil && slices.ContainsFunc(l, func(t token.Token) bool { return t.Number() && !t.Spelled }) && l.Has(calculate) {
		refusal = doubt.Unsupported.Because("no procedure fits the question")
	}
	return nil, refusal
}

func only(chain string, err error) ([]string, error) {
	if err != nil {
		return nil, err
	}
	return []string{chain}, nil
}

// furniture has numbers that belong to the page and not to the problem: labels, marks, requests to
// round, and the formula to use.
var furniture = regexp.MustCompile(`(?i)^\s*(?:\d{1,2}\s?\([a-z]\)|\(?[a-z]\)|\d{1,2}[.)])\s|[\[(]\d{1,2} (?:marks?|points?|pts)[\])]|[.?]\s*\[\d{1,2}\]\s*$|` +
	`\b(?:q|question|exercise|problem|chapter|section|page|part|item|task|grade|algebra|physics|calc|quiz|round|worksheet|lab|paper) ?#?\d{1,3}[a-z]?\s*(?:[:,)]|\.\s|of my|on my|worksheet|homework|hw|asks|says)|` +
	`\byear \d{1,2}\b|\b\d{1,2}(?:st|nd|rd|th) grader?\b|\b\d{1,2}[- ]years?[- ]old\b|` +
	`\b(?:rounded |correct |accurate )?(?:to|in|with) (?:\d|one|two|three|four|five|six) ?(?:decimal places?|decimals?|d\.?p\b\.?|significant (?:figures?|digits?)|sig(?:\.|nificant)? ?figs?|s\.?f\b\.?)|` +
	`\b(?:f|ke|ek|e|v|p|pe)\s*=\s*(?:m\s*[*×·]?\s*[av]\b|mgh\b|u\s*\+\s*at\b|(?:½|\(?1/2\)?|0\.5)\s*\*?\s*m\s*\*?\s*v(?:²|\^2)|mv(?:²|\^2)\s*/\s*2)|\bone[- ]dimension(?:al)?\b|\b1-?d\b|` +
	`\b\d{1,2} marks\b:|(?:worth|carrying) \d{1,2} marks|, (?:and )?not (?:the|its) (?:momentum|kinetic energy|derivative|integral|force|speed|mass)\b`)

var texFraction = regexp.MustCompile(`\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}`)

func tidy(question string) string {
	question = strings.NewReplacer(`\int`, "∫", `\sqrt`, "sqrt", `\left`, "", `\right`, "", `\,`, " ", `\(`, " ", `\)`, " ").Replace(question)
	question = texFraction.ReplaceAllStringFunc(question, func(fraction string) string {
		parts := texFraction.FindStringSubmatch(fraction)
		if strings.Trim(parts[1]+parts[2], "0123456789dxyt") == "" {
			return " " + parts[1] + "/" + parts[2] + " "
		}
		return "((" + parts[1] + ")/(" + parts[2] + "))"
	})
	return furniture.ReplaceAllString(question, " , ")
}

// Phrases that several readers use.
const (
	calculate = "calculat*|calc|comput*|evaluat*|work out|working out|solve|solving|simplif*|convert*"
	// asking opens a request.
	asking = calculate + "|what|whats|which|how|find|determine|obtain|give|state|tell|need|want|wants|know|get|figure out|express|write|estimate|" +
		"deduce|asks|asked|wondering|looking for|report|predict|finding|derive|gimme|you do|u do|show|check|supply"
	fullStop  = ".|?|!|;"
	pause     = fullStop + "|,|:"
	operators = "+|^|×|÷|*|<|>|≤|≥|≠|√|%|∛"
	negation  = "no|not|without|ignor*|neglect*|disregard*|free of|absence of|nor|neither|never|nothing|isn't|aren't|doesn't|don't|isnt|doesnt|forget|skip"
	// unsure marks a question that doubts its own terms.
	unsure = "either|whichever|or maybe|or possibly|or perhaps|or was it|or is it|or it might|somewhere between|can't remember|cant remember|not stated|isn't stated|" +
		"dunno|wasn't told|not told|not sure which|not sure if|not sure whether|don't know which|don't know if|don't know whether|dont know which|dont know if|" +
		"whether they|forgot which|forgot whether|forget which|forget in which|one way or|forgotten|same or|may have|might have|may be|might be|could be #|" +
		"unrecorded|unspecified|doesn't say|didn't say"
)

// write returns a call. Inputs are names and values in turn, and an empty value is left out.
func write(procedure string, inputs ...string) string {
	var given []string
	for pair := range slices.Chunk(inputs, 2) {
		if pair[1] != "" {
			given = append(given, pair[0]+"="+pair[1])
		}
	}
	return procedure + "(" + strings.Join(given, ", ") + ")"
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func either[T any](condition bool, so, not T) T {
	if condition {
		return so
	}
	return not
}

// barred refuses a question that has one of some phrases.
func barred(l token.Line, phrases string) error {
	if l.Has(unsure) {
		return doubt.Ambiguous.Because("%q leaves the question open", l.Quote(unsure))
	} else if l.Has(phrases) {
		return doubt.Unsupported.Because("no procedure deals with %q", l.Quote(phrases))
	}
	return nil
}

// counts reports whether the token at i is a number that a calculation must not pass over. In
// "this one", it is not.
func counts(l token.Line, i int) bool {
	t := l.At(i)
	return t.Number() && (!t.Spelled || t.Text != "1" && (t.Text != "2" || l.At(i+1).Number() || !l.After(i, "the|these|those|my|of|.|,|:") && i > 0))
}

// stray refuses what is left of a question if it has a number that counts.
func stray(rest token.Line) error {
	for i, t := range rest {
		if counts(rest, i) && !labels(rest, i) {
			return doubt.Ambiguous.Because("it is not clear what part %s plays", t.Raw)
		}
	}
	return nil
}

// labels reports whether the number at i names something, as in "page 12", "aged 23" and "built in 1998".
func labels(l token.Line, i int) bool {
	n, whole := l.At(i).Whole()
	isYear := n >= 1500 && n <= 2100 && !l[i].Spelled && len(l[i].Raw) == 4 && l.After(i, "in|from|since|my|our") && !l.Is(i+1, "to")
	return whole && !l.Is(i+1, operators+"|-|/|=") &&
		(isYear || l.After(i, "aged|age|page|exercise|question|problem|item|chapter|number|no .|lane|bay|route|platform|room|floor|"+
			"invoice|order|flight|bus|model|week|unit|lesson|serves|line|round|stage|test|trial|run|sheet|figure|table|step|level|gate|site") &&
			!l.After(i, "the number|a number|of order|has order|what number"))
}

// tallies reports whether the number at i counts things, as in "12 parcels", and multiplies nothing.
func tallies(l token.Line, i int) bool {
	_, whole := l.At(i).Whole()
	next := l.At(i + 1)
	return whole && next.Word() && len(next.Text) > 3 &&
		!l.Is(i+1, "times|from|with|when|then|than|more|less|after|before|over|under|what|that|this|into|while|plus|minus|rows|columns") &&
		!l.Has("each|apiece|identical|equal|both|per one|every one")
}

// chatter reports whether the token at i is a number in words that counts something well before a
// stretch, as in "I have tried three times".
func chatter(l token.Line, i, from int) bool {
	return l[i].Spelled && !l.At(i+1).Number() && from-i > 5
}

// blank returns the line with a comma in the place of a stretch.
func blank(l token.Line, from, to int) token.Line {
	return slices.Concat(l.Cut(0, from), token.Line{{Text: ",", Raw: ","}}, l.Cut(to, len(l)))
}

// denied reports whether the phrase from i to end is said not to apply, as in "no friction or
// drag" and "friction is negligible".
func denied(l token.Line, i, end int) bool {
	const reach = 7
	from, to := l.Around(i, pause+"|but|although|while|(|)")
	return l.Cut(max(from, i-reach), i).Has(negation+"|negligible") || l.After(i, "0|0 net|0 total") || l.Is(end, "free|less") ||
		l.Cut(end, min(to, end+reach)).Has("negligible|ignor*|neglect*|absent|is 0|are 0|be 0|to 0|aside|no work|0 work|doesn't matter|is not a factor|cancel*")
}

// asserted returns the first of some phrases that is not denied, or "".
func asserted(l token.Line, phrases string) string {
	for i := 0; i < len(l); i++ {
		if n := l.Match(i, phrases); n > 0 && !denied(l, i, i+n) {
			return l[i : i+n].String()
		} else if n > 0 {
			i += n - 1
		}
	}
	return ""
}

func provided(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}
