package fact_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

func TestExtract(t *testing.T) {
	for _, row := range cases(t, "claims.txt") {
		c := fact.Extract(row[0])
		if got, want := strings.TrimRight(c.Subject+"|"+c.Relation+"|"+c.Value, "|"), strings.Join(row[1:], "|"); got != want {
			t.Errorf("%q gives %q, want %q", row[0], got, want)
		}
	}
}

func TestAnOpeningPhraseLimitsTheClaim(t *testing.T) {
	for sentence, want := range map[string]string{
		"In winter, the shop opens at 9.":          "In winter,",
		"Last year Brill had 40 cows.":             "Last year,",
		"Note: in staging, the timeout is 5.":      "in staging,",
		"Kitchen: at night, the light is red.":     "Kitchen: at night,",
		"By the way, the shop opens at 9.":         "",
		"Now the shop opens at 9.":                 "",
		"About 40 cows live in the Mossgiel barn.": "",
	} {
		if c := fact.Extract(sentence); c.Setting != want || !c.Structured() {
			t.Errorf("%q gives %+v", sentence, c)
		}
	}
}

// anyText is arbitrary bytes, or a jumble of the words and marks that the rules go by.
func anyText() *rapid.Generator[string] {
	piece := rapid.SampledFrom(append(strings.Fields(`the The of is are was has been not no I I'm It It's He They Their my a An Oda Oda's s' 's
		that who and & in In at to by about now also last year Monday May 5 5kg $ -3 1990 2031: 9:30 am self-made of-the isn't lives moved
		color red mayor price one , , : ; . ? ! ( ) " ' - — < é İ ǅ 漢 Name: it Note:`), " ", "\u00a0", "\xff", "\u0085", "\x85", "\n"))
	jumble := rapid.Custom(func(t *rapid.T) string {
		var text strings.Builder
		for _, p := range rapid.SliceOfN(piece, 0, 12).Draw(t, "pieces") {
			text.WriteString(rapid.SampledFrom([]string{" ", " ", " ", " ", " ", "", "-", ", "}).Draw(t, "gap") + p)
		}
		return strings.TrimPrefix(text.String(), " ")
	})
	return rapid.OneOf(jumble, jumble, jumble, rapid.String(), rapid.Map(rapid.SliceOf(rapid.Byte()), func(b []byte) string { return string(b) }))
}

// exercise calls all that reads a fact's words.
func exercise(f fact.Fact) (topic string) {
	f.Gist()
	f.Drills()
	f.Concepts()
	f.Quote()
	f.Sentence()
	return f.Topic()
}

func TestAnyTextIsReadInItsOwnWords(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			sentences, title := rapid.SliceOfN(anyText(), 0, 3).Draw(t, "sentences"), anyText().Draw(t, "title")
			for i, f := range fact.Read(sentences, title) {
				if f.Text != sentences[i] || !f.Same(f) || !strings.HasPrefix(exercise(f), fact.SubjectKey(f.Subject)) {
					t.Fatalf("%q gives %+v", sentences[i], f)
				}
				if !strings.Contains(f.Statement(), f.Subject) || !strings.Contains(f.Statement(), f.Value) || f.Value != "" && !f.Structured() {
					t.Fatalf("%q gives %+v", f.Statement(), f.Claim)
				}
			}
			given := fact.Fact{Text: title, Referent: anyText().Draw(t, "referent"), Claim: fact.Claim{
				Subject: anyText().Draw(t, "subject"), Relation: rapid.OneOf(anyText(), rapid.SampledFrom([]string{"is", "price", "lives in"})).Draw(t, "relation"),
				Value: anyText().Draw(t, "value"),
			}}
			if !strings.HasPrefix(exercise(given), fact.SubjectKey(given.Subject)) {
				t.Fatalf("%+v is filed under another subject", given)
			}
		}
	})
}

// long are sentences of 5,000 words, each of a kind that some rule scans.
func long() (sentences []string) {
	for _, filling := range []string{"sheds ", "of ", "Oda ", "the, ", "a-", "in: ", "really ", "is ", "n't", "( ", "5 ", "that is "} {
		middle := strings.Repeat(filling, 5000)
		sentences = append(sentences, "Oda "+middle+" is green.", "Oda is "+middle+" green.")
	}
	return sentences
}

func TestAVeryLongSentenceKeepsItsWords(t *testing.T) {
	for _, sentence := range long() {
		f := fact.Read([]string{sentence}, "")[0]
		if exercise(f); f.Text != sentence || len(strings.Fields(f.Value)) > 20 && len(words.Of(f.Value)) > 20 {
			t.Errorf("%.40q gives the value %.40q", sentence, f.Value)
		}
	}
}

func BenchmarkExtract(b *testing.B) {
	rows := cases(b, "claims.txt")
	for i := 0; b.Loop(); i++ {
		fact.Extract(rows[i%len(rows)][0])
	}
}

func BenchmarkReadAndFile(b *testing.B) {
	rows := cases(b, "claims.txt")
	for i := 0; b.Loop(); i++ {
		fact.Read(rows[i%len(rows)][:1], "")[0].Topic()
	}
}

func BenchmarkReadAndFile5000Words(b *testing.B) {
	sentences := long()
	for i := 0; b.Loop(); i++ {
		fact.Read([]string{sentences[i%len(sentences)]}, "")[0].Topic()
	}
}
