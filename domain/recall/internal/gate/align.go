package gate

import (
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// titles may be left off a name.
var titles = words.NewSet(`dr doctor mr mrs ms miss prof professor sir dame king queen president captain
	emperor empress prince princess lord lady senator governor judge inspector sergeant general colonel father sister brother`)

// An alignment is a question and a fact, with the names that they share.
type alignment struct {
	question
	judgement *Judgement
	fact      fact.Fact
	// statement is the fact's sentence, told its tokens, and subject where its subject is.
	statement string
	told      []words.Token
	subject   words.Range
	// aside has the words of the fact's title, concepts and claim.
	aside []string
	// anchors are what the question is about, in it and in the fact.
	anchors []anchor
	// forward is true if that is the fact's subject.
	forward bool
}

type anchor struct{ asked, told words.Range }

func align(q question, f fact.Fact) *alignment {
	a := &alignment{question: q, fact: f, statement: f.Statement()}
	subject := phrase(f.Subject)
	if a.told = words.Tokens(a.statement); len(subject) > 0 && find(a.told, subject) < 0 {
		a.statement = f.Subject + ": " + a.statement
		a.told = words.Tokens(a.statement)
	}
	if title := a.heading(subject); title != "" {
		if rest, ok := strings.CutPrefix(a.statement, "The "); ok {
			a.statement = title + "'s " + rest
		} else {
			a.statement = title + ": " + a.statement
		}
		a.told, subject = words.Tokens(a.statement), phrase(title)
	}
	// In "Tom is Anna's mentor", the value is a name though it stands first.
	if f.Structured() && !f.Verb && len(a.told) > 0 && strings.HasPrefix(a.statement, f.Value+" ") {
		a.told[0].First = false
	}
	if at := find(a.told, subject); at >= 0 {
		a.subject = words.Range{From: at, To: at + len(subject)}
	}
	a.aside = words.Spelled(words.Tokens(strings.Join(append([]string{f.Relation}, f.Tags...), ", ")))
	return a
}

// heading returns the title or concept that a fact is about without naming it, as "The address is
// 4 Elm Road" is about the person whom it stands under, if the question has that name.
func (a *alignment) heading(subject []words.Token) string {
	if words.HasName(subject) {
		return ""
	}
	for _, tag := range a.fact.Tags {
		name := phrase(tag)
		at := find(a.tokens, name)
		if at >= 0 && a.tokens[at].Named() && find(a.told, name) < 0 && (len(subject) != 1 || !subject[0].Capital || find(a.tokens, subject) >= 0) {
			return tag
		}
	}
	return ""
}

// phrase returns a text's tokens without a leading determiner.
func phrase(text string) []words.Token {
	tokens := words.Tokens(text)
	if len(tokens) > 1 && words.IsDeterminer(tokens[0].Word) {
		return tokens[1:]
	}
	return tokens
}

// find returns where a phrase first stands among some tokens, or -1. Its last word may be
// singular in one and plural in the other, unless it is a name.
func find(tokens, phrase []words.Token) int {
	for i := 0; len(phrase) > 0 && i+len(phrase) <= len(tokens); i++ {
		if slices.EqualFunc(tokens[i:i+len(phrase)], phrase, sameNoun) {
			return i
		}
	}
	return -1
}

func sameNoun(a, b words.Token) bool {
	if len(a.Word) > len(b.Word) {
		a, b = b, a
	}
	plural := b.Word == a.Word+"s" || b.Word == a.Word+"es" || b.Word == strings.TrimSuffix(a.Word, "y")+"ies"
	return a.Word == b.Word || plural && !a.Named() && !b.Named()
}

// anchor finds the fact's subject in the question or, failing that, its other names. It
// returns a verdict if the question is about something else.
func (a *alignment) anchor() episode.Verdict {
	named, missing := false, false
	for _, name := range words.Names(a.told) {
		for name.To-name.From > 1 && (words.IsArticle(a.told[name.From].Word) || titles[a.told[name.From].Word]) {
			name.From++
		}
		ofSubject := a.subject.Has(name.To - 1)
		if ofSubject {
			name.From = max(name.From, a.subject.From)
		}
		// In "owes Pell 50 euros", the number is no part of the name.
		counts := !ofSubject && name.To-name.From > 1 && words.IsNumber(a.told[name.To-1].Word) && words.EndsInS(wordAt(a.told, name.To))
		found := a.hold(name) || counts && a.hold(words.Range{From: name.From, To: name.To - 1})
		named, missing = named || ofSubject, missing || ofSubject && !found
	}
	whole := a.hold(a.subject) || a.speaker()
	a.forward = whole || named && !missing
	if !a.forward && !named && a.subject.To > 0 {
		a.forward = a.scattered()
	}
	switch {
	case a.strangeName() && len(a.anchors) > 0, a.namesake(), a.misspelt():
		return episode.OtherName
	case a.strangeName(), !a.forward && len(a.anchors) == 0 && !a.described():
		return episode.OtherSubject
	}
	return ""
}

// hold makes some of the fact's tokens an anchor, if the question has them.
func (a *alignment) hold(told words.Range) bool {
	at := find(a.tokens, told.Of(a.told))
	if at < 0 {
		return false
	}
	// A longer anchor takes the place of those within it.
	a.anchors = slices.DeleteFunc(a.anchors, func(held anchor) bool { return told.Has(held.told.From) && told.Has(held.told.To-1) })
	a.anchors = append(a.anchors, anchor{words.Range{From: at, To: at + told.To - told.From}, told})
	return true
}

// speaker reports whether the fact is about the one who speaks, as the question is.
func (a *alignment) speaker() bool {
	self := func(t words.Token) bool {
		return t.Speaks() || slices.Contains([]string{"my", "me", "we", "our"}, t.Word)
	}
	return a.subject.To-a.subject.From == 1 && self(a.told[a.subject.From]) && slices.ContainsFunc(a.tokens, self)
}

// scattered holds each word of the subject, if the question has all of them in any order.
func (a *alignment) scattered() bool {
	var held []words.Range
	for i := a.subject.From; i < a.subject.To; i++ {
		if words.IsFunction(a.told[i].Word) || light[a.told[i].Word] {
			continue
		}
		if held = append(held, words.Range{From: i, To: i + 1}); find(a.tokens, a.told[i:i+1]) < 0 {
			return false
		}
	}
	for _, word := range held {
		a.hold(word)
	}
	return len(held) > 0
}

func (a *alignment) anchored(i int) bool {
	return slices.ContainsFunc(a.anchors, func(held anchor) bool { return held.asked.Has(i) })
}

// has reports whether the fact has a word, in any form, outside the names that it gives.
func (a *alignment) has(word string) bool {
	stem := words.Stem(word)
	return slices.ContainsFunc(a.told, func(t words.Token) bool { return words.Stem(t.Word) == stem }) ||
		slices.ContainsFunc(a.aside, func(other string) bool { return words.Stem(other) == stem })
}

// described reports whether a question that names nothing of the fact could still describe it.
// It must say more than one thing, and share more than the relation, which any subject may have.
func (a *alignment) described() bool {
	asked, relation := a.askedWords(), words.Content(a.fact.Relation)
	return len(asked) > 1 && slices.ContainsFunc(asked, func(i int) bool {
		return a.has(a.word(i)) && !a.tokens[i].Named() && !slices.Contains(relation, words.Stem(a.word(i)))
	})
}

func (a *alignment) sharedWords() (n int) {
	for i, t := range a.tokens {
		if a.asks(i) && a.has(t.Word) {
			n++
		}
	}
	return n
}

// foreign reports whether token i is part of what is asked, and the fact lacks it.
func (a *alignment) foreign(i int) bool {
	return a.word(i) != "" && a.asks(i) && !a.anchored(i) && !a.has(a.word(i))
}

// novel reports whether the fact's token i says something that the question does not.
func (a *alignment) novel(i int) bool {
	t := a.told[i]
	held := slices.ContainsFunc(a.anchors, func(held anchor) bool { return held.told.Has(i) })
	return !held && (t.Named() || !words.IsFunction(t.Word) && !words.Links(t.Word)) && a.asked(t.Word) < 0
}

// asked returns where the question has a word, in any form, or -1.
func (a *alignment) asked(word string) int {
	stem := words.Stem(word)
	return slices.IndexFunc(a.tokens, func(t words.Token) bool { return words.Stem(t.Word) == stem })
}

// main returns the anchor that the question is chiefly about, or the zero one.
func (a *alignment) main() (main anchor) {
	for _, held := range a.anchors {
		if a.subject.Has(held.told.From) == a.forward && held.told.To-held.told.From >= main.told.To-main.told.From {
			main = held
		}
	}
	return main
}

// masked returns the question and the fact with a stranger's name for what they are about,
// so that sharing that counts for nothing. The question loses any words that lead up to it.
func (a *alignment) masked() (asked, statement string) {
	const stranger = "Kim"
	main := a.main()
	mask := func(text string, tokens []words.Token, start int, r words.Range) string {
		if r.To == 0 || tokens[r.From].Speaks() {
			return text
		}
		if r.From > 0 && words.IsDeterminer(tokens[r.From-1].Word) {
			r.From--
		}
		return text[start:tokens[r.From].Start] + stranger + text[tokens[r.To-1].End:]
	}
	start := 0
	if a.wh > 0 && a.wh < main.asked.From {
		start = a.tokens[a.wh].Start
	}
	return mask(a.text, a.tokens, start, main.asked), mask(a.statement, a.told, 0, main.told)
}
