package gate

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// strangeName reports whether the question has a name that the fact does not give in full.
// An abbreviation or an office, as in "the CEO of Brill", is left to be judged as a word.
func (a *alignment) strangeName() bool {
	for _, name := range words.Names(a.tokens) {
		for i := name.From; i < name.To; i++ {
			t := a.tokens[i]
			if a.anchored(i) || !t.Named() || i == name.From && words.IsArticle(t.Word) || titles[t.Word] || a.common(t) {
				continue
			}
			written := words.Span(a.text, a.tokens[i:i+1])
			touches := i > name.From && a.anchored(i-1) || i+1 < name.To && a.anchored(i+1)
			abbreviation := abbreviates(written) && !a.abbreviated()
			office := i == name.From && a.word(i+1) == "of" && a.wants == person
			if touches || i > name.From || len(a.anchors) == 0 || !a.forward || !abbreviation && !office {
				return true
			}
		}
	}
	return false
}

func abbreviates(word string) bool {
	return len(word) > 1 && word == strings.ToUpper(word) && !strings.ContainsAny(word, "0123456789")
}

// abbreviated reports whether the fact has an abbreviation of its own, outside its value.
func (a *alignment) abbreviated() bool {
	for i := range a.told {
		if written := words.Span(a.statement, a.told[i:i+1]); abbreviates(written) && a.novel(i) && !strings.Contains(a.fact.Value, written) {
			return true
		}
	}
	return false
}

// common reports whether the fact has a word as it is, and not as a part of a longer name.
func (a *alignment) common(t words.Token) bool {
	names := words.Names(a.told)
	for i, told := range a.told {
		inName := slices.ContainsFunc(names, func(r words.Range) bool { return r.Has(i) && r.To-r.From > 1 })
		if told.Word == t.Word && !inName {
			return true
		}
	}
	return slices.Contains(a.aside, t.Word) && !slices.Contains(words.Spelled(a.told), t.Word)
}

// namesake reports whether the question has a part of the subject, with another word in the
// place of the rest: "the test database" for "the staging database".
func (a *alignment) namesake() bool {
	if a.forward {
		return false
	}
	subject := a.subject.Of(a.told)
	for i, t := range a.tokens {
		at := find(subject, a.tokens[i:i+1])
		if at < 0 || words.IsFunction(t.Word) || a.anchored(i) || i == a.category {
			continue
		}
		rival := func(i, at int) bool {
			acts := words.IsVerb(a.word(i)) || words.IsPast(a.word(i))
			return a.foreign(i) && i != a.category && !acts && 0 <= at && at < len(subject) && a.novel(a.subject.From+at)
		}
		if rival(i-1, at-1) || rival(i+1, at+1) && !words.EndsInS(a.word(i+1)) && at+2 == len(subject) || subject[at].Named() {
			return true
		}
	}
	return false
}

// misspelt reports whether the question has a word that is the subject but for one letter.
func (a *alignment) misspelt() bool {
	if len(a.anchors) > 0 || a.subject.To-a.subject.From != 1 || !a.told[a.subject.From].Capital {
		return false
	}
	subject := a.told[a.subject.From].Word
	return len(subject) > len("salt") && slices.ContainsFunc(a.tokens, func(t words.Token) bool {
		one, other := t.Word, subject
		for one != "" && other != "" && one[0] == other[0] {
			one, other = one[1:], other[1:]
		}
		for one != "" && other != "" && one[len(one)-1] == other[len(other)-1] {
			one, other = one[:len(one)-1], other[:len(other)-1]
		}
		return len(one) <= 1 && len(other) <= 1 && (t.Named() || one+other != "d" && one+other != "s")
	})
}
