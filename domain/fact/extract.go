package fact

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

var (
	ofForm         = regexp.MustCompile(`^[Tt]he (?P<relation>.+?) of (?P<subject>.+) is (?P<value>.+?)\.?$`)
	possessiveForm = regexp.MustCompile(`^(?P<subject>.+)['’]s (?P<relation>.+) is (?P<value>.+?)\.?$`)
	clauseMark     = regexp.MustCompile(`[;:?!]|, `)
)

// The longest parts, in words, that are still taken for names and not clauses.
const longestSubject, longestRelation, longestValue = 8, 3, 5

// Extract returns the claim in a sentence of the form "The color of velmite is
// green" or "Velmite's color is green", and otherwise the zero claim. It is
// strict, because a wrong claim could supersede a true fact.
func Extract(sentence string) Claim {
	if clauseMark.MatchString(sentence) {
		return Claim{}
	}
	for _, form := range []*regexp.Regexp{ofForm, possessiveForm} {
		match := form.FindStringSubmatch(sentence)
		if match == nil {
			continue
		}
		part := func(name string) string { return match[form.SubexpIndex(name)] }
		claim := Claim{Subject: part("subject"), Relation: part("relation"), Value: part("value")}
		if isName(claim.Subject, longestSubject) && isName(claim.Relation, longestRelation) &&
			isName(claim.Value, longestValue) && !isPronoun(claim.Subject) && !describes(claim) {
			return claim
		}
	}
	return Claim{}
}

// describes reports whether a sentence says one of many things about something, and
// not which thing it is: "The Bank of England is old" has a name where a relation
// would stand, and "Oda's office is on the left" or "is painted blue" no name for a value.
func describes(c Claim) bool {
	relation, value := words.Split(c.Relation), words.Split(c.Value)
	last := relation[len(relation)-1]
	proper := last != strings.ToLower(last) && last != strings.ToUpper(last)
	participle := len(value) > 1 && len(value[0]) > len("red") && strings.HasSuffix(value[0], "ed") && value[0] == strings.ToLower(value[0])
	return proper || participle || words.IsPreposition(value[0])
}

// isPronoun reports whether a subject means something else in each lesson. One in
// capitals, such as "US", is a name.
func isPronoun(subject string) bool {
	return words.IsFunction(strings.ToLower(subject)) && subject != strings.ToUpper(subject)
}

func isName(text string, longest int) bool {
	phrase := words.Phrase(text)
	isClause := func(word string) bool { return words.IsAuxiliary(word) || words.IsNegation(word) }
	return len(phrase) > 0 && len(phrase) <= longest && !slices.ContainsFunc(phrase, isClause)
}
