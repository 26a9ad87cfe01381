package curriculum_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/domain/curriculum"
)

func TestStrangersAreInNoLesson(t *testing.T) {
	names := curriculum.NewLibrary(1).Strangers("exam", 3)
	text := fmt.Sprintf("The color of %s is red. %s has six legs. The height of Mount %s is great.", names[0], names[1], names[2])
	_, library := made(t, 1, curriculum.Recipe{Name: "c", Lessons: []curriculum.Lesson{lesson("a", text)}})
	for _, name := range library.Strangers("exam", 3) {
		if slices.Contains(names, name) {
			t.Errorf("%s is no stranger", name)
		}
	}
}

func invent(name string, generators ...curriculum.Generator) curriculum.Recipe {
	return curriculum.Recipe{Name: name, Generate: generators}
}

func facts(count int) curriculum.Generator {
	return curriculum.Generator{Kind: curriculum.Facts, Count: count}
}

func TestAddingACurriculumChangesOnlyANameThatItTakes(t *testing.T) {
	alone, _ := made(t, 1, invent("c", facts(20)))
	if beside, _ := made(t, 1, invent("other", facts(20)), invent("c", facts(20))); !reflect.DeepEqual(alone, beside) {
		t.Errorf("got %v, want %v", beside, alone)
	}
	rival := curriculum.Recipe{Name: "other", Lessons: []curriculum.Lesson{lesson("a", alone[3].Subject+"'s age is nine.")}}
	beside, _ := made(t, 1, rival, invent("c", facts(20)))
	for i := range alone {
		if changed := alone[i].Claim != beside[i].Claim; changed != (i == 3) {
			t.Errorf("lesson %d was %v and is %v", i, alone[i].Claim, beside[i].Claim)
		}
	}
}

func TestGeneratedCorrectionsKeepTheOtherSentences(t *testing.T) {
	recipe := invent("c", curriculum.Generator{Kind: curriculum.Corrections, Count: 2})
	recipe.Lessons = []curriculum.Lesson{lesson("a", "The color of Velm is red. Velm hums. The shape of Velm is cube.")}
	lessons, _ := made(t, 1, recipe)
	first, last := lessons[1], lessons[2]
	if len(first.Facts()) != 3 || len(last.Facts()) != 3 {
		t.Fatalf("got %q and %q", first.Text(), last.Text())
	}
	for _, want := range []string{first.Sentence(), last.Sentence(), "Velm hums."} {
		if !strings.Contains(last.Text(), want) {
			t.Errorf("%q lacks %q", last.Text(), want)
		}
	}
}
