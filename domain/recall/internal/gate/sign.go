package gate

import (
	"slices"

	"sbox/domain/internal/words"
)

// A sign is one piece of evidence that a fact says what a question asks.
type sign int

const (
	// always is 1.
	always sign = iota
	// reranked is the reranker's score, and alike the embeddings' cosine, of the masked
	// question and fact.
	reranked
	alike
	// weakest, categoryMet, ownedMet and besideMet say how well the fact meets the question's
	// words: its worst met, the noun after "which", a noun that the subject owns, and those
	// next to the subject.
	weakest
	categoryMet
	ownedMet
	besideMet
	// relationMet and subjectMet say how well the question meets the worst met word of the
	// fact's relation, and of what its subject has beside names.
	relationMet
	subjectMet
	// covered is 1 if the fact has every word that is asked, and bare if none is.
	covered
	bare
	// narrowed is 1 if a word that the fact lacks qualifies one that it has, and replaced if
	// the fact has another word in that place.
	narrowed
	replaced
	// extra is 1 if the question names the relation and asks for more beside it, and
	// swapped if a preposition leads to one thing in it and to another in the fact.
	extra
	swapped
	// countedMet says how well the fact meets the noun after "how many".
	countedMet
	// reversed is 1 if the question is not about the subject.
	reversed
	// unfit is 1 if the fact does not seem to give a person, an amount or a reason that is
	// wanted.
	unfit
	// wordy is the number of words that the fact lacks, up to a few.
	wordy
	signs
)

// evidence has a value for each sign.
type evidence [signs]float64

// likeness says how close two words are in meaning, up to 1.
type likeness func(a, b string) float64

// askedWords returns the indexes of the words that say what is asked about the anchors.
func (a *alignment) askedWords() (indexes []int) {
	for i := range a.tokens {
		if a.asks(i) && !a.anchored(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// toldWords returns the fact's words beside the anchors.
func (a *alignment) toldWords() []string {
	told := words.Of(a.fact.Relation)
	for i, t := range a.told {
		if !slices.ContainsFunc(a.anchors, func(held anchor) bool { return held.told.Has(i) }) {
			told = append(told, t.Word)
		}
	}
	return slices.DeleteFunc(told, func(word string) bool { return words.IsFunction(word) || words.Links(word) })
}

// weigh returns the signs that come from words.
func (a *alignment) weigh(like likeness) evidence {
	e := evidence{always: 1, weakest: 1, categoryMet: 1, ownedMet: 1, besideMet: 1, relationMet: 1, subjectMet: 1, countedMet: 1}
	asked, told, main := a.askedWords(), a.toldWords(), a.main().asked
	lacking := 0
	for _, i := range asked {
		if !a.foreign(i) {
			continue
		}
		met := 0.0
		for _, word := range told {
			met = max(met, like(a.word(i), word))
		}
		lower := func(s sign, applies bool) {
			if applies {
				e[s] = min(e[s], met)
			}
		}
		lower(categoryMet, i == a.category)
		lower(countedMet, i == a.category && a.wants == amount)
		e[swapped] = max(e[swapped], count(a.swapped(i)))
		lower(weakest, i != a.category)
		lower(ownedMet, main.To > 0 && a.owned(main) == i)
		lower(besideMet, main.To > 0 && (i+1 == main.From || i == main.To))
		qualifies, rival := a.qualifies(i)
		e[narrowed], e[replaced] = max(e[narrowed], count(qualifies)), max(e[replaced], count(rival))
		lacking++
	}
	met := func(word string) (best float64) {
		for _, i := range asked {
			best = max(best, like(a.word(i), word))
		}
		return max(best, count(a.asked(word) >= 0 || words.IsFunction(word) || words.Links(word) || light[word] || len(asked) == 0))
	}
	for _, word := range words.Of(a.fact.Relation) {
		e[relationMet] = min(e[relationMet], met(word))
	}
	for i := a.subject.From; i < a.subject.To && a.forward; i++ {
		if classifies := i+1 < a.subject.To && a.told[i+1].Named(); a.novel(i) && !classifies {
			e[subjectMet] = min(e[subjectMet], met(a.told[i].Word))
		}
	}
	e[extra] = count(e[relationMet] == 1 && len(words.Content(a.fact.Relation)) > 0 && e[weakest] < 1 || a.compound())
	o := a.offer()
	e[unfit] = count(a.wants == person && !o.agent || a.wants == amount && !o.number || a.wants == cause && !o.reason || a.wants == place && !o.place)
	e[covered], e[bare], e[reversed] = count(lacking == 0), count(len(asked) == 0), count(!a.forward)
	e[wordy] = float64(min(lacking, 4)) / 4
	return e
}

// owned returns the noun that a name in the question owns, as "X's noun" or "noun of X", or -1.
func (a *alignment) owned(name words.Range) int {
	if a.tokens[name.To-1].Owner {
		return name.To
	}
	i := name.From - 1
	if words.IsDeterminer(a.word(i)) {
		i--
	}
	if a.word(i) == "of" {
		return i - 1
	}
	return -1
}

// qualifies reports whether a word that the fact lacks stands just before a noun that it has,
// and whether the fact has another word there.
func (a *alignment) qualifies(i int) (qualifies, rival bool) {
	next := i + 1
	if a.word(next) == "" || a.tokens[next].Break || words.IsFunction(a.word(next)) || words.Links(a.word(next)) || i == a.category ||
		i == a.wh+1 && a.wants != thing || words.IsVerb(a.word(i)) && a.anchored(next) {
		return false, false
	}
	at := slices.IndexFunc(a.told, func(t words.Token) bool { return words.Stem(t.Word) == words.Stem(a.word(next)) })
	if at < 0 || a.tokens[next].Named() {
		return false, false
	}
	return true, at > 0 && a.novel(at-1)
}

// swapped reports whether a word that the fact lacks follows a preposition that the fact has,
// before a word of its own.
func (a *alignment) swapped(i int) bool {
	link := i - 1
	if words.IsDeterminer(a.word(link)) {
		link--
	}
	for j, t := range a.told {
		next := j + 1
		if words.IsDeterminer(wordAt(a.told, next)) {
			next++
		}
		if t.Word == a.word(link) && words.Links(t.Word) && next < len(a.told) && a.novel(next) && words.Stem(wordAt(a.told, j-1)) == words.Stem(a.word(link-1)) {
			return true
		}
	}
	return false
}

func count(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}
