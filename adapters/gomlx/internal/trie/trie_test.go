package trie

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// rows draws from two tokens, so that prefixes are often shared.
var rows = rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, 1), 1, 8), 1, 12)

func TestANodeSeesExactlyItsPrefix(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var tree Trie
		prefixes := map[int][]int{}
		for _, row := range rows.Draw(t, "rows") {
			path := tree.Insert(row)
			for i, node := range path {
				prefixes[node] = row[:i+1]
			}
			prefixes[tree.Extend(path[len(path)-1], 7)] = append(slices.Clone(row), 7)
		}
		from := rapid.IntRange(0, len(tree.Nodes)-1).Draw(t, "from")
		to := rapid.IntRange(from+1, len(tree.Nodes)).Draw(t, "to")
		node := from
		for _, sight := range tree.Sights(from, to) {
			if sight.First != node-from {
				t.Fatalf("a sight begins at row %d, want %d", sight.First, node-from)
			}
			used := map[int]bool{}
			for _, shown := range sight.Shown {
				var seen []int
				for _, span := range shown {
					for _, index := range sight.Keys[span.From:span.To] {
						key := tree.Nodes[index]
						if key.Position != len(seen) {
							t.Fatalf("node %d sees %+v at position %d", node, key, len(seen))
						}
						seen, used[index] = append(seen, key.Token), true
					}
				}
				if !slices.Equal(seen, prefixes[node]) {
					t.Fatalf("node %d sees %v, want %v", node, seen, prefixes[node])
				}
				node++
			}
			if len(used) != len(sight.Keys) {
				t.Fatalf("%d of a sight's %d keys are seen", len(used), len(sight.Keys))
			}
		}
		if node != to {
			t.Fatalf("the sights end at node %d, want %d", node, to)
		}
	})
}

func TestGroupsKeepWithinLimits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []Row
		for _, tokens := range rows.Draw(t, "rows") {
			all = append(all, Row{tokens, rapid.IntRange(0, 3).Draw(t, "reserve"), rapid.IntRange(1, 3).Draw(t, "load")})
		}
		limits := Limits{rapid.IntRange(1, 40).Draw(t, "nodes"), rapid.IntRange(1, 12).Draw(t, "loads")}
		groups := Group(all, limits)
		for _, group := range groups {
			var tree Trie
			var reserve, load int
			for _, i := range group {
				tree.Insert(all[i].Tokens)
				reserve, load = reserve+all[i].Reserve, load+all[i].Load
			}
			if len(group) > 1 && (len(tree.Nodes)+reserve > limits.Nodes || load > limits.Load) {
				t.Fatalf("the group %v has %d+%d nodes and the load %d", group, len(tree.Nodes), reserve, load)
			}
		}
		members := slices.Sorted(slices.Values(slices.Concat(groups...)))
		if len(members) != len(all) || len(slices.Compact(members)) != len(all) {
			t.Fatalf("the groups %v do not hold each of %d rows once", groups, len(all))
		}
	})
}

func TestGroupSharesAndBalances(t *testing.T) {
	all := []Row{{Tokens: []int{2, 2, 1}}, {Tokens: []int{1, 1, 1}}, {Tokens: []int{2, 2, 2}}, {Tokens: []int{1, 1, 2}}}
	for nodes, want := range map[int][][]int{8: {{1, 3, 0, 2}}, 7: {{1, 3}, {0, 2}}, 3: {{1}, {3}, {0}, {2}}} {
		if got := Group(all, Limits{Nodes: nodes}); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("within %d nodes: %v, want %v", nodes, got, want)
		}
	}
}
