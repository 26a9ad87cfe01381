// Package bpe is GPT-2's byte-level byte-pair encoding.
//
// A text is split into words, each word starts as one token for each byte, and
// neighbours merge in the order of the merge list. So any bytes can be encoded,
// valid UTF-8 or not, and no text yields a special token.
package bpe

import (
	"cmp"
	"container/heap"
)

// A Tokenizer encodes text. It is safe for concurrent use.
type Tokenizer struct {
	texts  []string
	bytes  [256]int
	merges map[pair]merge
}

type pair struct{ left, right int }

type merge struct{ rank, id int }

// Size counts the tokens, special ones included. Their ids run from 0.
func (t *Tokenizer) Size() int { return len(t.texts) }

// Text returns the bytes of a token, which may be part of a character.
func (t *Tokenizer) Text(id int) string { return t.texts[id] }

// Encode returns the ids of tokens whose texts join to give text. A word of n
// bytes takes O(n log n) time.
func (t *Tokenizer) Encode(text string) []int {
	var ids []int
	for text != "" {
		n := wordLength(text)
		ids = t.appendWord(ids, text[:n])
		text = text[n:]
	}
	return ids
}

// A symbol is a token in a word's linked list, at the index of its first byte.
type symbol struct{ id, previous, next int }

// absorbed is the id of a symbol that has merged into its left neighbour.
const absorbed = -1

func (t *Tokenizer) appendWord(ids []int, word string) []int {
	symbols := make([]symbol, len(word))
	for i := range symbols {
		symbols[i] = symbol{id: t.bytes[word[i]], previous: i - 1, next: i + 1}
	}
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
		left.id, left.next, right.id = m.id, right.next, absorbed
		if left.next < len(symbols) {
			symbols[left.next].previous = best.at
		}
		offer(left.previous)
		offer(best.at)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		ids = append(ids, symbols[i].id)
	}
	return ids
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
