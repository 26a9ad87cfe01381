package wordpiece

import (
	"iter"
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
	if !n.stripAccents || r < utf8.RuneSelf || !isKnown(r) {
		return n.appendCased(normal, r)
	}
	for _, part := range norm.NFD.String(string(r)) {
		if !isAccent(part) {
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
