package words_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/internal/words"
)

func TestStem(t *testing.T) {
	for _, family := range []string{
		"create creates created creating", "study studies studied studying", "glass glasses", "box boxes",
		"speed speeds", "building buildings", "thing things",
	} {
		forms := strings.Fields(family)
		for _, form := range forms {
			if words.Stem(form) != words.Stem(forms[0]) {
				t.Errorf("%s gives %s, and %s gives %s", form, words.Stem(form), forms[0], words.Stem(forms[0]))
			}
		}
	}
	for _, pair := range [][2]string{{"red", "reddish"}, {"red", "r"}, {"ring", "r"}, {"create", "creator"}} {
		if words.Stem(pair[0]) == words.Stem(pair[1]) {
			t.Errorf("%v meet", pair)
		}
	}
}

func TestOf(t *testing.T) {
	for text, want := range map[string]string{
		"  Velmite's COLOR, please!":  "velmite color please",
		"It isn’t; I can't, I cannot": "it is not i can not i can not",
		"-3.5 to 1,200, or 1,2":       "-3.5 to 1200 or 1 2",
		"pages 3-5":                   "pages 3 5",
		"C++ and C#, a+b":             "c++ and c# a b",
		"O'Hara's 'café'":             "o'hara café",
		"made_of":                     "made of",
		"… ?":                         "",
	} {
		if got := strings.Join(words.Of(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestKey(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{{"The  Red Sea.", "red sea", true}, {"A", "the", false}, {"≤", "≥", false}, {"-5", "5", false}, {"C", "C++", false}} {
		if (words.Key(c.a) == words.Key(c.b)) != c.equal {
			t.Errorf("%+v gives %q and %q", c, words.Key(c.a), words.Key(c.b))
		}
	}
}

func TestIndexMatchesWholeWordsInOrder(t *testing.T) {
	for phrase, want := range map[string]int{"dark red": 2, "a": 0, "red dark": -1, "redd": -1, "red stone here": -1, "": -1} {
		if got := words.Index(words.Of("A reddish, dark red stone"), words.Of(phrase)); got != want {
			t.Errorf("%q is at %d, want %d", phrase, got, want)
		}
	}
}

func TestContentKeepsNegation(t *testing.T) {
	if got := strings.Join(words.Content("What isn't in the", "rivers?"), " "); got != "not river" {
		t.Errorf("got %q", got)
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"Tin bends.", "Does ice melt?", `"Yes!"`, "It does"},
		{"Dr. Oda met J. Pell in the U.S. Senate.", "They left."},
		{"It weighs 3.5 kg, e.g. when wet.", "It is 4.5.", "So be it."},
	} {
		if got := words.Sentences(strings.Join(want, " \n ")); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCuttingLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("aAnts1 \n.,?'’-+")))).Draw(t, "text")
		if got, want := strings.Join(words.Sentences(text), " "), strings.Join(strings.Fields(text), " "); got != want {
			t.Errorf("the sentences join to %q", got)
		}
		if all := words.Of(text); slices.Contains(all, "") || !slices.Equal(all, words.Of(" "+text+" ...")) {
			t.Errorf("the words are %q", all)
		}
	})
}
