package fact_test

import (
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// Cutting a text loses no word, and each sentence gives one fact that can be worded.
func FuzzRead(f *testing.F) {
	f.Add("The color of Velmite is green. It was found in 1901 by Dr. A. Tarn, who said: \"It isn't red.\"", "Velmite")
	f.Add("Karsolin's mayor is now Ann (born 3 May 1970). Height: 12.5 m. She no longer lives in İzmir", "")
	f.Fuzz(func(t *testing.T, text, title string) {
		text, title = strings.ToValidUTF8(text, "?"), strings.ToValidUTF8(title, "?")
		sentences := words.Sentences(text)
		if strings.Join(sentences, " ") != strings.Join(strings.Fields(text), " ") {
			t.Fatalf("the sentences are %q", sentences)
		}
		for _, token := range words.Tokens(text) {
			if token.Start < 0 || token.End < token.Start || token.End > len(text) {
				t.Fatalf("%+v is outside the text", token)
			}
		}
		facts := fact.Read(sentences, title)
		if len(facts) != len(sentences) || !reflect.DeepEqual(facts, fact.Read(sentences, title)) {
			t.Fatalf("%q give %+v", sentences, facts)
		}
		for _, read := range facts {
			opening, ending := read.Cloze()
			gist, _ := read.Gist()
			if said := read.Statement() + read.Quote() + read.Topic() + opening + ending + gist + strings.Join(read.Concepts(), ""); !utf8.ValidString(said) {
				t.Fatalf("%+v is cut within a character: %q", read, said)
			}
		}
	})
}
