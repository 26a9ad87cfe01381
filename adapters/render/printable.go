// Package render shows runs, plans and comparisons as a web page, Markdown, CSV and
// terminal text.
//
// Every view is a pure function of its input, and shows a failed or empty run as
// far as it goes. Names, lessons, answers and errors come from outside, so views
// gather them unescaped and each format escapes all that it writes.
package render

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable returns text that cannot drive a terminal or reorder what stands round
// it: control characters, direction marks and bytes that are not UTF-8 are written
// as escapes, such as \x1b. Line feeds and tabs stay.
func Printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return unprintable(r) || r == utf8.RuneError }) {
		return text
	}
	var shown strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&shown, `\x%02x`, text[0])
		case unprintable(r):
			shown.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			shown.WriteRune(r)
		}
		text = text[size:]
	}
	return shown.String()
}

func unprintable(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' ||
		r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

var lineBreaks = strings.NewReplacer("\n", `\n`, "\t", `\t`)

// oneLine is [Printable] for a place that holds a single line.
func oneLine(text string) string {
	return lineBreaks.Replace(Printable(text))
}
