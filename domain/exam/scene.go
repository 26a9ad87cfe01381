package exam

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/event"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/domain/training"
	"sbox/ports"
)

// Pick scores the endings of each scene, with the weights alone. An opening that does not fit
// the model's context loses its start, as it does in lm-evaluation-harness.
func Pick(ctx context.Context, model cognition.Model, scenes []curriculum.Scene, convention curriculum.Convention) ([]experiment.Pick, error) {
	scorer, ok := model.(ports.Scorer)
	if !ok {
		return nil, ports.Invalid(errors.New("a server's model cannot score given endings; use a model on this machine"))
	}
	var examples []training.Example
	picks := make([]experiment.Pick, len(scenes))
	for i, scene := range scenes {
		picks[i] = experiment.Pick{ID: scene.ID, Row: i + 1, Right: scene.Right}
		opening, endings := scene.Posed(convention)
		for _, ending := range endings {
			whole := opening + " " + ending
			text, answer := lastOf(model, whole), whole[len(strings.TrimRight(opening, " \t\n")):]
			if len(text) < len(answer) {
				return nil, fmt.Errorf("an ending of scene %s is %w: it has %d tokens, and the limit is %d; use a longer context, or leave the scene out",
					scene.ID, ports.ErrTooLong, len(model.Tokenize(answer)), model.Info().Context-1)
			}
			examples, picks[i].Cut = append(examples, training.Example{Prompt: text[:len(text)-len(answer)], Answer: answer}), picks[i].Cut || text != whole
		}
	}
	likelihoods, err := scorer.Score(ctx, examples)
	if err != nil {
		return nil, err
	}
	for i, scene := range scenes {
		_, endings := scene.Posed(convention)
		p, normed := &picks[i], make([]float64, len(endings))
		for j, ending := range endings {
			var sum float64
			for _, target := range likelihoods[j].Targets {
				sum += target.LogProb
			}
			length := utf8.RuneCountInString(ending)
			if convention == curriculum.NanoGPT {
				length = len(likelihoods[j].Targets)
			}
			p.LogProbs, normed[j] = append(p.LogProbs, sum), sum/float64(length)
		}
		p.Likeliest, p.Normed = slices.Index(p.LogProbs, slices.Max(p.LogProbs)), slices.Index(normed, slices.Max(normed))
		likelihoods = likelihoods[len(endings):]
	}
	return picks, nil
}

// lastOf returns as much of the end of a text as a model can read after a start token.
func lastOf(model cognition.Model, text string) string {
	for room := model.Info().Context - 1; len(text) > room; {
		tokens := model.Tokenize(text)
		if len(tokens) <= room {
			break
		}
		for _, token := range tokens[:len(tokens)-room] {
			text = text[len(token.Text):]
		}
		for text != "" && !utf8.RuneStart(text[0]) {
			text = text[1:]
		}
	}
	return text
}

// scenesOf returns those that an exam puts, as questions too, by which a leak is found.
func scenesOf(e experiment.Exam, papers map[string]experiment.Paper) (scenes []curriculum.Scene, paper Paper) {
	if scenes = papers[e.HellaSwag].Scenes; e.Limit > 0 {
		scenes = scenes[:min(len(scenes), e.Limit)]
	}
	paper.Items = make([]Item, len(scenes))
	for i, scene := range scenes {
		paper.Items[i].ID, paper.Items[i].Question = scene.ID, scene.Lesson().Summary
	}
	return scenes, paper
}

// Choose is [Pick] as an exam, which is journalled.
func Choose(ctx context.Context, learner cognition.Learner, phase string, e experiment.Exam, papers map[string]experiment.Paper, taught *Corpus) (experiment.Sitting, error) {
	scenes, paper := scenesOf(e, papers)
	picks, err := Pick(ctx, learner.Model, scenes, e.Convention)
	if err != nil {
		return experiment.Sitting{}, err
	}
	picks = slices.DeleteFunc(picks, func(p experiment.Pick) bool {
		_, found := taught.find(paper.Items[p.Row-1].Question)
		return found && e.DropTrained
	})
	return experiment.Sitting{Phase: phase, Exam: e.Name, Picks: picks},
		memory.Record(ctx, learner.Memory, event.Examined, examined{Phase: phase, Exam: e.Name, Picks: picks})
}
