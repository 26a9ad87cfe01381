// Package words compares English text word by word, whatever its letter case,
// punctuation and spacing.
package words

import (
	"slices"
	"strings"
	"unicode"
)

// Split returns text's words as they are written. A possessive "'s" is dropped
// and "n't" becomes "not". A number keeps its minus sign and decimal point, and
// loses its thousands separators. A name keeps a trailing "+" or "#". A sign of
// currency or of comparison is a word.
func Split(text string) []string {
	var all []string
	for field := range strings.FieldsSeq(text) {
		all = appendWords(all, field)
	}
	return all
}

// appendWords appends the words of a text that has no spaces.
func appendWords(all []string, text string) []string {
	if letters := strings.TrimRight(text, ".,"); isPlain(letters) {
		return append(all, letters)
	}
	var word []rune
	flush := func() {
		if len(word) > 0 {
			all = append(all, uncontract(string(word))...)
			word = word[:0]
		}
	}
	runes := []rune(text)
	for i, r := range runes {
		switch before, after := at(runes, i-1), at(runes, i+1); {
		case inWord(r):
			word = append(word, r)
		case (r == '\'' || r == '’') && unicode.IsLetter(after) && len(word) > 0:
			word = append(word, '\'')
		case r == '.' && unicode.IsDigit(before) && unicode.IsDigit(after):
			word = append(word, r)
		case r == ',' && unicode.IsDigit(before) && opensThousands(runes[i+1:]):
		case (r == '-' || r == '−') && !inWord(before) && unicode.IsDigit(after):
			flush()
			word = append(word, '-')
		case (r == '+' || r == '#') && len(word) > 0 && unicode.IsLetter(word[0]) && !inWord(after):
			word = append(word, r)
		case unicode.Is(unicode.Sc, r) || strings.ContainsRune("<>≤≥", r):
			flush()
			all = append(all, string(r))
		default:
			flush()
		}
	}
	flush()
	return all
}

// isPlain reports whether a text is one word of ASCII letters and digits, as most are.
func isPlain(text string) bool {
	for i := range len(text) {
		if c := text[i]; (c|' ' < 'a' || c|' ' > 'z') && (c < '0' || c > '9') {
			return false
		}
	}
	return text != "" && !strings.EqualFold(text, "cannot")
}

func at(runes []rune, i int) rune {
	if i < 0 || i >= len(runes) {
		return ' '
	}
	return runes[i]
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
}

func opensThousands(rest []rune) bool {
	digit := func(i int) bool { return unicode.IsDigit(at(rest, i)) }
	return digit(0) && digit(1) && digit(2) && !digit(3)
}

func uncontract(word string) []string {
	if strings.EqualFold(word, "cannot") {
		return []string{word[:3], "not"}
	}
	cut := strings.LastIndexByte(word, '\'')
	if cut < 0 {
		return []string{word}
	}
	stem, ending := word[:cut], strings.ToLower(word[cut+1:])
	switch {
	case ending == "s":
		return uncontract(stem)
	case ending == "t" && strings.EqualFold(stem, "can"):
		return []string{stem, "not"}
	case ending == "t" && len(stem) > 1 && strings.ContainsAny(stem[len(stem)-1:], "nN"):
		return append(uncontract(strings.TrimSuffix(stem[:len(stem)-1], "'")), "not")
	}
	return []string{word}
}

// Of returns text's words in lower case.
func Of(text string) []string {
	all := Split(text)
	for i, word := range all {
		all[i] = strings.ToLower(word)
	}
	return all
}

// Phrase returns text's words in lower case, without a leading article.
func Phrase(text string) []string {
	all := Of(text)
	if len(all) > 1 && slices.Contains(articles, all[0]) {
		return all[1:]
	}
	return all
}

// Key returns a text that is equal for two texts with the same [Phrase]. Texts
// with no words at all, such as "+" and "=", are told apart by their signs.
func Key(text string) string {
	if phrase := Phrase(text); len(phrase) > 0 {
		return strings.Join(phrase, " ")
	}
	return strings.TrimSpace(text)
}

// Index returns where phrase first stands in all, or -1. An empty phrase stands
// nowhere.
func Index(all, phrase []string) int {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(all); i++ {
		if slices.Equal(all[i:i+len(phrase)], phrase) {
			return i
		}
	}
	return -1
}

// Contains reports whether phrase stands in all.
func Contains(all, phrase []string) bool {
	return Index(all, phrase) >= 0
}
