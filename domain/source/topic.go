package source

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A Topic is what is studied: a few words, or a question.
type Topic string

var asking = regexp.MustCompile(`(?i)\?\s*$|^(?:what|who|where|when|which|how|why)\b`)

// Asks reports whether it is a question.
func (t Topic) Asks() bool { return asking.MatchString(string(t)) }

// Key is equal for topics with the same words.
func (t Topic) Key() string { return digest(words.Key(string(t)))[:16] }

// Query returns what to search for. It has only words, so nothing in it is an engine's operator.
func (t Topic) Query() string {
	all := words.Split(string(t))
	if t.Asks() {
		all = slices.DeleteFunc(all, func(word string) bool { return len(words.Content(word)) == 0 })
	}
	return strings.Join(slices.DeleteFunc(all, func(word string) bool { return strings.ContainsAny(word, "<>=") }), " ")
}

// Name returns what a question is about: its names, or else its words.
func (t Topic) Name() string {
	var names []string
	for _, token := range words.Tokens(string(t)) {
		if t.Asks() && token.Named() {
			names = append(names, string(t)[token.Start:token.End])
		}
	}
	if names == nil {
		return t.Query()
	}
	return strings.Join(slices.Compact(names), " ")
}

// Covers reports whether a text is about the topic. For a question with no name, one word in two is enough.
func (t Topic) Covers(text string) bool {
	wanted, said := words.Content(t.Name()), words.Content(text)
	if t.Asks() && t.Name() == t.Query() && !words.HasName(words.Tokens(string(t))) {
		return len(wanted) > 0 && 2*shared(wanted, said) >= len(wanted)
	}
	return len(wanted) > 0 && words.Within(wanted, said)
}

func shared(some, all []string) (n int) {
	for _, word := range some {
		if slices.Contains(all, word) {
			n++
		}
	}
	return n
}

// relevance is 0 for a text that is not about the topic, and grows with how often it and its title have the topic's words.
func (t Topic) relevance(title, text string) (score float64) {
	if !t.Covers(title + "\n" + text) {
		return 0
	}
	counts := map[string]float64{}
	for _, word := range words.Of(text) {
		counts[words.Stem(word)]++
	}
	wanted := words.Content(t.Query())
	for _, word := range wanted {
		score += math.Log1p(counts[word])
	}
	return score + 3*float64(shared(wanted, words.Content(title)))
}

// Check fails for a topic that cannot be studied.
func (t Topic) Check() error {
	const longest = 300
	if len(t) > longest || !t.Covers(string(t)) {
		return fmt.Errorf("%.40q is no topic; give a name, a few words or a question, of at most %d bytes", t, longest)
	}
	return nil
}
