package gate

import (
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// contrasts are everyday opposites and alternatives. An embedder places them as close as it
// does synonyms. Each row has sides that exclude one another, and each side its forms.
var contrasts = func() map[string][]side {
	table := map[string][]side{}
	for row, text := range []string{
		"born birth birthplace birthday|die died death buried", "born birthplace|live reside|work",
		"start begin began beginning open|end finish close stop",
		"buy bought purchase|sell sold", "join|leave left quit", "marry|divorce", "promote|demote relegate", "lock|unlock", "hire|fire dismiss", "import|export", "arrive arrival|depart departure", "send sent|receive", "borrow|lend",
		"win won winner|lose lost loser", "like love enjoy|hate dislike", "allow permit|forbid forbidden ban prohibit",
		"first earliest|last latest final", "before|after", "predecessor precede|successor succeed", "input|output", "upload|download",
		"minimum min least lowest smallest shortest|maximum max most highest largest longest", "oldest eldest|youngest newest",
		"increase raise|decrease reduce", "boil|melt thaw|freeze", "north northern|south southern|east eastern|west western",
		"mother mum mom|father dad|sister|brother|son|daughter|wife husband spouse|aunt|uncle|grandmother|grandfather|cousin",
		"tall height high|wide width|deep depth|weigh weight heavy|thick thickness", "long length|wide width|deep depth|weigh weight heavy", "front|back rear", "inner inside|outer outside",
		"male|female", "summer|winter|autumn", "breakfast|lunch|dinner", "morning|evening", "adult|child children",
	} {
		for n, forms := range strings.Split(text, "|") {
			for form := range strings.FieldsSeq(forms) {
				table[words.Stem(form)] = append(table[words.Stem(form)], side{row, n})
			}
		}
	}
	return table
}()

type side struct{ row, n int }

// mismatch reports whether the grammar of the question rules the fact out.
func (a *alignment) mismatch() bool {
	return a.polarity() || a.opposed() || a.swapsRoles() || a.displaces() || !a.offers()
}

// polarity reports whether just one of the two is about what is not so, or no longer so.
// Either answers a question of yes or no.
func (a *alignment) polarity() bool {
	has := func(tokens []words.Token, some ...string) bool {
		return slices.ContainsFunc(tokens, func(t words.Token) bool { return slices.Contains(some, t.Word) })
	}
	asked := func(word string) bool { return a.asked(word) >= 0 }
	plain := !slices.ContainsFunc(a.askedWords(), a.foreign) && !has(a.tokens, "if", "when", "why")
	excepts := has(a.told, "unless") || slices.ContainsFunc(words.Spelled(a.told), words.IsNegation)
	denial := !excepts && denied(a.tokens, a.anchored, a.has) ||
		!a.denies() && denied(a.told, a.subject.Has, func(word string) bool { return plain || asked(word) })
	wasAsked, wasTold := bygone(a.tokens, func(string) bool { return true }), bygone(a.told, asked)
	relation := words.Of(a.fact.Relation)
	ended := a.fact.Verb && len(relation) > 0 && words.IsPast(relation[0]) && asked(relation[0]) && has(a.tokens, "does") && a.asked(relation[0]) > a.asked("does")
	return a.wants != truth && (denial || ended || wasAsked && !wasTold || wasTold && !wasAsked && !has(a.tokens, "was", "were", "did"))
}

// bygone reports whether some words speak of how things used to be. "Former" counts only before
// a noun that matters.
func bygone(tokens []words.Token, matters func(string) bool) bool {
	passive := false
	for i, t := range tokens {
		next := wordAt(tokens, i+1)
		habit := (t.Word == "used" || t.Word == "use") && next == "to" && !passive
		if habit || tenses[t.Word] && !t.Named() && (t.Word != "former" || matters(next)) {
			return true
		}
		passive = passive || beings[t.Word]
	}
	return false
}

// denied reports whether the first word that a denial bears on is shared. A denial that is set
// off by a comma, as in "is red, not blue", or that stands in a later clause, bears on nothing.
func denied(tokens []words.Token, skip func(int) bool, shared func(string) bool) bool {
	for i, t := range tokens {
		if i > 0 && slices.Contains([]string{"because", "but", "so", "that"}, t.Word) {
			break
		}
		if !fact.Denies(tokens[i:i+1]) || t.Break && !t.First {
			continue
		}
		next := i + 1
		for next < len(tokens) && (skip(next) || words.IsFunction(tokens[next].Word) || tokens[next].Word == "longer") {
			next++
		}
		if next == len(tokens) || shared(tokens[next].Word) {
			return true
		}
	}
	return false
}

// displaces reports whether the question is about something that the subject owns, and the
// fact about the subject itself: "How old is Oda's dog?" for "Oda is 34 years old".
func (a *alignment) displaces() bool {
	main := a.main().asked
	if main.To == 0 || !a.tokens[main.To-1].Owner || !a.foreign(main.To) {
		return false
	}
	owned := main.To
	return a.tokens[owned].Owner || slices.ContainsFunc(a.askedWords(), func(i int) bool {
		if i == owned+1 && words.IsVerb(a.word(i)) && slices.Contains([]string{"does", "do", "did"}, a.word(main.From-1)) {
			return true
		}
		return !a.foreign(i) && (i < owned || i > owned+1 || words.IsVerb(a.word(i)) && !words.EndsInS(a.word(i)) && words.IsAuxiliary(a.word(main.From-1)) && a.wants != thing)
	})
}

// opposed reports whether the question has a word that the fact lacks, and the fact one of
// its opposites that the question lacks.
func (a *alignment) opposed() bool {
	sides := func(tokens []words.Token) (found []side) {
		for _, t := range tokens {
			if !t.Named() {
				found = append(found, contrasts[words.Stem(t.Word)]...)
			}
		}
		return found
	}
	asked, told := sides(a.tokens), sides(a.told)
	return slices.ContainsFunc(asked, func(one side) bool {
		return !slices.Contains(told, one) && slices.ContainsFunc(told, func(other side) bool { return other.row == one.row && !slices.Contains(asked, other) })
	})
}
