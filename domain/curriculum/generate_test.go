package curriculum_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/life"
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

func TestInventedFacts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed, g := life.Seed(rapid.Uint64().Draw(t, "seed")), facts(rapid.IntRange(3, 60).Draw(t, "count"))
		g.Relations = rapid.SliceOfNDistinct(rapid.SampledFrom(curriculum.Relations()), 1, 4, rapid.ID).Draw(t, "relations")
		g.PerSubject = rapid.IntRange(1, len(g.Relations)).Draw(t, "per subject")
		lessons, library := made(t, seed, invent("c", g))
		again, _ := made(t, seed, invent("c", g))
		other, _ := made(t, seed+1, invent("c", g))
		if len(lessons) != g.Count || !reflect.DeepEqual(lessons, again) || reflect.DeepEqual(lessons, other) {
			t.Fatal("the lessons do not follow from the count and the seed")
		}
		topics, subjects, uses := map[string]bool{}, map[string]bool{}, map[string]int{}
		for _, l := range lessons {
			if l.Validate() != nil || fact.Extract(l.Text()) != l.Claim {
				t.Errorf("bad lesson %+v", l)
			}
			topics[l.Facts()[0].Topic()], subjects[l.Subject] = true, true
			uses[l.Value]++
		}
		if len(topics) != g.Count || len(subjects) != (g.Count+g.PerSubject-1)/g.PerSubject {
			t.Errorf("%d topics and %d subjects", len(topics), len(subjects))
		}
		for _, relation := range g.Relations {
			var counts []int
			for _, value := range curriculum.InventedValues(relation) {
				counts = append(counts, uses[value])
			}
			if len(counts) != 12 || slices.Max(counts)-slices.Min(counts) > 1 {
				t.Errorf("the values of %s come up %v times", relation, counts)
			}
		}
		if strangers := library.Strangers("exam", 5); !slices.Equal(strangers, library.Strangers("exam", 5)) {
			t.Error("asking for strangers changes them")
		}
	})
}

func TestManyNamesNeverCollide(t *testing.T) {
	// At this size, chance alone would repeat dozens.
	lessons, library := made(t, 1, invent("c", facts(2000), facts(2000)))
	names := library.Strangers("exam", 4000)
	for _, l := range lessons {
		names = append(names, l.Subject)
	}
	if n := len(slices.Compact(slices.Sorted(slices.Values(names)))); n != 8000 {
		t.Errorf("%d names differ", n)
	}
}

func TestRepeatsAndCorrectionsRevisitTheLatestValue(t *testing.T) {
	fixes := curriculum.Generator{Kind: curriculum.Corrections, Count: 20}
	lessons, _ := made(t, 1, invent("c", facts(20), fixes, fixes, curriculum.Generator{Kind: curriculum.Repeats, Count: 20}))
	latest := map[string]curriculum.Lesson{}
	for i, l := range lessons {
		was := latest[l.Subject]
		corrects := l.Supersedes == was.ID && l.Value != was.Value && slices.Contains(curriculum.InventedValues(was.Relation), l.Value)
		repeats := l.Supersedes == "" && l.Claim == was.Claim && l.Text() != was.Text() && len(l.Facts()) == 1
		if i >= 20 && i < 60 && !corrects || i >= 60 && !repeats {
			t.Errorf("%+v follows %+v", l, was)
		}
		latest[l.Subject] = l
	}
}
