package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// equation reads "A is B". Either side may be a role, as in "the color of Velmite" or
// "Oda's mentor", which then gives the subject and the relation. It also reports whether
// the role may have other values.
func (s statement) equation(claim Claim, left, right []words.Token) (_ Claim, several bool) {
	changed := changes[inflectionless(claim.Relation)]
	if owner, role := s.role(left); role != nil {
		n := nounOf(role)
		if changed && n.isAttribute() || !changed && (n.takesAdjectives() || !describes(right)) {
			return n.filled(Claim{Subject: s.span(owner), Relation: s.span(role), Value: claim.Value}, role[0].Start < owner[0].Start && claim.Relation == "is")
		}
	}
	if changed {
		return claim, false
	}
	if left[0].Capital && words.NameEnd(left, 0) == len(left) && !words.IsDeterminer(left[0].Word) && !firstPersons[left[0].Word] {
		// "Oda is the mayor of Brill", "Pell is my dentist"
		if owner, role := s.role(right); role != nil && !qualified(owner) {
			turned, several := nounOf(role).filled(Claim{Subject: s.span(owner), Relation: s.span(role), Value: claim.Subject}, true)
			// A capital that opens a sentence makes no name: "Practice is the key of success".
			return turned, several || !nounOf(role).isOffice() && !nounOf(role).isAttribute() || words.IsDeterminer(right[0].Word) && right[0].Word != "the"
		}
		if len(right) == 2 && firstPersons[right[0].Word] && offices[right[1].Word] {
			claim.Subject, claim.Value = claim.Value, claim.Subject
			return claim, false
		}
	}
	if words.IsColor(words.Spelled(right)) && !words.HasName(right) && !nounOf(left).isAttribute() && !firstPersons[left[len(left)-1].Word] {
		// Roses are red, and white too.
		return Claim{Subject: claim.Subject, Relation: "color", Value: claim.Value}, claim.Relation != "is" && !firstPersons[left[0].Word] || indefinite(left)
	}
	return claim, false
}

// role returns the parts of "the R of S" or "S's R", where R is a few common words.
func (s statement) role(phrase []words.Token) (owner, role []words.Token) {
	of := slices.IndexFunc(phrase, func(t words.Token) bool { return t.Word == "of" && !t.Capital })
	if phrase[0].Word == "the" && of > 1 {
		role, owner = phrase[1:of], phrase[of+1:]
	} else {
		for i, t := range phrase {
			if t.Owner {
				role, owner = phrase[i+1:], phrase[:i+1]
			}
		}
	}
	if len(role) == 0 || len(role) > longestRelation || len(owner) == 0 || s.isPronoun(owner) || role[0].Start == owner[0].Start ||
		slices.ContainsFunc(role, func(t words.Token) bool { return !t.Capital && words.IsFunction(t.Word) }) {
		return nil, nil
	}
	// "The Bank of England" is a name, and "the CEO of Brill" a role.
	if last := s.span(role[len(role)-1:]); last != strings.ToLower(last) && last != strings.ToUpper(last) {
		return nil, nil
	}
	return owner, role
}

// A noun is what a noun phrase says of the values that it can have.
type noun struct {
	head string
	// chosen is true after a word such as "favorite", which picks one of many.
	chosen bool
}

// nounOf goes by the last word before any preposition.
func nounOf(phrase []words.Token) (n noun) {
	for i, t := range phrase {
		if i > 0 && !t.Capital && words.Links(t.Word) && t.Start != phrase[i-1].Start {
			break
		}
		n.head, n.chosen = t.Word, n.chosen || choosers[t.Word]
	}
	return n
}

func (n noun) takesAdjectives() bool { return n.chosen || qualities[n.head] }

func (n noun) isAttribute() bool { return n.takesAdjectives() || measures[n.head] || labels[n.head] }

// isOffice reports whether only a name can say who or what holds the role.
func (n noun) isOffice() bool { return offices[n.head] }

// isShared reports whether one subject often has several of the noun.
func (n noun) isShared() bool {
	singular := strings.TrimSuffix(n.head, "s")
	if stem, ok := strings.CutSuffix(n.head, "ies"); ok {
		singular = stem + "y"
	}
	return !n.chosen && (shared[n.head] || shared[singular])
}

// filled returns a claim about the noun, and whether its value leaves room for others. That
// is so if it may only describe what holds the role, as in "Oda's mentor is a chemist".
// A role with "the" before it is definite, and so has one holder.
func (n noun) filled(c Claim, definite bool) (_ Claim, several bool) {
	value := valueTokens(c.Value)
	kind := kindOf(c.Value)
	switch {
	case measures[n.head] && kind.counts():
		return c, false
	case n.isAttribute() && !measures[n.head]:
		return c, qualified(value) || qualities[n.head] && indefinite(words.Tokens(c.Subject))
	case kind.class == name:
		return c, measures[n.head]
	case kind.counts():
		// A flat is 80 square metres, and 900 euros a month.
		if kind.unit != bare || n.isOffice() {
			c.Scope = narrowed("", kind.String())
		}
		return c, false
	}
	described := n.isOffice() || measures[n.head] || kind.class == people || len(value) == 1 && hasEnding(value[0].Word, adjectiveEndings)
	if indefinite(value) {
		// "A function" says what sort of thing "cosine" is.
		c.Scope, described = narrowed("", "a"), described || len(value) > 2
	}
	return c, !definite || described || qualified(value)
}

func hasEnding(word string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
}

// describes reports whether a value says one of many things about what fills a role,
// as "small" does of an office, and not what fills it.
func describes(value []words.Token) bool {
	if len(value) == 0 || words.HasName(value) && !words.IsAdjective(value[len(value)-1].Word) {
		return false
	}
	first, last := value[0], value[len(value)-1]
	return !last.Capital && (words.IsAdjective(last.Word) || predicatives[last.Word]) || !first.Capital && (words.IsPast(first.Word) ||
		isAdverb(first.Word) || strings.HasSuffix(first.Word, "ing") && (len(value) > 1 || words.IsVerb(strings.TrimSuffix(first.Word, "ing"))))
}

// qualified reports whether a value says where or when it holds, as "red in autumn" does.
func qualified(value []words.Token) bool {
	for i, t := range value {
		if i > 0 && !t.Capital && t.Start != value[i-1].Start && t.End != value[min(i+1, len(value)-1)].End && t.Word != "of" && words.Links(t.Word) {
			return true
		}
	}
	return false
}

// indefinite reports whether a noun phrase picks out no one thing, as "a train" does not.
func indefinite(phrase []words.Token) bool {
	return len(phrase) > 1 && (quantifiers[phrase[0].Word] || words.IsNumber(phrase[0].Word) && !phrase[1].Capital)
}

// ambiguous reports whether a noun phrase may stand for one of several things, as "my brother"
// and "my friend's dog" may.
func ambiguous(phrase []words.Token) bool {
	head := nounOf(phrase)
	return slices.ContainsFunc(phrase, func(t words.Token) bool {
		return !t.Named() && (t.Owner && noun{head: t.Word}.isShared() || t.Word == head.head && head.isShared())
	})
}

// timeless drops the "new" from "my new manager" or "new address", since that has one holder.
func timeless(phrase string) string {
	for _, mark := range []string{"new ", "current "} {
		if before, after, ok := strings.Cut(phrase, mark); ok && (before == "" || strings.HasSuffix(before, " ")) {
			if n := nounOf(words.Tokens(after)); n.isOffice() || n.isAttribute() {
				return before + after
			}
		}
	}
	return phrase
}
