package exam

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/domain/score"
)

// Evaluate returns a turn for each question, whose answer is marked by the question's own answers.
func Evaluate(questions []curriculum.Question) []cognition.Turn {
	turns := make([]cognition.Turn, len(questions))
	for i, q := range questions {
		key := score.Key{Question: q.Text, Answers: q.Answers, Lesson: q.Lesson}
		turns[i] = cognition.Turn{Question: q.Text, Label: q.ID, Judge: func(answer episode.Answer) episode.Feedback {
			return episode.Feedback{Correct: len(q.Answers) > 0 && key.Grade(answer, episode.Safe).Correct || q.Unanswerable() && answer.Abstained}
		}}
	}
	return turns
}

// Strict returns the paper on a learner's replay buffer: each result as it was asked, in held-out
// wordings, and in so many variants whose numbers no training row has. Target is what the model
// was trained to write.
func Strict(ctx context.Context, learner cognition.Learner, variants int, target procedure.Target, seed life.Seed) (paper Paper, _ error) {
	var solved []episode.Episode
	var kit procedure.Kit
	err := learner.Memory.View(ctx, func(v memory.View) (err error) {
		solved, kit, err = v.Solved(learner.Moment)
		return err
	})
	if err == nil && len(solved) == 0 {
		err = errors.New("no result is marked correct, so there is nothing to ask; add a feedback step, after the lessons that its procedures need")
	}
	seen := map[string]bool{}
	for _, e := range solved {
		seen[e.Working.Chain] = true
	}
	for _, e := range solved {
		add := func(part experiment.Strand, p procedure.Problem) {
			question := p.Prompt(target)
			if learner.Tools {
				question = p.Question
			}
			paper.Items = append(paper.Items, Item{
				ID: fmt.Sprintf("%s/%d", part, len(paper.Items)+1), About: e.Seen, Key: score.Key{Question: question, Answers: []string{p.Result().Text}},
				strand: part, problem: p, solution: p.Solution(target),
			})
		}
		add(experiment.Replayed, e.Problem())
		for _, p := range kit.Reword(e.Problem()) {
			add(experiment.Reworded, p)
		}
		const triesEach = 10
		random := seed.Stream("unseen", e.Seen)
		for left, tries := variants, variants*triesEach; left > 0 && tries > 0; tries-- {
			if p, ok := kit.Variant(e.Problem(), true, random); !ok {
				break
			} else if !seen[p.Chain] {
				add(experiment.Unseen, p)
				seen[p.Chain], left = true, left-1
			}
		}
	}
	return paper, err
}

// Strand returns the paper's questions of one.
func (p Paper) Strand(strand experiment.Strand) Paper {
	p.Items = slices.DeleteFunc(slices.Clone(p.Items), func(item Item) bool { return item.strand != strand })
	return p
}

// strictly takes only the result that a reply ends in.
func (item Item) strictly(answer episode.Answer) score.Grade {
	switch {
	case answer.Abstained:
		return score.Grade{Reason: "refused"}
	case procedure.Agrees(answer.Text, item.Answers[0]):
		return score.Grade{Correct: true, Reason: "gives the answer"}
	}
	return score.Grade{Reason: "does not give the answer"}
}

// confused reports whether a wrong reply is that of another procedure: a call of one, or a
// result in the form of another on the paper.
func (p Paper) confused(item Item, reply cognition.Reply) bool {
	if reply.Working != nil {
		return len(reply.Working.Runs) > 0 && !slices.Equal(reply.Working.Procedures(), item.problem.Procedures())
	}
	var others []string
	for _, other := range p.Items {
		if other.strand == experiment.Replayed && !slices.Equal(other.problem.Procedures(), item.problem.Procedures()) {
			others = append(others, other.Answers[0])
		}
	}
	return procedure.Confuses(reply.Text, item.Answers[0], others)
}
