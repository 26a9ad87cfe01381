package kernel

import (
	"math"

	"sbox/adapters/gomlx/internal/crew"
)

// A Span is the indexes from From up to To.
type Span struct{ From, To int }

// A Sight says which keys some consecutive queries read.
type Sight struct {
	// First is the row of the first query.
	First int
	// Keys are all that any of the queries reads, in order.
	Keys []int
	// Shown has each query's own keys, as places in Keys.
	Shown [][]Span
}

// SightQueries is the most queries that a sight should have, for its scores to stay in the cache.
const SightQueries = 8 * tileRows

// Mutual returns the sights of n rows, from one on, that all read one another.
func Mutual(first, n int) []Sight {
	keys, shown, all := make([]int, n), make([][]Span, n), []Span{{0, n}}
	for i := range n {
		keys[i], shown[i] = first+i, all
	}
	var sights []Sight
	for i := 0; i < n; i += SightQueries {
		sights = append(sights, Sight{First: first + i, Keys: keys, Shown: shown[i:min(n, i+SightQueries)]})
	}
	return sights
}

// Causal returns the sights of n rows, from one on, that each read those before and themselves.
func Causal(first, n int) []Sight {
	sights := Mutual(first, n)
	for i, s := range sights {
		before := s.First - first
		sights[i].Keys = s.Keys[:before+len(s.Shown)]
		for query := range s.Shown {
			s.Shown[query] = []Span{{0, before + query + 1}}
		}
	}
	return sights
}

// Attention is what one layer's heads read in one pass.
type Attention struct {
	Heads int
	// Sights cover the queries from row 0 on. Later rows are padding, and give zeros.
	Sights []Sight
	// Cache, unless it is nil, has each head's keys and then its values. The pass's own
	// are first stored from the row Offset on, and sights index the cache.
	Cache  []float32
	Offset int
}

// queries counts the rows that are not padding.
func (a *Attention) queries() int {
	last := a.Sights[len(a.Sights)-1]
	return last.First + len(last.Shown)
}

// split returns a head's part of each third of the columns.
func (a *Attention) split(qkv Grid, head int) (query, key, value Grid) {
	size := qkv.Columns / 3 / a.Heads
	return qkv.Strip(head*size, size), qkv.Strip((a.Heads+head)*size, size), qkv.Strip((2*a.Heads+head)*size, size)
}

// Forward takes rows that each have the queries, the keys and the values of all heads.
func (a *Attention) Forward(c *crew.Crew, mixed, qkv Grid) {
	n := a.queries()
	clear(mixed.Values[n*mixed.Columns:])
	c.Each(a.Heads, 16*len(qkv.Values), func(desk *crew.Desk, head int) {
		query, key, value := a.split(qkv, head)
		if a.Cache != nil {
			key, value = a.remember(2*head, key.Band(0, n)), a.remember(2*head+1, value.Band(0, n))
		}
		out := mixed.Strip(head*query.Columns, query.Columns)
		for _, s := range a.Sights {
			desk.Again()
			if a.Cache != nil {
				s.prefetch(key)
				s.prefetch(value)
			}
			weights := s.weights(desk, query.Band(s.First, len(s.Shown)), s.gather(desk, key))
			multiply(out.Band(s.First, len(s.Shown)), Grid{}, weights, s.gather(desk, value), lookahead{})
		}
	})
}

// remember adds rows to a part of the cache, and returns the part.
func (a *Attention) remember(part int, fresh Grid) Grid {
	size := len(a.Cache) / (2 * a.Heads)
	all := NewGrid(a.Cache[part*size:][:size], fresh.Columns)
	for i := range fresh.Rows {
		copy(all.Row(a.Offset+i), fresh.Row(i))
	}
	return all
}

