package material

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"
)

// A schema gives the names in a file their meaning. It serves one file.
type schema struct {
	// keys has each key, followed by its aliases with the likeliest first.
	keys [][]string
	// needs lists the required keys, for messages.
	needs string
	// mapped has the file's own name for a key, which replaces the aliases.
	mapped map[string]string
	known  map[string][]meaning
}

// A meaning is a key that a name can stand for. Of the names in one row that can,
// that of lowest rank does.
type meaning struct{ key, rank int }

// fold makes "Source URL", "source_url" and "sourceUrl" one name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, tidy(name))
}

func (s *schema) index(key string) int {
	return slices.IndexFunc(s.keys, func(names []string) bool { return names[0] == key })
}

// meanings returns the keys that a name can stand for.
func (s *schema) meanings(name string) []meaning {
	meanings, ok := s.known[name]
	if ok {
		return meanings
	}
	folded, taken := fold(name), false
	for _, own := range s.mapped {
		taken = taken || fold(own) == folded
	}
	for key, names := range s.keys {
		if own, ok := s.mapped[names[0]]; ok {
			names = []string{own}
		} else if taken {
			names = names[:1]
		}
		if rank := slices.IndexFunc(names, func(n string) bool { return fold(n) == folded }); rank >= 0 {
			meanings = append(meanings, meaning{key, rank})
		}
	}
	if s.known == nil {
		s.known = map[string][]meaning{}
	}
	s.known[name] = meanings
	return meanings
}

// An entry is a record whose fields have their meanings.
type entry struct {
	record
	keys  *schema
	found *problems
	// chosen has, for each of the schema's keys, the index of its field plus one.
	chosen []int
}

// read gives a record its meaning, and notes a key that it gives twice.
func (s *schema) read(row record, found *problems) entry {
	e := entry{record: row, keys: s, found: found, chosen: make([]int, len(s.keys))}
	ranks := make([]int, len(s.keys))
	for i, f := range row.fields {
		for _, m := range s.meanings(f.name) {
			switch held := e.chosen[m.key]; {
			case held == 0 || m.rank < ranks[m.key]:
				e.chosen[m.key], ranks[m.key] = i+1, m.rank
			case m.rank == ranks[m.key] && f.text != row.fields[held-1].text:
				found.add(row.line, "%q is given twice, with different values; keep one", s.keys[m.key][0])
			}
		}
	}
	return e
}

// field returns a key's field, whose kind is absent if the row has none.
func (e entry) field(key string) field {
	if i := e.keys.index(key); e.chosen[i] > 0 {
		return e.fields[e.chosen[i]-1]
	}
	return field{}
}

// others returns the non-empty fields that no key took, by lower-case name.
func (e entry) others() map[string]string {
	var others map[string]string
	for i, f := range e.fields {
		if f.text == "" || slices.Contains(e.chosen, i+1) {
			continue
		}
		if others == nil {
			others = map[string]string{}
		}
		others[strings.ToLower(tidy(f.name))] = f.text
	}
	return others
}

// misspelling returns a hint if one of a row's unknown names is close to key.
func (s *schema) misspelling(row record, key string) string {
	for _, f := range row.fields {
		if len(s.meanings(f.name)) == 0 && alike(f.name, key) {
			return fmt.Sprintf(" (did you mean %q for %s?)", key, excerpt(f.name))
		}
	}
	return ""
}

// alike reports whether a name is a key with a slip or two of the finger.
func alike(name, key string) bool {
	name, key = fold(name), fold(key)
	slips := 2
	if len(key) < 4 {
		slips = 1
	}
	return len(name) <= len(key)+slips && levenshtein.Distance(name, key, nil) <= slips
}
