package exam

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// narrow returns those of a file's questions that an exam is about, and its sample of those that have no answer.
func (t *Teacher) narrow(questions []curriculum.Question, exam experiment.Exam) ([]curriculum.Question, error) {
	if exam.About == (curriculum.Ref{}) {
		return questions, nil
	}
	c, err := t.curriculum(exam.About)
	wanted := map[string]bool{}
	for _, id := range c.IDs() {
		wanted[id] = true
	}
	var kept, unknown []curriculum.Question
	for _, q := range questions {
		if q.Unanswerable() {
			unknown = append(unknown, q)
		} else if wanted[q.Lesson] {
			kept = append(kept, q)
		}
	}
	switch {
	case err != nil:
		return nil, err
	case len(kept) == 0:
		return nil, fmt.Errorf("no question of %s names a lesson of %s; give the questions a column \"lesson\" with the lessons' ids", exam.File, exam.About)
	case len(unknown) < exam.Unknown:
		return nil, fmt.Errorf("unknown is %d, and only %d questions of %s have no answer", exam.Unknown, len(unknown), exam.File)
	}
	for _, i := range t.library.Stream(exam.About.String()).Perm(len(unknown))[:exam.Unknown] {
		kept = append(kept, unknown[i])
	}
	return kept, nil
}

// fromColumns makes a question of each lesson that has all of an exam's columns.
func (t *Teacher) fromColumns(exam experiment.Exam) (Paper, error) {
	c, err := t.curriculum(exam.Curriculum)
	if err != nil {
		return Paper{}, err
	}
	columns := exam.Columns
	paper := Paper{Plain: columns.Opening != ""}
	for _, lesson := range c.Lessons {
		read := func(column string) string { return strings.Join(lesson.Column(column), " ") }
		question, answer, rival := read(cmp.Or(columns.Opening, columns.Question)), read(columns.Answer), read(columns.Rival)
		if question == "" || answer == "" || rival == "" && columns.Rival != "" {
			paper.Unexamined = append(paper.Unexamined, lesson.ID)
			continue
		}
		key := score.Key{Question: question, Answers: []string{answer}}
		if rival != "" {
			key.Rivals = []string{rival}
		}
		paper.Items = append(paper.Items, Item{ID: lesson.ID, About: lesson.ID, Key: key, rival: rival, opens: paper.Plain})
	}
	if len(paper.Items) == 0 {
		return paper, fmt.Errorf("no lesson of %s has a value in each of the exam's columns; check their spelling", exam.Curriculum)
	}
	return paper, nil
}

// fromFile takes a row's own answers as the truth. A row that has only a lesson is
// graded by what is cited or, since the model cites nothing, by the lesson's value.
// A lesson that has been superseded stands for the one in its place.
func (t *Teacher) fromFile(questions []curriculum.Question, mode episode.Mode) Paper {
	successors, outdated, beside := t.successors()
	var paper Paper
	var rivals []string
	for _, q := range questions {
		key := score.Key{Question: q.Text, Answers: q.Answers, Lesson: cmp.Or(successors[q.Lesson], q.Lesson)}
		if lesson, ok := t.lesson(key.Lesson); ok && len(q.Answers) == 0 && mode == episode.Model {
			if key.Answers = valueOf(lesson); len(key.Answers) > 0 {
				key.Answers = append(key.Answers, values(beside[key.Lesson])...)
			}
		}
		for _, old := range outdated[key.Lesson] {
			if !slices.ContainsFunc(key.Answers, func(a string) bool { return words.Key(a) == words.Key(old) }) {
				key.Outdated = append(key.Outdated, old)
			}
		}
		rivals = append(rivals, key.Answers...)
		paper.Items = append(paper.Items, Item{ID: q.ID, About: cmp.Or(q.Lesson, "question "+q.ID), Key: key, beside: beside[key.Lesson]})
	}
	for _, values := range t.valuesByRelation() {
		rivals = append(rivals, values...)
	}
	rivals = slices.Compact(slices.Sorted(slices.Values(rivals)))
	for i, item := range paper.Items {
		paper.Items[i].Rivals = without(rivals, values(item.beside))
	}
	return paper
}

// successors returns, by lesson, the one lesson that has taken its place by saying
// something else, the answers that its own facts have superseded, and the other lessons'
// facts that are as true as its own.
func (t *Teacher) successors() (successors map[string]string, outdated map[string][]string, beside map[string][]fact.Fact) {
	successors, outdated, beside = map[string]string{}, map[string][]string{}, map[string][]fact.Fact{}
	settled := fact.Settle(t.facts)
	for _, truth := range resolve(t.facts, settled) {
		outdated[truth.Source.Lesson] = append(outdated[truth.Source.Lesson], truth.outdatedAnswers()...)
		for _, source := range append([]fact.Source{truth.Source}, truth.Repeats...) {
			others := slices.DeleteFunc(slices.Clone(truth.alike), func(f fact.Fact) bool { return f.ID == truth.ID })
			beside[source.Lesson] = append(beside[source.Lesson], others...)
		}
	}
	successor := successorIn(settled)
	heirs, changed := map[string][]string{}, map[string]bool{}
	for _, f := range settled {
		now, lesson := successor(f.ID), f.Source.Lesson
		heirs[lesson] = slices.Compact(append(heirs[lesson], now.Source.Lesson))
		changed[lesson] = changed[lesson] || !now.Same(f)
	}
	for lesson, ids := range heirs {
		if changed[lesson] && len(ids) == 1 {
			successors[lesson] = ids[0]
		}
	}
	return successors, outdated, beside
}

func values(facts []fact.Fact) (values []string) {
	for _, f := range facts {
		_, value := f.Ask(fact.Trained)
		values = append(values, value)
	}
	return values
}

// without returns the rivals that are none of some true values.
func without(rivals, values []string) []string {
	if len(values) == 0 {
		return rivals
	}
	return slices.DeleteFunc(slices.Clone(rivals), func(rival string) bool {
		return slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(rival, value) })
	})
}

// valueOf returns what a lesson gives as its answer, if it gives just one.
func valueOf(lesson curriculum.Lesson) []string {
	if facts := lesson.Facts(); len(facts) == 1 && !lesson.Structured() {
		if lesson.Value = facts[0].Value; lesson.Value == "" && lesson.Answer == "" {
			_, lesson.Value = facts[0].Cloze()
		}
	}
	return slices.DeleteFunc([]string{lesson.Value, lesson.Answer}, func(value string) bool { return value == "" })
}
