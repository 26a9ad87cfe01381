package trie

import "slices"

// Limits bound a group of rows.
type Limits struct {
	// Nodes bounds a group's trie and its reserves together.
	Nodes int
	// Load bounds the sum of the rows' loads.
	Load int
}

// A Row is tokens to be packed.
type Row struct {
	Tokens []int
	// Reserve counts the nodes that the row may add later.
	Reserve int
	// Load is whatever else the caller must bound, such as the row's targets.
	Load int
}

// Group divides rows into groups of about equal size within limits, and returns
// their indexes. A row that exceeds a limit is a group alone. Rows are sorted by
// their tokens, so those that share a prefix fall together.
func Group(rows []Row, limits Limits) [][]int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(rows[a].Tokens, rows[b].Tokens) })
	groups := fill(rows, order, limits)
	// A small last group would read all the weights for little work, so look for
	// the tightest limit that needs no more groups.
	for low, high := 0, limits.Nodes; len(groups) > 1 && low < high; {
		middle := (low + high) / 2
		if tighter := fill(rows, order, Limits{Nodes: middle, Load: limits.Load}); len(tighter) <= len(groups) {
			groups, high = tighter, middle
		} else {
			low = middle + 1
		}
	}
	return groups
}

func fill(rows []Row, order []int, limits Limits) [][]int {
	var groups [][]int
	var nodes, load int
	var previous []int
	for _, index := range order {
		row := rows[index]
		alone := len(row.Tokens) + row.Reserve
		nodes += alone - commonPrefix(previous, row.Tokens)
		load += row.Load
		if len(groups) == 0 || nodes > limits.Nodes || load > limits.Load {
			groups, nodes, load = append(groups, nil), alone, row.Load
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], index)
		previous = row.Tokens
	}
	return groups
}

func commonPrefix(a, b []int) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