// Backward sets the gradient of qkv from that of the result, in a pass with no cache.
// It computes the weights again, so memory does not grow with the square of the pass.
func (a *Attention) Backward(c *crew.Crew, dQKV, dMixed, qkv Grid) {
	c.Each(a.Heads, 16*len(qkv.Values), func(desk *crew.Desk, head int) {
		query, key, value := a.split(qkv, head)
		dQuery, dKey, dValue := a.split(dQKV, head)
		for i := range qkv.Rows {
			clear(dQuery.Row(i))
			clear(dKey.Row(i))
			clear(dValue.Row(i))
		}
		for _, s := range a.Sights {
			desk.Again()
			q, k := query.Band(s.First, len(s.Shown)), s.gather(desk, key)
			dOut := dMixed.Strip(head*q.Columns, q.Columns).Band(s.First, q.Rows)
			weights, dScores := s.weights(desk, q, k), dots(desk, dOut, s.gather(desk, value))
			for i := range q.Rows {
				w, d := weights.Row(i), dScores.Row(i)
				affine(d, d, scaleOf(q), -scaleOf(q)*dot(w, d))
				Mul(d, d, w)
			}
			multiply(dQuery.Band(s.First, q.Rows), Grid{}, dScores, k, lookahead{})
			s.scatter(desk, dKey, dScores.Flipped(), q)
			s.scatter(desk, dValue, weights.Flipped(), dOut)
		}
	})
}

func scaleOf(query Grid) float32 { return float32(1 / math.Sqrt(float64(query.Columns))) }

func (s Sight) consecutive() bool { return s.Keys[len(s.Keys)-1]-s.Keys[0] == len(s.Keys)-1 }

// prefetch asks for all the rows in sight at once, since a cache is too large to stay near the core.
func (s Sight) prefetch(g Grid) {
	for _, key := range s.Keys {
		prefetch(g.Row(key))
	}
}

// gather returns the rows of g that are in sight.
func (s Sight) gather(desk *crew.Desk, g Grid) Grid {
	if s.consecutive() {
		return g.Band(s.Keys[0], len(s.Keys))
	}
	rows := NewGrid(desk.Floats(len(s.Keys)*g.Columns), g.Columns)
	for i, key := range s.Keys {
		copy(rows.Row(i), g.Row(key))
	}
	return rows
}

// scatter adds a·b to the rows of g that are in sight.
func (s Sight) scatter(desk *crew.Desk, g, a, b Grid) {
	rows := s.gather(desk, g)
	multiply(rows, rows, a, b, lookahead{})
	if !s.consecutive() {
		for i, key := range s.Keys {
			copy(g.Row(key), rows.Row(i))
		}
	}
}

// dots returns a·bᵀ.
func dots(desk *crew.Desk, a, b Grid) Grid {
	// The columns are whole tiles. An odd count of cache lines to a row spreads the rows over the cache.
	columns := roundUp(b.Rows, narrow)
	stride := columns | narrow
	flipped := NewGrid(desk.Floats(b.Columns*stride), stride).Strip(0, columns)
	Transpose(flipped, b)
	products := NewGrid(desk.Floats(a.Rows*stride), stride).Strip(0, columns)
	multiply(products, Grid{}, a, flipped, lookahead{})
	return products.Strip(0, b.Rows)
}

// weights returns each query's softmax over its own keys, and zero for the others.
// Its scores are first moved together, so their sum does not depend on the others' places.
func (s Sight) weights(desk *crew.Desk, query, key Grid) Grid {
	scores, room := dots(desk, query, key), desk.Floats(key.Rows)
	for i, shown := range s.Shown {
		row := scores.Row(i)
		if only := shown[0]; len(shown) == 1 {
			// To store part of a vector is slow, and a row has room up to a whole tile.
			softmax(row[only.From:only.To], roundUp(only.To, narrow)-only.From, scaleOf(query))
			clear(row[:only.From])
			clear(row[only.To:])
			continue
		}
		own := room[:0]
		for _, span := range shown {
			own = append(own, row[span.From:span.To]...)
		}
		softmax(own, len(own), scaleOf(query))
		clear(row)
		for _, span := range shown {
			own = own[copy(row[span.From:span.To], own):]
		}
	}
	return scores
}
