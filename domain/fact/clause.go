package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// latestVerb bounds the search for a sentence's verb, and with it the time that takes.
const latestVerb = 40

// A statement is a sentence that is being read.
type statement struct {
	text   string
	tokens []words.Token
}

func (s statement) span(tokens []words.Token) string { return words.Span(s.text, tokens) }

// at returns token i, or an empty one beyond either end.
func (s statement) at(i int) words.Token {
	if i < 0 || i >= len(s.tokens) {
		return words.Token{}
	}
	return s.tokens[i]
}

// common returns token i's word, unless it has a capital or opens a phrase.
func (s statement) common(i int) string {
	if t := s.at(i); !t.Capital && !t.Break {
		return t.Word
	}
	return ""
}

// joined reports whether token i is a later part of one written word, as in "self-made".
func (s statement) joined(i int) bool { return i > 0 && s.at(i).Start == s.at(i-1).Start }

// marked reports whether one of some marks stands between token i and the one before.
func (s statement) marked(i int, marks string) bool {
	return i > 0 && i < len(s.tokens) && !s.joined(i) && strings.ContainsAny(s.text[s.tokens[i-1].End:s.tokens[i].Start], marks)
}

// next returns the first token after i that follows one of some marks, or -1.
func (s statement) next(i int, marks string) int {
	for i++; i < min(len(s.tokens), latestVerb); i++ {
		if s.marked(i, marks) {
			return i
		}
	}
	return -1
}

// opening returns where the main clause starts, after any labels and phrases that lead up
// to it, and those of them that limit what it says.
func (s statement) opening() (start int, setting string) {
	var limits []string
	for end := s.lead(start); end > start; end = s.lead(start) {
		if phrase := s.tokens[start:end]; !isAside(words.Spelled(phrase)) {
			mark := ","
			if s.marked(end, ":") {
				mark = ":"
			}
			limits = append(limits, s.span(phrase)+mark)
		}
		start = end
	}
	return start, strings.Join(limits, " ")
}

// lead returns the end of a label ("Note:"), an adverb ("Sadly,") or a phrase ("In winter,",
// "Last year") that starts at token i. It returns i or less if there is none.
func (s statement) lead(i int) int {
	const longestLabel = 5
	first, comma := s.at(i).Word, s.next(i, ",:")
	if comma > 0 {
		phrase := words.Spelled(s.tokens[i:comma])
		finite := slices.ContainsFunc(phrase, words.IsAuxiliary)
		participle := len(phrase) > 1 && words.IsPast(first) && words.Links(s.common(i+1))
		if conjunctions[first] || isAside(phrase) || len(phrase) == 1 && isAdverb(first) ||
			!finite && (s.marked(comma, ":") && len(phrase) <= longestLabel || words.Links(first) || first == "according" || participle) {
			return comma
		}
	}
	switch second := s.at(i + 1); {
	case i+2 >= min(len(s.tokens), latestVerb) || s.at(i).Owner || s.joined(i+1):
	case timeAdverbs[first] && !words.IsAuxiliary(second.Word):
		return i + 1
	case timePointers[first] && words.TellsTime(second.Word) && !words.IsNumber(second.Word) && !second.Owner && s.opensNoun(i+2):
		return i + 2
	case words.Links(first) && !approximations[first]:
		return s.afterPhrase(i)
	}
	return i
}

// afterPhrase returns where the subject starts after a phrase with no comma, as in "After
// the war he" or "In 1990 Oda", or i if that cannot be told.
func (s statement) afterPhrase(i int) int {
	for j := i + 2; j < min(len(s.tokens), latestVerb) && !words.IsAuxiliary(s.at(j).Word); j++ {
		before := s.at(j - 1)
		ended := words.TellsTime(before.Word) || !s.at(j).Capital || s.at(j).Speaks()
		if ended && !before.Owner && !words.Links(before.Word) && !words.IsDeterminer(before.Word) && s.opensNoun(j) {
			return j
		}
	}
	return i
}

