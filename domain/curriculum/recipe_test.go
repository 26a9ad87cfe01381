package curriculum_test

import (
	"cmp"
	"fmt"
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

func sheet() (lessons []curriculum.Lesson) {
	for _, row := range []string{"a 10 Late", "b 2 early", "c 10 late", "d 1 early", "e 2 "} {
		cells := strings.Split(row, " ")
		l := lesson(cells[0], "Tin bends.")
		l.Columns, l.Stage, l.Concepts = map[string]string{"week": cells[1], "half": cmp.Or(cells[2], "EARLY")}, cells[2], []string{"tin", cells[0]}
		lessons = append(lessons, l)
	}
	return lessons
}

func TestFilter(t *testing.T) {
	type columns = map[string][]string
	for want, filter := range map[string]curriculum.Filter{
		"a c":   {Where: columns{"STAGE": {"late"}}},
		"b":     {Where: columns{"stage": {"early"}, "week": {"2", "10"}}},
		"d":     {Where: columns{"concepts": {"d"}}},
		"a b c": {Except: columns{"stage": {""}, "week": {"1"}}},
		"b d":   {Except: columns{"week": {"10"}}, Limit: 2},
	} {
		if got, _ := made(t, 1, curriculum.Recipe{Name: "c", Lessons: sheet(), Filter: filter}); ids(got) != want {
			t.Errorf("%+v keeps %s, want %s", filter, ids(got), want)
		}
	}
}

func TestSplit(t *testing.T) {
	for split, want := range map[curriculum.Split]string{
		{Parts: 2}: "1:a b c|2:d e", {Size: 2}: "1:a b|2:c d|3:e", {By: "week"}: "1:d|2:b e|10:a c", {By: "Half"}: "Late:a c|early:b d e",
	} {
		_, library := made(t, 1, curriculum.Recipe{Name: "c", Verified: true, Lessons: sheet(), Split: split})
		whole, _ := library.Get(curriculum.Ref{Name: "c"})
		var got []string
		for _, key := range whole.Parts {
			if part, _ := library.Get(curriculum.Ref{Name: "c", Part: key}); part.Verified {
				got = append(got, key+":"+ids(part.Lessons))
			}
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%+v gives %s, want %s", split, got, want)
		}
	}
}

func TestBadRecipes(t *testing.T) {
	for want, recipe := range map[string]curriculum.Recipe{
		"no curriculum x[1]":     {From: []curriculum.Ref{{Name: "x", Part: "1"}}},
		`have the id "a"`:        {Lessons: append(sheet(), lesson("a", "Ice melts."))},
		`column "wek"`:           {Lessons: sheet(), Filter: curriculum.Filter{Where: map[string][]string{"wek": {"1"}}}},
		"cannot fill 6 parts":    {Lessons: sheet(), Split: curriculum.Split{Parts: 6}},
		`"e" needs exactly one`:  {Lessons: sheet(), Split: curriculum.Split{By: "stage"}},
		"count must be":          invent("c", facts(0)),
		"relations must be":      invent("c", curriculum.Generator{Kind: curriculum.Facts, Count: 1, Relations: []string{"taste"}}),
		"cannot have 5 of 4":     invent("c", curriculum.Generator{Kind: curriculum.Facts, Count: 1, PerSubject: 5}),
		"but there are 2":        invent("c", facts(2), curriculum.Generator{Kind: curriculum.Repeats, Count: 3}),
		`no generator "riddles"`: invent("c", curriculum.Generator{Kind: "riddles", Count: 1}),
	} {
		if err := curriculum.NewLibrary(1).Add(recipe); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
