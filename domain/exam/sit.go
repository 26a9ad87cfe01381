package exam

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"sbox/domain/cognition"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/procedure"
	"sbox/domain/training"
	"sbox/ports"
)

// Mark puts a paper to a learner and grades its free answers, and leaves no trace. Overlap is
// measured against taught. A model that is a [ports.Scorer] is also scored on the right answers.
func Mark(ctx context.Context, learner cognition.Learner, paper Paper, taught *Corpus) ([]experiment.Graded, []cognition.Reply, error) {
	learner.Prompt.Plain = paper.Plain
	replies, first, err := converse(ctx, learner, paper.Items)
	if err != nil {
		return nil, nil, err
	}
	answers := make([]experiment.Graded, len(replies))
	for i, item := range paper.Items {
		answers[i] = experiment.Graded{
			ID: item.ID, Question: item.Question, About: item.About, Lesson: item.Lesson, Strand: item.strand,
			Expected: append([]string{}, item.Answers...), Unanswerable: item.Unanswerable(), Outdated: item.Outdated,
			Answer: replies[i].Answer, Grade: item.Grade(replies[i].Answer, learner.Answer), Overlap: taught.overlap(item.Question),
		}
		answers[i].Confused = item.strand != "" && !answers[i].Correct && paper.confused(item, replies[i])
		if first != nil {
			item.compare(&answers[i], first[i], learner.Answer)
		}
	}
	if scorer, ok := learner.Model.(ports.Scorer); ok {
		err = force(ctx, scorer, paper.Items, replies, answers)
	}
	return answers, replies, err
}

// Sit is [Mark], with every answer journalled. Nothing else in the learner changes.
func Sit(ctx context.Context, learner cognition.Learner, phase, name string, paper Paper, taught *Corpus) (experiment.Sitting, error) {
	answers, replies, err := Mark(ctx, learner, paper, taught)
	if err != nil {
		return experiment.Sitting{}, err
	}
	events := make([]examined, len(answers))
	for i := range answers {
		events[i] = examined{Phase: phase, Exam: name, Prompt: replies[i].Prompt, Read: replies[i].Read, Working: replies[i].Working, Graded: &answers[i]}
	}
	sitting := experiment.Sitting{Phase: phase, Exam: name, Answers: answers, Unexamined: paper.Unexamined}
	return sitting, memory.Record(ctx, learner.Memory, event.Examined, events...)
}

type examined struct {
	Phase   string             `json:"phase"`
	Exam    string             `json:"exam"`
	Prompt  string             `json:"prompt,omitempty"`
	Read    []string           `json:"read,omitempty"`
	Working *procedure.Working `json:"working,omitempty"`
	*experiment.Graded
	Passages []experiment.Forced `json:"passages,omitempty"`
	Picks    []experiment.Pick   `json:"picks,omitempty"`
}

// force scores each first right answer, and any rival, after the prompt that the model was given.
func force(ctx context.Context, scorer ports.Scorer, items []Item, replies []cognition.Reply, answers []experiment.Graded) error {
	var examples []training.Example
	var scored []*experiment.Graded
	for i, reply := range replies {
		if reply.Prompt == "" || len(answers[i].Expected) == 0 {
			continue
		}
		for _, answer := range []string{cmp.Or(items[i].solution, answers[i].Expected[0]), items[i].rival} {
			if answer != "" {
				examples, scored = append(examples, training.Example{Prompt: reply.Prompt, Answer: " " + answer}), append(scored, &answers[i])
			}
		}
	}
	if len(examples) == 0 {
		return nil
	}
	likelihoods, err := scorer.Score(ctx, examples)
	for i, likelihood := range likelihoods {
		if g := scored[i]; g.Forced == nil {
			g.Forced = new(forced(likelihood))
		} else {
			g.Prefers = new(g.Forced.Loss < forced(likelihood).Loss)
		}
	}
	return err
}

func forced(likelihood ports.Likelihood) experiment.Forced {
	f := experiment.Forced{Tokens: len(likelihood.Targets)}
	for _, target := range likelihood.Targets {
		f.Loss -= target.LogProb / float64(f.Tokens)
		if target.Likeliest {
			f.Right++
		}
	}
	f.Likeliest = f.Right == f.Tokens
	return f
}

// passageTokens is the length of the pieces in which a text is scored. Each starts
// a document, so perplexities compare only at one length.
const passageTokens = 128

// Read scores the first so many tokens of a general text, with memory off.
func Read(ctx context.Context, learner cognition.Learner, phase string, exam experiment.Exam, text string) (experiment.Sitting, error) {
	scorer, ok := learner.Model.(ports.Scorer)
	if !ok {
		return experiment.Sitting{}, errors.New("the model cannot score a text")
	}
	tokens := learner.Model.Tokenize(text)
	tokens = tokens[:min(len(tokens), exam.Tokens)]
	// A piece is tokenised again, which can lengthen it at its ends.
	size := max(1, min(passageTokens, learner.Model.Info().Context/2))
	var examples []training.Example
	for start := 0; start < len(tokens); start += size {
		var piece strings.Builder
		for _, token := range tokens[start:min(start+size, len(tokens))] {
			piece.WriteString(token.Text)
		}
		if whole := strings.ToValidUTF8(piece.String(), ""); whole != "" {
			examples = append(examples, training.Example{Answer: whole})
		}
	}
	if len(examples) == 0 {
		return experiment.Sitting{}, fmt.Errorf("%s has no text", exam.Text)
	}
	likelihoods, err := scorer.Score(ctx, examples)
	if err != nil {
		return experiment.Sitting{}, err
	}
	sitting := experiment.Sitting{Phase: phase, Exam: exam.Name}
	for _, likelihood := range likelihoods {
		sitting.Passages = append(sitting.Passages, forced(likelihood))
	}
	return sitting, memory.Record(ctx, learner.Memory, event.Examined, examined{Phase: phase, Exam: exam.Name, Passages: sitting.Passages})
}
