package memory_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/cognition"
	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/exam"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/prompt"
	"sbox/domain/score"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

var (
	sentences = rapid.SampledFrom([]string{
		green, orange, "The color of velmite is blue.", "Velmite's color is green.", "The color of tin is gray.", "The color of tin is blue.",
		"Oda speaks Czech.", "Oda speaks Finnish.", "Oda does not speak Czech.", "Oda's mentor is Pell.", "Pell lives in Turku.", "It bends in heat.",
	})
	questions = rapid.SampledFrom([]string{
		"What is the color of velmite?", "What is the color of tin?", "What does Oda speak?", "Who is Oda's mentor?", "Where does he live?",
		"Where does Oda's mentor live?", "Is velmite green?", "Tell me about Oda.", "And tin?",
	})
	// No text is a word of the records' own, so a search of their bytes can tell.
	texts = rapid.SampledFrom([]string{"green", "ORANGE", "velmite", "czech", "Pell", "color of  tin", "gray. Oda", "urn:test:l1", "minerals", "heat"})
)

// A world is a learner with a random history.
type world struct {
	*rapid.T
	box     *fake.Box
	clock   *life.Clock
	m       *memory.Memory
	lessons map[string]curriculum.Lesson
}

func (w *world) open() {
	w.m = must(memory.Open(w.Context(), w.box, w.clock))
	w.m.UseEmbedder(fake.Embedder{Dimensions: 32}, nil)
}

func (w *world) learner() cognition.Learner {
	faculties := experiment.Faculties{Answer: rapid.SampledFrom(episode.Modes()).Draw(w.T, "mode"), Recall: true, Prompt: prompt.DefaultFrame()}
	return cognition.Learner{Faculties: faculties, Memory: w.m, Model: fake.Parrot{}}
}

func (w *world) pick(facts []fact.Fact) fact.Fact {
	f := facts[rapid.IntRange(0, len(facts)-1).Draw(w.T, "fact")]
	w.Logf("%q of %s, which is %s", f.Text, f.Source.Lesson, f.Status)
	return f
}

func (w *world) teach() {
	l := lesson(fmt.Sprint("l", len(w.lessons)), strings.Join(rapid.SliceOfN(sentences, 1, 3).Draw(w.T, "text"), " "))
	l.Confidence = new(rapid.SampledFrom([]float64{0.9, 0.5, 1}).Draw(w.T, "confidence"))
	switch known := facts(w.m); rapid.IntRange(0, 5).Draw(w.T, "kind") {
	case 1, 2:
		if len(known) > 0 {
			l.Supersedes = w.pick(known).Source.Lesson
		}
	case 3:
		l.ValidFrom = life.Birth().AddDate(-rapid.IntRange(1, 4).Draw(w.T, "age"), 0, 0)
	case 4:
		l.Concepts, l.Question = []string{"minerals"}, questions.Draw(w.T, "practice")
	case 5:
		l.Columns = map[string]string{"note": sentences.Draw(w.T, "note")}
	}
	w.lessons[l.ID] = l
	teach(w.m, rapid.IntRange(0, 3).Draw(w.T, "unverified") < 3, l)
}

func (w *world) step() {
	ctx, known := w.Context(), facts(w.m)
	w.clock.Wait(time.Minute)
	action := rapid.SampledFrom(strings.Fields("teach teach teach teach correct retire restore keep verify ask ask exam train distil")).Draw(w.T, "action")
	if action == "teach" || len(known) == 0 {
		w.teach()
		return
	}
	f := w.pick(known)
	var err error
	switch ids := []string{f.ID}; action {
	case "correct":
		_, err = w.m.Correct(ctx, f.ID, "", sentences.Draw(w.T, "correction"))
	case "retire":
		_, err = w.m.Retire(ctx, ids)
	case "restore":
		if _, err = w.m.Restore(ctx, ids); errors.Is(err, ports.ErrInvalid) {
			err = nil
		}
	case "keep":
		_, err = w.m.Keep(ctx, ids)
	case "verify":
		_, err = w.m.VerifyFacts(ctx, ids)
	case "ask":
		turn := cognition.Turn{Question: questions.Draw(w.T, "question"), Conversation: "talk", Label: "label"}
		if rapid.Bool().Draw(w.T, "feedback") {
			turn.About, turn.Judge = f, func(episode.Answer) episode.Feedback { return episode.Feedback{Text: f.Text} }
		}
		_, err = w.learner().Converse(ctx, []cognition.Turn{turn})
	case "exam":
		item := exam.Item{Key: score.Key{Question: questions.Draw(w.T, "question"), Lesson: f.Source.Lesson, Answers: []string{f.Text}}}
		_, err = exam.Sit(ctx, w.learner(), "phase", "exam", exam.Paper{Items: []exam.Item{item}}, &exam.Corpus{})
	case "train":
		adopt(w.box, w.m, w.clock.Now().String(), f.ID)
	case "distil":
		_, err = consolidate.Distil(ctx, w.m)
	}
	if err != nil {
		w.Fatalf("%s: %v", action, err)
	}
}