// opensNoun reports whether token i plainly starts a noun phrase.
func (s statement) opensNoun(i int) bool {
	t := s.at(i)
	return !s.joined(i) && (t.Capital && !words.NamesDay(t.Word) || words.IsDeterminer(t.Word) || thirdPersons[t.Word] || t.Word == "we")
}

// verb returns the index of the main verb of the clause at start, or -1.
func (s statement) verb(start int) int {
	inClause := false
	speaks := s.at(start).Word == "i" || s.at(start).Word == "we"
	for i := start + 1; i < min(len(s.tokens), latestVerb); i++ {
		switch t := s.tokens[i]; {
		case t.Capital || s.joined(i) || isAdverb(t.Word):
		case speaks:
			return i
		case relatives[t.Word]:
			inClause = true
		case words.IsAuxiliary(t.Word) && !words.IsDeterminer(s.at(i-1).Word) || s.inflected(start, i):
			// A relative clause has a verb of its own, which may take two words.
			if !inClause {
				return i
			}
			inClause = words.IsAuxiliary(t.Word) && words.IsPast(s.at(i+1).Word)
		case words.IsAuxiliary(t.Word) && (s.at(i-1).Capital && i-1 > start || pronouns[s.at(i-1).Word]):
			// "Plan A is", "That is"
			return i
		}
	}
	return -1
}

// inflected reports whether token i is a verb that agrees with what stands before it.
func (s statement) inflected(start, i int) bool {
	word, before, next := s.tokens[i].Word, s.at(i-1), s.at(i+1)
	known, inS, past := words.IsVerb(word), words.EndsInS(word), words.IsPast(word)
	letter := before.Capital && i-1 > start
	counted := words.IsNumber(before.Word) && (i-1 == start || words.Links(s.at(i-2).Word) && !words.IsYear(before.Word))
	switch {
	case before.Owner || s.tokens[i].Owner || s.joined(i+1) || words.IsFunction(word) || words.Links(word) || words.IsNumber(word),
		!letter && (words.Links(before.Word) || words.IsDeterminer(before.Word)) || before.Word == "and" || before.Word == "or",
		counted && inS && !known || words.IsAuxiliary(next.Word) && !next.Capital || next.Word == "of" && !known && !s.takesOf(i):
		return false
	case !inS && !past:
		// "Bees make honey" and "Oda bet her farm", but not "The sales report shows"
		return (s.afterPlural(start, i) || before.Capital && words.IsDeterminer(s.common(i+1)) && !relatives[next.Word] && !conjunctions[word]) && !s.finiteAhead(i)
	case past:
		// "The kiln built by Oda is", "The newly opened shop sells"
		participle := (!known || words.Links(next.Word) || !before.Capital) && !reports[word] && s.finiteAhead(i)
		return !participle && (known || next.Word != "" || before.Capital)
	}
	// "Solar panels convert light", "The Acme sales team has"
	plural := !next.Capital && !words.EndsInS(next.Word) && (words.IsVerb(next.Word) || words.IsPast(next.Word) && !known)
	if known {
		return !plural || before.Capital && !words.IsPast(next.Word) || words.IsAdjective(next.Word) && !words.Links(s.at(i+2).Word) || s.at(i+2).Word == ""
	}
	return !plural && next.Word != "" && !s.finiteAhead(i)
}

// takesOf reports whether a word before "of" can only be a verb, since a name stands before it.
func (s statement) takesOf(i int) bool { return s.at(i-1).Named() && !s.finiteAhead(i) }

