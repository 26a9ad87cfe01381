package memory_test

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/curriculum"
	"sbox/domain/fact"
	"sbox/domain/memory"
	"sbox/ports"
	"sbox/ports/portstest/fake"
)

func active(m *memory.Memory) (texts []string) {
	for _, f := range facts(m) {
		if f.Status == fact.Active {
			texts = append(texts, f.Text)
		}
	}
	return texts
}

func TestARetiredFactHidesItsDuplicatesButNotWhatComesLater(t *testing.T) {
	m := fresh()
	sure := lesson("a", green)
	sure.Confidence = new(1.0)
	teach(m, false, sure, lesson("b", green))
	must(m.Retire(t.Context(), []string{"b"}))
	must(m.VerifyFacts(t.Context(), []string{"b"}))
	if got := active(m); len(got) > 0 {
		t.Errorf("verifying a retired fact's duplicate brought back %q", got)
	}
	teach(m, false, lesson("c", orange))
	if got := active(m); !slices.Equal(got, []string{orange}) {
		t.Errorf("after a later, weaker lesson, %q is active", got)
	}
}

func TestEditsDoWhatTheySayAndLeaveASoundBox(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		ctx, m := t.Context(), fresh()
		color := rapid.SampledFrom([]string{"green", "orange", "blue"})
		for i := range rapid.IntRange(1, 12).Draw(r, "edits") {
			before := facts(m)
			action := rapid.IntRange(0, 4).Draw(r, "action")
			if action == 0 || len(before) == 0 {
				teach(m, rapid.Bool().Draw(r, "verified"), lesson(fmt.Sprint("l", i), "The color of velmite is "+color.Draw(r, "color")+"."))
				continue
			}
			f := rapid.SampledFrom(before).Draw(r, "fact")
			switch ids := []string{f.ID}; action {
			case 1:
				must(m.VerifyFacts(ctx, ids))
			case 2:
				if must(m.Retire(ctx, ids)); f.Status == fact.Active && len(active(m)) > 0 {
					r.Fatalf("retiring the active fact left %q", active(m))
				}
			case 3:
				value := color.Draw(r, "value")
				if must(m.Correct(ctx, f.ID, value, "")); !slices.Equal(active(m), []string{"The color of velmite is " + value + "."}) {
					r.Fatalf("correcting to %s left %q", value, active(m))
				}
			case 4:
				_, err := m.Restore(ctx, ids)
				if refused := errors.Is(err, ports.ErrInvalid) && !f.Verified; !refused && (err != nil || !slices.Equal(active(m), []string{f.Text})) {
					r.Fatalf("restoring %q left %q: %v", f.Text, active(m), err)
				}
			}
			if len(active(m)) > 1 || len(facts(m)) < len(before) {
				r.Fatalf("%q are active, and %d of %d facts are left", active(m), len(facts(m)), len(before))
			}
		}
		if _, err := m.Check(ctx); err != nil {
			r.Fatal(err)
		}
	})
}

func TestOnlySoundRecordsAreImported(t *testing.T) {
	from := fresh()
	teach(from, true, lesson("a", green), correction("b", "a"))
	records := must(from.Export(t.Context()))
	noAdapters := func([]memory.Adapter) error { return nil }

	to := fresh()
	for name, spoil := range map[string]func(ports.Record) ports.Record{
		"a changed event": func(r ports.Record) ports.Record {
			r.Data = bytes.ReplaceAll(r.Data, []byte(`"kind":"taught"`), []byte(`"kind":"waited"`))
			return r
		},
		"a changed standing": func(r ports.Record) ports.Record {
			if r.Table == "facts" {
				r.Data = bytes.ReplaceAll(r.Data, []byte("superseded"), []byte("active"))
			}
			return r
		},
		"a lost episode": func(r ports.Record) ports.Record {
			if r.Table == "episodes" {
				r.ID = "lost"
			}
			return r
		},
		"an unknown table": func(r ports.Record) ports.Record {
			r.Table += "x"
			return r
		},
	} {
		spoilt := slices.Clone(records)
		for i := range spoilt {
			spoilt[i] = spoil(spoilt[i])
		}
		if _, err := to.Import(t.Context(), spoilt, noAdapters); !errors.Is(err, ports.ErrInvalid) || len(must(to.Export(t.Context()))) > 0 {
			t.Errorf("%s gave %v, and left %d records", name, err, len(must(to.Export(t.Context()))))
		}
	}
	must(to.Import(t.Context(), records, noAdapters))
	if !reflect.DeepEqual(must(to.Export(t.Context())), records) || hits(t, to) != hits(t, from) {
		t.Error("the import differs from the export")
	}
}

func TestAFactIsRestoredPastALaterOneThatWasRetiredToo(t *testing.T) {
	m := fresh()
	for _, l := range []curriculum.Lesson{lesson("a", green), lesson("b", orange)} {
		teach(m, true, l)
		must(m.Retire(t.Context(), []string{l.ID}))
	}
	if must(m.Restore(t.Context(), []string{"a"})); !slices.Equal(active(m), []string{green}) {
		t.Errorf("%q is active", active(m))
	}
}

func TestKeepPutsAValueBesideWhatSupersededIt(t *testing.T) {
	const oslo, turku, bern = "My kiln is in Oslo.", "My kiln is in Turku.", "My kiln is in Bern."
	m := fresh()
	teach(m, true, lesson("a", oslo), lesson("b", turku), lesson("repeat", turku))
	for _, id := range []string{"a", "a", "b", "repeat"} {
		kept := must(m.Keep(t.Context(), []string{id}))
		if len(kept) != 1 || !kept[0].Verified || !slices.Equal(active(m), []string{turku, oslo}) {
			t.Fatalf("keeping %s gives %+v, and leaves %q", id, kept, active(m))
		}
	}
	if got := answer(m, "Where is my kiln?"); !strings.Contains(got, oslo) || !strings.Contains(got, turku) {
		t.Errorf("got %q", got)
	}
	teach(m, false, lesson("rumor", bern))
	if kept := must(m.Keep(t.Context(), []string{"rumor"})); kept[0].Verified || kept[0].Source.URL != "urn:test:rumor" || strings.Contains(answer(m, "Where is my kiln?"), bern) {
		t.Errorf("keeping a rumor gives %+v", kept)
	}
}

func TestARestoredProcedureKeepsItsSteps(t *testing.T) {
	old, newer := lesson("old", "How to fire the kiln"), fake.Correction("new", "How to fire the kiln", "old")
	old.Steps, newer.Steps = []string{"Load the shelves", "Light the burner"}, []string{"Press start"}
	m := fresh()
	teach(m, true, old, newer)
	if got := must(m.Restore(t.Context(), []string{"old"})); len(got) != 1 || !slices.Equal(got[0].Steps, old.Steps) || !slices.Equal(active(m), []string{old.Text()}) {
		t.Errorf("got %+v, and %q are active", got, active(m))
	}
}
