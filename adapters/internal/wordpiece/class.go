package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/rangetable"
)

// Hugging Face classifies characters by Unicode 8, and takes any later one for a
// letter. The cases below are the characters whose class has changed since.
var unicode8 = rangetable.Assigned("8.0.0")

func isKnown(r rune) bool { return unicode.Is(unicode8, r) }

func isNoise(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && isKnown(r)
}

func isAccent(r rune) bool {
	switch r {
	case 0x1734, 0x1171e:
		return true
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return false
	}
	return unicode.Is(unicode.Mn, r)
}

func isPunctuation(r rune) bool {
	switch r {
	case 0x166d, 0x111c9:
		return true
	}
	return unicode.IsPunct(r) && isKnown(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

// isIdeograph has Hugging Face's ranges, which leave out U+2B820 to U+2B91F.
func isIdeograph(r rune) bool {
	return r >= 0x3400 && r <= 0x4dbf || r >= 0x4e00 && r <= 0x9fff || r >= 0xf900 && r <= 0xfaff ||
		r >= 0x20000 && r <= 0x2a6df || r >= 0x2a700 && r <= 0x2b81f || r >= 0x2b920 && r <= 0x2ceaf ||
		r >= 0x2f800 && r <= 0x2fa1f
}
