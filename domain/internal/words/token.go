package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a word in its place.
type Token struct {
	// Word is in lower case, without accents.
	Word string
	// Start and End bound what stands between spaces around the word, without the
	// punctuation at its ends and any possessive. The parts of "F-35" share them.
	Start, End int
	// Capital is true if the word has a capital letter, and Owner if "'s" follows it.
	Capital, Owner bool
	// First is true where any word would have a capital, and Break after any mark
	// that ends a phrase.
	First, Break bool
}

const (
	opening = `"'“‘«([{*_¿¡`
	closing = `"'”’»)]}*_,;:?!.…`
)

// Tokens returns the words of [Split] in their places, with "&" as "and".
func Tokens(text string) []Token {
	tokens := make([]Token, 0, strings.Count(text, " ")+1)
	var parts []string
	first, broken, quoted, end := true, true, false, 0
	for field := range strings.FieldsSeq(text) {
		start := end + strings.Index(text[end:], field)
		end = start + len(field)
		if isPlain(field) {
			lower := strings.ToLower(field)
			tokens = append(tokens, Token{Word: lower, Start: start, End: end, Capital: lower != field, First: first, Break: broken})
			first, broken = false, false
			continue
		}
		opened := strings.TrimLeft(field, opening)
		core := strings.TrimRight(opened, closing)
		after := opened[len(core):]
		start += len(field) - len(opened)
		quoted = quoted || strings.ContainsAny(field[:len(field)-len(opened)], "'‘")
		core, owner := withoutPossessive(core, after, quoted)
		quoted = quoted && !strings.ContainsAny(after, "'’")
		parts = appendWords(parts[:0], core)
		if core == "&" {
			parts = append(parts, "and")
		}
		broken = broken || len(opened) < len(field)
		for i, part := range parts {
			lower := strings.ToLower(part)
			tokens = append(tokens, Token{
				Word: Fold(lower), Start: start, End: start + len(core), Capital: lower != part,
				Owner: owner && i == len(parts)-1, First: first, Break: broken,
			})
			first, broken = false, false
		}
		first = first || endsSentence(field) || strings.HasSuffix(field, ":")
		broken = first || len(parts) == 0 || strings.Trim(after, ".") != "" && !owner
	}
	return tokens
}

func withoutPossessive(core, after string, quoted bool) (string, bool) {
	for _, mark := range []string{"'", "’"} {
		if stem, ok := strings.CutSuffix(core, mark+"s"); ok {
			return stem, !IsFunction(strings.ToLower(stem))
		}
		if after == mark && !quoted && strings.HasSuffix(core, "s") {
			return core, true
		}
	}
	return core, false
}

// Spelled returns the tokens' words.
func Spelled(tokens []Token) []string {
	all := make([]string, len(tokens))
	for i, token := range tokens {
		all[i] = token.Word
	}
	return all
}

// Span returns the part of a text that some of its tokens cover.
func Span(text string, tokens []Token) string {
	if len(tokens) == 0 {
		return ""
	}
	return text[tokens[0].Start:tokens[len(tokens)-1].End]
}

var plain = func() map[rune]string {
	table := map[rune]string{}
	for letters, accented := range map[string]string{
		"a": "àáâãäåāăąạảấầắ", "c": "çćĉċč", "d": "ďđð", "e": "èéêëēĕėęěẹếềệễ", "g": "ĝğġģ", "h": "ĥħ", "i": "ìíîïĩīĭįıị", "k": "ķ",
		"l": "ĺļľł", "n": "ñńņň", "o": "òóôõöøōŏőơọốồộ", "r": "ŕŗř", "s": "śŝşšș", "t": "ţťț", "u": "ùúûüũūŭůűųưụứ", "w": "ŵ",
		"y": "ýÿŷ", "z": "źżž", "ae": "æ", "oe": "œ", "ss": "ß", "th": "þ",
	} {
		for _, r := range accented {
			table[r] = letters
		}
	}
	return table
}()

// Fold takes the accents off a lower-case word's Latin letters.
func Fold(word string) string {
	if utf8.RuneCountInString(word) == len(word) {
		return word
	}
	var folded strings.Builder
	latin := false
	for _, r := range word {
		letters, accented := plain[r]
		switch {
		case accented:
			folded.WriteString(letters)
		case latin && unicode.IsMark(r):
			continue
		default:
			folded.WriteRune(r)
		}
		latin = unicode.Is(unicode.Latin, r)
	}
	return folded.String()
}
