package curriculum_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/life"
)

// made returns the lessons of the last of the recipes, and the library.
func made(t rapid.TB, seed life.Seed, recipes ...curriculum.Recipe) ([]curriculum.Lesson, *curriculum.Library) {
	t.Helper()
	library := curriculum.NewLibrary(seed)
	for _, recipe := range recipes {
		if err := library.Add(recipe); err != nil {
			t.Fatal(err)
		}
	}
	c, _ := library.Get(curriculum.Ref{Name: recipes[len(recipes)-1].Name})
	return c.Lessons, library
}

func ids(lessons []curriculum.Lesson) string {
	var all []string
	for _, l := range lessons {
		all = append(all, l.ID)
	}
	return strings.Join(all, " ")
}

func TestOverlappingSourcesGiveEachLessonOnce(t *testing.T) {
	lessons, _ := made(t, 1,
		curriculum.Recipe{Name: "all", Lessons: []curriculum.Lesson{lesson("a", "Tin bends."), lesson("b", "Ice melts.")}, Split: curriculum.Split{Size: 1}},
		curriculum.Recipe{Name: "both", From: []curriculum.Ref{{Name: "all", Part: "2"}, {Name: "all"}}})
	if got := ids(lessons); got != "b a" {
		t.Errorf("got %s", got)
	}
}
