package words_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/internal/words"
)

func TestTokens(t *testing.T) {
	// A token is shown as its word, after "^" if it is first or "|" after another break, and
	// before "*" if it has a capital and "'" if it is an owner.
	for text, want := range map[string]string{
		"Oda's café, (Orm) is shut. It's late": "^oda*' cafe |orm* |is shut ^it* late",
		"Note: the F-35 isn't Smith & Sons'":   "^note* ^the f* 35 is not smith* and sons*'",
		"Dr. Pell — 'the boss' cannot":         "^dr* pell* |the boss |can not",
		"$1,200 or -3.5":                       "^$ 1200 or -3.5",
		" ... ":                                "",
	} {
		var got []string
		for _, token := range words.Tokens(text) {
			mark := func(on bool, sign string) string { return map[bool]string{true: sign}[on] }
			got = append(got, mark(token.First, "^")+mark(token.Break && !token.First, "|")+token.Word+mark(token.Capital, "*")+mark(token.Owner, "'"))
		}
		if got := strings.Join(got, " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestNames(t *testing.T) {
	for text, want := range map[string]string{
		"Oda met Ludwig van Beethoven at the Bank of England.": "Ludwig van Beethoven|Bank of England",
		"Marit Oskeland saw Oslo, Bern and the F-35.":          "Marit Oskeland|Oslo|Bern|F-35",
		"Who was Elizabeth I?":                                 "Elizabeth I",
		"When in Oslo I work":                                  "Oslo",
		"Is Oda's Skoda in Room 4?":                            "Oda|Skoda|Room 4",
		"Visit Oslo of the north.":                             "Oslo",
		"Tin bends, I think.":                                  "",
	} {
		tokens := words.Tokens(text)
		var got []string
		for _, name := range words.Names(tokens) {
			got = append(got, words.Span(text, name.Of(tokens)))
		}
		if got := strings.Join(got, "|"); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestFold(t *testing.T) {
	for word, want := range map[string]string{
		"tromsø": "tromso", "straße": "strasse", "łódź": "lodz", "cafe\u0301": "cafe", "plain": "plain", "": "",
		// Marks tell words apart in other scripts.
		"हिंदी": "हिंदी", "йод": "йод",
	} {
		if got := words.Fold(word); got != want {
			t.Errorf("%q gives %q", word, got)
		}
	}
}

func TestTokensAreTheWordsInTheirPlaces(t *testing.T) {
	bytes := rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) })
	jumble := rapid.StringOf(rapid.SampledFrom([]rune("aAIÉnts1   \n.,:?'’\"(-$é\u0301")))
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := strings.ReplaceAll(rapid.OneOf(rapid.String(), bytes, jumble).Draw(t, "text"), "&", "")
			tokens, want := words.Tokens(text), words.Of(text)
			for i, word := range want {
				if want[i] = words.Fold(word); words.Fold(want[i]) != want[i] {
					t.Fatalf("%q folds twice", word)
				}
			}
			// Only a possessive that follows no word is read differently.
			if got := words.Spelled(tokens); !slices.Equal(got, want) && !strings.ContainsAny(text, "'’") {
				t.Fatalf("got %q, want %q", got, want)
			}
			for i, token := range tokens {
				ordered := i == 0 || token.Start >= tokens[i-1].End || token.Start == tokens[i-1].Start && token.End == tokens[i-1].End
				if token.Word == "" || token.Start >= token.End || token.End > len(text) || !ordered {
					t.Fatalf("token %d is %+v", i, token)
				}
			}
			end := 0
			for _, name := range words.Names(tokens) {
				if name.From < end || name.To <= name.From || name.To > len(tokens) {
					t.Fatalf("a name is at %+v", name)
				}
				end = name.To
			}
		}
	})
}

func TestWordClasses(t *testing.T) {
	for name, c := range map[string]struct {
		test    func(string) bool
		yes, no string
	}{
		"verb":      {words.IsVerb, "live lives lived carries carried wrote written", "kiln the"},
		"past":      {words.IsPast, "lived wrote born", "red speed hundred"},
		"ends in s": {words.EndsInS, "kilns lives", "gas glass status basis physics"},
		"adjective": {words.IsAdjective, "small green famous", "table kiln"},
		"number":    {words.IsNumber, "5 -3.5 5kg twelve", "b12 -"},
		"year":      {words.IsYear, "1990 2031", "950 3000 19a0"},
	} {
		for want, all := range map[bool]string{true: c.yes, false: c.no} {
			for word := range strings.FieldsSeq(all) {
				if c.test(word) != want {
					t.Errorf("%s of %q is not %v", name, word, want)
				}
			}
		}
	}
}
