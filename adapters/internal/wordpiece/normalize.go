package wordpiece

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A normalizer has the settings of Hugging Face's BertNormalizer.
type normalizer struct{ clean, ideographs, stripAccents, lowercase bool }

// runes yields the normal form of text. A byte that is not UTF-8 counts as U+FFFD.
func (n normalizer) runes(text string) iter.Seq[rune] {
	return func(yield func(rune) bool) {
		var normal []rune
		for _, r := range text {
			normal = n.appendRune(normal[:0], r)
			for _, r := range normal {
				if !yield(r) {
					return
				}
			}
		}
	}
}

func (n normalizer) appendRune(normal []rune, r rune) []rune {
	switch {
	case n.clean && isNoise(r):
		return normal
	case n.ideographs && isIdeograph(r):
		return append(n.appendPlain(append(normal, ' '), r), ' ')
	}
	return n.appendPlain(normal, r)
}

func (n normalizer) appendPlain(normal []rune, r rune) []rune {
	if !n.stripAccents || r < utf8.RuneSelf {
		return n.appendCased(normal, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !unicode.Is(unicode.Mn, part) {
			normal = n.appendCased(normal, part)
		}
	}
	return normal
}

func (n normalizer) appendCased(normal []rune, r rune) []rune {
	switch {
	case !n.lowercase:
		return append(normal, r)
	case r == 'İ': // The one capital whose small form is two characters.
		return append(normal, 'i', '\u0307')
	}
	return append(normal, unicode.ToLower(r))
}

func isNoise(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && !strings.ContainsRune("\t\n\r", r)
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// isIdeograph has Hugging Face's ranges, which leave out U+2B820 to U+2B91F.
func isIdeograph(r rune) bool {
	return r >= 0x3400 && r <= 0x4dbf || r >= 0x4e00 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff ||
		r >= 0x20000 && r <= 0x2a6df || r >= 0x2a700 && r <= 0x2b81f || r >= 0x2b920 && r <= 0x2ceaf ||
		r >= 0x2f800 && r <= 0x2fa1f
}
