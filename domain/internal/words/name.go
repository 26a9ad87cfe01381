package words

import (
	"slices"
	"strings"
	"unicode"
)

// joints may stand inside a name, between two of its capitalized words.
var joints = NewSet(`of the de del della der den di da du des la le van von y bin ibn al el upon`)

var agreeWithI = NewSet(`am have do can will should`)

// Named reports whether a token is written as part of a name: with a capital that
// its place does not explain, or with a digit.
func (t Token) Named() bool {
	return t.Capital && !t.First && !t.Speaks() || strings.ContainsFunc(t.Word, unicode.IsDigit)
}

// Speaks reports whether a token is "I", alone or contracted.
func (t Token) Speaks() bool { return t.Word == "i" || strings.HasPrefix(t.Word, "i'") }

// A Range is the tokens from From up to, and without, To.
type Range struct{ From, To int }

// Has reports whether the range has a token.
func (r Range) Has(i int) bool { return r.From <= i && i < r.To }

// Of returns the range's tokens.
func (r Range) Of(tokens []Token) []Token { return tokens[r.From:r.To] }

// Names returns each longest run of tokens that is written as a name. A sentence's
// first word counts only as the start of a longer one.
func Names(tokens []Token) []Range {
	var names []Range
	for i := 0; i < len(tokens); i++ {
		opens := tokens[i].Capital && !IsFunction(tokens[i].Word) && !IsVerb(tokens[i].Word) && !numerals[tokens[i].Word] && !tokens[i].Speaks() && NameEnd(tokens, i) > i+1
		if tokens[i].Named() || opens {
			end := NameEnd(tokens, i)
			names, i = append(names, Range{i, end}), end-1
		}
	}
	return names
}

// NameEnd returns where a name that has token i ends.
func NameEnd(tokens []Token, i int) int {
	end := i + 1
	for j := end; j < len(tokens) && !tokens[j].Break && !tokens[j-1].Owner; j++ {
		// "I" is a numeral after a name, and what follows a hyphen is part of it.
		numeral := tokens[j].Word == "i" && (j+1 == len(tokens) || !verbs[tokens[j+1].Word] && !agreeWithI[tokens[j+1].Word] || i > 0 && IsAuxiliary(tokens[i-1].Word))
		if tokens[j].Named() || j == end && (numeral || tokens[j].Start == tokens[j-1].Start) {
			end = j + 1
		} else if !joints[tokens[j].Word] {
			break
		}
	}
	return end
}

// HasName reports whether any of the tokens is written as a name.
func HasName(tokens []Token) bool { return slices.ContainsFunc(tokens, Token.Named) }
