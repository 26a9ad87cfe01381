package consolidate_test

import (
	"reflect"
	"slices"
	"testing"

	"sbox/domain/consolidate"
	"sbox/domain/curriculum"
	"sbox/domain/life"
	"sbox/domain/memory"
	"sbox/domain/recall"
	"sbox/ports/portstest/fake"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var lesson, correction = fake.Lesson, fake.Correction

const green, orange = "The color of Velmite is green.", "The color of Velmite is orange."

func knowing(t *testing.T, lessons ...curriculum.Lesson) *memory.Memory {
	m := must(memory.Open(t.Context(), fake.NewBox(), life.NewClock(life.Birth())))
	must(m.Teach(t.Context(), lessons, true))
	return m
}

func TestDistillingLeavesEachActiveFactOnce(t *testing.T) {
	const hums, blue = "Velmite hums.", "The color of Velmite is blue."
	m := knowing(t, lesson("a", green), lesson("b", hums), lesson("c", hums), correction("d", orange, "a"))
	reads := func(want ...string) {
		t.Helper()
		var got []string
		for _, passage := range must(recall.Recaller{Memory: m}.Passages(t.Context(), "Velmite?", 9)) {
			got = append(got, passage.Text)
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("the model reads %q, want %q", got, want)
		}
	}
	reads(green, orange, hums, hums)
	for _, want := range []consolidate.Distilled{{Episodes: 4, Facts: 2, Merged: 1, Superseded: 1}, {}} {
		if got := must(consolidate.Distil(t.Context(), m)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
		reads(orange, hums)
	}
	if cited := must(recall.Recaller{Memory: m}.Passages(t.Context(), "What hums?", 1))[0]; !cited.Cites("b") || !cited.Cites("c") {
		t.Errorf("a source was lost: %+v", cited)
	}
	must(m.Teach(t.Context(), []curriculum.Lesson{correction("e", blue, "d")}, true))
	reads(blue, hums)
}
