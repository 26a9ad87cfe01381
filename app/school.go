package app

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/memory"
	"sbox/ports"
)

// Learned counts what teaching changed.
type Learned = memory.Learned

// Teach is [Box.Teach]. What it has taught is embedded between later requests.
func (s *Service) Teach(ctx context.Context, lessons []curriculum.Lesson, verified bool) (learned Learned, _ error) {
	err := s.Change(ctx, func(b *Box) (err error) {
		learned, err = b.Teach(ctx, lessons, verified)
		return err
	})
	return learned, err
}

// Lessons returns those whose titles or ids have a text, the latest first. Linked leaves out those that neither have nor are a prerequisite.
func (s *Service) Lessons(ctx context.Context, text string, linked bool, w Window) (page Page[LessonCard], _ error) {
	text = strings.ToLower(text)
	err := s.listed(ctx, func(c *contents, v memory.View) error {
		needed := map[string]bool{}
		for i := 0; linked && i < len(c.lessons); i++ {
			for _, id := range c.lessons[i].Prerequisites {
				needed[id] = true
			}
		}
		var err error
		page, err = newest(c.lessons, w, func(l LessonCard) bool {
			return (!linked || len(l.Prerequisites) > 0 || needed[l.ID]) && (text == "" || strings.Contains(strings.ToLower(l.Title), text) || strings.Contains(l.ID, text))
		})
		b, lifeErr := v.Biography()
		for i := 0; b != nil && i < len(page.Items); i++ {
			if progress := b.Lessons[page.Items[i].ID]; progress.Mastered() {
				page.Items[i].Mastery = "mastered"
			} else if progress != nil && (progress.Failures > 0 || progress.Lapsed) {
				page.Items[i].Mastery = "failed"
			}
		}
		return errors.Join(err, lifeErr)
	})
	return page, err
}

// mostExamined bounds the questions of one exam, during which nothing else changes the box.
const mostExamined = 1000

// Examine puts some questions or, with none, asks about some lessons in wordings that are never trained on. It leaves no trace but the journal's.
func (s *Service) Examine(ctx context.Context, name string, questions []curriculum.Question, lessons []string, mode episode.Mode) (sitting experiment.Sitting, _ error) {
	if n := len(questions) + len(lessons); n == 0 || n > mostExamined {
		return sitting, ports.Invalid(errors.New("an exam needs from 1 to 1,000 questions or lessons"))
	}
	err := s.changeIn(ctx, mode, func(b *Box) error {
		paper := exam.FromQuestions(questions)
		err := b.learner.Memory.View(ctx, func(v memory.View) error {
			facts, err := v.Named(lessons...)
			paper.AddFacts(facts)
			return err
		})
		if err == nil && len(paper.Items) == 0 {
			err = ports.Invalid(errors.New("those lessons have no verified, active fact that a question can be made of"))
		}
		if paper.Items = slices.Clip(paper.Items[:min(len(paper.Items), mostExamined)]); err == nil {
			sitting, err = exam.Sit(ctx, b.learner, "console", name, paper, &exam.Corpus{})
		}
		return err
	})
	return sitting, err
}
