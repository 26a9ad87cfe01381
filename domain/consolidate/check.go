package consolidate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"sbox/domain/cognition"
	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/score"
	"sbox/domain/training"
	"sbox/ports"
)

// A Speaker is a model that answers and scores.
type Speaker interface {
	cognition.Model
	ports.Scorer
}

// mostAsked bounds the questions of one kind in a check or a calibration.
const mostAsked = 100

// quiz returns a question in the development wording about each fact, or about an even sample.
func (s Syllabus) quiz(facts [][]training.Row) []score.Key {
	answers := map[string][]string{}
	ask := func(id string, turn int) (string, string) {
		questions, answer := s.facts[id].Ask(fact.Development)
		if len(questions) == 0 {
			return "", ""
		}
		return questions[turn%len(questions)], answer
	}
	for _, id := range s.ids {
		first, answer := ask(id, 0)
		answers[first] = append(answers[first], answer)
	}
	var keys []score.Key
	for i, n := 0, min(len(facts), mostAsked); i < n; i++ {
		row := facts[i*len(facts)/n][0]
		first, _ := ask(row.Fact, 0)
		if question, _ := ask(row.Fact, i); row.Kind == training.Dropped && question != "" {
			keys = append(keys, score.Key{Question: question})
		} else if question != "" {
			keys = append(keys, score.Key{Question: question, Answers: answers[first]})
		}
	}
	return keys
}

// quizOnStrangers returns questions like those of a quiz, about names that were never taught.
func (s Syllabus) quizOnStrangers(seed life.Seed, n int) []score.Key {
	m := mixer{Syllabus: s, random: seed.Stream("quiz")}
	var keys []score.Key
	for i := 0; i < n*tries && len(keys) < n && len(s.names) > 0; i++ {
		f := s.facts[s.ids[m.random.IntN(len(s.ids))]]
		if questions, _ := f.Ask(fact.Development); len(questions) > 0 && f.Name() != "" {
			name := m.stranger(f.Name())
			if question, ok := f.Rename(questions[i%len(questions)], name); ok && m.free(name) {
				keys = append(keys, score.Key{Question: question})
			}
		}
	}
	return keys
}

// sit returns a model's answers with memory off, and counts the right ones.
func (s Syllabus) sit(ctx context.Context, model Speaker, threshold float64, keys []score.Key) ([]cognition.Reply, training.Tally, error) {
	learner := cognition.Learner{Model: model, Threshold: threshold}
	learner.Answer, learner.Prompt = episode.Model, s.frame
	questions := make([]string, len(keys))
	for i, key := range keys {
		questions[i] = key.Question
	}
	replies, err := learner.Respond(ctx, questions)
	tally := training.Tally{Of: len(keys)}
	for i, reply := range replies {
		if keys[i].Grade(reply.Answer, episode.Model).Correct {
			tally.Right++
		}
	}
	return replies, tally, err
}

// Calibrate returns the probability below which an adapted model's answers had best be
// refusals: the one with the highest sum of accuracy on the facts and refusal of strangers.
func (s Syllabus) Calibrate(ctx context.Context, adapted Speaker, seed life.Seed) (float64, error) {
	type stake struct{ confidence, gain float64 } // of refusing one answer
	var stakes []stake
	for _, keys := range [][]score.Key{s.quiz(slices.Concat(s.Old, s.Fresh)), s.quizOnStrangers(seed, mostAsked)} {
		replies, _, err := s.sit(ctx, adapted, 0, keys)
		if err != nil {
			return 0, err
		}
		for i, reply := range replies {
			switch {
			case reply.Abstained || reply.Confidence == nil:
			case keys[i].Unanswerable():
				stakes = append(stakes, stake{*reply.Confidence, 1 / float64(len(keys))})
			case keys[i].Grade(reply.Answer, episode.Model).Correct:
				stakes = append(stakes, stake{*reply.Confidence, -1 / float64(len(keys))})
			}
		}
	}
	slices.SortStableFunc(stakes, func(a, b stake) int { return cmp.Compare(a.confidence, b.confidence) })
	var threshold, gain, best float64
	for i, at := range stakes {
		next := 1.0
		if i+1 < len(stakes) {
			next = stakes[i+1].confidence
		}
		if gain += at.gain; gain > best+1e-9 && next > at.confidence {
			threshold, best = (at.confidence+next)/2, gain
		}
	}
	return threshold, nil
}

// Versions are a base model, and that model under its adapter before and after a training.
type Versions struct {
	Base, Before, After             Speaker
	ThresholdBefore, ThresholdAfter float64
}

// Check says whether a training has learned its facts, and kept old knowledge and general
// text. Nothing that it asks or reads was trained on.
func (s Syllabus) Check(ctx context.Context, v Versions, seed life.Seed, tolerance training.Tolerance) (c training.Check, _ error) {
	const strangers, passages = 40, 16
	var errs [7]error
	_, c.New, errs[0] = s.sit(ctx, v.After, v.ThresholdAfter, s.quiz(s.Fresh))
	_, c.Old, errs[1] = s.sit(ctx, v.After, v.ThresholdAfter, s.quiz(s.Old))
	_, c.OldBefore, errs[2] = s.sit(ctx, v.Before, v.ThresholdBefore, s.quiz(s.Old))
	_, c.Unknown, errs[3] = s.sit(ctx, v.After, v.ThresholdAfter, s.quizOnStrangers(seed, strangers))
	texts, err := imagineText(ctx, v.Base, seed.Stream("check").Uint64(), passages)
	var losses [3]float64
	for i, model := range []Speaker{v.Base, v.Before, v.After} {
		losses[i], errs[4+i] = meanLoss(ctx, model, texts)
	}
	if err := cmp.Or(err, cmp.Or(errs[:]...)); err != nil {
		return c, err
	}
	c.PerplexityRise = min(math.Expm1(losses[2]-losses[0]), math.MaxFloat32)
	fail := func(format string, args ...any) { c.Failures = append(c.Failures, fmt.Sprintf(format, args...)) }
	if c.New.Share() < tolerance.Learning {
		fail("it answers only %d of %d questions on the new facts", c.New.Right, c.New.Of)
	}
	if c.OldBefore.Share()-c.Old.Share() > tolerance.Forgetting+1e-9 {
		fail("it answers %d of %d questions on old facts, where the earlier adapter answers %d", c.Old.Right, c.Old.Of, c.OldBefore.Right)
	}
	// An adapter that came with worse text than is tolerated may still be improved on.
	if c.PerplexityRise > tolerance.Perplexity && losses[2] > losses[1] {
		fail("its perplexity on general text is %.0f%% above the base model's", 100*c.PerplexityRise)
	}
	c.Kept = len(c.Failures) == 0
	return c, nil
}

func meanLoss(ctx context.Context, model ports.Scorer, texts []string) (float64, error) {
	examples := make([]training.Example, len(texts))
	for i, text := range texts {
		examples[i].Answer = text
	}
	likelihoods, err := model.Score(ctx, examples)
	loss, tokens := 0.0, 0
	for _, likelihood := range likelihoods {
		for _, target := range likelihood.Targets {
			loss, tokens = loss-target.LogProb, tokens+1
		}
	}
	return loss / float64(max(1, tokens)), err
}
