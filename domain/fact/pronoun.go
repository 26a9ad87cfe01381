package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A protagonist is whom a pronoun at the start of the next sentence would stand for.
type protagonist struct {
	// crowded is true once what may be another person's full name has come up.
	crowded bool
	name    string
	// holder fills a role of the protagonist's, and is then whom "he" or "she" stands for.
	holder string
	// onlyThing and onlyPerson are true while the text has spoken of no other.
	onlyThing, onlyPerson bool
	introduced            bool
}

// referent returns what a sentence's opening pronoun stands for, if anything fits, and
// whether nothing else could.
func (p protagonist) referent(pronoun, sentence string) (name string, sure bool) {
	tokens := words.Tokens(p.name)
	head := nounOf(tokens).head
	several := isPlural(head) || slices.Contains(words.Spelled(tokens), "and")
	switch pronoun {
	case "they", "their":
		if !several && p.introduced {
			return "", false
		}
		return p.name, p.onlyThing
	case "it", "its":
		if pronoun == "it" && impersonal(words.Of(sentence)) {
			return "", false
		}
		return p.name, p.onlyThing && !several
	}
	if p.crowded {
		return "", false
	}
	if p.holder != "" {
		return p.holder, false
	}
	return p.name, p.onlyPerson && !several
}

// impersonal reports whether "it" stands for nothing, as in "It is hard to say".
func impersonal(all []string) bool {
	if len(all) < 4 || !copulas[all[1]] {
		return false
	}
	return all[3] == "that" || all[3] == "to" && (words.IsAdjective(all[2]) || predicatives[all[2]]) && len(all) > 5 && words.IsVerb(all[4])
}

// after returns the protagonist once a fact has been told.
func (p protagonist) after(f Fact) protagonist {
	if f.Referent == "" {
		p = protagonist{name: f.Subject, onlyThing: !p.introduced, onlyPerson: !p.introduced, introduced: true}
		if first := opener(f.Subject).Word; first == "i" || first == "we" {
			p.name = ""
		}
		switch {
		case f.Structured() && strings.HasPrefix(f.Text, f.Value+" "):
			p.name = f.Value
		case f.Structured() && !f.Verb && kindOf(f.Value).class == name:
			p.holder = f.Value
		}
	}
	value, verb := valueTokens(f.Value), inflectionless(f.Relation)
	// "Oda is a chemist" and "Its color is green" bring in nothing, and "Oda lives in Oslo" no one.
	alone := f.Structured() && !words.HasName(value) && !qualified(value) && (verb == "is" || verb == "was" || qualities[f.Relation])
	_, placed := states[state{verb, name}]
	own := p.name == f.Value || p.holder == f.Value
	where := slices.ContainsFunc([]string{" in", " at", " on", " from", " for"}, func(ending string) bool { return strings.HasSuffix(verb, ending) })
	p.crowded = p.crowded || !own && !where && !placed && len(value) > 1 && !slices.ContainsFunc(value, func(t words.Token) bool { return !t.Capital })
	p.onlyThing = p.onlyThing && alone
	p.onlyPerson = p.onlyPerson && (alone || placed && (strings.HasSuffix(verb, " in") || strings.HasSuffix(verb, " at")) && kindOf(f.Value).class == name)
	return p
}
