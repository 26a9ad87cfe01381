package cognition_test

import (
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var lesson = fake.Lesson

// learner returns one with recall, who was taught the lessons, verified.
func learner(t *testing.T, mode episode.Mode, model cognition.Model, lessons ...curriculum.Lesson) cognition.Learner {
	m := must(memory.Open(t.Context(), fake.NewBox(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), lessons, true))
	return cognition.Learner{Faculties: experiment.Faculties{Answer: mode, Recall: true, Prompt: prompt.DefaultFrame()}, Memory: m, Model: model}
}

// ask puts the known question.
func ask(t *testing.T, l cognition.Learner) cognition.Reply {
	return must(l.Respond(t.Context(), []string{known}))[0]
}
