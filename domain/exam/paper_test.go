package exam_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var lesson = fake.Lesson

// correction supersedes the lesson "a".
func correction(id, summary string) curriculum.Lesson {
	l := lesson(id, summary)
	l.Supersedes = "a"
	return l
}

const (
	green, orange = "The color of Velmite is green.", "The color of Velmite is orange."
	cube          = "The shape of Velmite is cube."
)

func recipe(name string, lessons ...curriculum.Lesson) curriculum.Recipe {
	return curriculum.Recipe{Name: name, Verified: true, Lessons: lessons}
}

func teacher(recipes ...curriculum.Recipe) *exam.Teacher {
	return exam.NewTeacher(must(experiment.Spec{Curricula: recipes}.Library(1)))
}

func teach(name string) experiment.Step {
	return experiment.Step{Kind: experiment.Teach, Curriculum: curriculum.Ref{Name: name}}
}

func correct(id, value string) experiment.Step {
	return experiment.Step{Kind: experiment.Correct, Correction: experiment.Correction{Lesson: id, Value: value}}
}

func give(t *testing.T, teacher *exam.Teacher, step experiment.Step) []curriculum.Lesson {
	t.Helper()
	lessons, _, err := teacher.Give(step)
	if err != nil {
		t.Fatal(err)
	}
	return lessons
}

func on(name string) experiment.Exam {
	return experiment.Exam{Name: "final", Curriculum: curriculum.Ref{Name: name}}
}

// keys checks a paper's right and outdated answers, a run of equal keys once.
func keys(t *testing.T, paper exam.Paper, want string) {
	t.Helper()
	var got []string
	for _, item := range paper.Items {
		got = append(got, fmt.Sprint(item.Answers, item.Outdated))
	}
	if got := strings.Join(slices.Compact(got), "; "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFilesKeysFollowACorrection(t *testing.T) {
	teacher := teacher(recipe("c", lesson("a", green), lesson("again", green)))
	files := map[string]experiment.Paper{"f": {Questions: []curriculum.Question{
		{ID: "1", Text: "Its hue?", Lesson: "a"},
		{ID: "2", Text: "Its tint?", Lesson: "a", Answers: []string{"orange", "amber"}},
		{ID: "3", Text: "Its first hue?", Lesson: "a", Answers: []string{"green"}},
		{ID: "4", Text: "Its shade?", Lesson: "again"},
	}}}
	set := func(mode episode.Mode) exam.Paper {
		return must(teacher.Set(experiment.Exam{File: "f", Answer: mode}, files))
	}
	give(t, teacher, teach("c"))
	keys(t, set(episode.Model), "[green] []; [orange amber] []; [green] []")
	if cited := set(episode.Safe).Items[3].Lesson; cited != "again" {
		t.Errorf("the key cites %s", cited)
	}
	fix := give(t, teacher, correct("a", "orange"))[0]
	keys(t, set(episode.Model), "[orange] [green]; [orange amber] [green]; [green] []; [orange] [green]")
	if cited := set(episode.Safe).Items[0].Lesson; cited != fix.ID {
		t.Errorf("the key cites %s, and not %s", cited, fix.ID)
	}
}

func TestADroppedSentenceIsNoStaleAnswer(t *testing.T) {
	teacher := teacher(recipe("c", lesson("a", green+" "+cube), correction("b", green)))
	give(t, teacher, teach("c"))
	keys(t, must(teacher.Set(on("c"), nil)), "[green] []")
}

func TestKeysBeforeAndAfterCorrections(t *testing.T) {
	all := curriculum.Recipe{Name: "all", From: []curriculum.Ref{{Name: "c"}, {Name: "fix"}, {Name: "c"}}}
	teacher := teacher(recipe("c", lesson("a", cube+" "+green), lesson("again", green)), recipe("fix", correction("b", cube+" "+orange)), all)
	expect := func(name, want string) {
		t.Helper()
		keys(t, must(teacher.Set(on(name), nil)), want)
	}
	expect("c", "[cube] []; [green] []")
	expect("all", "[cube] []; [orange] [green]")
	give(t, teacher, teach("c"))
	expect("all", "[cube] []; [green] []")
	give(t, teacher, teach("fix"))
	expect("c", "[cube] []; [orange] [green]")
	expect("all", "[cube] []; [orange] [green]")
}

func TestGoingBackToAnEarlierValue(t *testing.T) {
	teacher := teacher(recipe("c", lesson("a", green)))
	give(t, teacher, teach("c"))
	for _, c := range [][2]string{{"orange", "[orange] [green]"}, {"green", "[green] [orange]"}, {"orange", "[orange] [green]"}} {
		give(t, teacher, correct("a", c[0]))
		keys(t, must(teacher.Set(on("c"), nil)), c[1])
	}
}

func TestAPaperAsksHeldOutQuestionsAndNamesWhatItCannot(t *testing.T) {
	l := lesson("a", green)
	l.Question = "Its hue?"
	e := on("c")
	e.Unknown = 3
	paper := must(teacher(recipe("c", l, lesson("b", "Hello."))).Set(e, nil))
	questions, _ := l.Facts()[0].Ask(fact.HeldOut)
	if len(paper.Items) != 6 || !slices.Equal(paper.Unexamined, []string{"b"}) {
		t.Fatalf("got %+v", paper)
	}
	for i, question := range questions {
		known, unknown := paper.Items[i], paper.Items[3+i]
		if known.Question != question || known.About != paper.Items[0].About || !slices.Contains(known.Rivals, "teal") {
			t.Errorf("got %+v", known)
		}
		// Nothing but the name may tell an unknown question from a known one.
		like := regexp.MustCompile("^" + strings.Replace(regexp.QuoteMeta(question), "Velmite", "[A-Z][a-z]+", 1) + "$")
		if !unknown.Unanswerable() || !like.MatchString(unknown.Question) || unknown.Question == question || unknown.About == known.About {
			t.Errorf("got %+v", unknown)
		}
	}
}
