package fact

import (
	"cmp"
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/internal/words"
)

// A Wording is one of three sets of question templates, which share none.
type Wording string

// The wordings. Tune on Development, so that HeldOut stays a fair test.
const (
	Trained     Wording = "trained"
	Development Wording = "development"
	HeldOut     Wording = "held_out"
)

// nounTemplates ask about a relation such as "color". Results depend on every
// template, and on its set.
var nounTemplates = map[Wording][]string{
	Trained: {
		"What is the {relation} of {subject}?",
		"What is {subject}'s {relation}?",
		"Which {relation} does {subject} have?",
		"Name the {relation} of {subject}.",
		"{subject} has which {relation}?",
		"Do you know the {relation} of {subject}?",
		"Give the {relation} for {subject}.",
		"About {subject}: what is its {relation}?",
		"I am asking about {subject}. What {relation} is it known for?",
		"State {subject}'s {relation}, please.",
	},
	Development: {
		"Can you recall which {relation} belongs to {subject}?",
		"For {subject}, the {relation} would be what?",
	},
	HeldOut: {
		"Tell me what {relation} goes with {subject}.",
		"If someone asked for {subject}'s {relation}, what would you say?",
		"Regarding {subject}, which {relation} is on record?",
	},
}

// verbTemplates ask about a relation such as "is made of".
var verbTemplates = map[Wording][]string{
	Trained: {
		"{subject} {relation} what?",
		"Complete this: {subject} {relation} ...",
		"Name what {subject} {relation}.",
		"Do you know what {subject} {relation}?",
		"About {object}: {it} {relation} what?",
		"State what {subject} {relation}, please.",
	},
	Development: {
		"Can you recall what {subject} {relation}?",
		"Finish the sentence: {subject} {relation} ...",
	},
	HeldOut: {
		"Tell me what {subject} {relation}.",
		"If someone asked what {subject} {relation}, what would you say?",
		"Regarding {object}, what is it that {it} {relation}?",
	},
}

// clozeTemplates ask for the end of a sentence whose structure is not known.
var clozeTemplates = map[Wording][]string{
	Trained: {
		"Complete this: {opening}",
		"Fill in the rest: {opening}",
		"{opening} what comes next?",
		"Go on from here, please: {opening}",
	},
	Development: {
		"Finish the sentence: {opening}",
	},
	HeldOut: {
		"How does this statement end? {opening}",
		"Some words are missing from \"{opening}\". Which ones?",
	},
}

// Ask returns the ways of asking about the fact in a wording, and their answer.
// It returns none for a sentence that has neither a claim nor a [Fact.Cloze].
func (f Fact) Ask(wording Wording) (questions []string, answer string) {
	if f.claims() {
		templates := nounTemplates[wording]
		if f.verbal() {
			templates = verbTemplates[wording]
		}
		for _, template := range templates {
			questions = append(questions, f.fill(template))
		}
		return questions, f.Value
	}
	opening, ending := f.Cloze()
	if ending == "" {
		return nil, ""
	}
	for _, template := range clozeTemplates[wording] {
		questions = append(questions, strings.Replace(template, "{opening}", opening, 1))
	}
	return questions, ending
}

// AskBack returns the ways of asking for the fact's [Fact.Name] by the rest of it, and that name.
func (f Fact) AskBack(wording Wording) (questions []string, answer string) {
	statement := f.Statement()
	if f.claims() {
		statement = f.Sentence()
	}
	gap, ok := f.Rename(statement, "X")
	if _, value := f.Ask(Trained); !ok || value == "" {
		return nil, ""
	}
	return f.fillAll(reverseTemplates[wording], map[string]string{"gap": gap}), f.Name()
}

// reverseTemplates ask for the name that stands as X in a statement.
var reverseTemplates = map[Wording][]string{
	Trained:     {"{gap} What is X?", "Name X. {gap}", "Of what is this true? {gap}", "{gap} Which name fits?"},
	Development: {"Can you recall the X here? {gap}"},
	HeldOut:     {"Tell me what X stands for: {gap}", "If someone said \"{gap}\", what would X be?"},
}

// claims reports whether the fact can be asked about by its relation. "Tarnick has
// what?" could be answered by any number of facts.
func (f Fact) claims() bool { return f.Structured() && !words.IsAuxiliary(f.Relation) }

