package fact

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"sbox/domain/internal/words"
)

// A kind is equal for values that can rival each other. A year does not rival a town, a
// town its country, nor a length a weight.
type kind struct {
	class class
	// unit is what stands around a quantity's number, or what sort of date or place it is.
	unit string
}

type class string

// The classes of value.
const (
	name     class = "name"
	people   class = "people"
	date     class = "date"
	quantity class = "quantity"
)

// bare is the unit of a number that stands alone.
const bare = "#"

// unkind is the kind of any other value.
var unkind kind

func (k kind) String() string { return string(k.class) + " " + k.unit }

func (k kind) counts() bool { return k.class == quantity || k.class == date }

var (
	clockTime = regexp.MustCompile(`^(?i:\d\d?([:.]\d\d)? ?[ap]\.?m\.?|\d\d?:\d\d|noon|midnight|\w+ o['’]clock)$`)
	digitDate = regexp.MustCompile(`^(\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})$`)
)

// valueTokens reads a value as it stands within a sentence, where a capital marks a name.
func valueTokens(value string) []words.Token {
	tokens := words.Tokens(value)
	if len(tokens) > 0 {
		tokens[0].First = false
	}
	return tokens
}

func kindOf(value string) kind {
	tokens := valueTokens(value)
	for len(tokens) > 1 && (tokens[0].Word == "the" || approximations[tokens[0].Word]) {
		value, tokens = strings.TrimSpace(value[min(len(value), strings.IndexByte(value+" ", ' ')):]), tokens[1:]
	}
	switch {
	case len(tokens) == 0 || len(tokens) > 1 && words.IsArticle(tokens[0].Word):
		return unkind
	case len(tokens) <= 3 && clockTime.MatchString(value):
		return kind{date, "clock"}
	case len(tokens) <= 3 && digitDate.MatchString(value):
		return kind{date, "day"}
	case slices.ContainsFunc(tokens, func(t words.Token) bool { return words.NamesDay(t.Word) }) && !words.IsNumber(tokens[0].Word) || isDate(tokens):
		return dateKind(tokens)
	}
	if unit := unitOf(value); unit != "" {
		return kind{quantity, unit}
	}
	return nameKind(tokens)
}

func isDate(tokens []words.Token) bool {
	days := 0
	for _, t := range tokens {
		if words.NamesDay(t.Word) {
			days++
		} else if !words.IsNumber(t.Word) && t.Word != "of" && t.Word != "the" && !timePointers[t.Word] {
			return false
		}
	}
	return days > 0
}

// dateKind keeps a day of the week, a day of the year and a month apart, since one event has
// all three. What happens on Mondays may happen on Fridays too.
func dateKind(tokens []words.Token) kind {
	has := func(test func(string) bool) bool {
		return slices.ContainsFunc(tokens, func(t words.Token) bool { return test(t.Word) })
	}
	switch {
	case !isDate(tokens) || has(func(word string) bool { return strings.HasSuffix(word, "days") || word == "every" }):
		return unkind
	case has(func(word string) bool { return words.IsNumber(word) && !words.IsYear(word) }):
		return kind{date, "day"}
	case has(func(word string) bool { return strings.HasSuffix(word, "day") }):
		return kind{date, "weekday"}
	}
	return kind{date, "month"}
}

// unitOf returns a value with "#" for the number that is its first or second word, or
// nothing if there is none. Later numbers stay, since "5 m at 2 bar" says nothing of 3 bar.
func unitOf(value string) string {
	fields := strings.Fields(strings.ToLower(value))
	for i, field := range fields[:min(2, len(fields))] {
		digits := strings.TrimLeftFunc(field, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
		sign := field[:len(field)-len(digits)]
		digits = strings.TrimLeft(digits, "+-−~")
		after := strings.TrimLeft(digits, "0123456789.,")
		if spelled, _, _ := strings.Cut(field, "-"); after == digits && (ordinals[spelled] || words.IsNumber(spelled) && spelled != "half") {
			after = ""
		} else if after == digits || i == 1 && !unicode.IsLetter([]rune(fields[0])[0]) && len(fields[0]) == 1 && fields[0] != "$" {
			continue
		}
		rest := fields[i+1:]
		for len(rest) > 0 && words.IsNumber(rest[0]) && unicode.IsLetter([]rune(rest[0])[0]) {
			rest = rest[1:]
		}
		if after == "st" || after == "nd" || after == "rd" || after == "th" {
			after = ""
		}
		unit := slices.Concat(fields[:i], []string{sign, bare, after}, rest)
		for j, word := range unit {
			unit[j] = words.Stem(word)
		}
		return strings.Join(slices.DeleteFunc(unit, func(word string) bool { return word == "" }), " ")
	}
	return ""
}

// nameKind tells a value that is one name and nothing more.
func nameKind(tokens []words.Token) kind {
	last := tokens[len(tokens)-1]
	if !tokens[0].Named() && !tokens[0].Capital || !last.Capital && !last.Named() || words.NameEnd(tokens, 0) < len(tokens) && !titled(tokens) {
		return unkind
	}
	whole := strings.Join(words.Spelled(tokens), "_")
	switch {
	case continents[whole]:
		return kind{name, "continent"}
	case lands[whole]:
		return kind{name, "land"}
	case regions[whole]:
		return kind{name, "region"}
	case peoples[whole] || len(tokens) == 1 && len(whole) > len("Adrian") && hasEnding(whole, peopleEndings):
		return kind{class: people}
	case len(tokens) > 1 && venues[last.Word]:
		return kind{name, last.Word}
	}
	return kind{class: name}
}

// titled reports whether all words have capitals, as in "Dr. Pell" or "Smith & Sons".
func titled(tokens []words.Token) bool {
	return !slices.ContainsFunc(tokens, func(t words.Token) bool { return !t.Capital && (t.Word != "and" || t.End-t.Start != len("&")) })
}

// valueKey keeps a value's signs, so that "< 5" is not "> 5" nor "A-" "A". It keeps the case
// of codes and of short units, so that "5 mW" is not "5 MW".
func valueKey(value string) string {
	fields := strings.Fields(strings.TrimRight(value, ". "))
	counted := false
	for i, field := range fields {
		code := strings.ContainsFunc(field, unicode.IsDigit)
		if !code && (!counted || len(field) > len("MW")) {
			fields[i] = words.Fold(strings.ToLower(field))
		}
		counted = code
	}
	if len(fields) > 1 && words.IsArticle(fields[0]) {
		fields = fields[1:]
	}
	return strings.Join(fields, " ")
}
