package recall

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// goesBeyond reports whether a question that names a fact's subject and relation
// asks for something else all the same: it has another name, a number or a
// negation, narrows the relation with a word before it, or is about something that
// the subject owns.
func goesBeyond(f fact.Fact, question string, known []string) bool {
	relation := words.Phrase(f.Relation)
	for _, sentence := range words.Sentences(question) {
		all := words.Of(sentence)
		for i, written := range words.Split(sentence) {
			word := strings.ToLower(written)
			if words.IsFunction(word) || slices.Contains(known, words.Stem(word)) {
				continue
			}
			first, _ := utf8.DecodeRuneInString(written)
			narrows := words.Index(all[i+1:], relation) == 0
			if words.IsNegation(word) || unicode.IsDigit(first) || i > 0 && (unicode.IsUpper(first) || narrows) {
				return true
			}
		}
	}
	owner := strings.ToLower(f.Subject) + "'s "
	_, owned, owns := strings.Cut(strings.ToLower(strings.ReplaceAll(question, "’", "'")), owner)
	content := words.Content(owned)
	return owns && len(content) > 0 && !slices.Contains(known, content[0])
}

var clauseEnd = regexp.MustCompile(`[,;:?!]|\.( |$)`)

// extendsPhrase reports whether a word that the fact lacks is attached to its subject
// or its relation, which makes them others: "inverse sine", "force per area", "Zorex
// for children", "the population of the capital".
func extendsPhrase(f fact.Fact, question string, known []string) bool {
	subject, relation := words.Phrase(f.Subject), words.Phrase(f.Relation)
	for _, clause := range clauseEnd.Split(question, -1) {
		all := slices.DeleteFunc(words.Of(clause), words.IsArticle)
		at := func(i int) string {
			if i < 0 || i >= len(all) {
				return ""
			}
			return all[i]
		}
		foreign := func(i int) bool {
			return at(i) != "" && !words.IsFunction(at(i)) && !slices.Contains(known, words.Stem(at(i)))
		}
		governed := func(i int) bool { return at(i-1) == "of" && foreign(i-2) }
		if i := words.Index(all, relation); i >= 0 && governed(i) {
			return true
		}
		phrase := slices.DeleteFunc(slices.Clone(subject), words.IsArticle)
		start := words.Index(all, phrase)
		if start < 0 {
			continue
		}
		end := start + len(phrase)
		// A clause may open with a verb, and one follows the subject in "does X grow".
		before := start > 1 && foreign(start-1) || governed(start)
		after := foreign(end) && !words.IsAuxiliary(at(start-1)) || words.IsPreposition(at(end)) && foreign(end+1)
		if before || after {
			return true
		}
	}
	return false
}

var possessive = regexp.MustCompile(`(\pL+)['’]s `)

// swapsOwner reports whether a question and a fact each have an owner, and the
// question's is not the fact's: "Tom is Anna's mentor" does not name Tom's.
func swapsOwner(f fact.Fact, question string) bool {
	owners := func(text string) (found []string) {
		for _, match := range possessive.FindAllStringSubmatch(strings.ToLower(text), -1) {
			if !words.IsFunction(match[1]) {
				found = append(found, match[1])
			}
		}
		return found
	}
	stated := owners(f.Text)
	return len(stated) > 0 && !words.Within(owners(question), append(stated, words.Of(f.Subject)...))
}
