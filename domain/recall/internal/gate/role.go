package gate

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

var (
	// mutual words hold in both directions.
	mutual = words.NewSet(`married marry marries borders border meet meets met twinned adjoins neighbor neighbour equals equal
		resembles wife husband spouse partner sibling cousin friend colleague rival opposite`)
	beings = words.NewSet(`is are was were be been being am get gets got`)
)

// The parts that a name can play towards a verb or a noun, beside that of a preposition's
// object, for which the preposition stands.
const agent, patient, bearer = "agent", "patient", "bearer"

// swapsRoles reports whether the question and the fact give what they are about two parts
// towards a word that they share: "Who manages Oda?" for "Oda manages Pell", and "the capital
// of Paris" for "The capital of France is Paris".
func (a *alignment) swapsRoles() bool {
	main := a.main()
	if main.told.To == 0 {
		return false
	}
	for j, t := range a.told {
		i := a.asked(t.Word)
		if i < 0 || a.anchored(i) || !a.asks(i) || main.told.Has(j) || mutual[t.Word] {
			continue
		}
		asked, told := role(a.tokens, main.asked, i), role(a.told, main.told, j)
		if asked == told || asked == "" || told == "" {
			continue
		}
		acts := i != a.category && (asked == agent && told == patient || asked == patient && told == agent)
		if acts && transitive(a.told, j) && (!words.IsPreposition(a.word(i+1)) || transitive(a.tokens, i)) || governs(a.told, j, asked) || governs(a.tokens, i, told) {
			return true
		}
	}
	return false
}

// role returns the part that a name plays towards the word at pivot, or "" if that is unclear.
func role(tokens []words.Token, name words.Range, pivot int) string {
	const reach = 4
	if name.From > pivot {
		between := words.Spelled(tokens[pivot+1 : name.From])
		link := slices.IndexFunc(between, words.Links)
		switch {
		case slices.ContainsFunc(between, func(word string) bool { return beings[word] }) && link <= 0:
			return bearer
		case len(between) > reach-1 || tokens[name.To-1].Owner || slices.ContainsFunc(between, words.IsAuxiliary):
			return ""
		case link == 0 && between[0] == "by":
			return agent
		case link >= 0:
			return between[link]
		case isNoun(tokens, pivot):
			return ""
		}
		return patient
	}
	switch {
	case pivot-name.To >= reach:
		return ""
	case tokens[name.To-1].Owner && pivot == name.To:
		return "of"
	case tokens[name.To-1].Owner || words.Links(wordAt(tokens, name.From-1)):
		return ""
	case pivot > name.To && isNoun(tokens, pivot):
		return bearer
	}
	being := slices.ContainsFunc(tokens[max(0, name.From-2):pivot], func(t words.Token) bool { return beings[t.Word] })
	if being && !strings.HasSuffix(tokens[pivot].Word, "ing") {
		return patient
	}
	return agent
}

// isNoun reports whether a determiner or an owner stands just before a word.
func isNoun(tokens []words.Token, i int) bool {
	return i > 0 && (words.IsDeterminer(tokens[i-1].Word) && tokens[i-1].Word != "that" || tokens[i-1].Owner)
}

// transitive reports whether a verb has an object, or says by whom it was done.
func transitive(tokens []words.Token, verb int) bool {
	next, after := wordAt(tokens, verb+1), wordAt(tokens, verb+2)
	return next != "" && !words.Links(next) || next == "by" || words.Links(next) && after == "by"
}

// governs reports whether the word at pivot has a preposition of its own, whose object is
// then someone else. "With" goes both ways, and "has a height of" gives a value.
func governs(tokens []words.Token, pivot int, preposition string) bool {
	next := wordAt(tokens, pivot+1)
	if strings.HasSuffix(next, "ly") {
		next = wordAt(tokens, pivot+2)
	}
	if next == "" && preposition != "of" && tokens[0].Word == preposition || preposition == "of" && pivot > 0 && tokens[pivot-1].Owner {
		return true
	}
	if next != preposition || next == "with" {
		return false
	}
	start := pivot - 1
	if words.IsDeterminer(wordAt(tokens, start)) {
		start--
	}
	return next != "of" || start < 0 || beings[wordAt(tokens, start)] || start >= 0 && tokens[start].Named()
}
