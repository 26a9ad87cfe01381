package bpe

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type class int

const (
	letter class = iota
	number
	space
	other
)

var contractions = []string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"}

// wordLength returns the length in bytes of the first match of GPT-2's pattern
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
//
// in a text that is not empty. Go's regexp has no look-ahead, and engines that
// have it work on runes, which would lose bytes that are not valid UTF-8.
func wordLength(text string) int {
	for _, c := range contractions {
		if strings.HasPrefix(text, c) {
			return len(c)
		}
	}
	start := 0
	if text[0] == ' ' && len(text) > 1 {
		start = 1
	}
	if kind, _ := classify(text[start:]); kind != space {
		return start + runLength(text[start:], kind)
	}
	n := runLength(text, space)
	if _, last := utf8.DecodeLastRuneInString(text[:n]); n < len(text) && n > last {
		return n - last // The last space is left for the word that follows.
	}
	return n
}

func runLength(text string, want class) int {
	n := 0
	for n < len(text) {
		kind, size := classify(text[n:])
		if kind != want {
			break
		}
		n += size
	}
	return n
}

func classify(text string) (kind class, size int) {
	r, size := utf8.DecodeRuneInString(text)
	switch {
	case unicode.IsLetter(r):
		return letter, size
	case unicode.IsNumber(r):
		return number, size
	case unicode.IsSpace(r):
		return space, size
	default:
		return other, size
	}
}
