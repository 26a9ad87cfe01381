package source

import (
	"slices"
	"strconv"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

var (
	// neutral are the prepositions that one writer has where another has none. "Before 1900" is not "after 1900", nor "over 40" just "40".
	neutral    = words.NewSet(`of in on at to into by for with as from about around up out`)
	directions = map[string]string{"than": "than", "from": "from", "to": "to", "into": "to", "by": "by"}
	units      = words.NewSet(strings.Join(words.Content(`millimetres centimetres metres kilometres millimeters centimeters meters kilometers mm cm km inches feet foot yards miles square cubic hectares acres litres liters gallons
		milligrams grams kilograms kg tonnes tons ounces pounds seconds minutes hours days weeks months years decades centuries thousand million billion percent dollars euros watts kilowatts megawatts`), " "))
	parting  = words.NewSet(`and but though although while whereas`)
	limiting = words.NewSet(`may might could would if or unless some only more less`)
	phrases  = strings.NewReplacer(aside, "", "above sea level", "elevation", "home to", "population", "used to be", "formerly",
		"°C", " degrees Celsius", "°F", " degrees Fahrenheit", "km²", "square kilometres", "m²", "square metres", "%", " percent", "per cent ", "percent ", "per cent.", "percent.")
	numerals = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty`)
)

// A statement is a claim, ready to be compared.
type statement struct {
	fact fact.Fact
	// terms carry its meaning, in order. Of those, values are numbers or names, measures name an attribute, and doubts make it less than an assertion.
	terms, values, measures, doubts []string
	// units has the unit after each figure that has one.
	units map[string]string
	// governed has the term after each preposition that gives a direction, and phrases the terms between its conjunctions.
	governed map[string]string
	phrases  [][]string
	// words has the word of each term.
	words map[string]string
	// kind is the noun by which it says what its subject is: "island".
	kind string
	// parts name a part or an attribute of something: "the Oster lighthouse", "Oster's hall", "the hall of Oster".
	parts []string
	// owners are the names after "of", "in" or "on", or before "'s". Head has the terms before the "is" of "X's main export is kelp", sorted.
	owners, head []string
	// ordered is true if it may matter which value comes first, and passive if "by" turns that round.
	ordered, passive, denied bool
}

func parse(text string) statement {
	tokens := words.Tokens(phrases.Replace(text))
	s := statement{fact: fact.Read([]string{text}, "")[0], denied: fact.Denies(tokens), ordered: true, words: map[string]string{}, governed: map[string]string{}, units: map[string]string{}, phrases: [][]string{nil}}
	link := ""
	s.fact.Filed = s.fact.Topic()
	for i, t := range tokens {
		switch t.Word {
		case "is", "are", "was", "were":
			if next := tokens[min(i+1, len(tokens)-1)].Word; !s.ordered || !strings.HasSuffix(t.Word, "s") || words.IsPast(next) || words.IsAdjective(next) || words.IsFunction(next) || words.Links(next) {
				s.head = nil
			} else if len(s.terms) > 1 && slices.ContainsFunc(tokens[:i], func(t words.Token) bool { return t.Owner || t.Word == "of" }) {
				s.head = slices.Sorted(slices.Values(s.terms))
			}
			s.ordered = false
		case "by":
			s.passive = true
		}
		if directions[t.Word] != "" {
			link = directions[t.Word]
		} else if parting[t.Word] {
			s.phrases = append(s.phrases, nil)
		}
		sense := senseOf(t.Word)
		term, value := words.Stem(t.Word), t.Named() || words.IsNumber(t.Word) || t.Capital && sense.term == "" && !words.IsFunction(t.Word) && !words.EndsInS(t.Word)
		switch n := slices.Index(numerals, t.Word); {
		case n >= 0:
			term = strconv.Itoa(n)
		case t.Word == "percent" || t.Word == "per":
			value = false
		case value && sense.section == "same":
			term = sense.term
		case value:
		case limiting[t.Word] || sense.section == "doubt" && !words.IsPreposition(t.Word):
			s.doubts = append(s.doubts, term)
		case (t.Word == "over" || t.Word == "under") && !words.IsNumber(tokens[min(i+1, len(tokens)-1)].Word):
			continue
		case bounds(t.Word):
			term = t.Word
		case words.Links(t.Word) && !neutral[t.Word] && sense.section != "light":
		case sense.section == "light" || words.IsFunction(t.Word) || words.Links(t.Word) || words.IsFiller(t.Word):
			continue
		case sense.section == "measure":
			term, s.measures = sense.term, append(s.measures, sense.term)
		case sense.term != "":
			term = sense.term
		}
		if n := len(s.terms); n > 0 && words.IsNumber(s.terms[n-1]) && units[words.Stem(t.Word)] {
			s.units[s.terms[n-1]] = term
		}
		s.words[term], s.phrases[len(s.phrases)-1] = t.Word, append(s.phrases[len(s.phrases)-1], term)
		if link != "" && t.Word != link {
			s.governed[link], link = term, ""
		}
		if s.terms = append(s.terms, term); value {
			if s.values = append(s.values, term); t.Owner || owned(tokens, i) {
				s.owners = append(s.owners, term)
			}
		} else if i > 0 && tokens[i-1].Capital && !tokens[i-1].First && !t.Break && !words.IsVerb(t.Word) && !words.IsPast(t.Word) && !words.EndsInS(t.Word) || i > 0 && tokens[i-1].Owner || whole(tokens, i) {
			s.parts = append(s.parts, term)
		}
		if !value && defines(tokens, i) {
			s.kind = term
		}
	}
	s.ordered = s.ordered || s.passive || slices.Contains(s.terms, "than")
	return s
}

// whole reports whether a token is the noun of "the hall of Oster", before any verb.
func whole(tokens []words.Token, i int) bool {
	name := slices.IndexFunc(tokens[1:], words.Token.Named) + 1
	return tokens[0].Word == "the" && name > i+1 && name <= i+3 && owned(tokens, name) && !slices.ContainsFunc(tokens[:name], func(t words.Token) bool { return words.IsAuxiliary(t.Word) })
}

func owned(tokens []words.Token, i int) bool {
	if i > 1 && tokens[i-1].Word == "the" {
		i--
	}
	return i > 0 && (tokens[i-1].Word == "of" || tokens[i-1].Word == "in" || tokens[i-1].Word == "on")
}

// defines reports whether a token is the noun of "is a small island with", or of "the island is".
func defines(tokens []words.Token, i int) bool {
	if i+1 < len(tokens) && !words.IsFunction(tokens[i+1].Word) && !words.Links(tokens[i+1].Word) && !words.IsNumber(tokens[i+1].Word) && !words.IsPast(tokens[i+1].Word) && !words.EndsInS(tokens[i+1].Word) {
		return false
	}
	for j := i - 1; j >= max(0, i-4); j-- {
		if words.IsArticle(tokens[j].Word) {
			return j == i-1 && tokens[j].Word == "the" && !whole(tokens, i) && (j == 0 || tokens[j].Break || tokens[j-1].Word == "of") || j > 0 && tokens[j].Word != "the" && words.IsAuxiliary(tokens[j-1].Word)
		}
	}
	return false
}
