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

// A split returns the length of the first piece of a text that is not empty.
type split func(text string) int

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
	return spaceLength(text)
}

func spaceLength(text string) int {
	n := runLength(text, space)
	if _, last := utf8.DecodeLastRuneInString(text[:n]); n < len(text) && n > last {
		return n - last // The last space is left for the word that follows.
	}
	return n
}

// splitBy returns the split of a pattern, or nil. Those known are GPT-4's, as tiktoken and as
// Transformers write it, with runs of up to one, two or three digits.
func splitBy(pattern string) split {
	for i, digits := range []string{``, `{1,2}`, `{1,3}`} {
		if pattern == `'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}+|\p{N}`+digits+`| ?[^\s\p{L}\p{N}]++[\r\n]*|\s*[\r\n]|\s+(?!\S)|\s+` ||
			pattern == `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}`+digits+`| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+` {
			return func(text string) int { return laterWordLength(text, i+1) }
		}
	}
	return nil
}

func laterWordLength(text string, digits int) int {
	for _, c := range contractions {
		if n := runesLength(text, len(c)); text[0] == '\'' && strings.EqualFold(text[:n], c) {
			return n
		}
	}
	kind, size := classify(text)
	switch word := runLength(text[size:], letter); {
	case kind == number:
		return runLength(text[:runesLength(text, digits)], number)
	case kind == letter, word > 0 && text[0] != '\r' && text[0] != '\n':
		return size + word
	}
	rest := strings.TrimPrefix(text, " ")
	if signs := runLength(rest, other); signs > 0 {
		return len(text) - len(strings.TrimLeft(rest[signs:], "\r\n"))
	}
	if last := strings.LastIndexAny(text[:runLength(text, space)], "\r\n"); last >= 0 {
		return last + 1
	}
	return spaceLength(text)
}

// digitLength sets each digit apart.
func digitLength(text string) int {
	if kind, size := classify(text); kind == number {
		return size
	} else if n := strings.IndexFunc(text, unicode.IsNumber); n > 0 {
		return n
	}
	return len(text)
}

// runesLength returns the length in bytes of up to n characters.
func runesLength(text string, n int) int {
	for at := range text {
		if n--; n < 0 {
			return at
		}
	}
	return len(text)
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
