package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// padding can come and go with a denial: "does not speak it any more".
var padding = words.NewSet(`a an the any anymore longer do does did is are has have`)

// Denies reports whether a text's words are a denial.
func Denies(tokens []words.Token) bool {
	return slices.ContainsFunc(tokens, func(t words.Token) bool {
		return !t.Named() && (t.Word == "not" || t.Word == "no" || t.Word == "never")
	})
}

// Gist returns a text that is equal for a statement and its denial, and which of the
// two the fact is.
func (f Fact) Gist() (gist string, denied bool) {
	tokens := words.Tokens(strings.NewReplacer(" any more", "", " at all", "").Replace(f.Statement()))
	var stems []string
	for i, t := range tokens {
		if !padding[t.Word] && !words.IsFiller(t.Word) && !Denies(tokens[i:i+1]) {
			stems = append(stems, words.Stem(t.Word))
		}
	}
	// "did not visit" denies "visited", and not "visits".
	past := slices.ContainsFunc(tokens, func(t words.Token) bool { return t.Word == "did" || words.IsPast(t.Word) })
	if past {
		stems = append(stems, "did")
	}
	return strings.Join(stems, " "), Denies(tokens)
}

// Loser returns which of two facts that contradict each other gives way, and which
// does not, by the rules of [Settle].
func Loser(a, b Fact) (loser, winner Fact) {
	if a.Order > b.Order {
		a, b = b, a
	}
	if later, _ := beats(&b, &a); later {
		return a, b
	}
	return b, a
}
