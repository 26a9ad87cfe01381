package evidence

import (
	"slices"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/internal/words"
)

var clauseBreak = pattern(`[.!?;]\s+|,?\s+(?:and|but|yet|while|whereas|although|though)\s+(?:that\s+)?|,\s+(?:that\s+)?`)

// Sides returns the side that a message takes on each known topic that has a clause of its own, in the message's order. It returns none unless
// there are two or more.
func Sides(text string, kind belief.Type, known []string) (sides []Side) {
	text = Claim(text)
	known = slices.DeleteFunc(slices.Clone(known), func(topic string) bool { return !Mentions(text, topic) })
	if len(known) < 2 || overturning.MatchString(text) {
		return nil
	}
	r, said := shippedReader(), map[string]string{}
	for _, clause := range clauses(text, known) {
		// A clause may name one topic only as the outcome of another.
		topic := r.side(clause, kind, known).Topic
		if !slices.Contains(known, topic) {
			continue
		} else if said[topic] == "" {
			sides = append(sides, Side{Topic: topic})
		}
		said[topic] += clause
	}
	if len(sides) < 2 {
		return nil
	}
	for i, s := range sides {
		sides[i].Direction = r.direction(strings.TrimSpace(said[s.Topic]), s.Topic, kind)
	}
	return sides
}

// clauses cuts a text into parts that each name a topic and give a verdict. What gives none goes with the next part, as a source or half of a
// subject does, and a verdict with no subject of its own goes with the part before. One on anything else is left out.
func clauses(text string, topics []string) (parts []string) {
	own := words.Content(strings.Join(topics, " "))
	var starts, ends []int
	from, open := 0, false
	for _, at := range append(clauseBreak.FindAllStringIndex(text, -1), []int{len(text), len(text)}) {
		part := text[from:at[0]]
		rest := slices.DeleteFunc(terms(part), func(t term) bool { return slices.Contains(own, words.Stem(t.Word)) })
		found := verdicts(rest)
		switch {
		case len(found) == 0:
			continue
		case slices.ContainsFunc(topics, func(topic string) bool { return Mentions(part, topic) }):
			starts, ends, open = append(starts, from), append(ends, at[0]), true
		case open && (found[0].at == 0 || words.IsFunction(rest[0].Word) && !words.IsArticle(rest[0].Word)):
			ends[len(ends)-1] = at[0]
		default:
			open = false
		}
		from = at[1]
	}
	for i, start := range starts {
		parts = append(parts, strings.TrimRight(text[start:ends[i]], ".")+". ")
	}
	return parts
}
