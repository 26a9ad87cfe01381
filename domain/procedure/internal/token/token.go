// Package token cuts a question into words, numbers and marks, and finds phrases among them.
package token

import (
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Token is a word, a number or a mark. The zero value stands beyond either end of a line.
type Token struct {
	// Text is Raw in lower case. A number's is its plain digits, or a fraction.
	Text, Raw string
	// Value is nil unless the token is a number, which has no sign.
	Value *big.Rat
	// Tight is true if no space comes before.
	Tight bool
	// Spelled is true of a number in words, Fraction of "two thirds" and Ordinal of "3rd".
	Spelled, Fraction, Ordinal bool
}

// Number reports whether the token is a number.
func (t Token) Number() bool { return t.Value != nil }

// Whole returns the token's value if it is a small whole number.
func (t Token) Whole() (int, bool) {
	if !t.Number() || !t.Value.IsInt() || t.Value.Num().BitLen() > 30 {
		return 0, false
	}
	return int(t.Value.Num().Int64()), true
}

// Word reports whether the token is a word.
func (t Token) Word() bool {
	first, _ := utf8.DecodeRuneInString(t.Text)
	return unicode.IsLetter(first)
}

// Letter reports whether the token is a word of one letter.
func (t Token) Letter() bool { return t.Word() && utf8.RuneCountInString(t.Text) == 1 }

// A Line is a text's tokens.
//
// Its methods take phrases as one string, with "|" between them. In a phrase, "#" is any number,
// and a word that ends in "*" is any that begins so.
type Line []Token

var (
	plain = strings.NewReplacer(
		"−", "-", "–", "-", "‑", "-", "—", " , ", "’", "'", "′", "'", "″", "''", "“", " ", "”", " ", "`", " ", "**", "^", "·", "*", "⋅", "*",
		"º", "°", "℃", "°C", "℉", "°F", "μ", "µ", "⁄", "/", "->", " to ", "→", " to ", "\u202f", " ", "_{", "_", "₀", "0", "₁", "1", "₂", "2",
		"½", " 1/2", "⅓", " 1/3", "⅔", " 2/3", "¼", " 1/4", "¾", " 3/4", "⅕", " 1/5", "⅖", " 2/5", "⅗", " 3/5", "⅘", " 4/5",
		"⅙", " 1/6", "⅚", " 5/6", "⅛", " 1/8", "⅜", " 3/8", "⅝", " 5/8", "⅞", " 7/8", `\times`, "×", `\cdot`, "*", `\div`, "÷",
	)
	raised   = regexp.MustCompile(`[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+`)
	lowered  = strings.NewReplacer("⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	piece    = regexp.MustCompile(`\d{1,3}(?:,\d{3})+\b(?:\.\d+)?|(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d{1,3})?|\pL+(?:'\pL+)?|\S`)
	numeral  = regexp.MustCompile(`^\.?\d`)
	grouping = regexp.MustCompile(`(\d,\d{3})(\pL)`)
)

// Read returns a text's tokens.
func Read(text string) Line {
	text = raised.ReplaceAllStringFunc(plain.Replace(text), func(power string) string { return "^" + lowered.Replace(power) })
	text = grouping.ReplaceAllString(text, "$1 $2")
	var l Line
	end := -1
	for _, at := range piece.FindAllStringIndex(text, -1) {
		t := Token{Raw: text[at[0]:at[1]], Tight: at[0] == end}
		if t.Text, end = strings.ToLower(t.Raw), at[1]; numeral.MatchString(t.Raw) {
			value, _ := new(big.Rat).SetString(strings.ReplaceAll(t.Raw, ",", ""))
			t = t.worth(value)
		}
		if stem, ok := strings.CutSuffix(t.Text, "'s"); ok {
			l = append(l, Token{Text: stem, Raw: t.Raw[:len(t.Raw)-2], Tight: t.Tight})
			t = Token{Text: "'s", Raw: "'s", Tight: true}
		}
		l = append(l, t)
	}
	return l.unhyphenated().numbered()
}

// unhyphenated drops the hyphens that join words, as in "twenty-five" and "5-kg", and are no minus.
func (l Line) unhyphenated() (kept Line) {
	long := func(t Token) bool { return t.Word() && !t.Letter() }
	for i, t := range l {
		before, after := l.At(i-1), l.At(i+1)
		joins := long(after) && after.Text != "sqrt" && (long(before) || before.Number()) || before.Text == "by" && after.Number()
		if t.Text == "-" && t.Tight && after.Tight && joins {
			l[i+1].Tight = false
			continue
		}
		kept = append(kept, t)
	}
	return kept
}

// At returns a token, or the zero value.
func (l Line) At(i int) Token {
	if i < 0 || i >= len(l) {
		return Token{}
	}
	return l[i]
}

// Cut returns the tokens from one index up to another, either of which may be out of range.
func (l Line) Cut(from, to int) Line {
	from = min(max(from, 0), len(l))
	return l[from:min(max(to, from), len(l))]
}

// Match returns the length of the longest phrase that starts at i, or 0.
func (l Line) Match(i int, phrases string) (longest int) {
	for phrase := range strings.SplitSeq(phrases, "|") {
		longest = max(longest, l.length(i, phrase))
	}
	return longest
}

func (l Line) length(i int, phrase string) (n int) {
	for word := range strings.SplitSeq(phrase, " ") {
		t := l.At(i + n)
		stem, open := strings.CutSuffix(word, "*")
		switch {
		case t.Text == "":
			return 0
		case t.Text == word, t.Number() && (word == "#" || strings.EqualFold(t.Raw, word)), open && stem != "" && strings.HasPrefix(t.Text, stem):
			n++
		default:
			return 0
		}
	}
	return n
}

// Is reports whether a phrase starts at i.
func (l Line) Is(i int, phrases string) bool { return l.Match(i, phrases) > 0 }

// Skip returns the index after any run of phrases that starts at i.
func (l Line) Skip(i int, phrases string) int {
	for n := l.Match(i, phrases); n > 0; n = l.Match(i, phrases) {
		i += n
	}
	return i
}

// Ending returns the length of the longest phrase that ends just before i, or 0.
func (l Line) Ending(i int, phrases string) (longest int) {
	for phrase := range strings.SplitSeq(phrases, "|") {
		longest = max(longest, l.length(i-1-strings.Count(phrase, " "), phrase))
	}
	return longest
}

// After reports whether a phrase ends just before i.
func (l Line) After(i int, phrases string) bool { return l.Ending(i, phrases) > 0 }

// Back returns the index before any run of phrases that ends just before i.
func (l Line) Back(i int, phrases string) int {
	for n := l.Ending(i, phrases); n > 0; n = l.Ending(i, phrases) {
		i -= n
	}
	return i
}

// Find returns where the first phrase starts, or -1.
func (l Line) Find(phrases string) int {
	for i := range l {
		if l.Is(i, phrases) {
			return i
		}
	}
	return -1
}

// Last returns where the last phrase ends, or -1.
func (l Line) Last(phrases string) int {
	for i := len(l); i > 0; i-- {
		if l.After(i, phrases) {
			return i
		}
	}
	return -1
}

// Has reports whether a phrase stands anywhere.
func (l Line) Has(phrases string) bool { return l.Find(phrases) >= 0 }

// Quote returns the first phrase that stands anywhere, as it is written, or "".
func (l Line) Quote(phrases string) string {
	i := l.Find(phrases)
	return l.Cut(i, i+l.Match(i, phrases)).String()
}

// Around returns the bounds of the stretch about i in which no phrase stands.
func (l Line) Around(i int, phrases string) (from, to int) {
	from, to = max(0, l.Cut(0, i).Last(phrases)), len(l)
	if n := l.Cut(i, len(l)).Find(phrases); n >= 0 {
		to = i + n
	}
	return from, to
}

// Without returns the line with a stretch taken out.
func (l Line) Without(from, to int) Line { return slices.Concat(l.Cut(0, from), l.Cut(to, len(l))) }

// Drop returns the line with every phrase taken out.
func (l Line) Drop(phrases string) Line {
	for i := l.Find(phrases); i >= 0; i = l.Find(phrases) {
		l = l.Without(i, i+l.Match(i, phrases))
	}
	return l
}

// String returns the tokens as they were written.
func (l Line) String() string {
	var text strings.Builder
	for i, t := range l {
		if i > 0 && !t.Tight {
			text.WriteByte(' ')
		}
		text.WriteString(t.Raw)
	}
	return text.String()
}
