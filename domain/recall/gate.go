package recall

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// fit returns zero if a fact does not answer a question, and otherwise the number
// of the question's words that it accounts for. It goes by words alone and errs
// towards zero: a refusal costs less than a confident answer to another question.
func fit(f fact.Fact, question string) int {
	asked := words.Of(question)
	if len(asked) > 0 && slices.Equal(asked, words.Of(f.Question)) {
		return len(asked) + 1
	}
	if opening, _ := f.Cloze(); opening != "" && quotes(question, opening) {
		return len(words.Of(opening))
	}
	wanted := words.Content(question)
	texts := append([]string{f.Text, f.Subject, f.Relation}, f.Tags...)
	written := words.Of(strings.Join(texts, " "))
	untimed := len(asked) > 0 && asked[0] == "when" && !slices.ContainsFunc(written, words.TellsTime)
	if untimed || nearlyNames(asked, written) || swapsOwner(f, question) {
		return 0
	}
	known := words.Content(texts...)
	covered := len(wanted) > 0 && words.Within(wanted, known)
	if !f.Structured() {
		return len(wanted) * count(covered)
	}

	subject := words.Phrase(f.Subject)
	at := words.Index(asked, subject)
	if at < 0 {
		// A lesson's title can name its subject too.
		titled := slices.ContainsFunc(f.Tags, func(tag string) bool { return words.Within(wanted, words.Content(tag)) })
		return len(wanted) * count(covered && titled)
	}
	relation := words.Content(f.Relation)
	rest := words.Content(slices.Concat(asked[:at], asked[at+len(subject):])...)
	if len(relation) > 0 && words.Within(relation, rest) && !goesBeyond(f, question, known) && !extendsPhrase(f, question, known) {
		return len(subject) + len(relation)
	}
	// A place, a time or a cause is a relation of its own, unless the question names
	// more of the fact than its subject and value.
	if len(relation) > 0 && words.Within(rest, words.Content(f.Value)) && slices.ContainsFunc(asked, words.AsksCircumstance) {
		return 0
	}
	return max(len(wanted), len(subject)) * count(words.Within(wanted, known))
}

// nearlyNames reports whether a word of the question differs from the fact's by a
// final "e". Their stems meet, but "Velmit" is not "Velmite", nor "plan" "plane".
func nearlyNames(asked, written []string) bool {
	return slices.ContainsFunc(asked, func(word string) bool {
		return !words.IsFunction(word) && !slices.Contains(written, word) &&
			(slices.Contains(written, word+"e") || slices.Contains(written, strings.TrimSuffix(word, "e")))
	})
}

// quotes reports whether the question holds a sentence's opening, as a whole.
func quotes(question, opening string) bool {
	before, _, found := strings.Cut(question, opening)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " "))
	return found && !unicode.IsLetter(last) && !unicode.IsDigit(last)
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
