package notebook_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/notebook"
)

// pieces cuts a reply at each "|". A piece that ends in "?" is unlikely.
func pieces(reply string) (all []notebook.Piece) {
	for piece := range strings.SplitSeq(reply, "|") {
		text, unlikely := strings.CutSuffix(piece, "?")
		all = append(all, notebook.Piece{Text: text, Probability: map[bool]float64{true: 0.1, false: 0.3}[unlikely]})
	}
	return all
}

func TestGuesses(t *testing.T) {
	for _, test := range []struct{ reply, context, want string }{
		{"It was built by| Pell?|.", "", "Pell"},
		{"It was built by| Pell|.", "", ""},
		{"It was built by| Pe|ll?|.", "", "Pell"},
		{"It was| built?| by| Pell|.?", "", ""},
		{"It was built by| Pell?|.", "Did PELL build it?", ""},
		{"It was built by| Zoë?|.", "Did Zoe build it?", ""},
		{"It was built by| Pell?|.", "Did Pella build it?", "Pell"},
		{"By| Pell?| and| Pell?| in| 18|47?", "", "Pell 1847"},
		{"It has| seven?| towers and| one?| gate.", "", "seven"},
		{"Canberra?|.", "", "Canberra"},
		{"Yes?|.", "", ""},
		{"Water?| boils when it is heated enough.", "", ""},
		{"Then| I?| left.", "", ""},
		{"Call `|Open(3)?|` for that.", "", ""},
		{"1?|. mix it\n|2?|. bake it", "", ""},
	} {
		if got := strings.Join(notebook.Measure(pieces(test.reply), test.context, 0.3).Guesses, " "); got != test.want {
			t.Errorf("%q after %q guesses at %q, want %q", test.reply, test.context, got, test.want)
		}
	}
	if got := notebook.Measure(nil, "", 0.3); got != nil {
		t.Errorf("with no probabilities the sureness is %+v", got)
	}
}

func TestGuessesAreInTheReplyAndGrowWithTheThreshold(t *testing.T) {
	texts := rapid.OneOf(rapid.SampledFrom([]string{" Pell", " 18", "47", " the", ".", "`", "\n", "É", "'s", "\xc3"}), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		var all []notebook.Piece
		var reply string
		var sum float64
		for _, text := range rapid.SliceOfN(texts, 1, 12).Draw(t, "texts") {
			piece := notebook.Piece{Text: text, Probability: float64(rapid.IntRange(0, 10).Draw(t, "tenths")) / 10}
			all, reply, sum = append(all, piece), reply+text, sum+piece.Probability
		}
		few, many := notebook.Measure(all, "", 0.3), notebook.Measure(all, "", 0.8)
		if math.Abs(few.Mean-sum/float64(len(all))) > 1e-9 {
			t.Fatalf("the mean of %v is %v", all, few.Mean)
		}
		for _, guess := range few.Guesses {
			if !strings.Contains(reply, guess) || !slices.Contains(many.Guesses, guess) {
				t.Fatalf("%q guesses at %q, and under a higher threshold at %q", reply, few.Guesses, many.Guesses)
			}
		}
		if none, given := notebook.Measure(all, "", 0), notebook.Measure(all, reply, 2); len(none.Guesses)+len(given.Guesses) > 0 {
			t.Fatalf("%q guesses at %q with no threshold, and at %q with itself as its context", reply, none.Guesses, given.Guesses)
		}
	})
}

func TestUnsupportedFigures(t *testing.T) {
	for reply, want := range map[string][]string{
		"It has 4817 steps, or 4817 or 12.": {"4817", "12"},
		"It was built in 1902 by Pell.":     nil,
		"It has seven towers.":              nil,
		"1. Run `sleep 5`.":                 nil,
	} {
		if got := notebook.Unsupported(reply, "It dates from 1902."); !slices.Equal(got, want) {
			t.Errorf("%q has the figures %q, want %q", reply, got, want)
		}
	}
}
