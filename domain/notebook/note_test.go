package notebook_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sbox/domain/notebook"
)

func TestWhichNoteRetires(t *testing.T) {
	for name, test := range map[string]struct {
		first, second notebook.Note
		want          int
	}{
		"the older of equals":     {want: 1},
		"the less used":           {notebook.Note{Uses: 2}, notebook.Note{Uses: 1}, 2},
		"a credit outweighs uses": {notebook.Note{Credit: 1}, notebook.Note{Uses: 2}, 2},
		"a recurrence counts":     {notebook.Note{Uses: 1}, notebook.Note{Uses: 2, Recurred: []string{"e"}}, 2},
		"never the newest":        {notebook.Note{Uses: 9}, notebook.Note{Uses: 8}, 2},
	} {
		notes := []notebook.Note{test.first, test.second, {}}
		for i := range notes {
			notes[i].Number, notes[i].Status = i+1, notebook.Active
		}
		if got := notebook.Surplus(notes, 2); len(got) != 1 || got[0].Number != test.want {
			t.Errorf("%s: got %+v, want note %d", name, got, test.want)
		}
	}
}

func TestSurplusLeavesTheLimitAndSparesTheBetterNote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var notes []notebook.Note
		count := rapid.IntRange(0, 4)
		for i, status := range rapid.SliceOfN(rapid.SampledFrom([]notebook.Status{notebook.Active, notebook.Active, notebook.Retired, notebook.Proposed}), 0, 12).Draw(t, "statuses") {
			notes = append(notes, notebook.Note{Number: i + 1, Status: status, Uses: count.Draw(t, "uses"), Credit: count.Draw(t, "credit"), Recurred: make([]string, count.Draw(t, "recurred"))})
		}
		most, before, active := rapid.IntRange(1, 6).Draw(t, "most"), slices.Clone(notes), notebook.Among(notes, notebook.Active)
		surplus := notebook.Surplus(notes, most)
		left := slices.DeleteFunc(slices.Clone(active), func(n notebook.Note) bool {
			return slices.ContainsFunc(surplus, func(gone notebook.Note) bool { return gone.Number == n.Number })
		})
		if len(left) != min(most, len(active)) || len(left)+len(surplus) != len(active) || !reflect.DeepEqual(notes, before) {
			t.Fatalf("of %+v, %+v retire to leave %d", before, surplus, most)
		}
		for _, gone := range surplus {
			for _, n := range left[:len(left)-1] {
				if gone.Number > left[len(left)-1].Number || gone.Uses > n.Uses && gone.Credit >= n.Credit && len(gone.Recurred) <= len(n.Recurred) {
					t.Fatalf("%+v retires, and %+v stays", gone, n)
				}
			}
		}
	})
}

func TestBrief(t *testing.T) {
	for text, want := range map[string]string{
		" one\n\ttwo ":  "one two",
		"ten  letter":   "ten letter",
		"cut at a word": "cut at a…",
		"a unbreakable": "a unbreak…",
		"ééééééééééé":   "ééééééééé…",
	} {
		if got := notebook.Brief(text, 10); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestBriefIsOneLineThatFitsAndOpensAsItsTextDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, most := rapid.StringOf(rapid.RuneFrom([]rune("ab é世\n\t"))).Draw(t, "text"), rapid.IntRange(1, 20).Draw(t, "most")
		whole, got := strings.Join(strings.Fields(text), " "), notebook.Brief(text, most)
		start, cut := strings.CutSuffix(got, "…")
		if utf8.RuneCountInString(got) > most || !utf8.ValidString(got) || !strings.HasPrefix(whole, start) || cut == (got == whole) ||
			cut != (utf8.RuneCountInString(whole) > most) || notebook.Brief(got, most) != got {
			t.Fatalf("got %q", got)
		}
	})
}

func TestDirective(t *testing.T) {
	for message, want := range map[string]string{
		"From now on, answer in French.":  "answer in French",
		"No, don't use emoji please!":     "don't use emoji",
		"That's wrong. Always cite them.": "Always cite them",
		"Never mind that.":                "",
		"Don't worry about it.":           "",
		"I always walk to work.":          "",
	} {
		if got := notebook.Directive(message); got != want {
			t.Errorf("%q tells %q, want %q", message, got, want)
		}
	}
}
