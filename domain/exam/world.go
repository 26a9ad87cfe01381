package exam

import (
	"context"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// World lays a curriculum out for a life.
func (t *Teacher) World(ref curriculum.Ref) (curriculum.World, error) {
	c, err := t.curriculum(ref)
	if err != nil {
		return curriculum.World{}, err
	}
	return curriculum.NewWorld(c.Lessons)
}

// fromWorld asks about a world as it finally is, however much of it has been lived.
func (t *Teacher) fromWorld(exam experiment.Exam) (Paper, error) {
	world, err := t.World(exam.Curriculum)
	if err != nil {
		return Paper{}, err
	}
	use, ofFacts := curriculum.Use(exam.Tasks), exam.Tasks == experiment.Corrections || exam.Tasks == experiment.Dialogues
	if ofFacts {
		use = curriculum.Wording
	}
	bank, random := NewBank(world), t.library.Stream(exam.Curriculum.String()+" "+string(exam.Tasks))
	var byUnit [][]Item
	var truths []truth
	for _, at := range random.Perm(len(world.Units)) {
		u := world.Units[at]
		if u.RevisedBy != nil || (u.Revises != nil) != (exam.Tasks == experiment.Corrections) {
			continue
		}
		const mostOfFact, mostTasks = 2, 8
		var items []Item
		exercises, asked := bank.Exercises(u, use), map[string]int{}
		for _, i := range random.Perm(len(exercises)) {
			e := exercises[i]
			if asked[e.Fact.ID]++; e.Task == nil && asked[e.Fact.ID] <= mostOfFact || e.Task != nil && !ofFacts && asked[""] <= mostTasks {
				items = append(items, e.Item)
			}
		}
		if byUnit = append(byUnit, items); u.Structured() {
			truths = append(truths, truth{Fact: fact.Fact{Claim: u.Claim}})
		}
	}
	var paper Paper
	switch {
	case exam.Tasks == experiment.Dialogues:
		paper.Items = dialogues(byUnit)
	case !exam.OnlyUnknown:
		paper.Items = inTurns(byUnit)
	}
	if exam.Limit > 0 {
		paper.Items = paper.Items[:min(exam.Limit, len(paper.Items))]
	}
	unknown, err := t.unknown(exam, truths, exam.Wording)
	if paper.Items = append(paper.Items, unknown...); err == nil && len(paper.Items) == 0 {
		err = fmt.Errorf("curriculum %s has nothing to ask for tasks = %q; give it such tasks, or remove the exam", exam.Curriculum, exam.Tasks)
	}
	return paper, err
}

// inTurns takes an item of each unit in turn, so that any opening of the result is an even sample.
func inTurns(byUnit [][]Item) (items []Item) {
	for turn, more := 0, true; more; turn++ {
		more = false
		for _, own := range byUnit {
			if turn < len(own) {
				items, more = append(items, own[turn]), true
			}
		}
	}
	return items
}

// dialogues ask about a fact, then about another, and then about the first in other words.
func dialogues(byUnit [][]Item) (items []Item) {
	byUnit = slices.DeleteFunc(byUnit, func(own []Item) bool { return len(own) < 2 || own[0].Answers[0] != own[1].Answers[0] })
	for i, own := range byUnit {
		item := own[1]
		item.earlier = []string{own[0].Question, byUnit[(i+1)%len(byUnit)][0].Question}
		items = append(items, item)
	}
	return items
}

// converse puts each item after its earlier questions, with the learner's own answers to those in
// the prompt. It returns the replies to the items, and the answers to the questions that came first.
func converse(ctx context.Context, learner cognition.Learner, items []Item) (replies []cognition.Reply, first []episode.Answer, err error) {
	talks := make([]cognition.Talk, len(items))
	for turn := 0; len(items) > 0 && turn <= len(items[0].earlier); turn++ {
		for i, item := range items {
			if turn > 0 {
				talks[i].Before = append(talks[i].Before, [2]string{talks[i].Question, replies[i].Text})
			}
			if turn == 1 {
				first = append(first, replies[i].Answer)
			}
			talks[i].Question = append(slices.Clip(item.earlier), item.Question)[turn]
		}
		if replies, err = learner.Continue(ctx, talks); err != nil {
			return nil, nil, err
		}
	}
	return replies, first, nil
}

// compare notes whether the last answer of a dialogue agrees with its first. It is right only if both are.
func (item Item) compare(g *experiment.Graded, first episode.Answer, mode episode.Mode) {
	opening := item
	opening.Question = item.earlier[0]
	was := opening.Grade(first, mode)
	if g.Consistent = new(was.Correct && g.Correct || words.Key(first.Text) == words.Key(g.Text)); g.Correct && !was.Correct {
		g.Grade = score.Grade{Reason: fmt.Sprintf("first answered %q", first.Text)}
	}
}

// exactly grades a task, whose answer is often among the question's own words: the reply must have no other.
func (item Item) exactly(answer episode.Answer) score.Grade {
	switch {
	case answer.Abstained:
		return score.Grade{Reason: "refused"}
	case slices.ContainsFunc(item.Answers, func(a string) bool { return slices.Equal(words.Phrase(a), words.Phrase(answer.Text)) }):
		return score.Grade{Correct: true, Reason: "gives the answer"}
	}
	return score.Grade{Reason: "is not exactly the answer"}
}

// addWorld adds all that a life may be told or asked in a world, with its facts in some forms.
func (c *Corpus) addWorld(world curriculum.World, drilled []fact.Form) {
	for _, u := range world.Units {
		c.addLesson(u.Lesson, drilled)
		for _, task := range u.Tasks {
			if !task.Use.HeldOut() {
				c.Add(task.Question+" "+task.Answers[0], fmt.Sprintf("a task of lesson %s, %q", u.ID, task.Question))
			}
		}
	}
}
