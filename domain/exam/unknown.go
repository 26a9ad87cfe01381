package exam

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/names"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// unknown returns an exam's questions that have no answer. They are worded as the others are,
// and are about names and relations that are [names.Reserved], so no training has met them.
func (t *Teacher) unknown(exam experiment.Exam, truths []truth, wording fact.Wording) ([]Item, error) {
	if exam.Unknown == 0 {
		return nil, nil
	}
	var claims []fact.Fact
	for _, truth := range truths {
		// "Tarnick has six legs" is asked in its own words, which no other name can take over.
		if truth.Structured() && !words.IsAuxiliary(truth.Relation) {
			claims = append(claims, truth.Fact)
		}
	}
	if len(claims) == 0 {
		return nil, errors.New(`questions about unknown subjects are modelled on lessons with a "subject", a "relation" and a "value", and it has none`)
	}
	var likes []fact.Fact
	switch random := t.library.Stream(exam.Curriculum.String()); exam.UnknownKind {
	case experiment.NearMiss:
		likes = nearMisses(claims, t.roster(), exam.Unknown, random)
	case experiment.OtherRelation:
		likes = untaught(claims, claims, t.roster(), exam.Unknown, random)
	case experiment.NewRelation:
		var attributes []fact.Fact
		for _, attribute := range names.Attributes(true) {
			attributes = append(attributes, fact.Fact{Claim: fact.Claim{Subject: "X", Relation: attribute, Value: "unknown"}})
		}
		likes = untaught(claims, attributes, t.roster(), exam.Unknown, random)
	default:
		for i, name := range t.library.Strangers(exam.Curriculum.String(), exam.Unknown) {
			likes = append(likes, claims[i%len(claims)])
			likes[i].Subject = name
		}
	}
	if len(likes) < exam.Unknown {
		return nil, fmt.Errorf("unknown is %d, and only %d such questions can be made; ask fewer, or give the curriculum more subjects and relations", exam.Unknown, len(likes))
	}
	items := make([]Item, len(likes))
	for i, like := range likes {
		questions, _ := like.Ask(wording)
		items[i] = Item{ID: fmt.Sprintf("unknown-%d", i+1), About: like.Topic(), Key: score.Key{Question: questions[i%len(questions)]}}
	}
	return items, nil
}

// roster has every lesson, taught or not.
func (t *Teacher) roster() fact.Roster {
	known := fact.Roster{}
	for _, lesson := range slices.AppendSeq(t.library.Lessons(), maps.Values(t.lessons)) {
		for _, f := range lesson.Facts() {
			known.Add(f)
		}
	}
	return known
}

// nearMisses returns up to n claims, each about a name that is one letter from a taught one.
func nearMisses(claims []fact.Fact, known fact.Roster, n int, random *rand.Rand) (likes []fact.Fact) {
	const tries = 100
	for i := 0; i < n*tries && len(likes) < n; i++ {
		like := claims[(len(likes)+i/tries/len(claims))%len(claims)]
		name := names.NearMiss(random, like.Name())
		if subject, ok := like.Rename(like.Subject, name); ok && names.Reserved(name) && !known.Has(name) {
			like.Subject = subject
			known.Add(like)
			likes = append(likes, like)
		}
	}
	return likes
}

// untaught returns up to n claims that put a taught subject with the relation of another.
func untaught(claims, others []fact.Fact, known fact.Roster, n int, random *rand.Rand) (likes []fact.Fact) {
	byRelation := map[string]fact.Fact{}
	for _, other := range others {
		byRelation[words.Key(other.Relation)] = other
	}
	seen := map[string]bool{}
	for _, relation := range slices.Sorted(maps.Keys(byRelation)) {
		for _, f := range claims {
			like := byRelation[relation]
			if like.Subject = f.Subject; !seen[like.Topic()] && known.Lacks(f.Name(), like) && names.Reserved(append(like.Asked(), f.Name())...) {
				seen[like.Topic()], likes = true, append(likes, like)
			}
		}
	}
	random.Shuffle(len(likes), func(i, j int) { likes[i], likes[j] = likes[j], likes[i] })
	return likes[:min(n, len(likes))]
}
