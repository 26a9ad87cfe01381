package curriculum_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/life"
)

func needing(id string, prerequisites ...string) curriculum.Lesson {
	return curriculum.Lesson{ID: id, Summary: "It is " + id + ".", Prerequisites: prerequisites}
}

func TestEveryLessonComesAfterItsPrerequisitesAndInNoEarlierStage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var lessons []curriculum.Lesson
		gaps := 0
		for i := range rapid.IntRange(1, 25).Draw(t, "lessons") {
			l := needing(fmt.Sprint(i))
			l.Stage = rapid.SampledFrom([]string{"", "week 2", "School", "infancy", "reflection"}).Draw(t, "stage")
			for _, need := range rapid.SliceOfN(rapid.IntRange(-1, i-1), 0, 3).Draw(t, "needs") {
				if l.Prerequisites = append(l.Prerequisites, fmt.Sprint(need)); need < 0 {
					gaps++
				}
			}
			lessons = append(lessons, l)
		}
		lessons = rapid.Permutation(lessons).Draw(t, "order")
		world, err := curriculum.NewWorld(lessons)
		taught, orderErr := curriculum.InTeachingOrder(lessons)
		if err != nil || orderErr != nil || len(world.Units) != len(lessons) || len(world.Gaps) != gaps {
			t.Fatalf("%d units and %d gaps of %d and %d: %v, %v", len(world.Units), len(world.Gaps), len(lessons), gaps, err, orderErr)
		}
		for _, order := range [][]curriculum.Lesson{taught, world.Lessons()} {
			seen := map[string]bool{"-1": true}
			for _, l := range order {
				for _, need := range l.Prerequisites {
					if u := world.Unit(need); !seen[need] || u != nil && u.Stage.Rank() > world.Unit(l.ID).Stage.Rank() {
						t.Fatalf("%s comes before %s", l.ID, need)
					}
				}
				seen[l.ID] = true
			}
		}
	})
}

func TestACircleIsNamedWithoutWhatLeadsToIt(t *testing.T) {
	_, err := curriculum.NewWorld([]curriculum.Lesson{needing("outside", "a"), needing("a", "b"), needing("b", "free", "c"), needing("c", "a"), needing("free")})
	if err == nil || !strings.HasSuffix(err.Error(), `: "a" → "b" → "c" → "a"`) {
		t.Errorf("the error is %v", err)
	}
}

func TestAPrerequisiteMayBeAConcept(t *testing.T) {
	base := needing("base", "force")
	base.Concepts = []string{"force"}
	world, err := curriculum.NewWorld([]curriculum.Lesson{needing("later", "force", "lost"), base})
	if want := []curriculum.Gap{{Lesson: "later", Prerequisite: "lost"}}; err != nil || world.Units[0].ID != "base" || !slices.Equal(world.Gaps, want) {
		t.Errorf("the world is %+v: %v", world, err)
	}
}

func TestTheInventedWorldIsLargeEnough(t *testing.T) {
	counts, problems := map[string]int{}, map[string]bool{}
	for _, l := range curriculum.InventWorld(1, curriculum.Full) {
		if l.Supersedes == "" {
			counts[fmt.Sprint(l.Concepts[0], l.Structured())]++
		}
		practised := 0
		for _, task := range l.Tasks {
			if counts[string(task.Use)]++; task.Use == curriculum.Practice {
				problems[fmt.Sprint(l.ID, practised/3)] = true // Each has three wordings.
				practised++
			}
		}
	}
	least := map[string]int{"languagetrue": 100, "languagefalse": 5, "mathematicsfalse": 20, "sciencefalse": 10, "customsfalse": 10, "instructionsfalse": 5}
	for _, use := range curriculum.Uses() {
		least[string(use)] = 20
	}
	for what, n := range least {
		if counts[what] < n {
			t.Errorf("it has %d of %s, and not %d", counts[what], what, n)
		}
	}
	if len(problems) < 1000 {
		t.Errorf("it has %d problems to practise", len(problems))
	}
}

func TestAnInventedWorldIsSound(t *testing.T) {
	for seed := range life.Seed(8) {
		var larger curriculum.World
		for _, size := range curriculum.Sizes() {
			lessons := curriculum.InventWorld(seed, size)
			world, err := curriculum.NewWorld(lessons)
			if err != nil || world.Gaps != nil {
				t.Fatalf("seed %d, %s: %v, %v", seed, size, world.Gaps, err)
			}
			if !reflect.DeepEqual(lessons, curriculum.InventWorld(seed, size)) || reflect.DeepEqual(lessons, curriculum.InventWorld(seed+1, size)) {
				t.Errorf("seed %d, %s: the seed does not decide the world", seed, size)
			}
			asked := map[string]curriculum.Task{}
			for _, l := range lessons {
				u := world.Unit(l.ID)
				if err := l.Validate(); err != nil || len(l.Facts()) != 1 || len(u.Tasks) != len(l.Tasks) || string(u.Stage) != l.Stage {
					t.Errorf("seed %d, %s: %s is in %s, with %d facts and %d of its %d tasks: %v", seed, size, l.ID, u.Stage, len(l.Facts()), len(u.Tasks), len(l.Tasks), err)
				}
				if f, other := l.Facts()[0], l.Facts()[0]; l.Structured() {
					if other.Value = "else"; f.Topic() != other.Topic() {
						t.Errorf("%q may have several values", l.Relation)
					}
				}
				if larger.Units != nil && !larger.Unit(l.ID).SameAs(l) {
					t.Errorf("seed %d: %s differs between sizes", seed, l.ID)
				}
				for _, task := range l.Tasks {
					if other, ok := asked[task.Question]; ok && (other.Use != task.Use || other.Answers[0] != task.Answers[0]) {
						t.Errorf("seed %d, %s: %+v is also %+v", seed, size, task, other)
					}
					asked[task.Question] = task
				}
			}
			larger = world
		}
	}
}
