package exam

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// A Paper is the questions of one sitting, with what is needed to grade them.
type Paper struct {
	Items []Item
	// Unexamined are the lessons about which no question could be made.
	Unexamined []string
}

// An Item is a question and its key.
type Item struct {
	ID string
	// About is equal for questions about one fact, or the values of one relation.
	About string
	score.Key
	// beside has the facts of other lessons that answer as well as its lesson's do.
	beside []fact.Fact
}

// Grade is [score.Key.Grade], except that other true values may be cited before the lesson.
func (item Item) Grade(answer episode.Answer, mode episode.Mode) score.Grade {
	answer.Evidence = slices.DeleteFunc(slices.Clone(answer.Evidence), func(e episode.Evidence) bool {
		return !e.Cites(item.Lesson) && slices.Contains(fact.IDs(item.beside), e.Fact)
	})
	return item.Key.Grade(answer, mode)
}

// wordingsPerFact bounds the questions about one fact, since further wordings of
// it add less to an exam than they cost.
const wordingsPerFact = 3

// Set returns an exam's paper, as things stand. An exam with no question fails.
func (t *Teacher) Set(exam experiment.Exam, files map[string]experiment.Paper) (Paper, error) {
	var paper Paper
	var err error
	if exam.File != "" {
		paper = t.fromFile(files[exam.File].Questions, exam.Answer)
	} else if paper, err = t.fromCurriculum(exam); err != nil {
		return Paper{}, err
	}
	if len(paper.Items) == 0 {
		return Paper{}, errors.New(`no question can be made; give its lessons a "subject", a "relation" and a "value"`)
	}
	return paper, nil
}

func (t *Teacher) fromCurriculum(exam experiment.Exam) (Paper, error) {
	c, err := t.curriculum(exam.Curriculum)
	if err != nil {
		return Paper{}, err
	}
	truths, err := t.truths(c.Lessons)
	if err != nil {
		return Paper{}, err
	}
	wording := cmp.Or(exam.Wording, fact.HeldOut)
	var paper Paper
	if !exam.OnlyUnknown {
		paper = t.known(truths, wording)
	}
	// "Tarnick has six legs" is asked in its own words, which no other name can take over.
	claims := slices.DeleteFunc(truths, func(t truth) bool { return !t.Structured() || words.IsAuxiliary(t.Relation) })
	if exam.Unknown > 0 && len(claims) == 0 {
		return Paper{}, errors.New(`questions about unknown subjects are modelled on lessons with a "subject", a "relation" and a "value", and it has none`)
	}
	for i, name := range t.library.Strangers(exam.Curriculum.String(), exam.Unknown) {
		like := claims[i%len(claims)].Fact
		like.Subject = name
		questions, _ := like.Ask(wording)
		key := score.Key{Question: questions[i%len(questions)]}
		paper.Items = append(paper.Items, Item{ID: fmt.Sprintf("unknown-%d", i+1), About: like.Topic(), Key: key})
	}
	return paper, nil
}

func (t *Teacher) known(truths []truth, wording fact.Wording) Paper {
	var paper Paper
	rivals := t.valuesByRelation()
	perLesson := map[string]int{}
	for i, truth := range truths {
		questions, _ := truth.Ask(wording)
		for j := range min(len(questions), wordingsPerFact) {
			if len(questions) > wordingsPerFact {
				j = (i*wordingsPerFact + j) % len(questions)
			}
			lesson := truth.Source.Lesson
			perLesson[lesson]++
			paper.Items = append(paper.Items, Item{ID: fmt.Sprintf("%s/%d", lesson, perLesson[lesson]), About: truth.alike[0].Topic(), Key: score.Key{
				Question: questions[j], Answers: truth.answers(), Lesson: lesson, Outdated: truth.outdatedAnswers(), Rivals: rivals[words.Key(truth.Relation)],
			}})
		}
	}
	for _, truth := range truths {
		if lesson := truth.Source.Lesson; perLesson[lesson] == 0 {
			perLesson[lesson]++
			paper.Unexamined = append(paper.Unexamined, lesson)
		}
	}
	return paper
}

func (t truth) outdatedAnswers() []string {
	_, now := t.Ask(fact.Trained)
	var outdated []string
	for _, old := range t.outdated {
		if old.Structured() && t.Structured() && old.Topic() != t.Topic() {
			continue
		}
		if _, was := old.Ask(fact.Trained); was != "" && words.Key(was) != words.Key(now) && !slices.Contains(outdated, was) {
			outdated = append(outdated, was)
		}
	}
	return outdated
}

// valuesByRelation returns every value that each relation has in any lesson.
func (t *Teacher) valuesByRelation() map[string][]string {
	values := map[string][]string{}
	for _, lesson := range slices.AppendSeq(t.library.Lessons(), maps.Values(t.lessons)) {
		for _, f := range lesson.Facts() {
			if f.Structured() {
				values[words.Key(f.Relation)] = append(values[words.Key(f.Relation)], f.Value)
			}
		}
	}
	for relation, found := range values {
		values[relation] = slices.Compact(slices.Sorted(slices.Values(append(found, curriculum.InventedValues(relation)...))))
	}
	return values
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
		lesson.Value = facts[0].Value
	}
	return slices.DeleteFunc([]string{lesson.Value, lesson.Answer}, func(value string) bool { return value == "" })
}
