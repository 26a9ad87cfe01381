package owner

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A kind is equal for values that can take each other's place.
type kind string

const (
	code     kind = "code"
	date     kind = "date"
	clock    kind = "clock"
	year     kind = "year"
	money    kind = "money"
	ordinal  kind = "ordinal"
	quantity kind = "quantity"
	color    kind = "color"
	name     kind = "name"
)

// A span is a value in a text.
type span struct {
	kind     kind
	from, to int
}

func (s span) of(text string) string { return text[s.from:s.to] }

func (s span) numeric() bool {
	return s.kind == money || s.kind == quantity || s.kind == ordinal || s.kind == clock || s.kind == year || s.kind == code
}

const (
	dayNumber = `\d\d?(?:st|nd|rd|th)?`
	oneDate   = `(?:(?:the week(?:end)? of |` + weekdays + `,? )?\d{4}-\d\d-\d\d|(?:` + weekdays + `,? )?(?:(?:the )?` + dayNumber + ` (?:of )?` + months + `|` +
		months + ` (?:the )?` + dayNumber + `)(?:,? \d{4})?|` + weekdays + ` the ` + dayNumber + `|` + months + ` \d{4}|` + weekdays + `s?)\b`
)

// shapes are tried in order. Where one has a group, that is the value.
var shapes = []struct {
	kind  kind
	shape *regexp.Regexp
}{
	{code, pattern(`\S+@\S+\.\w+|\+?\(?\d{3,5}\)?(?:[- ]\d{3,6}){1,3}\b`)},
	{date, pattern(`\b` + oneDate + `(?:(?:,| and|, and) ` + oneDate + `)*`)},
	{date, pattern(`\b(?:in|to|until|for|since|by|is|early|late) (` + months + `)\b`)},
	{date, pattern(`^` + months + `$`)},
	{clock, pattern(`\b(?:\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b|\d\d?:\d\d(?::\d\d)?\b|noon\b|midnight\b|\w+ o'clock\b|half past \w+)`)},
	{money, pattern(`\p{Sc} ?\d(?:[\d,.]*\d)?k?|\b\d(?:[\d,.]*\d)?k? (?:dollars|euros|quid|bucks)\b`)},
	{year, pattern(`\b(?:19|20)\d\d\b`)},
	{ordinal, pattern(`\b(?:\d+(?:st|nd|rd|th)|(?:first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth))\b`)},
	{quantity, pattern(`(?:^|[ (])(-?\d(?:[\d,.]*\d)?(?:%|k\b| ?(?:mg|mcg|kg|lbs?|km|cm|ml|g)\b|\b))`)},
	{quantity, pattern(`\b(?:` + strings.Replace(spelled, "one|", "", 1) + `|twice|once)\b`)},
}

var (
	colorSet   = words.NewSet(colors)
	nameJoints = pattern(`^(?:\.? | & | of | de | van |'s |-)$`)
)

// spansOf returns a text's values, in order.
func spansOf(text string) (spans []span) {
	add := func(s span) {
		if !slices.ContainsFunc(spans, func(other span) bool { return other.from < s.to && s.from < other.to }) {
			spans = append(spans, s)
		}
	}
	find := func(wanted func(kind) bool) {
		for _, s := range shapes {
			for _, at := range s.shape.FindAllStringSubmatchIndex(text, -1) {
				if wanted(s.kind) {
					add(span{s.kind, at[len(at)-2], at[len(at)-1]})
				}
			}
		}
	}
	find(func(k kind) bool { return k == date })
	find(func(k kind) bool { return k != quantity && k != date })
	tokens := words.Tokens(text)
	taken := func(t words.Token) bool {
		return slices.ContainsFunc(spans, func(s span) bool { return s.from < t.End && t.Start < s.to })
	}
	for i := 0; i < len(tokens); i++ {
		if t := tokens[i]; properAt(tokens, i) && !taken(t) {
			s := span{name, t.Start, t.End}
			// A model's number is part of its name, and so is a house's.
			for i+1 < len(tokens) && (tokens[i+1].Start < s.to || !taken(tokens[i+1]) && nameJoints.MatchString(text[s.to:tokens[i+1].Start]) && tokens[i+1].Named() && !tokens[i].Owner) {
				i++
				s.to = tokens[i].End
			}
			if after := text[s.to:]; after == "'s" || strings.HasPrefix(after, "'s ") && i+1 < len(tokens) && !meaningful(tokens[i+1]) {
				s.to += len("'s")
			}
			if house := houseNumber.FindStringIndex(text[:s.from]); house != nil && street.MatchString(s.of(text)) {
				s.from = house[0]
			}
			add(s)
		}
	}
	find(func(k kind) bool { return k == quantity })
	for _, t := range tokens {
		if colorSet[t.Word] {
			add(span{color, t.Start, t.End})
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })
	return spans
}

var (
	houseNumber = pattern(`\b\d+[a-z]? $`)
	street      = pattern(` (street|st|road|rd|avenue|ave|lane|drive|close|way|court|place|parade|terrace|crescent|boulevard)$`)
	initialism  = words.NewSet(`gp dm pb pr tv id pin mot it`)
)

// properAt reports whether a token opens a name. A sentence's first word does if it is no common one.
func properAt(tokens []words.Token, i int) bool {
	t := tokens[i]
	if !t.Capital || t.Word == "i" || initialism[t.Word] || isRole(term(t.Word)) && t.Word != "dr" {
		return strings.ContainsAny(t.Word, "0123456789") && t.Word[0] > '9'
	}
	if i > 0 {
		return true
	}
	known := words.IsFunction(t.Word) || empty[t.Word] || words.IsVerb(t.Word) || isPast(t.Word) || words.IsAdjective(t.Word) || words.IsNumber(t.Word) || words.Links(t.Word) ||
		strings.HasSuffix(t.Word, "ing") || len(fieldsOf([]string{term(t.Word)})) > 0
	return !known && len(tokens) > 1 && (t.Owner || tokens[1].Capital || verbAt(tokens, 1) || tokens[1].Word == "from" || tokens[1].Word == "and")
}

// unit returns the letters that end or follow a number.
func (s span) unit(text string) string {
	if all := words.Of(strings.TrimLeft(text[s.from:], "0123456789.,:")); len(all) > 0 && !words.IsFunction(all[0]) {
		return term(all[0])
	}
	return ""
}
