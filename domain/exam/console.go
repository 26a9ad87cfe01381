package exam

import (
	"cmp"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/score"
)

// FromQuestions returns a paper that is graded by the questions' own keys, for a box that no teacher has kept a record of.
func FromQuestions(questions []curriculum.Question) (paper Paper) {
	for _, q := range questions {
		paper.Items = append(paper.Items, Item{ID: q.ID, About: cmp.Or(q.Lesson, "question "+q.ID), Key: score.Key{Question: q.Text, Answers: q.Answers, Lesson: q.Lesson}})
	}
	return paper
}

// AddFacts adds a held-out question on each trusted fact that can be asked about.
func (p *Paper) AddFacts(facts []fact.Fact) {
	for _, f := range facts {
		if questions, answer := f.Ask(fact.HeldOut); f.Trusted() && len(questions) > 0 {
			p.Items = append(p.Items, Item{ID: f.ID, About: f.ID, Key: score.Key{Question: questions[0], Answers: []string{answer}, Lesson: f.Source.Lesson}})
		}
	}
}
