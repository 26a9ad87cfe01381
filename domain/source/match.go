package source

import (
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A statement is a claim, ready to be compared.
type statement struct {
	fact fact.Fact
	// terms are the stems that carry its meaning, in order, and key is those sorted. Ties says which of them each preposition governs.
	terms, ties []string
	key         string
	// values are those of the terms that are numbers or names.
	values         []string
	denied, copula bool
}

// slight words can come and go without changing what is claimed, and the words of one line of alike mean the same.
var (
	slight = words.NewSet(`about approximately roughly around also currently today located situated`)
	alike  = func() map[string]string {
		all := map[string]string{}
		for _, line := range []string{
			"largest biggest", "highest tallest", "high tall height", "long length", "deep depth", "wide width", "founded established", "discovered found", "built constructed",
			"inhabitants residents people population", "main chief principal", "metres meters m", "kilometres kilometers km", "grams g", "kilograms kg", "centimetres centimeters cm",
			"colour color", "grey gray", "begins starts", "flows empties drains", "eats feeds", "lies stands sits",
		} {
			for word := range strings.FieldsSeq(line) {
				all[words.Stem(word)] = words.Stem(strings.Fields(line)[0])
			}
		}
		return all
	}()
)

func parse(text string) statement {
	tokens := words.Tokens(text)
	s := statement{fact: fact.Read([]string{text}, "")[0], denied: fact.Denies(tokens)}
	s.fact.Filed = s.fact.Topic()
	link := ""
	for _, t := range tokens {
		s.copula = s.copula || t.Word == "is" || t.Word == "are" || t.Word == "was" || t.Word == "were"
		if t.Word == "than" || words.Links(t.Word) && !slight[t.Word] {
			link = t.Word
			// "Before 1900" is not "after 1900", and "over 40" not "40".
			if !neutral[t.Word] {
				s.terms = append(s.terms, t.Word)
			}
			continue
		} else if slight[t.Word] || words.IsFiller(t.Word) || words.IsFunction(t.Word) && !t.Named() && !qualifying[t.Word] {
			continue
		}
		term := words.Stem(t.Word)
		if same := alike[term]; same != "" && !t.Named() {
			term = same
		}
		if t.Owner {
			link = "of"
		}
		if s.terms = append(s.terms, term); t.Named() || t.Capital || words.IsNumber(t.Word) {
			if s.values = append(s.values, term); link != "" && t.Capital {
				s.ties = append(s.ties, link+" "+term)
			}
			link = ""
		}
	}
	s.key = strings.Join(slices.Sorted(slices.Values(s.terms)), " ")
	slices.Sort(s.ties)
	return s
}

var (
	neutral    = words.NewSet(`of in on at to into by for with as`)
	qualifying = words.NewSet(`may might could would if or unless some only once`)
)

// agrees reports whether two statements claim the same: by their structure, or by having the same words, with their names and numbers in the same parts.
func (s statement) agrees(other statement) bool {
	switch {
	case s.denied != other.denied:
		return false
	case s.key != other.key:
		return s.fact.Structured() && s.fact.Same(other.fact)
	}
	return slices.Equal(s.values, other.values) || s.copula && other.copula && len(s.ties) > 0 && slices.Equal(s.ties, other.ties) || s.fact.Same(other.fact)
}

// rivals reports whether two statements that do not agree cannot both hold, as far as their words show: one denies the other, they give one
// attribute two values, or they differ in only one number, name or color.
func (s statement) rivals(other statement) bool {
	if s.fact.Structured() && s.fact.Topic() == other.fact.Topic() && s.denied == other.denied && !words.Within(s.terms, other.terms) && !words.Within(other.terms, s.terms) {
		return true
	}
	only := func(in, without statement) []string {
		return slices.DeleteFunc(slices.Clone(in.terms), func(term string) bool { return slices.Contains(without.terms, term) || words.IsNegation(term) })
	}
	a, b := only(s, other), only(other, s)
	if s.denied != other.denied {
		return len(a)+len(b) == 0
	} else if len(a) != 1 || len(b) != 1 || s.denied || a[0] == s.terms[0] || b[0] == other.terms[0] {
		return false
	}
	return slices.Contains(s.values, a[0]) && slices.Contains(other.values, b[0]) && words.IsNumber(a[0]) == words.IsNumber(b[0]) || words.IsColor(a) && words.IsColor(b)
}

// Agree reports whether two statements claim the same.
func Agree(a, b string) bool { return parse(a).agrees(parse(b)) }
