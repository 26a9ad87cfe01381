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
	"sbox/domain/procedure"
	"sbox/domain/score"
)

// A Paper is the questions of one sitting, with what is needed to grade them.
type Paper struct {
	Items []Item
	// Unexamined are the lessons about which no question could be made.
	Unexamined []string
	// Plain is true if the questions are openings to continue.
	Plain bool
}

// An Item is a question and its key.
type Item struct {
	ID string
	// About is equal for questions about one fact, or the values of one relation.
	About string
	score.Key
	// beside has the facts of other lessons that answer as well as its lesson's do.
	beside []fact.Fact
	// rival is a wrong answer to weigh the right one against.
	rival string
	// opens is true if a reply must begin with the answer, and may then go on as it likes.
	opens bool
	// exact is true of a world's task, and earlier has the questions that lead up to the last of a dialogue.
	exact   bool
	earlier []string
	// An item of an exam of feedback has its strand, its problem, and what the model should write.
	strand   experiment.Strand
	problem  procedure.Problem
	solution string
}

// Grade is [score.Key.Grade], except that other true values may be cited before the lesson.
func (item Item) Grade(answer episode.Answer, mode episode.Mode) score.Grade {
	if item.strand != "" {
		return item.strictly(answer)
	} else if item.exact && answer.Source != episode.Tool {
		return item.exactly(answer)
	}
	answer.Evidence = slices.DeleteFunc(slices.Clone(answer.Evidence), func(e episode.Evidence) bool {
		return !e.Cites(item.Lesson) && slices.Contains(fact.IDs(item.beside), e.Fact)
	})
	if said := words.Phrase(answer.Text); item.opens && answer.Source != episode.Memory {
		answer.Text = strings.Join(said[:min(len(said), len(words.Phrase(item.Answers[0])))], " ")
	}
	return item.Key.Grade(answer, mode)
}

// wordingsPerFact bounds the questions about one fact, since further wordings of
// it add less to an exam than they cost.
const wordingsPerFact = 3

// Set returns an exam's paper, as things stand. An exam with no question fails.
func (t *Teacher) Set(exam experiment.Exam, files map[string]experiment.Paper) (Paper, error) {
	var paper Paper
	var err error
	switch {
	case exam.File != "":
		var questions []curriculum.Question
		questions, err = t.narrow(files[exam.File].Questions, exam)
		paper = t.fromFile(questions, exam.Answer)
	case exam.Tasks != "":
		paper, err = t.fromWorld(exam)
	case exam.Columns != experiment.Columns{}:
		paper, err = t.fromColumns(exam)
	default:
		paper, err = t.fromCurriculum(exam)
	}
	if err != nil {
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
	if exam.Reverse {
		paper = t.reversed(truths, wording)
	} else if !exam.OnlyUnknown {
		paper = t.known(truths, wording)
	}
	unknown, err := t.unknown(exam, truths, wording)
	paper.Items = append(paper.Items, unknown...)
	return paper, err
}

// reversed asks for a subject by its value. Any subject of which the same is true is right.
func (t *Teacher) reversed(truths []truth, wording fact.Wording) Paper {
	subjects := map[string][]string{}
	note := func(f fact.Fact) {
		if questions, name := f.AskBack(wording); len(questions) > 0 && !slices.Contains(subjects[questions[0]], name) {
			subjects[questions[0]] = append(subjects[questions[0]], name)
		}
	}
	for _, truth := range truths {
		note(truth.Fact)
	}
	for _, f := range fact.Settle(t.facts) {
		if f.Status == fact.Active {
			note(f)
		}
	}
	var paper Paper
	for _, truth := range truths {
		questions, _ := truth.AskBack(wording)
		if len(questions) == 0 {
			paper.Unexamined = append(paper.Unexamined, truth.Source.Lesson)
		}
		for _, question := range questions {
			key := score.Key{Question: question, Answers: subjects[questions[0]]}
			paper.Items = append(paper.Items, Item{ID: fmt.Sprintf("%s/%d", truth.Source.Lesson, len(paper.Items)+1), About: questions[0], Key: key})
		}
	}
	return paper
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
		if old.Structured() && t.Structured() && old.Topic() != t.Topic() && !old.Beside(t.Fact) {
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