// afterPlural reports whether a word with no ending is the verb of a plural before it.
func (s statement) afterPlural(start, i int) bool {
	word, before, next := s.at(i).Word, s.at(i-1), s.at(i+1)
	plural := isPlural(before.Word) || before.Capital && s.at(i-2).Word == "and"
	governs := words.Links(next.Word) || words.IsDeterminer(next.Word) || words.IsNumber(next.Word)
	if !words.IsVerb(word) {
		return plural && governs && !before.Named() && next.Word != "of" && !words.IsAdjective(word)
	}
	if !plural {
		// "Members of the council serve four years"
		return isPlural(nounOf(s.tokens[start:i]).head) && next.Word != "of" && (governs || !words.IsVerb(next.Word))
	}
	return (next.Word != "of" || !before.Named()) && (governs || !words.IsVerb(next.Word) || !before.Named() && !words.EndsInS(next.Word))
}

func isPlural(word string) bool { return words.EndsInS(word) || irregularPlurals[word] }

// finiteAhead reports whether the clause goes on to a word that is more surely its verb
// than token i is.
func (s statement) finiteAhead(i int) bool {
	bare := true
	for j := i + 1; j < min(len(s.tokens), latestVerb); j++ {
		t := s.tokens[j]
		switch {
		case t.Break || relatives[t.Word] || conjunctions[t.Word] || t.Word == "and" || t.Word == "to" && words.IsAuxiliary(s.at(j+1).Word) ||
			t.Speaks() || thirdPersons[t.Word] || t.Word == "we" || t.Word == "what" || t.Word == "how":
			return false
		case t.Capital:
		case finites[t.Word], bare && j > i+1 && words.IsVerb(t.Word) && words.EndsInS(t.Word) && s.governs(j):
			return true
		}
		bare = bare && !t.Capital && !words.IsFunction(t.Word) && !words.IsNumber(t.Word)
	}
	return false
}

// governs reports whether an object plainly follows token i.
func (s statement) governs(i int) bool {
	next := s.at(i + 1)
	return !next.Break && (words.IsDeterminer(next.Word) || words.IsNumber(next.Word) || next.Capital)
}

// subject returns the noun phrase between start and the verb, any phrase that stands in
// apposition to it, and where the adverbs before the verb start.
func (s statement) subject(start, verb int) (subject, apposition []words.Token, adverbs int) {
	for adverbs = verb; adverbs > start+1 && !s.at(adverbs-1).Capital && !s.joined(adverbs-1) && isAdverb(s.at(adverbs-1).Word); {
		adverbs--
	}
	if i := s.next(start, ",(—–"); i > 0 && i < adverbs && s.at(adverbs).Break {
		return s.tokens[start:i], s.tokens[i:adverbs], adverbs
	}
	return s.tokens[start:adverbs], nil, adverbs
}

// isPronoun reports whether a subject means something else in each lesson. One in
// capitals, such as "US", is a name.
func (s statement) isPronoun(subject []words.Token) bool {
	if last := subject[len(subject)-1]; !last.Capital && pronouns[last.Word] {
		return true
	}
	first, _, _ := strings.Cut(subject[0].Word, "'")
	if !pronouns[first] && (first == subject[0].Word || !firstPersons[first]) {
		return false
	}
	written := s.span(subject[:1])
	return (len(written) == 1 || written != strings.ToUpper(written)) && (len(subject) == 1 || !subject[1].Capital)
}

// isCommand reports whether what looks like a subject is a verb and its object, as in
// "Check the kiln is off".
func isCommand(subject []words.Token) bool {
	first := subject[0].Word
	return len(subject) > 2 && !subject[1].Capital && words.IsDeterminer(subject[1].Word) &&
		!quantifiers[first] && !words.Links(first) && !strings.HasSuffix(first, "ing") && !isAdverb(first)
}

func isAdverb(word string) bool {
	return isFiller(word) || doubts[word] && !words.IsAuxiliary(word) || adverbs[word] || len(word) > len("family") && strings.HasSuffix(word, "ly") && !notAdverbs[word]
}

func isFiller(word string) bool { return words.IsFiller(word) || word == "recently" }

// isAside reports whether a phrase that opens a sentence leaves its claim as it is.
func isAside(phrase []string) bool {
	return len(phrase) == 1 && isFiller(phrase[0]) || asides[strings.Join(phrase, "_")]
}
