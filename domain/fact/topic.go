package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

var (
	// attributes are nouns whose one value may be an adjective or a common word.
	attributes = words.NewSet(`address age code color colour condition flavor flavour gender height job kind length level mood
		name nationality occupation password price priority profession rating religion scent shape size smell speed state
		status taste temperature texture title type username version weight`)
	// shared are nouns for what one subject often has several of.
	shared = words.NewSet(`alias allergy ally aunt brother child classmate client coauthor colleague cofounder cousin
		customer daughter dependency employee example feature friend grandchild granddaughter grandson hobby ingredient
		interest member neighbor neighbour nephew niece part pet sibling sister skill son student symptom teammate uncle use`)
	// states are verbs for where or how something stands, which a change replaces. Each
	// row has ways of saying one thing.
	states = func() map[string]string {
		table := map[string]string{}
		for _, row := range []string{
			"lives in|live in|resides in|moved to|has moved to|have moved to",
			"is in|is at|is on|are in|are at|are on|is located in|is located at|is situated in|is based in|is headquartered in",
			"works at|work at|works for|work for|is employed by|is employed at", "works as|work as", "reports to|report to",
			"was born in|was born at|was born on", "died in|died at|died on", "is married to|am married to",
			"is called|is named", "belongs to|is owned by", "is due on|is due", "expires on|expires in", "is set to",
			"was founded in|was established in", "was built in", "is scheduled for", "starts on|begins on", "ends on",
		} {
			forms := strings.Split(row, "|")
			for _, form := range forms {
				table[form] = forms[0]
			}
		}
		return table
	}()
)

// SubjectKey opens the topic of each fact about a subject.
func SubjectKey(subject string) string {
	return digest(words.Fold(words.Key(strings.ReplaceAll(subject, " & ", " and "))))
}

// Topic is equal for facts of which only one can be active. Those are the facts with one
// subject and a relation that has one value at a time, and otherwise those that say
// the same thing.
func (f Fact) Topic() string {
	if f.Filed != "" {
		return f.Filed
	}
	if !f.Structured() {
		return SubjectKey(f.Subject) + digest(wording(f.Statement()))
	}
	relation, single := f.slot()
	if !single || f.Multiple {
		relation += "\x00" + valueKey(f.Value)
	}
	return SubjectKey(f.Subject) + digest(relation)
}

// Same reports whether two facts say the same thing.
func (f Fact) Same(other Fact) bool {
	return f.Topic() == other.Topic() && valueKey(f.Value) == valueKey(other.Value)
}

// Beside reports whether two facts give values of one subject's one relation.
func (f Fact) Beside(other Fact) bool {
	return f.Structured() && other.Structured() && SubjectKey(f.Subject) == SubjectKey(other.Subject) &&
		words.Key(f.Relation) == words.Key(other.Relation)
}

// slot returns a key for the claim's relation, and whether that has one value at a
// time. In doubt it has several, since a wrong guess would supersede a true fact.
func (c Claim) slot() (key string, single bool) {
	key = words.Key(c.Relation)
	if !c.verbal() {
		head := key[strings.LastIndexByte(key, ' ')+1:]
		return strings.ReplaceAll(key, "colour", "color"), !shared[head]
	}
	// A year does not rival a town, nor a length a weight.
	kind := kindOf(c.Value)
	if state, ok := states[key]; ok {
		// A place lies in its country and in its continent.
		nests := key == "is in" && kind == name && c.named()
		return state + "\x00" + kind, kind != "" && !nests
	}
	if key == "is" || key == "are" {
		return key + "\x00" + kind, c.identifies(kind)
	}
	past := slices.ContainsFunc(words.Of(key), func(word string) bool { return words.IsPast(word) || word == "was" || word == "were" || word == "had" })
	return key + "\x00" + kind, strings.HasPrefix(kind, quantity) && !past
}

