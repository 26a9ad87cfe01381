package fact

import (
	"cmp"
	"slices"
	"strings"
)

// A Concept is a node of the concept graph.
type Concept struct {
	Name string `json:"concept"`
	// Summary is in the words of its facts, so that it says nothing that was not taught.
	Summary string `json:"summary"`
	// Cites has those facts, each of which names its episode.
	Cites []Fact `json:"cites"`
	// Neighbors are the concepts that share a fact with it, the closest first.
	Neighbors []Neighbor `json:"neighbors"`
}

// A Neighbor is a concept, and the ids of the facts that join it to another.
type Neighbor struct {
	Name  string   `json:"concept"`
	Facts []string `json:"facts"`
}

// NewConcept returns a concept with its summary, and the neighbours that its facts give it.
// A lone fact needs no summary, and stands for one.
func NewConcept(name string, summary, facts []Fact) Concept {
	if len(summary) == 0 && len(facts) == 1 {
		summary = facts
	}
	c := Concept{Name: name, Cites: append([]Fact{}, summary...), Neighbors: []Neighbor{}}
	quotes := make([]string, len(summary))
	for i, f := range summary {
		quotes[i] = f.Quote()
	}
	c.Summary = strings.Join(quotes, " ")
	places := map[string]int{SubjectKey(name): -1, SubjectKey(""): -1}
	for _, f := range slices.SortedFunc(slices.Values(facts), ByOrder) {
		for _, other := range append(f.Concepts(), f.Subject) {
			key := SubjectKey(other)
			if _, met := places[key]; !met {
				places[key], c.Neighbors = len(c.Neighbors), append(c.Neighbors, Neighbor{Name: other})
			}
			if i := places[key]; i >= 0 && !endsWith(c.Neighbors[i].Facts, f.ID) {
				c.Neighbors[i].Facts = append(c.Neighbors[i].Facts, f.ID)
			}
		}
	}
	slices.SortStableFunc(c.Neighbors, func(a, b Neighbor) int { return cmp.Compare(len(b.Facts), len(a.Facts)) })
	return c
}

func endsWith(ids []string, id string) bool { return len(ids) > 0 && ids[len(ids)-1] == id }
