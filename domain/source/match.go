package source

import (
	"slices"

	"sbox/domain/internal/words"
)

// without returns those of some terms that are not among others.
func without(terms []string, others ...[]string) []string {
	return slices.DeleteFunc(slices.Clone(terms), func(term string) bool {
		return words.IsNegation(term) || slices.ContainsFunc(others, func(other []string) bool { return slices.Contains(other, term) })
	})
}

// backs reports whether a statement says all that a claim does. It must have each of the claim's terms, and may have more, but no further doubt, and
// none that makes it about a part of the claim's subject. Two terms are let off: the kind of thing that the subject is, if the statement's page has
// that word; and a measure that a figure they share implies, if the statement names no other.
func (s statement) backs(claim statement, page words.Set) bool {
	lacking, extra := without(claim.terms, s.terms), without(s.terms, claim.terms)
	if !s.compatible(claim) {
		return false
	} else if s.fact.Structured() && s.fact.Same(claim.fact) {
		return true
	}
	if page[claim.kind] && len(claim.terms) > 2 {
		lacking = without(lacking, []string{claim.kind})
	}
	figure := slices.ContainsFunc(claim.terms, func(term string) bool { return words.IsNumber(term) || words.IsColor([]string{term}) })
	if figure && len(without(extra, []string{s.kind})) <= 1 && len(without(s.measures, claim.measures)) == 0 {
		lacking = without(lacking, claim.measures)
	}
	// A denial of more denies less, and a bare figure could be of anything.
	bare := len(without(claim.terms, claim.values)) == 0 && (claim.ordered || s.ordered || !words.Within(claim.values[min(1, len(claim.values)):], s.owners) || len(s.owners) != 1)
	if len(lacking) > 0 || len(claim.terms) < 2 || len(s.terms) == 0 || len(without(s.parts, claim.terms, s.measures)) > 0 || (s.denied || bare) && len(without(extra, s.measures, []string{s.kind})) > 0 {
		return false
	}
	return s.aligned(claim)
}

// compatible reports whether a statement denies, doubts and bounds what it says no otherwise than a claim does.
func (s statement) compatible(claim statement) bool {
	return s.denied == claim.denied && len(without(s.doubts, claim.doubts)) == 0 && !slices.ContainsFunc(slices.Concat(without(claim.terms, s.terms), without(s.terms, claim.terms)), bounds)
}

// aligned reports whether the terms that two statements share have the same parts in both, and stand in one phrase where the claim has one.
func (s statement) aligned(claim statement) bool {
	for figure, unit := range claim.units {
		if other := s.units[figure]; other != "" && other != unit {
			return false
		}
	}
	for link, term := range claim.governed {
		other, opposite := s.governed[link], map[string]string{"from": "to", "to": "from"}[link]
		if other != "" && other != term && slices.Contains(claim.terms, other) && slices.Contains(s.terms, term) || s.governed[opposite] == term {
			return false
		}
	}
	if s.passive != claim.passive && s.terms[0] == claim.terms[0] && (slices.Contains(claim.terms, s.governed["by"]) || slices.Contains(s.terms, claim.governed["by"])) {
		return false
	}
	shared := without(claim.terms, without(claim.terms, s.terms), claim.values[:min(1, len(claim.values))], []string{claim.kind})
	if len(claim.phrases) == 1 && !slices.ContainsFunc(s.phrases, func(phrase []string) bool { return words.Within(shared, phrase) }) {
		return false
	}
	mine, theirs := without(s.values, without(s.values, claim.values)), without(claim.values, without(claim.values, s.values))
	names := without(mine, numbers(mine))
	if !slices.Equal(numbers(mine), numbers(theirs)) {
		return false
	} else if len(names) < 2 || !s.ordered && !claim.ordered && s.sameRoles(claim) {
		return true
	}
	return (names[0] == without(theirs, numbers(theirs))[0]) == (s.passive == claim.passive)
}

func numbers(values []string) []string {
	return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !words.IsNumber(value) })
}

// bounds reports whether a term turns a figure or a date into a limit.
func bounds(term string) bool {
	return slices.Contains([]string{"over", "under", "before", "after", "until", "than"}, term)
}

// sameRoles reports whether "A is the capital of B" is not "B is the capital of A".
func (s statement) sameRoles(other statement) bool {
	return len(s.owners) == 0 || len(other.owners) == 0 || len(without(s.owners, other.owners)) < len(s.owners)
}

// rivals reports whether two statements cannot both hold, as far as their words show: one denies the other, they give one
// attribute two values, or they differ only in a number, a unit, a name or a color.
func (s statement) rivals(other statement) bool {
	kinds := []string{s.kind, other.kind}
	a, b := without(s.terms, other.terms, kinds), without(other.terms, s.terms, kinds)
	switch {
	case len(a) == 1 && len(b) == 1 && slices.ContainsFunc(s.values, func(figure string) bool { return s.units[figure] == a[0] && other.units[figure] == b[0] }):
		return true
	case s.denied != other.denied:
		return len(a)+len(b) == 0
	case s.denied || len(a) == 0 || len(b) == 0:
		return false
	case s.fact.Structured() && s.fact.Topic() == other.fact.Topic() || s.head != nil && slices.Equal(s.head, other.head):
		return !slices.Equal(numbers(s.values), numbers(other.values)) || len(numbers(s.values)) == 0
	}
	if len(without(s.measures, other.measures)) == 0 || len(without(other.measures, s.measures)) == 0 {
		a, b = without(a, s.measures), without(b, other.measures)
	}
	if len(a) == 0 || len(b) == 0 || a[0] == s.terms[0] && b[0] == other.terms[0] && !words.IsNumber(a[0]) || len(s.terms)-len(a) < 2 {
		return false
	}
	return words.Within(a, s.values) && words.Within(b, other.values) && words.IsNumber(a[0]) == words.IsNumber(b[0]) || words.IsColor(a) && words.IsColor(b)
}

// Backs reports whether a statement says all that a claim does.
func Backs(statement, claim string) bool { return parse(statement).backs(parse(claim), nil) }
