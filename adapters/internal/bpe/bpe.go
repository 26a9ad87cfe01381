// Package bpe is byte-pair encoding: over bytes, as GPT-2, Llama 3 and tiktoken have it, and over
// characters that fall back to bytes, as SentencePiece has.
//
// A text is split into words, each word starts as one token for each byte or character, and
// neighbours merge in the order of the merge list. So any bytes can be encoded,
// valid UTF-8 or not, and no text yields a special token.
package bpe

import (
	"cmp"
	"container/heap"
	"unicode/utf8"
)

// A Tokenizer encodes text. It is safe for concurrent use.
type Tokenizer struct {
	// Prefix is what the model expects before any text.
	Prefix []int

	texts []string
	// bytes has absent for those that the vocabulary lacks, which are passed over.
	bytes  [256]int
	merges map[pair]merge
	// whole, if set, has the words that are a token whatever the merges would make of them.
	whole map[string]int
	// splits each cut the pieces of the one before.
	splits []split
	// letters is set for SentencePiece, and lead says whether it puts a space before a text.
	letters map[rune]int
	lead    func(text string) bool
	// leadsOnce says that no space follows a special token.
	leadsOnce bool
	// plain and special are the added tokens that a text can yield, and those that it cannot.
	plain, special added
}

type pair struct{ left, right int }

type merge struct{ rank, id int }

// A Token ends at a place in its text.
type Token struct{ ID, End int }

// Size counts the tokens, special ones included. Their ids run from 0.
func (t *Tokenizer) Size() int { return len(t.texts) }

// Text returns the bytes of a token, which may be part of a character.
func (t *Tokenizer) Text(id int) string { return t.texts[id] }

// Special returns the id of a special token.
func (t *Tokenizer) Special(text string) (id int, ok bool) {
	id, ok = t.special.ids[text]
	return id, ok
}

// Encode returns the ids of [Tokenizer.Cut].
func (t *Tokenizer) Encode(text string) []int {
	tokens := t.Cut(text)
	ids := make([]int, len(tokens))
	for i, token := range tokens {
		ids[i] = token.ID
	}
	return ids
}

// Cut returns a text's tokens, without the prefix. A word of n bytes takes O(n log n) time.
func (t *Tokenizer) Cut(text string) (tokens []Token) {
	for from := 0; from < len(text); {
		at, found := t.plain.find(text[from:])
		tokens = t.appendPieces(tokens, text[from:][:at], from, t.splits)
		if from += at + len(found); found != "" {
			tokens = append(tokens, Token{t.plain.ids[found], from})
		}
	}
	if len(tokens) > 0 {
		tokens[len(tokens)-1].End = len(text)
	}
	return tokens
}

func (t *Tokenizer) appendPieces(tokens []Token, text string, offset int, splits []split) []Token {
	if len(splits) == 0 && text != "" {
		return t.appendWord(tokens, text, offset)
	}
	for text != "" {
		n := splits[0](text)
		tokens = t.appendPieces(tokens, text[:n], offset, splits[1:])
		text, offset = text[n:], offset+n
	}
	return tokens
}

// A symbol is a token in a word's linked list.
type symbol struct{ id, end, previous, next int }

// absent is the id of a byte with no token, and of a symbol that has merged into its left neighbour.
const absent = -1

// spaceMark is how SentencePiece writes a space.
const spaceMark = '▁'

func (t *Tokenizer) spellOut(word string) []symbol {
	symbols := make([]symbol, 0, len(word)+1)
	add := func(id, end int) {
		if id != absent {
			symbols = append(symbols, symbol{id: id, end: end, previous: len(symbols) - 1, next: len(symbols) + 1})
		}
	}
	if t.lead != nil && t.lead(word) {
		add(t.letters[' '], 0)
	}
	for at := 0; at < len(word); {
		r, size := utf8.DecodeRuneInString(word[at:])
		if id, ok := t.letters[r]; ok && size == utf8.RuneLen(r) {
			at += size
			add(id, at)
			continue
		}
		for range size {
			at++
			add(t.bytes[word[at-1]], at)
		}
	}
	return symbols
}

func (t *Tokenizer) appendWord(tokens []Token, word string, offset int) []Token {
	if id, ok := t.whole[word]; ok {
		return append(tokens, Token{id, offset + len(word)})
	}
	symbols := t.spellOut(word)
	mergeAt := func(i int) (merge, bool) {
		if i < 0 || symbols[i].next == len(symbols) {
			return merge{}, false
		}
		m, ok := t.merges[pair{symbols[i].id, symbols[symbols[i].next].id}]
		return m, ok
	}
	var waiting queue
	offer := func(i int) {
		if m, ok := mergeAt(i); ok {
			heap.Push(&waiting, candidate{rank: m.rank, at: i})
		}
	}
	for i := range symbols {
		offer(i)
	}
	for len(waiting) > 0 {
		best := waiting[0]
		heap.Pop(&waiting)
		m, ok := mergeAt(best.at)
		if !ok || m.rank != best.rank {
			continue // An earlier merge took one of the two.
		}
		left := &symbols[best.at]
		right := &symbols[left.next]
		left.id, left.end, left.next, right.id = m.id, right.end, right.next, absent
		if left.next < len(symbols) {
			symbols[left.next].previous = best.at
		}
		offer(left.previous)
		offer(best.at)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		tokens = append(tokens, Token{symbols[i].id, offset + symbols[i].end})
	}
	return tokens
}

// A candidate is a merge that was possible when it was queued.
type candidate struct{ rank, at int }

// A queue is a heap that yields the lowest rank first, and the leftmost of those.
type queue []candidate

func (q *queue) Len() int      { return len(*q) }
func (q *queue) Swap(i, j int) { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }

func (q *queue) Less(i, j int) bool {
	a, b := (*q)[i], (*q)[j]
	return cmp.Or(a.rank-b.rank, a.at-b.at) < 0
}

func (q *queue) Push(x any) {
	if c, ok := x.(candidate); ok {
		*q = append(*q, c)
	}
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
