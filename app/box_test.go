package app_test

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sbox/app"
	"sbox/domain/cognition"
	"sbox/domain/curriculum"
	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openBox(t *testing.T, storage ports.Box) *app.Box {
	faculties := experiment.Faculties{Answer: episode.Safe, Recall: true, Consolidate: true}
	return must(app.OpenBox(t.Context(), storage, app.BoxOptions{Faculties: faculties, Clock: life.NewClock(life.Birth())}))
}

// lived returns the box of the fixture's trial, which has an adapter, after further lessons.
func lived(t *testing.T) (*app.Box, ports.Box) {
	f := newFixture()
	f.run(t.Context(), t, experiment.Finished)
	b := openBox(t, f.archive.box)
	learned := must(b.Teach(t.Context(), []curriculum.Lesson{
		fake.Lesson("mentor", "Oda's mentor is Pell."), fake.Lesson("home", "Pell lives in Turku."), fake.Lesson("job", "Oda works at Brill."),
		fake.Lesson("yes", "Oda speaks Czech."), fake.Lesson("no", "Oda does not speak Czech."),
	}, true))
	if len(learned.Conflicts) != 1 {
		t.Errorf("the contradiction is not shown: %+v", learned)
	}
	return b, f.archive.box
}

// ask puts questions in one conversation, each labelled with itself, and returns the last episode.
func ask(t *testing.T, b *app.Box, questions ...string) (last episode.Episode) {
	var turns []cognition.Turn
	for _, question := range questions {
		turns = append(turns, cognition.Turn{Question: question, Label: question, Conversation: "talk"})
	}
	must(0, b.Ask(t.Context(), turns, func(e episode.Episode) error {
		last = e
		return nil
	}))
	return last
}

func purge(t *testing.T, b *app.Box, name string) memory.Purged {
	return must(b.Purge(t.Context(), must(b.Target(t.Context(), []string{name})), func(memory.Purged) bool { return true }))
}

func TestAnImportedBoxGoesOnAsTheExportedOneDoes(t *testing.T) {
	from, _ := lived(t)
	purge(t, from, "job")
	ask(t, from, "Who is Oda's mentor?")
	snapshot, tables := must(from.Export(t.Context())), []string{}
	for _, record := range snapshot.Records {
		tables = slices.Compact(append(tables, record.Table))
	}
	if got := strings.Join(tables, " "); got != "journal lessons facts topics episodes answers links summaries judged adapters state" || len(snapshot.Adapters) != 1 {
		t.Fatalf("the export has %s, and %d adapters", got, len(snapshot.Adapters))
	}
	to := openBox(t, fake.NewBox())
	must(to.Import(t.Context(), snapshot))
	goOn := func(b *app.Box) []any {
		answer := ask(t, b, "Where does he live?")
		if must(b.Restore(t.Context(), []string{"yes"})); answer.Said.Text != "Pell lives in Turku." || len(must(b.Facts(t.Context(), app.FactFilter{Text: "czech"}))) != 2 {
			t.Errorf("got %q, or the contradiction was judged again", answer.Said.Text)
		}
		return []any{must(b.About(t.Context(), "Pell")), must(b.Recall(t.Context(), "Oda", 9)), must(b.Explain(t.Context(), "Who is Oda's mentor?")),
			must(b.Check(t.Context())), must(b.Export(t.Context()))}
	}
	if got, want := goOn(to), goOn(from); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got[:4], want[:4])
	}
}

func TestExplain(t *testing.T) {
	b, _ := lived(t)
	must(b.Teach(t.Context(), []curriculum.Lesson{fake.Lesson("rumor", "Rusk lives in Oslo.")}, false))
	must(b.Retire(t.Context(), []string{"job"}))
	for question, want := range map[string]string{
		"Where does Pell live?":          "It quotes what is verified",
		"Where does Rusk live?":          "it is not verified",
		"Where does Oda work?":           "superseded, retired",
		"What is the weight of Velmite?": "The subject is known",
		"What is the weight of Zorex?":   "Nothing is known",
		"Where do Pell and Zorex live?":  "Only a part",
		"Hello!":                         "Nothing was asked",
	} {
		for _, id := range []string{ask(t, b, question).ID, question, ""} {
			if got := must(b.Explain(t.Context(), id)); got.Question != question || !strings.Contains(got.Reason, want) {
				t.Errorf("%q explains %q: %s", id, got.Question, got.Reason)
			}
		}
	}
	purged := ask(t, b, "Where does Pell live?").ID
	purge(t, b, "turku")
	for _, id := range []string{purged, "Where does Pell live?", episode.ID(1), "nothing"} {
		if _, err := b.Explain(t.Context(), id); !errors.Is(err, ports.ErrInvalid) {
			t.Errorf("%q gives %v", id, err)
		}
	}
}

func TestAConceptHasItsSummaryAndNeighboursUntilAPurge(t *testing.T) {
	b, _ := lived(t)
	for _, want := range []string{
		"Oda's mentor is Pell. Oda works at Brill. Oda does not speak Czech. [Pell Brill]",
		"Oda works at Brill. Oda does not speak Czech. [Brill]",
	} {
		concept, names := must(b.About(t.Context(), "oda")), []string{}
		for _, neighbour := range concept.Neighbors {
			names = append(names, neighbour.Name)
		}
		if got := fmt.Sprint(concept.Summary, " ", names); got != want {
			t.Errorf("got %s", got)
		}
		purge(t, b, "pell")
	}
}

func TestAPurgeWithdrawsTheAdapterAndWhatItsExamWasAsked(t *testing.T) {
	b, storage := lived(t)
	model := parrot{machine: &machine{}}
	if must(0, b.Use(t.Context(), model)); b.Model().Info().Adapter == "" {
		t.Fatal("the box has no adapter")
	}
	digest := b.Model().Info().Adapter
	purged := purge(t, b, "velmite")
	must(0, b.Use(t.Context(), model))
	if _, err := storage.Adapters().Get(t.Context(), digest); !errors.Is(err, ports.ErrNotFound) || !slices.Equal(purged.Adapters, []uint64{1}) || b.Model().Info().Adapter != "" {
		t.Errorf("the purge did %+v, and the file gives %v", purged, err)
	}
	if export := fmt.Sprintf("%s", must(b.Export(t.Context()))); strings.Contains(export, "green") || strings.Contains(export, "Velmite") || !strings.Contains(export, "spiral") {
		t.Errorf("the export is %s", export)
	}
}
