package fact

import (
	"strings"

	"sbox/domain/internal/words"
)

var (
	// padding can come and go with a denial: "does not speak it any more".
	padding = words.NewSet(`a an the any anymore do does did ever`)
	// hedges let a statement and its denial both be true: "Some birds fly".
	hedges = words.NewSet(`some many several few certain sometimes often usually occasionally may might could only and or`)
	idioms = strings.NewReplacer(" any more", "", " any longer", "", " no longer", " not", " at all", "")
)

// Denies reports whether a text's words are a denial. A "no" that stands alone is none.
func Denies(tokens []words.Token) bool {
	for i := range tokens {
		if denies(tokens, i) {
			return true
		}
	}
	return false
}

func denies(tokens []words.Token, i int) bool {
	t := tokens[i]
	alone := t.First && i+1 < len(tokens) && tokens[i+1].Break
	return !t.Named() && (t.Word == "not" || t.Word == "never" || t.Word == "no" && !alone)
}

// Gist returns a text that is equal for a statement and its denial, and which of the
// two the fact is. Where both could be true, as with a hedge or a second clause, each has
// a gist of its own.
func (f Fact) Gist() (gist string, denied bool) {
	s := statement{text: idioms.Replace(f.Statement())}
	s.tokens = words.Tokens(s.text)
	stems := []string{f.Scope}
	denials, past, hedged := 0, false, strings.HasSuffix(s.text, "?")
	for i, t := range s.tokens {
		hedged = hedged || !t.Named() && (hedges[t.Word] || conjunctions[t.Word]) || t.Word == "just" && i > 0 && denies(s.tokens, i-1)
		// "did not visit" denies "visited", and not "visits".
		past = past || t.Word == "did" || words.IsPast(t.Word)
		switch {
		case denies(s.tokens, i):
			denials++
		case t.Named() || !padding[t.Word] && !words.IsFiller(t.Word):
			stems = append(stems, words.Stem(inflectionless(t.Word)))
		}
	}
	if hedged || denials > 1 {
		return f.Scope + wording(s.text), denials > 0
	}
	if past {
		stems = append(stems, "did")
	}
	return strings.Join(stems, " "), denials > 0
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
