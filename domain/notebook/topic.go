package notebook

import (
	"slices"

	"sbox/domain/internal/words"
)

// common words say nothing of what a text is about.
var common = words.NewSet(`again all also always any anything ask asked back but can could get give go going good got great hello help here hey hi i'd i'll i'm i've
	just know let like make many me more much my name need never no not now ok okay one only our out owner please really right said say see so some something still sure talk
	talked tell than thank thanks then thing things think time today told too up us use very want way well yes you're`)

// Keywords returns the words that say what a text is about, as they are written, and each once.
func Keywords(text string) (keywords []string) {
	seen := map[string]bool{}
	tokens := words.Tokens(text)
	for i, t := range tokens {
		if stem := words.Stem(t.Word); !words.IsFunction(t.Word) && !words.Links(t.Word) && !words.IsFiller(t.Word) && !common[t.Word] && !seen[stem] && len(t.Word) > 1 {
			if seen[stem] = true; t.Named() && (i == 0 || tokens[i-1].Start != t.Start) && len(t.Word) == t.End-t.Start {
				t.Word = text[t.Start:t.End]
			}
			keywords = append(keywords, t.Word)
		}
	}
	return keywords
}

// Topic returns the stems of [Keywords].
func Topic(text string) (stems []string) {
	for _, word := range Keywords(text) {
		stems = append(stems, words.Content(word)...)
	}
	return stems
}

// Shared counts the stems that two topics have in common.
func Shared(a, b []string) (n int) {
	for _, stem := range a {
		if slices.Contains(b, stem) {
			n++
		}
	}
	return n
}

// Bears reports whether a note clearly bears on a message: they share two words, or all of the
// message's, or their embeddings' cosine is high. The cosine is 0 if it is not known.
func (n Note) Bears(message string, cosine float64) bool {
	const near = 0.45
	topic := Topic(message)
	shared := Shared(topic, Topic(n.Searched()))
	return cosine >= near || shared >= 2 || shared > 0 && shared == len(topic) && n.Kind != Recipe
}

// Repeats reports whether a note says what another of its kind does.
func (n Note) Repeats(other Note) bool {
	if n.Cause != "" && n.Cause == other.Cause && len(n.Topic) > 0 && n.By == ByRules && other.By == ByRules && n.Cause != corrected {
		return alike(n.Topic, other.Topic)
	}
	return alike(Topic(n.Text), Topic(other.Text)) && !n.Opposes(other) || words.Key(n.Text) == words.Key(other.Text)
}

// alike reports whether three in four of all the stems are shared.
func alike(a, b []string) bool {
	shared := Shared(a, b)
	return shared > 0 && 4*shared >= 3*(len(a)+len(b)-shared)
}

// Opposes reports whether only one of two notes is a denial.
func (n Note) Opposes(other Note) bool { return denies(n.Text) != denies(other.Text) }

func denies(text string) bool {
	return slices.ContainsFunc(words.Of(text), func(word string) bool { return words.IsNegation(word) || word == "stop" || word == "avoid" })
}
