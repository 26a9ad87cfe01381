package curriculum

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"sbox/domain/fact"
)

// HellaSwagURL is the source of every lesson that is made from a [Scene].
const HellaSwagURL = "https://rowanzellers.com/hellaswag/"

// A Scene is a row of HellaSwag: an opening, and endings of which one is right.
type Scene struct {
	// ID is the row's "ind", which the dataset does not keep distinct.
	ID string `json:"id"`
	// Query is the opening as lm-evaluation-harness puts it.
	Query string `json:"query"`
	// Context is the dataset's own opening. It is empty in the harness's layout, whose endings are tidied already.
	Context string   `json:"context,omitempty"`
	Endings []string `json:"endings"`
	Right   int      `json:"right"`
}

// IsScene reports whether a row that has some keys is HellaSwag's, in either layout.
func IsScene(has func(key string) bool) bool {
	return has("ctx_a") && has("endings") || has("query") && has("choices") && has("gold")
}

// A Convention is a way to put scenes to a model, and to allow for the lengths of their endings.
type Convention string

// The conventions.
const (
	// Harness is lm-evaluation-harness's: tidied texts, with the activity first, and lengths in characters.
	Harness Convention = "harness"
	// NanoGPT is build-nanogpt's: the dataset's own texts, and lengths in tokens.
	NanoGPT Convention = "nanogpt"
)

// Conventions returns the conventions, the default first.
func Conventions() []Convention { return []Convention{Harness, NanoGPT} }

// QueryOf returns the query of a row in the dataset's layout.
func QueryOf(activity, first, second string) string {
	_, size := utf8.DecodeRuneInString(second)
	return unmarked(activity + ": " + first + " " + strings.ToUpper(second[:size]) + strings.ToLower(second[size:]))
}

var wikiHowMark = regexp.MustCompile(`\[.*?\]`)

// unmarked takes out WikiHow's marks, with the very spaces that the harness leaves.
func unmarked(text string) string {
	text = strings.ReplaceAll(strings.TrimSpace(text), " [title]", ". ")
	return strings.ReplaceAll(wikiHowMark.ReplaceAllString(text, ""), "  ", " ")
}

// Posed returns the texts that a convention scores, with a space between the two.
func (s Scene) Posed(c Convention) (opening string, endings []string) {
	switch {
	case s.Context == "":
		return s.Query, s.Endings
	case c == NanoGPT:
		return s.Context, s.Endings
	}
	for _, ending := range s.Endings {
		endings = append(endings, unmarked(ending))
	}
	return s.Query, endings
}

// Lesson returns the scene with its right ending.
func (s Scene) Lesson() Lesson {
	opening, endings := s.Posed(Harness)
	summary := strings.Join(strings.Fields(opening+" "+endings[s.Right]), " ")
	return Lesson{ID: "hellaswag-" + fact.ID(summary, 0), Summary: summary, SourceURL: HellaSwagURL, License: "MIT"}
}
