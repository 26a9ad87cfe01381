// Package trie packs rows of tokens into one flat list with no padding.
//
// A token's state depends only on the tokens before it, so rows share the nodes
// of a common prefix, and a node attends to exactly its ancestors and itself.
package trie

import "slices"

// Root is the parent of a row's first token.
const Root = -1

// A Node is a token after a particular prefix.
type Node struct {
	Token, Position, Parent int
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
	parent := Root
	for position, token := range row {
		node := Node{Token: token, Position: position, Parent: parent}
		index, ok := t.shared[node]
		if !ok {
			index = len(t.Nodes)
			t.Nodes, t.shared[node] = append(t.Nodes, node), index
		}
		path[position], parent = index, index
	}
	return path
}

// Extend adds a child of parent that no other row shares, and returns it.
func (t *Trie) Extend(parent, token int) int {
	t.Nodes = append(t.Nodes, Node{Token: token, Position: t.Nodes[parent].Position + 1, Parent: parent})
	return len(t.Nodes) - 1
}

// Visible returns, in order, the nodes that any node of [from, to) attends to.
func (t *Trie) Visible(from, to int) []int {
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

// Mask returns a matrix of [rows, columns] that says whether node from+row
// attends to visible[column]. Rows past to are padding. They attend to the first
// column, so that their softmax is defined.
func (t *Trie) Mask(from, to int, visible []int, rows, columns int) []bool {
	column := make([]int, to)
	for i, node := range visible {
		column[node] = i
	}
	mask := make([]bool, rows*columns)
	for row := range rows {
		if from+row >= to {
			mask[row*columns] = true
			continue
		}
		for node := from + row; node != Root; node = t.Nodes[node].Parent {
			mask[row*columns+column[node]] = true
		}
	}
	return mask
}
