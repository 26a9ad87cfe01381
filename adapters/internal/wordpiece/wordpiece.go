// Package wordpiece is BERT's tokenizer.
//
// A text is normalised and split into words, and each word becomes the longest
// pieces that the vocabulary has, from the left. A word that cannot be spelled is
// the unknown token, and text yields no other special token.
package wordpiece

import (
	"iter"
	"math"
	"unicode"
	"unicode/utf8"
)

// MinLimit is the least limit that leaves room for a token of each text of a pair.
const MinLimit = 5

// A Tokenizer encodes text. It is safe for concurrent use.
type Tokenizer struct {
	normalizer normalizer
	// first has the pieces that begin a word, and later those that continue one.
	first, later              map[string]int
	maxWord                   int
	size                      int
	start, separator, unknown int
}

// An Input is what a model reads.
type Input struct {
	Tokens []int
	// First counts the tokens of type 0. The rest, a pair's second text, have type 1.
	First int
}

// Size is one more than the largest id.
func (t *Tokenizer) Size() int { return t.size }

// Lowercase returns a tokenizer that ignores case, whatever the file said.
func (t *Tokenizer) Lowercase() *Tokenizer {
	lower := *t
	lower.normalizer.lowercase = true
	return &lower
}

// Encode returns "[CLS] text [SEP]" in at most limit tokens, and reads no more of
// the text than that takes. The limit must be at least [MinLimit].
func (t *Tokenizer) Encode(text string, limit int) Input {
	tokens := t.appendText([]int{t.start}, text, limit-2)
	return Input{Tokens: tokens, First: len(tokens)}
}

// EncodePair returns "[CLS] a [SEP] b [SEP]" in at most limit tokens. The longer
// text is cut first, and has the odd token if both are.
func (t *Tokenizer) EncodePair(a, b string, limit int) Input {
	room := limit - 3
	keepA, keepB := t.count(a, limit), t.count(b, limit)
	if min(keepA, keepB) >= limit {
		keepA, keepB = t.count(a, math.MaxInt), t.count(b, math.MaxInt)
	}
	if keepA > keepB {
		keepB = min(keepB, room/2)
		keepA = room - keepB
	} else {
		keepA = min(keepA, room/2)
		keepB = room - keepA
	}
	first := t.appendText([]int{t.start}, a, keepA)
	return Input{Tokens: t.appendText(first, b, keepB), First: len(first)}
}

// count counts a text's tokens, and stops once it has enough.
func (t *Tokenizer) count(text string, enough int) (n int) {
	var pieces []int
	for word := range t.words(text) {
		pieces = t.appendWord(pieces[:0], word)
		if n += len(pieces); n >= enough {
			break
		}
	}
	return n
}

// appendText appends up to n tokens of text, and the separator.
func (t *Tokenizer) appendText(tokens []int, text string, n int) []int {
	end := len(tokens) + n
	for word := range t.words(text) {
		if tokens = t.appendWord(tokens, word); len(tokens) >= end {
			tokens = tokens[:end]
			break
		}
	}
	return append(tokens, t.separator)
}

// words splits at spaces and around punctuation. A word is valid until the next,
// and one that is too long to spell is kept only far enough to show that.
func (t *Tokenizer) words(text string) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var word []byte
		flush := func() bool {
			whole := word
			word = word[:0]
			return len(whole) == 0 || yield(whole)
		}
		for r := range t.normalizer.runes(text) {
			space, alone := unicode.IsSpace(r), isPunctuation(r)
			if (space || alone) && !flush() {
				return
			}
			if !space && len(word)/utf8.UTFMax <= t.maxWord {
				word = utf8.AppendRune(word, r)
			}
			if alone && !flush() {
				return
			}
		}
		flush()
	}
}

func (t *Tokenizer) appendWord(tokens []int, word []byte) []int {
	if utf8.RuneCount(word) > t.maxWord {
		return append(tokens, t.unknown)
	}
	before := len(tokens)
	for pieces := t.first; len(word) > 0; pieces = t.later {
		id, size := longest(pieces, word)
		if size == 0 {
			return append(tokens[:before], t.unknown)
		}
		tokens, word = append(tokens, id), word[size:]
	}
	return tokens
}

// longest returns the longest piece that begins word, or a size of 0.
func longest(pieces map[string]int, word []byte) (id, size int) {
	for size = len(word); size > 0; size-- {
		if id, ok := pieces[string(word[:size])]; ok {
			return id, size
		}
	}
	return 0, 0
}
