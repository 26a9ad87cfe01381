package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

var abbreviations = strings.Fields("mr mrs ms dr prof st mt jr sr vs no fig approx inc ltd co")

// Sentences cuts text into sentences, with their white space folded. In doubt it
// does not cut, since half a sentence may say something false.
func Sentences(text string) []string {
	var sentences []string
	fields := strings.Fields(text)
	start := 0
	for i, field := range fields {
		if i == len(fields)-1 || endsSentence(field) && opensSentence(fields[i+1]) {
			sentences = append(sentences, strings.Join(fields[start:i+1], " "))
			start = i + 1
		}
	}
	return sentences
}

func endsSentence(field string) bool {
	if isPlain(field) {
		return false
	}
	field = strings.TrimRight(field, `"')”’`)
	if strings.HasSuffix(field, "!") || strings.HasSuffix(field, "?") {
		return true
	}
	word, ok := strings.CutSuffix(field, ".")
	first, _ := utf8.DecodeRuneInString(word)
	initial := utf8.RuneCountInString(word) == 1 && (unicode.IsUpper(first) || strings.ContainsRune("cv", first))
	dotted := strings.Contains(word, ".") && unicode.IsLetter(first)
	return ok && !initial && !dotted && !slices.Contains(abbreviations, strings.ToLower(word))
}

func opensSentence(field string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(field, `"'(“‘`))
	return unicode.IsUpper(first)
}
