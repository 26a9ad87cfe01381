package fact

import (
	"slices"
	"strings"
	"unicode"

	"sbox/domain/internal/words"
)

// Name returns what the fact is about, as its questions write it: its subject or, if that is
// a description or is not known, the last name before its value. It may be empty.
func (f Fact) Name() string {
	opening := f.Subject
	if opening == "" {
		opening, _ = f.Cloze()
	} else if f.claims() && unicode.IsUpper([]rune(opening)[0]) || f.Opening != "" {
		return opening
	}
	tokens := words.Tokens(opening)
	if names := words.Names(tokens); len(names) > 0 {
		return words.Span(opening, names[len(names)-1].Of(tokens))
	}
	if f.Subject == "" && len(tokens) > 1 && !words.IsFunction(tokens[0].Word) {
		return words.Span(opening, tokens[:1])
	}
	return f.Subject
}

// Rename returns a text about the fact with another name for [Fact.Name], if it has that.
func (f Fact) Rename(text, name string) (string, bool) {
	own := f.Name()
	if own == "" {
		return "", false
	}
	for _, spelling := range []string{own, capitalized(own), strings.ToLower(own[:1]) + own[1:]} {
		for at := 0; strings.Contains(text[at:], spelling); at++ {
			at += strings.Index(text[at:], spelling)
			before, after := text[:at], text[at+len(spelling):]
			if strings.TrimRightFunc(before, unicode.IsLetter) == before && strings.TrimLeftFunc(after, unicode.IsLetter) == after {
				rest, again := f.Rename(after, name)
				if !again {
					rest = after
				}
				return before + name + rest, true
			}
		}
	}
	return "", false
}

// Asked returns the stems of what the fact's questions ask about its [Fact.Name].
func (f Fact) Asked() []string {
	about := f.Relation + " " + f.Subject
	if !f.claims() {
		about, _ = f.Cloze()
	}
	return words.Content(strings.ReplaceAll(strings.Replace(about, f.Name(), " ", 1), "_", " "))
}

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
