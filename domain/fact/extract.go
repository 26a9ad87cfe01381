package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// The longest parts, in words, that are still taken for names and not clauses.
const longestSubject, longestRelation, longestValue = 12, 3, 9

// Extract returns a sentence's claim. Where the sentence is long, hedged or denied,
// that has no value, and where it is no statement, nothing. It goes by the
// order and the endings of English words. Doing so verifies nothing.
func Extract(sentence string) Claim {
	claim, _ := extract(sentence)
	return claim
}

// extract also reports whether the sentence leaves room for other values beside its own.
func extract(sentence string) (claim Claim, several bool) {
	if subject, ok := rowSubject(sentence); ok {
		return Claim{Subject: subject}, false
	}
	sentence = uncontracted(sentence)
	s := statement{sentence, words.Tokens(sentence)}
	start, setting := s.opening()
	verb := s.verb(start)
	if verb < 0 || strings.HasSuffix(strings.TrimRight(sentence, `"'”’)! `), "?") {
		return Claim{}, false
	}
	subject, apposition, adverbs := s.subject(start, verb)
	if len(subject) > longestSubject || s.isPronoun(subject) || isCommand(subject) {
		return Claim{}, false
	}
	end := s.relationEnd(verb)
	value, text := s.value(end)
	if len(value) == 0 || len(value) > longestValue || text == "" || !s.plain(start, verb, end) {
		if owner, role := s.role(subject); role != nil && copulas[s.tokens[verb].Word] {
			return Claim{Subject: s.span(owner), Relation: s.span(role)}, false
		}
		return Claim{Subject: s.span(subject)}, false
	}
	claim = Claim{Subject: s.span(subject), Relation: s.relation(adverbs, end), Value: text, Verb: true}
	if verb := inflectionless(claim.Relation); verb == "is" || changes[verb] {
		claim, several = s.equation(claim, subject, value)
	}
	claim.Setting, claim.Scope = setting, narrowed(claim.Scope, s.span(apposition))
	adds := slices.ContainsFunc(s.tokens, func(t words.Token) bool { return additions[t.Word] && !t.Named() })
	return claim, several || adds || !claim.Verb && ambiguous(words.Tokens(claim.Subject))
}

// rowSubject returns the first cell of a table's row, such as "Name: Oda; Role: chemist".
func rowSubject(sentence string) (string, bool) {
	first, rest, _ := strings.Cut(sentence, "; ")
	key, cell, keyed := strings.Cut(first, ": ")
	second, _, keyedToo := strings.Cut(rest, ": ")
	if !keyed || !keyedToo || max(strings.Count(key, " "), strings.Count(second, " ")) > longestRelation {
		return "", false
	}
	if strings.Count(cell, " ") >= longestSubject {
		return "", true
	}
	return strings.TrimSpace(cell), true
}

// uncontracted spells out the verb in an opening "I'm" or "We've".
func uncontracted(sentence string) string {
	first, rest, _ := strings.Cut(sentence, " ")
	if full, ok := contractions[strings.Replace(first, "’", "'", 1)]; ok {
		return full + " " + rest
	}
	return sentence
}

// relationEnd returns where the value starts. The relation is the verbs, with the
// preposition that follows them at once or after a short noun.
func (s statement) relationEnd(verb int) int {
	end, last := verb+1, len(s.tokens)-1
	if word := s.tokens[verb].Word; (word == "can" || word == "must" || word == "will") && end < last && s.common(end) != "" {
		end++
	}
	for words.IsAuxiliary(s.tokens[verb].Word) && end < last && !s.joined(end+1) &&
		(words.IsAuxiliary(s.common(end)) || isAdverb(s.common(end)) && !s.ranks(end) || words.IsPast(s.common(end)) && !words.IsPast(s.common(end-1))) {
		end++
	}
	if before := s.tokens[end-1].Word; copulas[before] || isFiller(before) {
		// "is a member of", "is famous for"
		for i := end; i <= min(end+longestRelation, last-1) && s.common(i) != "" && !s.at(i).Owner; i++ {
			if word := s.common(i); words.IsNumber(word) || words.IsDeterminer(word) && word != "a" && word != "an" {
				break
			} else if s.links(i) {
				end = i
				break
			}
		}
	}
	if end < last && s.common(end) == "due" {
		end++
	}
	for end < last && s.links(end) {
		end++
	}
	for end < last && s.joined(end) {
		end++
	}
	return end
}

// ranks reports whether token i is "first" or "last" as an adjective: "is first class".
func (s statement) ranks(i int) bool {
	return (s.at(i).Word == "first" || s.at(i).Word == "last") && !words.IsPast(s.at(i+1).Word)
}

// links reports whether token i is a preposition that belongs to the verb, and not to a
// number ("about 5", "at least 5") or a compound ("off-white").
func (s statement) links(i int) bool {
	word, next := s.common(i), s.at(i+1).Word
	bounds := approximations[word] && words.IsNumber(next) || word == "at" && (next == "least" || next == "most")
	return words.Links(word) && !bounds && !s.joined(i) && !s.joined(i+1)
}

// relation returns some tokens as they are written, without words such as "really".
func (s statement) relation(from, to int) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(s.span(s.tokens[from:to])), isFiller), " ")
}

// value returns the tokens from i on, without a closing "now", and their text with the
// signs around it: "< 5", "B-".
func (s statement) value(i int) ([]words.Token, string) {
	if i >= len(s.tokens) || s.joined(i) {
		return nil, ""
	}
	value, end := s.tokens[i:], len(s.text)
	if last := len(s.tokens) - 1; last > i && !s.joined(last) && closers[s.common(last)] {
		value, end = s.tokens[i:last], s.tokens[last].Start
	}
	return value, strings.TrimSuffix(strings.Trim(s.text[s.tokens[i-1].End:end], "! \t\r\n"), ".")
}

// plain reports whether the sentence is one clause that asserts what it says.
func (s statement) plain(start, verb, value int) bool {
	for i, t := range s.tokens {
		if i > verb && (t.First || s.marked(i, ":;") || s.marked(i, ",") && !s.continues(i)) {
			return false
		}
		if t.Named() || s.joined(i) && t.Word != "not" {
			continue
		}
		// "3 am" is no verb.
		finite := i >= value && words.IsAuxiliary(t.Word) && (t.Word != "am" || !words.IsNumber(s.at(i-1).Word))
		aside := i < start && (t.Word == "no" || t.Word == "once")
		if doubts[t.Word] && !aside || i > verb && (conjunctions[t.Word] || t.Word == "that" || finite) {
			return false
		}
	}
	return s.tokens[verb].Word != "used" || s.at(verb+1).Word != "to"
}

// continues reports whether the comma before token i stands within a value: in a date, between
// names, or in a list of single words.
func (s statement) continues(i int) bool {
	t := s.at(i)
	listed := t.Word == "and" || s.at(i+1).Word == "and" || s.marked(i+1, ",")
	return words.IsYear(t.Word) && words.NamesDay(s.at(i-2).Word) || t.Named() && s.at(i-1).Named() || listed
}
