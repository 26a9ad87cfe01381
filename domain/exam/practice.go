package exam

import (
	"math/rand/v2"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/internal/words"
	"sbox/domain/score"
)

// Practice returns one question about each fact of a curriculum that has been
// taught, in a trained wording. A wrong answer is told the fact. Unlike an exam,
// practice is meant to leave a trace.
func (t *Teacher) Practice(ref curriculum.Ref, random *rand.Rand) ([]cognition.Turn, error) {
	c, err := t.curriculum(ref)
	if err != nil {
		return nil, err
	}
	if err := explain(t.lessons.Need(c.IDs()...), "practised"); err != nil {
		return nil, err
	}
	truths, err := t.truths(c.Lessons)
	rivals := t.valuesByRelation()
	var turns []cognition.Turn
	for _, truth := range truths {
		drills := truth.Drills()
		if len(drills) == 0 {
			continue
		}
		drill := drills[random.IntN(len(drills))]
		key := score.Key{Question: drill.Question, Answers: truth.answers(), Rivals: without(rivals[words.Key(truth.Relation)], truth.answers())}
		// A lesson's own question may single its value out.
		if drill.Question == truth.Question {
			key.Answers = []string{drill.Answer}
		}
		turns = append(turns, cognition.Turn{Question: drill.Question, About: truth.Fact, Judge: func(answer episode.Answer) episode.Feedback {
			if key.Grade(answer, episode.Model).Correct {
				return episode.Feedback{Correct: true}
			}
			return episode.Feedback{Text: truth.Text}
		}})
	}
	return turns, err
}
