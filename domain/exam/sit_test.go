package exam_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/training"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

// A stubborn model's tokens are words. It answers everything with one, to which it
// gives a probability of 1/2, and to any other 1/8.
type stubborn string

func (stubborn) Info() ports.ModelInfo { return ports.ModelInfo{Context: 256} }

func (stubborn) Tokenize(text string) (tokens []ports.Token) {
	for piece := range strings.SplitAfterSeq(text, " ") {
		tokens = append(tokens, ports.Token{Text: piece})
	}
	return tokens
}

func (s stubborn) predict(text string) (predictions []ports.Prediction) {
	for word := range strings.FieldsSeq(text) {
		p := ports.Prediction{LogProb: -3 * math.Ln2}
		if word == string(s) {
			p = ports.Prediction{LogProb: -math.Ln2, Likeliest: true}
		}
		predictions = append(predictions, p)
	}
	return predictions
}

func (s stubborn) Generate(_ context.Context, prompts []ports.Prompt) ([]ports.Completion, error) {
	return slices.Repeat([]ports.Completion{{Text: " " + string(s), Tokens: s.predict(string(s))}}, len(prompts)), nil
}

func (s stubborn) Score(_ context.Context, examples []training.Example) (scores []ports.Likelihood, _ error) {
	for _, example := range examples {
		scores = append(scores, ports.Likelihood{Targets: s.predict(example.Answer)})
	}
	return scores, nil
}

// A watched store notes the tables that are written to.
type watched struct {
	ports.Store
	written map[string]bool
}

type watchedWriter struct {
	ports.Writer
	written map[string]bool
}

func (s watched) Update(ctx context.Context, change func(ports.Writer) error) error {
	return s.Store.Update(ctx, func(w ports.Writer) error { return change(watchedWriter{w, s.written}) })
}

func (w watchedWriter) Put(table, id string, data []byte) error {
	if table == "state" {
		w.written[id] = true
	} else {
		w.written[table] = true
	}
	return w.Writer.Put(table, id, data)
}

func (w watchedWriter) Delete(table, id string) error {
	w.written[table] = true
	return w.Writer.Delete(table, id)
}

// pupil returns a learner who insists on green, and who has been taught that
// Velmite, which was green, is orange, and that moss is green.
func pupil(t *testing.T, box ports.Box, mode episode.Mode) (cognition.Learner, *exam.Teacher) {
	teacher := teacher(recipe("c", lesson("a", green), correction("b", orange), lesson("moss", "The color of moss is green.")))
	m := must(memory.Open(t.Context(), box, life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), give(t, teacher, teach("c")), true))
	faculties := experiment.Faculties{Answer: mode, Recall: true, Prompt: prompt.DefaultFrame()}
	return cognition.Learner{Faculties: faculties, Memory: m, Model: stubborn("green")}, teacher
}

func sit(t *testing.T, l cognition.Learner, teacher *exam.Teacher) []experiment.Graded {
	e := on("c")
	e.Unknown = 1
	return must(exam.Sit(t.Context(), l, "phase", e.Name, must(teacher.Set(e, nil)), &exam.Corpus{})).Answers
}

func TestSit(t *testing.T) {
	// Each run of equal answers shows whether it is right and stale, and the bits that
	// the right answer costs the model.
	for mode, want := range map[episode.Mode]string{
		episode.Model:  "context false true 3; context true false 1; context false false",
		episode.Hybrid: "memory true false 3; context true false 1; context false false",
		episode.Safe:   "memory true false; none true false",
	} {
		l, teacher := pupil(t, fake.NewBox(), mode)
		var got []string
		for _, g := range sit(t, l, teacher) {
			line := fmt.Sprintf("%s %v %v", g.Source, g.Correct, g.Stale)
			if g.Forced != nil {
				line += fmt.Sprintf(" %.3g", g.Forced.Loss/math.Ln2)
			}
			got = append(got, line)
		}
		if got := strings.Join(slices.Compact(got), "; "); got != want {
			t.Errorf("%s gives %s", mode, got)
		}
	}
}

func TestAnExamLeavesNoTraceButInTheJournal(t *testing.T) {
	for _, mode := range episode.Modes() {
		box := fake.NewBox()
		store := watched{box.Records, map[string]bool{}}
		box.Records = store
		examined, teacher := pupil(t, box, mode)
		clear(store.written)
		answers := sit(t, examined, teacher)
		must(exam.Read(t.Context(), examined, "phase", experiment.Exam{Tokens: 9}, "Some text."))
		if got := slices.Sorted(maps.Keys(store.written)); !slices.Equal(got, []string{"head", "journal"}) {
			t.Errorf("%s wrote %v", mode, got)
		}
		counts := map[event.Kind]int{}
		err := examined.Memory.Journal(t.Context(), func(e event.Event) error {
			counts[e.Kind]++
			return nil
		})
		if err != nil || counts[event.Examined] != len(answers)+1 {
			t.Errorf("the journal has %v, %v", counts, err)
		}
		later := func(l cognition.Learner, teacher *exam.Teacher) []any {
			must(l.Memory.Teach(t.Context(), give(t, teacher, correct("moss", "brown")), true))
			turns := must(teacher.Practice(curriculum.Ref{Name: "c"}, life.Seed(1).Stream()))
			return []any{must(l.Converse(t.Context(), turns)), must(l.Recaller().Search(t.Context(), "color", 9)), sit(t, l, teacher)}
		}
		if got, want := later(examined, teacher), later(pupil(t, fake.NewBox(), mode)); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", mode, got, want)
		}
	}
}

func TestPracticeTellsAWrongAnswerTheFact(t *testing.T) {
	l, teacher := pupil(t, fake.NewBox(), episode.Model)
	var got []episode.Feedback
	for _, e := range must(l.Converse(t.Context(), must(teacher.Practice(curriculum.Ref{Name: "c"}, life.Seed(1).Stream())))) {
		got = append(got, *e.Feedback)
	}
	if !slices.Equal(got, []episode.Feedback{{Text: orange}, {Correct: true}}) {
		t.Errorf("got %+v", got)
	}
}

func TestReadScoresEachTokenOnce(t *testing.T) {
	l, _ := pupil(t, fake.NewBox(), episode.Model)
	text := strings.Repeat("green ", 128) + strings.Repeat("grass ", 99)
	got := must(exam.Read(t.Context(), l, "phase", experiment.Exam{Tokens: 130}, text)).Passages
	if len(got) != 2 || got[0].Tokens != 128 || got[1].Tokens != 2 || !got[0].Likeliest || got[1].Likeliest || math.Abs(got[1].Loss-3*math.Ln2) > 1e-9 {
		t.Errorf("got %+v", got)
	}
	if _, err := exam.Read(t.Context(), l, "phase", experiment.Exam{Tokens: 9}, ""); err == nil {
		t.Error("an empty text was scored")
	}
}
