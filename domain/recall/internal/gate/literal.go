package gate

import (
	"slices"

	"sbox/domain/internal/words"
)

// literal is the fit by words alone. The fact must have every word that is asked, or the
// question the fact's subject and relation, with no other word attached to either.
func (a *alignment) literal(e evidence) float64 {
	loose := e[narrowed] > 0 || e[ownedMet] < 1 || e[subjectMet] < 1 || e[unfit] > 0 || a.circumstanced() || a.compound()
	named := a.forward && a.fact.Structured() && len(words.Content(a.fact.Relation)) > 0 && e[relationMet] == 1 && e[bare] == 0
	circumstance := e[bare] > 0 && a.wants != thing && a.wants != person && a.wants != truth && len(words.Content(a.fact.Relation)) > 0
	switch {
	case loose, circumstance, !a.forward && (e[bare] > 0 || len(a.anchors) == 0 && a.subject.To > 0 && a.wh != 0):
		return 0
	case e[covered] > 0 && named:
		return 1
	case e[covered] > 0:
		return 0.9
	case named && (!a.fact.Verb || e[weakest] == 1):
		return 0.8
	}
	return 0
}

// compound reports whether the noun after "which" is a word that the fact lacks, joined to its
// relation: "which egg color".
func (a *alignment) compound() bool {
	return !a.fact.Verb && a.foreign(a.category) && slices.Contains(words.Content(a.fact.Relation), words.Stem(a.word(a.category+1)))
}

// circumstanced reports whether a word that the fact lacks is attached to the subject or to
// the relation from behind or through "of": "sine squared", "the dose for children", "the
// population of the capital".
func (a *alignment) circumstanced() bool {
	main := a.main().asked
	if main.To == 0 {
		return false
	}
	follows := func(i int) bool { return a.foreign(i) && !a.tokens[i].Break }
	next := main.To + 1
	if words.IsArticle(a.word(next)) {
		next++
	}
	inverted := words.IsAuxiliary(a.word(main.From-1)) || main.From == a.wh+1
	if follows(main.To) && !inverted || words.Links(a.word(main.To)) && follows(next) {
		return true
	}
	relation := words.Content(a.fact.Relation)
	for i, t := range a.tokens {
		if slices.Contains(relation, words.Stem(t.Word)) && a.foreign(a.owned(words.Range{From: i, To: i + 1})) {
			return true
		}
	}
	// "Where does Oda's mentor live?" and "the age of Oda's mentor" ask about the mentor.
	owns := !a.fact.Verb && a.tokens[main.To-1].Owner
	return owns && (follows(main.To+len(relation)) || a.word(main.From-1) == "of" && a.foreign(main.From-2))
}
