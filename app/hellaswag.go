package app

import (
	"context"
	"fmt"
	"slices"

	"sbox/domain/curriculum"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/domain/score"
	"sbox/ports"
)

// An Evaluation is a model's result on HellaSwag. The intervals are at [score.Level].
type Evaluation struct {
	Convention      curriculum.Convention `json:"convention"`
	N               int                   `json:"n"`
	Acc             float64               `json:"acc"`
	AccInterval     [2]float64            `json:"acc_interval"`
	AccNorm         float64               `json:"acc_norm"`
	AccNormInterval [2]float64            `json:"acc_norm_interval"`
	Model           ports.ModelInfo       `json:"model"`
	Warnings        []string              `json:"warnings"`
	Picks           []experiment.Pick     `json:"-"`
}

// Evaluate puts scenes to a model.
func Evaluate(ctx context.Context, model ports.Model, scenes []curriculum.Scene, convention curriculum.Convention, progress ports.Progress) (Evaluation, error) {
	e := Evaluation{Convention: convention, N: len(scenes), Model: model.Info()}
	speaker, err := speaking(model)
	if err != nil {
		return e, err
	}
	task := progress.Begin("HellaSwag", int64(len(scenes)), ports.Questions)
	defer task.End()
	for some := range slices.Chunk(scenes, callSize/4) {
		picks, err := exam.Pick(ctx, speaker, some, convention)
		if err != nil {
			return e, err
		}
		for _, pick := range picks {
			pick.Row = len(e.Picks) + 1
			e.Picks = append(e.Picks, pick)
		}
		task.Set(int64(len(e.Picks)))
	}
	summed := func(sample score.Sample) (float64, [2]float64) {
		s, _ := sample.Summarize(score.Level)
		return s.Mean, [2]float64{s.Low, s.High}
	}
	acc, normed := experiment.Picked(0, e.Picks)
	e.Acc, e.AccInterval = summed(acc)
	e.AccNorm, e.AccNormInterval = summed(normed)
	e.Warnings = append([]string{}, experiment.Departures(scenes, convention, e.Picks)...)
	if e.Model.Chat {
		e.Warnings = append(e.Warnings, "the scenes went through the chat template, so the usual figures, which are of plain text, do not compare")
	}
	return e, nil
}

// HellaSwagWarnings has one if the box was taught any of it.
func (b *Box) HellaSwagWarnings(ctx context.Context) ([]string, error) {
	facts, err := b.view(ctx, memory.View.Facts)
	if facts = slices.DeleteFunc(facts, func(f fact.Fact) bool { return f.Source.URL != curriculum.HellaSwagURL }); len(facts) == 0 {
		return nil, err
	}
	return []string{fmt.Sprintf("this box was taught %d facts from HellaSwag, so once it has slept on them its score is not zero-shot", len(facts))}, err
}
