package tutor_test

import (
	"context"
	"encoding/json"
	"flag"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/tutor"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// TestMain seeds the property tests. A -rapid.seed on the command line wins.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A pupil is a model that has every answer of the lessons that it has slept on, unless it is told to say otherwise.
type pupil struct {
	fake.Parrot
	// lessons has that of each question, knows the answer to each, and says what is said of a lesson instead.
	lessons, knows, says map[string]string
}

func (p *pupil) Generate(_ context.Context, prompts []ports.Prompt) (completions []ports.Completion, _ error) {
	for _, prompt := range prompts {
		question := strings.TrimSuffix(prompt.Text[strings.LastIndex(prompt.Text, "Q: ")+3:], "\nA:")
		answer, otherwise := p.says[p.lessons[question]]
		if !otherwise {
			answer = p.knows[question]
		}
		completions = append(completions, ports.Completion{Text: " " + answer})
	}
	return completions, nil
}

type entry struct {
	Day                                                                 int
	Stage                                                               life.Stage
	Activity                                                            life.Activity
	Role                                                                life.Role
	Lesson, Field, Outcome, Diagnosis, Other, For, Words, Model, Prompt string
	Motives                                                             *life.Motives
}

// A story is a life under test.
type story struct {
	ctx     context.Context
	world   curriculum.World
	tutor   *tutor.Tutor
	learner cognition.Learner
	pupil   *pupil
	b       *life.Biography
	// trained counts the turns that each lesson has had, as it was held.
	trained map[string]int
}

func begin(ctx context.Context, lessons []curriculum.Lesson, change func(*life.Ways)) *story {
	ways := life.DefaultWays()
	if change != nil {
		change(&ways)
	}
	s := &story{ctx: ctx, world: must(curriculum.NewWorld(lessons)), b: life.NewBiography(1, life.Birth()), trained: map[string]int{}}
	s.tutor, s.pupil = tutor.New(s.world, ways), &pupil{lessons: map[string]string{}, knows: map[string]string{}, says: map[string]string{}}
	s.learner = cognition.Learner{
		Faculties: experiment.Faculties{Answer: episode.Model, Prompt: prompt.DefaultFrame()},
		Memory:    must(memory.Open(ctx, fake.NewBox(), life.NewClock(life.Birth()))), Model: s.pupil,
	}
	return s
}

func without(parts ...life.Part) func(*life.Ways) { return func(w *life.Ways) { w.Without = parts } }

func small() []curriculum.Lesson { return curriculum.InventWorld(1, curriculum.Small) }

func claim(id, value string, stage life.Stage, prerequisites ...string) curriculum.Lesson {
	l := fake.Lesson(id, "")
	l.Claim, l.Stage, l.Prerequisites = fact.Claim{Subject: "Z" + id, Relation: "color", Value: value}, string(stage), prerequisites
	return l
}

// day lives a day and its night, from the biography as it was saved.
func (s *story) day() tutor.Report {
	report := must(s.tutor.Day(s.ctx, s.learner, s.b, tutor.Limits{Lessons: math.MaxInt, Questions: math.MaxInt}))
	must(0, s.learner.Memory.View(s.ctx, func(v memory.View) (err error) {
		s.b, err = v.Biography()
		return err
	}))
	bank := exam.NewBank(s.world)
	for _, a := range s.tutor.Night(s.b) {
		if a.Turns == 0 {
			continue
		}
		s.trained[a.Lesson.ID] += a.Turns
		id, _, _ := strings.Cut(a.Lesson.ID, "~")
		u := s.world.Unit(id)
		for _, e := range slices.Concat(bank.Exercises(u, curriculum.Practice), bank.Exercises(u, curriculum.Test), bank.Exercises(u, curriculum.Transfer), bank.Informal(u)) {
			if s.pupil.lessons[e.Question], s.pupil.knows[e.Question] = id, e.Answers[0]; e.Task == nil {
				s.pupil.knows[e.Question] = a.Lesson.Value
			}
		}
	}
	s.b.Night = nil
	return report
}

// settle reports whether the life came to rest.
func (s *story) settle() bool {
	for range 300 {
		if s.day().Settled {
			return true
		}
	}
	return false
}

func (s *story) journal(kind event.Kind, keep func(entry) bool) (entries []entry) {
	must(0, s.learner.Memory.Journal(s.ctx, func(e event.Event) error {
		var read entry
		if e.Kind == kind && json.Unmarshal(e.Payload, &read) == nil && (keep == nil || keep(read)) {
			entries = append(entries, read)
		}
		return nil
	}))
	return entries
}

func (s *story) did(activity life.Activity) []entry {
	return s.journal(event.Lived, func(e entry) bool { return e.Activity == activity })
}

func distinct[T any](entries []entry, of func(entry) T) string {
	seen := map[string]bool{}
	for _, e := range entries {
		seen[strings.Trim(string(must(json.Marshal(of(e)))), `"`)] = true
	}
	return strings.TrimSpace(strings.Join(slices.Sorted(maps.Keys(seen)), " "))
}