// purge purges a text or an id, and checks all that is promised of that.
func (w *world) purge() []fact.Fact {
	before, trained := facts(w.m), adapters(w.m)
	target := memory.Target{Texts: []string{texts.Draw(w.T, "text")}}
	needle := target.Texts[0]
	if len(before) > 0 && rapid.Bool().Draw(w.T, "by id") {
		f := w.pick(before)
		target, needle = memory.Target{IDs: []string{f.ID}}, f.Text
		// The same words may be about something else.
		if strings.HasPrefix(f.Text, "It ") {
			needle = f.Statement() + "?"
		}
	}
	matching := view(w.m, func(v memory.View) ([]fact.Fact, error) { return v.Matching(target) })
	for _, f := range before {
		if len(target.IDs) > 0 && f.Subject != "" && f.Statement() == matching[0].Statement() {
			matching = append(matching, f)
		}
	}
	cutShort := rapid.Bool().Draw(w.T, "cut short")
	store := w.box.Records.(*erasing)
	store.fails = cutShort
	purged, err := w.m.Purge(w.Context(), target, approve)
	if store.fails = false; err != nil && !cutShort {
		w.Fatal(err)
	} else if cutShort {
		w.open()
	}
	if held := holding(w.m, needle); held != "" || len(purged.Facts) > 0 && store.dirty(needle) {
		w.Fatalf("%q is still in the store's files, or in %s", needle, held)
	}
	gone := fact.IDs(purged.Facts)
	for _, f := range before {
		if want := slices.ContainsFunc(matching, f.Same); slices.Contains(gone, f.ID) != want {
			w.Fatalf("%q of %s: purged should be %t", f.Text, f.Source.Lesson, want)
		}
	}
	if got, want := inUse(facts(w.m), gone), inUse(before, gone); !slices.Equal(got, want) {
		w.Fatalf("active are\n%s\nand were\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	w.checkAdapters(trained, gone)
	w.checkIndexes()
	return purged.Facts
}

// inUse describes the active facts that are not gone. What a lesson says twice is one fact.
func inUse(facts []fact.Fact, gone []string) (lines []string) {
	for _, f := range facts {
		twin := func(other fact.Fact) bool { return other.ID != f.ID && other.Source == f.Source && other.Same(f) }
		switch {
		case f.Status != fact.Active || slices.Contains(gone, f.ID):
		case slices.ContainsFunc(facts, twin):
			lines = append(lines, fmt.Sprint(f.Source, f.Topic(), f.Value, f.Verified))
		default:
			lines = append(lines, fmt.Sprint(f.Source, f.Text, f.Verified, f.ID, f.Claim, f.Confidence, f.Use, f.ValidFrom))
		}
	}
	slices.Sort(lines)
	return lines
}

func (w *world) checkAdapters(before []memory.Adapter, gone []string) {
	tainted, left := false, adapters(w.m)
	for i, a := range before {
		tainted = tainted || slices.Contains(gone, a.Facts[0])
		if _, err := w.box.Files.Get(w.Context(), a.Digest); errors.Is(err, ports.ErrNotFound) != tainted || i >= len(left) != tainted {
			w.Fatalf("adapter %d: withdrawn should be %t; %d are left, and its file gives %v", a.Version, tainted, len(left), err)
		}
	}
}

// checkIndexes holds the indexes against those of an import, which never had what was purged.
func (w *world) checkIndexes() {
	other := world{T: w.T, box: fake.NewBox(), clock: w.clock}
	other.open()
	must(other.m.Import(w.Context(), must(w.m.Export(w.Context())), func([]memory.Adapter) error { return nil }))
	const query = "velmite tin Oda Pell green orange gray Czech heat minerals"
	search := func(m *memory.Memory) string {
		return fmt.Sprint(must(m.ByWords(w.Context(), query, 999)), must(m.ByMeaning(w.Context(), query, 999)))
	}
	if got, want := search(w.m), search(other.m); got != want {
		w.Fatalf("the indexes give\n%s, and new ones\n%s", got, want)
	}
}

func TestAPurgeAfterAnyHistory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := &world{T: t, box: erasingBox(), clock: life.NewClock(life.Birth()), lessons: map[string]curriculum.Lesson{}}
		w.open()
		for range 2 {
			for range rapid.IntRange(3, 14).Draw(t, "steps") {
				w.step()
			}
			purged := w.purge()
			if len(purged) == 0 || !rapid.Bool().Draw(t, "teach again") {
				continue
			}
			f := w.pick(purged)
			if l, ok := w.lessons[f.Source.Lesson]; ok {
				l.Supersedes = ""
				teach(w.m, true, l)
				if again := view(w.m, func(v memory.View) (fact.Fact, error) { return v.Fact(f.ID) }); again.Text != f.Text || !again.Verified {
					t.Fatalf("teaching %q again gave %+v", f.Text, again)
				}
			}
		}
		w.step()
		must(consolidate.Distil(t.Context(), w.m))
		must(w.learner().Converse(t.Context(), []cognition.Turn{{Question: questions.Draw(t, "question"), Conversation: "talk"}}))
		w.checkIndexes()
		must(w.m.Check(t.Context()))
	})
}
