package curriculum

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/internal/words"
	"sbox/domain/life"
)

// A Recipe says how to make a curriculum for any seed. Its lessons are those of
// From, then its own, then the generated ones, each once; they are filtered and
// then split.
type Recipe struct {
	Name string `json:"name"`
	// Verified says that the operator has reviewed the lessons' sources.
	Verified bool        `json:"verified"`
	From     []Ref       `json:"from,omitempty"`
	Lessons  []Lesson    `json:"lessons,omitempty"`
	Generate []Generator `json:"generate,omitempty"`
	Filter   Filter      `json:"filter,omitzero"`
	Split    Split       `json:"split,omitzero"`
}

// A Ref names a curriculum, or one part of it.
type Ref struct {
	Name string `json:"name"`
	Part string `json:"part,omitempty"`
}

func (r Ref) String() string {
	if r.Part == "" {
		return r.Name
	}
	return r.Name + "[" + r.Part + "]"
}

// A Curriculum is the lessons that a recipe gave for one seed.
type Curriculum struct {
	Verified bool
	Lessons  []Lesson
	// Parts are the keys of its parts, in order. They are the same for every seed.
	Parts []string
}

// A Library holds an experiment's curricula for one seed.
type Library struct {
	seed      life.Seed
	curricula map[Ref]Curriculum
	lessons   map[string]Lesson
	// taken has the lessons' words, which an invented name must avoid.
	taken map[string]bool
}

// NewLibrary returns an empty library.
func NewLibrary(seed life.Seed) *Library {
	return &Library{seed: seed, curricula: map[Ref]Curriculum{}, lessons: map[string]Lesson{}, taken: map[string]bool{}}
}

// Add makes a recipe's curriculum. Those that it refers to must be there already.
func (l *Library) Add(recipe Recipe) error {
	var lessons []Lesson
	for _, ref := range recipe.From {
		from, ok := l.Get(ref)
		if !ok {
			return fmt.Errorf("there is no curriculum %s", ref)
		}
		lessons = append(lessons, from.Lessons...)
	}
	if err := l.shelve(recipe.Lessons); err != nil {
		return err
	}
	lessons = append(lessons, recipe.Lessons...)
	for i, generator := range recipe.Generate {
		generated, err := l.generate(generator, recipe.Name, i, lessons)
		if err == nil {
			err = l.shelve(generated)
		}
		if err != nil {
			return err
		}
		lessons = append(lessons, generated...)
	}
	lessons, err := recipe.Filter.apply(distinct(lessons))
	if err != nil {
		return err
	}
	keys, parts, err := recipe.Split.apply(lessons)
	if err != nil {
		return err
	}
	l.curricula[Ref{Name: recipe.Name}] = Curriculum{Verified: recipe.Verified, Lessons: lessons, Parts: keys}
	for _, key := range keys {
		l.curricula[Ref{Name: recipe.Name, Part: key}] = Curriculum{Verified: recipe.Verified, Lessons: parts[key]}
	}
	return nil
}

func distinct(lessons []Lesson) []Lesson {
	seen := map[string]bool{}
	return slices.DeleteFunc(lessons, func(lesson Lesson) bool {
		repeated := seen[lesson.ID]
		seen[lesson.ID] = true
		return repeated
	})
}

func (l *Library) shelve(lessons []Lesson) error {
	for _, lesson := range lessons {
		if other, ok := l.lessons[lesson.ID]; ok && !other.SameAs(lesson) {
			return fmt.Errorf("two different lessons have the id %q; ids must be unique across curricula", lesson.ID)
		}
		l.lessons[lesson.ID] = lesson
		for _, word := range words.Of(lesson.Text() + " " + lesson.Subject + " " + lesson.Title) {
			l.taken[word] = true
		}
	}
	return nil
}

// Get returns a curriculum or a part.
func (l *Library) Get(ref Ref) (Curriculum, bool) {
	c, ok := l.curricula[ref]
	return c, ok
}

// Lesson returns the lesson with an id, from whichever curriculum.
func (l *Library) Lesson(id string) (Lesson, bool) {
	lesson, ok := l.lessons[id]
	return lesson, ok
}

// Lessons returns every lesson, in the order of their ids.
func (l *Library) Lessons() []Lesson {
	all := make([]Lesson, 0, len(l.lessons))
	for _, lesson := range l.lessons {
		all = append(all, lesson)
	}
	slices.SortFunc(all, func(a, b Lesson) int { return strings.Compare(a.ID, b.ID) })
	return all
}
