// Package trie packs rows of tokens into one flat list with no padding.
//
// A token's state depends only on the tokens before it, so rows share the nodes
// of a common prefix, and a node attends to exactly its ancestors and itself.
package trie

import (
	"slices"

	"sbox/adapters/gomlx/internal/kernel"
)

// Root is the parent of a row's first token.
const Root = -1

// A Node is a token after a particular prefix.
type Node struct {
	Token, Position, Parent int
	// Previous is the parent's token, and 0 after the root.
	Previous int
}

// A Trie is a list of nodes in which every parent comes before its children.
// The zero value is empty.
type Trie struct {
	Nodes  []Node
	shared map[Node]int
}

// Insert returns the node of each of a row's tokens, adding those not yet there.
func (t *Trie) Insert(row []int) []int {
	if t.shared == nil {
		t.shared = map[Node]int{}
	}
	path := make([]int, len(row))
	parent, previous := Root, 0
	for position, token := range row {
		node := Node{Token: token, Position: position, Parent: parent, Previous: previous}
		index, ok := t.shared[node]
		if !ok {
			index = len(t.Nodes)
			t.Nodes, t.shared[node] = append(t.Nodes, node), index
		}
		path[position], parent, previous = index, index, token
	}
	return path
}

// Extend adds a child of parent that no other row shares, and returns it.
func (t *Trie) Extend(parent, token int) int {
	t.Nodes = append(t.Nodes, Node{Token: token, Position: t.Nodes[parent].Position + 1, Parent: parent, Previous: t.Nodes[parent].Token})
	return len(t.Nodes) - 1
}

// Sights says what each node of [from, to) attends to, in a pass of those nodes.
// Nodes share a sight if little of it is hidden from them, since each is scored against all of it.
func (t *Trie) Sights(from, to int) []kernel.Sight {
	const fewest, slack = kernel.SightQueries / 8, 16
	var sights []kernel.Sight
	column := make([]int, to)
	for first := from; first < to; {
		var end int
		var keys []int
		for n := kernel.SightQueries; n >= fewest; n /= 2 {
			end = min(to, first+n)
			keys = t.visible(first, end)
			deepest := slices.MaxFunc(t.Nodes[first:end], func(a, b Node) int { return a.Position - b.Position })
			if len(keys) <= deepest.Position*5/4+slack {
				break
			}
		}
		for i, node := range keys {
			column[node] = i
		}
		sight := kernel.Sight{First: first - from, Keys: keys}
		for ; first < end; first++ {
			sight.Shown = append(sight.Shown, t.ancestry(first, column))
		}
		sights = append(sights, sight)
	}
	return sights
}

// ancestry returns the columns of a node's ancestors and its own, in order.
func (t *Trie) ancestry(node int, column []int) []kernel.Span {
	var spans []kernel.Span
	for ; node != Root; node = t.Nodes[node].Parent {
		if at, last := column[node], len(spans)-1; last >= 0 && spans[last].From == at+1 {
			spans[last].From = at
		} else {
			spans = append(spans, kernel.Span{From: at, To: at + 1})
		}
	}
	slices.Reverse(spans)
	return spans
}

// visible returns, in order, the nodes that any node of [from, to) attends to.
func (t *Trie) visible(from, to int) []int {
	seen := make([]bool, to)
	var visible []int
	for i := to - 1; i >= 0; i-- {
		if i < from && !seen[i] {
			continue
		}
		visible = append(visible, i)
		if parent := t.Nodes[i].Parent; parent != Root {
			seen[parent] = true
		}
	}
	slices.Reverse(visible)
	return visible
}
