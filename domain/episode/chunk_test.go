package episode_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/episode"
)

// sentences returns sentences of some lengths, in which no word comes twice.
func sentences(lengths ...int) []string {
	all := make([]string, len(lengths))
	for i, length := range lengths {
		for j := range length {
			all[i] += fmt.Sprintf("%d.%d ", i, j)
		}
	}
	return all
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		lengths []int
		want    string
	}{
		{nil, "[]"}, {[]int{0}, "[]"}, {[]int{36, 36}, "[]"}, {[]int{36, 37, 5}, "[{0 1 0} {1 3 0}]"},
		{[]int{73}, "[{0 1 1} {0 1 2}]"}, {[]int{5, 144, 0, 5}, "[{0 1 0} {1 2 1} {1 2 2} {2 4 0}]"},
	} {
		if got := fmt.Sprint(episode.Cut(sentences(c.lengths...))); got != c.want {
			t.Errorf("%v gives %s", c.lengths, got)
		}
	}
}

func TestChunksAreShortAndLoseNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		told := sentences(rapid.SliceOfN(rapid.OneOf(rapid.IntRange(0, 40), rapid.IntRange(70, 220)), 0, 8).Draw(t, "lengths")...)
		var found []string
		for _, chunk := range (episode.Episode{Facts: make([]string, len(told)), Chunks: episode.Cut(told)}).Pieces() {
			fields := strings.Fields(chunk.Text(told[chunk.From:chunk.To]))
			if found = append(found, fields...); len(fields) > 72 {
				t.Fatalf("%+v has %d words", chunk, len(fields))
			}
		}
		if got := strings.Join(found, " "); got != strings.Join(strings.Fields(strings.Join(told, " ")), " ") {
			t.Fatalf("the chunks join to %q", got)
		}
	})
}

func TestAPartOfASentenceThatIsGoneIsEmpty(t *testing.T) {
	if got := (episode.Chunk{To: 1, Part: 3}).Text(sentences(5)) + (episode.Chunk{To: 1, Part: 1}).Text(nil); got != "" {
		t.Errorf("got %q", got)
	}
}