func (c Claim) named() bool {
	tokens := words.Tokens(c.Subject)
	return len(tokens) > 0 && tokens[len(tokens)-1].Capital
}

// identifies reports whether "S is V" says who or what S is: "My dentist is Pell".
func (c Claim) identifies(kind string) bool {
	tokens := words.Tokens(c.Subject)
	if len(tokens) == 0 {
		return false
	}
	head, value := tokens[len(tokens)-1], strings.ToLower(c.Value)
	favorite := slices.ContainsFunc(tokens, func(t words.Token) bool { return t.Word == "favorite" || t.Word == "favourite" })
	people := len(value) > len("Adrian") && (strings.HasSuffix(value, "ish") || strings.HasSuffix(value, "ese") || strings.HasSuffix(value, "ian"))
	if kind == name {
		return !c.named() && !shared[head.Word] && !people
	}
	return kind != "" || !head.Named() && (favorite || attributes[head.Word])
}

const name, date, quantity = "name", "date", "quantity "

// kindOf tells a name, a date, and a quantity in some unit. Other values are of no kind.
func kindOf(value string) string {
	tokens := words.Tokens("x " + value)[1:]
	for len(tokens) > 1 && (words.IsArticle(tokens[0].Word) || slices.Contains([]string{"about", "around", "roughly"}, tokens[0].Word)) {
		tokens = tokens[1:]
	}
	all := words.Spelled(tokens)
	calendar := func(word string) bool { return words.IsNumber(word) || words.NamesDay(word) }
	switch {
	case len(all) == 0:
		return ""
	case !slices.ContainsFunc(all, func(word string) bool { return !calendar(word) }) &&
		(slices.ContainsFunc(all, words.NamesDay) || words.IsYear(all[0])):
		return date
	case slices.ContainsFunc(all[:min(2, len(all))], words.IsNumber) && !tokens[0].Capital:
		return quantity + strings.Join(words.Content(slices.DeleteFunc(all, words.IsNumber)...), " ")
	case tokens[len(tokens)-1].Named() && (tokens[0].Named() || slices.Contains(all, "of")):
		return name
	}
	return ""
}

// valueKey keeps a value's signs, so that "< 5" is not "> 5" nor "A-" "A".
func valueKey(value string) string {
	fields := strings.Fields(words.Fold(strings.ToLower(strings.TrimRight(value, ". "))))
	if len(fields) > 1 && words.IsArticle(fields[0]) {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}

// wording is equal for sentences that differ only in case, accents, commas, "the" and
// words such as "really". Signs are kept, because "x > y" does not repeat "x < y".
func wording(sentence string) string {
	fields := strings.Fields(words.Fold(strings.ToLower(strings.TrimRight(sentence, ".!"))))
	for i, field := range fields {
		fields[i] = strings.TrimSuffix(field, ",")
	}
	return strings.Join(slices.DeleteFunc(fields, func(word string) bool { return word == "the" || words.IsFiller(word) }), " ")
}

// Concepts returns what the fact names beside its subject: its lesson's title and concepts,
// and its value if that is a name.
func (f Fact) Concepts() []string {
	concepts := slices.Clone(f.Tags)
	if name := f.Bridge(); name != "" {
		concepts = append(concepts, name)
	}
	subject := words.Key(f.Subject)
	return slices.DeleteFunc(concepts, func(concept string) bool { return words.Key(concept) == subject })
}

// Bridge returns the one name in the claim's value, through which another fact may be
// reached: "Oslo" for "the city of Oslo".
func (c Claim) Bridge() string {
	text := "x " + c.Value
	tokens := words.Tokens(text)
	names := slices.DeleteFunc(words.Names(tokens), func(r words.Range) bool { return !tokens[r.From].Capital || words.NamesDay(tokens[r.From].Word) })
	if len(names) != 1 || tokens[names[0].To-1].Owner {
		return ""
	}
	return words.Span(text, names[0].Of(tokens))
}
