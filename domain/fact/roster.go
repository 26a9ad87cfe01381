package fact

import (
	"slices"

	"sbox/domain/internal/words"
)

// A Roster has the names that some facts are about, each with the stems of what is known of it.
type Roster map[string][]string

// Add notes a fact.
func (r Roster) Add(f Fact) {
	if name := f.Name(); name != "" {
		r[words.Key(name)] = append(r[words.Key(name)], f.Asked()...)
	}
}

// Has reports whether a fact is about a name.
func (r Roster) Has(name string) bool {
	_, ok := r[words.Key(name)]
	return ok
}

// Lacks reports whether what a fact tells of its own name is unknown of another. Relations
// that share a word are taken to be one.
func (r Roster) Lacks(name string, like Fact) bool {
	asked := like.Asked()
	return len(asked) > 0 && !slices.ContainsFunc(r[words.Key(name)], func(stem string) bool { return slices.Contains(asked, stem) })
}
