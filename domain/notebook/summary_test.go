package notebook_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sbox/domain/episode"
	"sbox/domain/notebook"
)

const pause = 30 * time.Minute

func TestSplit(t *testing.T) {
	// Turns are a pause apart. "/" is where they split, and "+" a minute more.
	for _, test := range []struct {
		talk     string
		likeness float64
	}{
		{"kiln bricks; kiln glaze; glaze colour", 0},
		{"kiln bricks;/+kiln glaze", 0},
		{"kiln bricks;/Anyway, kiln glaze", 1},
		{"kiln bricks; kiln glaze;/bread flour; bread crust", 0},
		{"kiln bricks; kiln glaze; bread flour; bread crust", 0.5},
		{"kiln bricks; kiln glaze; bread flour; kiln door", 0},
		{"kiln bricks; kiln glaze; bread flour; bicycle chain", 0},
		{"kiln bricks; kiln glaze; ok; thanks", 0},
		{"kiln bricks; bread flour; bread crust", 0},
	} {
		var turns []episode.Episode
		var now time.Time
		var want, got []int
		for part := range strings.SplitSeq(test.talk, ";/") {
			for text := range strings.SplitSeq(part, "; ") {
				now = now.Add(pause + time.Duration(strings.Count(text, "+"))*time.Minute)
				turns = append(turns, episode.Episode{Seen: strings.TrimPrefix(text, "+"), Time: now})
			}
			want = append(want, strings.Count(part, "; ")+1)
		}
		for _, part := range notebook.Split(turns, pause, func(int, int) float64 { return test.likeness }) {
			got = append(got, len(part))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has parts of %v turns, want %v", test.talk, got, want)
		}
	}
}

func TestSplitKeepsEachTurnAndSpansNoBreak(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var turns []episode.Episode
		var now time.Time
		for i, text := range rapid.SliceOf(rapid.SampledFrom([]string{"kiln glaze", "kiln door", "bread flour", "bread crust", "ok", "", "Anyway, bees"})).Draw(t, "texts") {
			now = now.Add(time.Duration(rapid.IntRange(0, 35).Draw(t, "minutes")) * time.Minute)
			turns = append(turns, episode.Episode{ID: episode.ID(uint64(i)), Seen: text, Time: now})
		}
		var joined []episode.Episode
		for _, part := range notebook.Split(turns, pause, func(i, j int) float64 { return float64(len(turns[i].Seen+turns[j].Seen)%3) / 5 }) {
			if joined = append(joined, part...); len(part) == 0 {
				t.Fatal("a part is empty")
			}
			for i := 1; i < len(part); i++ {
				if part[i].Time.Sub(part[i-1].Time) > pause || strings.HasPrefix(part[i].Seen, "Anyway") {
					t.Fatalf("a part goes on with %+v", part[i])
				}
			}
		}
		if !reflect.DeepEqual(joined, turns) {
			t.Fatalf("the parts join to %+v", joined)
		}
	})
}