// Cloze cuts a statement before its last phrase, and marks the gap with "...".
// Both parts are empty if either would carry no meaning.
func (f Fact) Cloze() (opening, ending string) {
	const longestEnding = 4
	if f.Opening != "" {
		return f.Opening + " ...", f.Value
	}
	fields := strings.Fields(strings.TrimRight(f.Statement(), ".!"))
	cut := len(fields)
	for cut > 0 && len(words.Content(fields[cut-1])) > 0 {
		cut--
	}
	if cut == 0 || len(fields)-cut > longestEnding || len(words.Content(fields[:cut]...)) == 0 {
		cut = len(fields) - 1
	}
	if named := nameAfterCopula(fields); named > 0 {
		cut = named
	}
	if cut < 1 || strings.HasSuffix(f.Text, "?") ||
		len(words.Content(fields[:cut]...)) == 0 || len(words.Content(fields[cut:]...)) == 0 {
		return "", ""
	}
	return strings.Join(fields[:cut], " ") + " ...", strings.Join(fields[cut:], " ")
}

// nameAfterCopula returns where the name begins in "… is Bank of Oda", or 0.
func nameAfterCopula(fields []string) int {
	for i := len(fields) - 2; i > 0; i-- {
		if copulas[fields[i]] {
			if tokens := words.Tokens(strings.Join(fields[i:], " ")); len(tokens) > 1 && tokens[1].Named() && words.NameEnd(tokens, 1) == len(tokens) {
				return i + 1
			}
			break
		}
	}
	return 0
}

// Sentence states the claim.
func (c Claim) Sentence() string {
	template := "The {relation} of {subject} is {value}"
	if c.verbal() {
		template = "{subject} {relation} {value}"
	}
	return capitalized(strings.TrimSuffix(c.fill(template), ".")) + "."
}

// fill puts the claim in a template, after its setting. A subject that was read from a sentence
// may be a person or a plural, so it is repeated where another would be "it".
func (c Claim) fill(template string) string {
	text, _ := c.fillWith(template, nil)
	return text
}

// fillWith has further parts. It reports whether none that the template uses is empty.
func (c Claim) fillWith(template string, more map[string]string) (_ string, whole bool) {
	relation := strings.TrimPrefix(strings.ReplaceAll(c.Relation, "_", " "), "the ")
	subject, it := c.midSentence(), "it"
	if c.Verb {
		it = subject
	}
	object := cmp.Or(map[string]string{"I": "me", "we": "us"}[subject], subject)
	// A sentence of the fact's own has its setting already.
	if strings.Contains(template, "{opening}") || strings.Contains(template, "{gap}") || strings.Contains(template, "{phrase}") {
		c.Setting = ""
	}
	if c.Setting != "" && !strings.HasPrefix(template, "I ") {
		template = strings.ToLower(template[:1]) + template[1:]
	}
	var text strings.Builder
	if c.Setting != "" {
		text.WriteString(c.Setting + " ")
	}
	parts := map[string]string{"subject": subject, "object": object, "it": it, "relation": relation, "value": c.Value}
	maps.Copy(parts, more)
	for whole = true; template != ""; {
		before, rest, _ := strings.Cut(template, "{")
		part, after, _ := strings.Cut(rest, "}")
		text.WriteString(before)
		text.WriteString(parts[part])
		template, whole = after, whole && (part == "" || parts[part] != "")
	}
	if c.Verb {
		return capitalized(text.String()), whole
	}
	return text.String(), whole
}

// midSentence returns the subject without the capital that it owes to opening a sentence.
func (c Claim) midSentence() string {
	first, rest, _ := strings.Cut(c.Subject, " ")
	next, _ := utf8.DecodeRuneInString(rest)
	lower := strings.ToLower(first)
	common := words.IsDeterminer(lower) || quantifiers[lower]
	if first == "We" && rest == "" || common && rest != "" && first == capitalized(lower) && (!unicode.IsUpper(next) || c.Verb && !quantifiers[lower]) {
		return lower + c.Subject[len(first):]
	}
	return c.Subject
}

// capitalized opens a text with a capital, unless its first word has its own, as "pH" does.
func capitalized(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if !unicode.IsLower(first) || strings.ContainsFunc(firstWord(text), unicode.IsUpper) {
		return text
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// verbal reports whether the relation shows itself to be a verb phrase, by
// starting with an auxiliary or an inflected verb, or ending with a preposition.
func (c Claim) verbal() bool {
	if c.Verb {
		return true
	}
	all := words.Of(c.Relation)
	if len(all) == 0 {
		return false
	}
	first := all[0]
	inflected := words.IsVerb(first) && words.EndsInS(first) || words.IsPast(first)
	return words.IsAuxiliary(first) || words.IsPreposition(all[len(all)-1]) || inflected && len(all) == 1
}
