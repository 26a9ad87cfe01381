package evidence

import (
	_ "embed" // for the lexicon
	"strings"
	"sync"

	"sbox/domain/internal/words"
)

// lexicon has a "[class]" line before the words of each class. It is model-written.
//
//go:embed lexicon.txt
var lexicon string

// classes gives the class of a word, or of a stem with a hyphen after it.
var classes = sync.OnceValue(func() map[string]string {
	all, class := map[string]string{}, ""
	for word := range strings.FieldsSeq(lexicon) {
		if strings.HasPrefix(word, "[") {
			class = strings.ToUpper(strings.Trim(word, "[]"))
		} else if all[word] = class; all[words.Stem(word)+"-"] == "" {
			all[words.Stem(word)+"-"] = class
		}
	}
	return all
})

var (
	denying   = words.NewSet(`no not never neither nor little hardly barely nothing none zero cannot nobody rarely seldom`)
	comparing = words.NewSet(`than versus vs compared instead unlike rather`)
	turning   = words.NewSet(`but yet however although though despite whereas while until`)
)

// A term is a word with what kind of word it is.
type term struct {
	words.Token
	// class is in capitals, and is empty for most words. Form is the word itself if that only holds a sentence together, and otherwise its shape.
	stem, class, form string
}

// tag is the class, if there is one, and the form.
func (t term) tag() string { return t.class + t.form }

func terms(text string) []term {
	var all []term
	for _, token := range words.Tokens(text) {
		t := term{Token: token, stem: shape(token.Word), form: formOf(token)}
		switch {
		case denying[t.Word]:
			t.class = "NOT"
		case comparing[t.Word]:
			t.class = "THAN"
		case turning[t.Word]:
			t.class = "BUT"
		case t.Word == "without":
			t.class = "REMOVE"
		case t.Named():
			// "The Journal of Canine Welfare" says nothing of welfare.
		case classes()[t.Word] != "":
			t.class = classes()[t.Word]
		case !words.IsFunction(t.Word):
			t.class = classes()[t.stem+"-"]
		}
		all = append(all, t)
	}
	for i, t := range all {
		switch before, after := at(all, i-1), at(all, i+1); {
		case (t.Word == "off" || t.Word == "away") && before.form != "-0" || t.Word == "up" && (before.Word == "gave" || before.stem == "giv" || before.Word == "give"):
			all[i].class = "REMOVE"
		case t.Word == "against" && (after.form == "-0" || at(all, i+2).form == "-0"):
			all[i].class = "THAN"
		case t.Word == "against" && before.class == "BOON", t.Word == "than" && after.form == "-0" && changes[before.class] != 0:
			all[i].class, all[i-1].class = "", map[bool]string{true: before.class}[t.Word == "against"]
		case (t.Word == "up" || t.Word == "down") && (after.Word == "to" || before.class == "USE" || before.class == "" && before.form == "-ed"), t.Word == "most", t.Word == "times" && after.Word != "as" && after.Word != "the":
			all[i].class = ""
		}
	}
	return all
}

func formOf(t words.Token) string {
	switch word := t.Word; {
	case words.IsFunction(word) || words.Links(word) || words.IsAuxiliary(word):
		return word
	case words.IsNumber(word):
		return "-0"
	case t.Named():
		return "-name"
	case words.IsPast(word):
		return "-ed"
	case strings.HasSuffix(word, "ing"):
		return "-ing"
	case strings.HasSuffix(word, "ly"):
		return "-ly"
	case words.IsVerb(word) && words.EndsInS(word):
		return "-does"
	case words.EndsInS(word):
		return "-s"
	case words.IsVerb(word):
		return "-do"
	case words.IsAdjective(word):
		return "-ish"
	}
	return "-"
}

// at returns a term, or one that stands for the edge of the message.
func at(all []term, i int) term {
	if i < 0 || i >= len(all) {
		return term{Token: words.Token{Word: "|", Start: -1, Break: true, First: true}, stem: "|", form: "|"}
	}
	return all[i]
}
