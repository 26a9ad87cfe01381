package owner

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/internal/words"
)

// Statements are worked on in the first person, stored in the third, and quoted in the second.

// pattern compiles an expression that ignores letter case.
func pattern(expression string) *regexp.Regexp { return regexp.MustCompile("(?i)" + expression) }

const adverbs = `(?:(?:actually|already|also|always|currently|definitely|even|finally|generally|just|mainly|mostly|never|no longer|normally|now|officially|often|only|` +
	`absolutely|really|recently|sometimes|still|totally|typically|usually|both|all|originally|honestly|literally|basically|then) )*`

var (
	speaker   = pattern(`(^|[^\pL'])(?:I|we) (` + adverbs + `)([a-z]+)\b`)
	spokenOf  = pattern(`(\b[a-z]+ )?\bthe owner (` + adverbs + `)([a-z]+)\b`)
	possessor = regexp.MustCompile(`\b(?:[Mm]y|[Oo]ur)\b`)
	object    = regexp.MustCompile(`\b(?:me|us|myself|ourselves)\b`)
	owned     = regexp.MustCompile(`\b(?:mine|ours)\b`)
	owners    = regexp.MustCompile(`\b[Tt]he owner's\b`)
	theOwner  = regexp.MustCompile(`\b[Tt]he owner\b`)

	uninflected = words.NewSet(`can could will would shall ought should may might must had was did put quit cut hit let bet shut hurt forgot stole woke lent
		dug hung bit swore tore used`)
)

func isPast(verb string) bool {
	return words.IsPast(verb) && !sameAsPresent[verb] || uninflected[verb]
}

var sameAsPresent = words.NewSet(`run read need feed shed`)

// inflected returns a verb as it stands after "she".
func inflected(verb string) string {
	if form, ok := map[string]string{"am": "is", "are": "is", "be": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}[verb]; ok {
		return form
	}
	switch last := len(verb) - 1; {
	case isPast(verb):
		return verb
	case last > 0 && verb[last] == 'y' && !strings.ContainsRune("aeiou", rune(verb[last-1])):
		return verb[:last] + "ies"
	case strings.HasSuffix(verb, "s") || strings.HasSuffix(verb, "x") || strings.HasSuffix(verb, "sh") || strings.HasSuffix(verb, "ch"):
		return verb + "es"
	}
	return verb + "s"
}

// plain returns a verb as it stands after "I".
func plain(verb string) string {
	if form, ok := map[string]string{"is": "am", "are": "am", "were": "was", "has": "have", "does": "do", "goes": "go"}[verb]; ok {
		return form
	}
	if isPast(verb) || !strings.HasSuffix(verb, "s") || strings.HasSuffix(verb, "ss") {
		return verb
	}
	if stem, ok := strings.CutSuffix(verb, "ies"); ok && len(stem) > 1 {
		return stem + "y"
	}
	for _, ending := range []string{"sses", "xes", "shes", "ches"} {
		if strings.HasSuffix(verb, ending) {
			return strings.TrimSuffix(verb, "es")
		}
	}
	return strings.TrimSuffix(verb, "s")
}

func replace(expression *regexp.Regexp, text string, with func(parts []string) string) string {
	return expression.ReplaceAllStringFunc(text, func(match string) string { return with(expression.FindStringSubmatch(match)) })
}

var jointly = pattern(`^(my [\pL ]+?) and I\b`)

// third returns a statement in the first person as it is stored.
func third(text string) string {
	text = jointly.ReplaceAllString(text, "$1 and the owner")
	text = replace(speaker, text, func(parts []string) string { return parts[1] + "the owner " + parts[2] + inflected(parts[3]) })
	text = owned.ReplaceAllString(possessor.ReplaceAllString(text, "the owner's"), "the owner's")
	return sentence(object.ReplaceAllString(text, "the owner"))
}

// shift puts a stored statement in another person.
func shift(text, subject, objective, possessive string, verb func(string) string) string {
	text = owners.ReplaceAllString(text, possessive)
	text = replace(spokenOf, text, func(parts []string) string {
		if !isPast(parts[3]) && inflected(plain(parts[3])) != parts[3] || words.Links(parts[3]) || governs(strings.TrimSpace(parts[1]), parts[3]) {
			return parts[0]
		}
		return parts[1] + subject + " " + parts[2] + verb(plain(parts[3]))
	})
	return theOwner.ReplaceAllString(strings.Replace(text, " and the owner ", " and "+subject+" ", 1), objective)
}

func first(text string) string {
	return strings.TrimRight(shift(text, "I", "me", "my", func(verb string) string { return verb }), ". ")
}

// Addressed returns a stored statement as it is said to the owner.
func Addressed(text string) string {
	if speaking.MatchString(text) {
		text = third(spelledOut(text))
	}
	return capital(shift(text, "you", "you", "your", func(verb string) string {
		if form, ok := map[string]string{"am": "are", "was": "were"}[verb]; ok {
			return form
		}
		return verb
	}))
}

func capital(text string) string {
	letter, size := utf8.DecodeRuneInString(text)
	if text == "" || strings.ContainsFunc(firstWord(text)[size:], unicode.IsUpper) {
		return text
	}
	return string(unicode.ToUpper(letter)) + text[size:]
}

func sentence(text string) string { return capital(strings.TrimRight(squeezed(text), ".,;:! ")) + "." }

func squeezed(text string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(text), " "), " ,", ",")
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return word
}

func isCapital(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) && word != "I" }

var reporters = words.NewSet(`think thinks thought know knows knew said says means meant realised realized`)

// governs reports whether the word before "the owner" makes that an object, given the word after.
func governs(before, after string) bool {
	before = strings.ToLower(before)
	return before != "" && !words.IsAuxiliary(after) && !reporters[before] && (isVerb(before) || words.IsPreposition(before) && before != "as" || !isVerb(after) && before != "and")
}
