package gate

import (
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A want is the kind of answer that a question's own grammar asks for.
type want int

const (
	thing want = iota
	person
	place
	moment
	amount
	cause
	manner
	truth
)

var (
	// light words frame a request. They count for a fact that has them, and not against
	// one that lacks them.
	light = words.NewSet(`please tell remind know known ask asking say said recall remember wonder wondering curious
		name named called kind sort type exactly roughly approximately about again any some someone anyone something
		anything one so then ok okay thanks hey hi well quick question answer regarding concerning get got
		my our i'm i'd i've like need want find out up much many all every each list`)
	timeNouns = words.NewSet(`year date day month time decade century`)
	// tenses turn a question from how things are to how they were, or will be.
	tenses = words.NewSet(`former formerly previous previously ex`)
)

// A question is one that is ready to be held against facts.
type question struct {
	text   string
	tokens []words.Token
	wants  want
	// wh is the word that asks, and category the noun in "which firm" or "how many legs".
	// Either may be -1.
	wh, category int
}

func read(text string) question {
	q := question{text: text, tokens: words.Tokens(text), category: -1}
	wh := slices.IndexFunc(q.tokens, func(t words.Token) bool {
		return !t.Named() && slices.Contains([]string{"what", "which", "who", "whom", "whose", "when", "where", "why", "how"}, t.Word)
	})
	if q.wh = wh; wh < 0 {
		if len(q.tokens) > 1 && words.IsAuxiliary(q.tokens[0].Word) && q.tokens[1].Word != "you" {
			q.wants = truth
		}
		return q
	}
	next := q.word(wh + 1)
	switch word := q.tokens[wh].Word; {
	case word == "when", timeNouns[next]:
		q.wants = moment
	case word == "where":
		q.wants = place
	case word == "why":
		q.wants = cause
	case word == "how" && words.IsFunction(next):
		q.wants = manner
	case word == "how":
		if q.wants = amount; next == "many" && q.word(wh+2) != "" && !words.IsFunction(q.word(wh+2)) {
			q.category = wh + 2
		}
	case strings.HasPrefix(word, "who"):
		q.wants = person
	case next != "" && !words.IsFunction(next) && !q.tokens[wh+1].Capital && (word == "which" || !q.acts(wh+1)):
		q.category = wh + 1
	}
	return q
}

// acts reports whether the word after "what" is a verb, as in "what replaced it".
func (q question) acts(i int) bool {
	word, next := q.word(i), q.word(i+1)
	object := next != "" && (q.tokens[i+1].Capital || words.IsDeterminer(next))
	return !words.IsAuxiliary(next) && (words.IsVerb(word) || words.IsPast(word) || words.EndsInS(word) && object)
}

func (q question) word(i int) string {
	return wordAt(q.tokens, i)
}

func wordAt(tokens []words.Token, i int) string {
	if i < 0 || i >= len(tokens) {
		return ""
	}
	return tokens[i].Word
}

// asks reports whether token i is part of what is asked, and not of the asking.
func (q question) asks(i int) bool {
	t := q.tokens[i]
	if t.Named() {
		return true
	}
	next := q.word(i + 1)
	imperative := t.First && (next == "me" || next == "us" || words.IsDeterminer(next) || strings.HasPrefix(next, "wh") && !q.tokens[i+1].Break ||
		(words.IsVerb(t.Word) || t.Word == "state") && next != "of" && next != "for" && strings.HasSuffix(q.text, "."))
	return !words.IsFunction(t.Word) && !words.Links(t.Word) && !words.IsFiller(t.Word) && !light[t.Word] && !imperative
}

// denies reports whether the question is about what is not so.
func (q question) denies() bool { return fact.Denies(q.tokens) }
