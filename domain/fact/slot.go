package fact

import (
	"strings"

	"sbox/domain/internal/words"
)

// A state is a verb for how something stands, with the class of value that a change
// replaces.
type state struct {
	verb  string
	class class
}

// states has, for each way of saying a state, the first. Verbs are as [inflectionless] gives
// them. Any other verb can have several values at once.
var states = func() map[state]string {
	table := map[state]string{}
	for class, rows := range map[class][]string{
		name: {
			"live in|reside in|is living in|moved to|relocated to", "is in|was moved to", "is at", "is based in|is headquartered in",
			"work at|work for|is working at|is working for|is employed by|is employed at", "report to", "is married to", "is engaged to",
			"is owned by", "is led by|is headed by", "is managed by", "is chaired by", "is coached by", "is assigned to|was reassigned to",
			"was born in", "was born at", "was founded in|was established in", "was built in",
		},
		date: {
			"is|is on|is at|is in|is scheduled for|is planned for|moved to|was moved to|was postponed to|was rescheduled to|was rescheduled for",
			"is due|is due on|is due in|is due by|is due at", "expire on|expire in", "start on|start at|start in|begin on|begin at|begin in",
			"end on|end at|end in", "open at", "close at", "was born on|was born in", "died on|died in",
			"was founded on|was founded in|was established on|was established in",
		},
		quantity: {
			"is|equal|total|stand at|is set to", "is in|is on|moved to|was moved to", "is at", "have", "cost", "weigh", "measure", "earn", "hold", "seat",
			"employ", "last", "boil at", "melt at", "freeze at", "open at", "close at", "start at|begin at", "end at", "default to",
			"expire in", "expire after", "time out after", "is due in", "was born in", "died in", "died at", "was founded in|was established in", "was built in",
		},
	} {
		for _, row := range rows {
			forms := strings.Split(row, "|")
			for _, form := range forms {
				table[state{form, class}] = forms[0]
			}
		}
	}
	return table
}()

// inflectionless returns a verb phrase in one form for every person, with the perfect as
// the past: "lives in" as "live in", "have been moved to" as "was moved to".
func inflectionless(relation string) string {
	first, rest, _ := strings.Cut(relation, " ")
	second, after, _ := strings.Cut(rest, " ")
	switch {
	case first == "am" || first == "are":
		first = "is"
	case first == "were":
		first = "was"
	case (first == "has" || first == "have") && second == "been" && after != "":
		first, rest = "was", after
	case (first == "has" || first == "have") && words.IsPast(second):
		return rest
	case first == "has":
		first = "have"
	case words.EndsInS(first):
		first = strings.TrimSuffix(first, "s")
	}
	return strings.TrimSpace(first + " " + rest)
}

// slot returns a key for the claim's relation, and whether that has one value at a
// time. In doubt it has several, since a wrong guess would supersede a true fact.
func (c Claim) slot() (key string, single bool) {
	key = words.Key(timeless(c.Relation))
	if !c.verbal() {
		n := nounOf(words.Tokens(key))
		key = strings.ReplaceAll(strings.ReplaceAll(key, "colour", "color"), "favourite", "favorite")
		// 100 Celsius does not rival 212 Fahrenheit.
		if measures[n.head] {
			if kind := kindOf(c.Value); kind.class == quantity {
				key += "\x00" + kind.unit
			}
		}
		return key, !n.isShared()
	}
	subject := words.Tokens(c.Subject)
	if len(subject) > 0 && !indefinite(subject) && !ambiguous(subject) {
		if slot := c.state(key, subject); slot != "" {
			return slot, true
		}
	}
	return key, false
}

// state returns a key for the one thing about a subject that the claim gives, or nothing.
func (c Claim) state(relation string, subject []words.Token) string {
	n, kind, verb := nounOf(subject), kindOf(c.Value), inflectionless(relation)
	own := firstPersons[subject[0].Word]
	// A lone capital may be a name's or the sentence's: "Oda", "Status".
	named := subject[len(subject)-1].Capital && !n.isOffice() && (len(subject) > 1 || !n.isAttribute())
	if changes[verb] && n.isAttribute() || own && (verb == "is called" || verb == "is named") {
		verb = "is"
	}
	var single bool
	switch first, listed := states[state{verb, kind.class}]; {
	case verb == "is" && !named && n.isAttribute() && !measures[n.head]:
		value := valueTokens(c.Value)
		kind, single = unkind, !qualified(value) && (n.takesAdjectives() || !describes(value)) && (kind.class != people || n.head != "name")
	case verb == "is" && kind.class == name:
		kind.unit, single = "", !named && !measures[n.head]
	case verb == "is set to" && !kind.counts():
		kind, single = unkind, !strings.Contains(c.Value, " ")
	case kind.class == name && first == "live in":
		// Tigers live in many lands, and a team may move to a tool.
		verb, single = first, own || named && !strings.HasPrefix(relation, "are ") && (verb != relation || !strings.HasSuffix(verb, " in"))
	case kind.class == name && (verb == "is in" || verb == "is at"):
		// A place lies in its county and in its valley, and a person is in a town and in a club.
		single = !named && strings.HasPrefix(relation, "is ") && (!own || len(subject) > 1)
	default:
		verb, single = first, listed
	}
	if !single {
		return ""
	}
	return verb + "\x00" + kind.String()
}

func firstWord(text string) string {
	first, _, _ := strings.Cut(text, " ")
	return first
}
