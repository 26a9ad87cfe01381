package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// The longest parts, in words, that are still taken for names and not clauses.
const longestSubject, longestRelation, longestValue = 12, 3, 9

var (
	// doubts are the words after which a sentence does not plainly assert its claim.
	doubts = words.NewSet(`not no never neither nor may might could would should if unless whether perhaps maybe probably
		possibly allegedly reportedly seldom rarely hardly formerly previously once`)
	conjunctions = words.NewSet(`but because although though while whereas when whenever where which who whose so if unless`)
	relatives    = words.NewSet(`that which who whose where`)
	copulas      = words.NewSet(`is are was were`)
	pronouns     = words.NewSet(`you he she it they this that these those there here what who which how why when where
		his her its their your someone something everyone everything nobody nothing`)
)

// Extract returns a sentence's claim. Where the sentence is long, hedged or denied,
// that has no value, and where it is no statement, nothing. It goes by the
// order and the endings of English words. Doing so verifies nothing.
func Extract(sentence string) Claim {
	s := statement{sentence, words.Tokens(sentence)}
	verb := s.verb()
	if verb < 0 || strings.HasSuffix(strings.TrimRight(sentence, `"'”’)`), "?") {
		return Claim{}
	}
	subject := s.subject(verb)
	if len(subject) == 0 || len(subject) > longestSubject || s.isPronoun(subject) {
		return Claim{}
	}
	about := Claim{Subject: s.span(subject)}
	relation, value := s.predicate(verb)
	if len(value) == 0 || len(value) > longestValue || !s.plain(verb) {
		if owner, role := s.role(subject); role != "" && copulas[s.tokens[verb].Word] {
			return Claim{Subject: owner, Relation: role}
		}
		return about
	}
	claim := Claim{Subject: about.Subject, Relation: relation, Value: s.tail(value), Verb: true}
	if relation == "is" || relation == "are" {
		return s.equation(claim, subject, value)
	}
	return claim
}

type statement struct {
	text   string
	tokens []words.Token
}

func (s statement) span(tokens []words.Token) string { return words.Span(s.text, tokens) }

// tail returns the text from some tokens on, with the signs around them: "< 5", "B-".
func (s statement) tail(tokens []words.Token) string {
	start := strings.LastIndexFunc(s.text[:tokens[0].Start], func(r rune) bool { return r == ' ' }) + 1
	return strings.TrimSuffix(strings.TrimRight(s.text[start:], "! "), ".")
}

func (s statement) at(i int) words.Token {
	if i < 0 || i >= len(s.tokens) {
		return words.Token{}
	}
	return s.tokens[i]
}

// verb returns the index of the main verb, or -1.
func (s statement) verb() int {
	inClause, start := false, 0
	if first := s.at(0).Word; words.Links(first) || conjunctions[first] {
		start = max(0, slices.IndexFunc(s.tokens, func(t words.Token) bool { return strings.Contains(s.gap(t), ",") }))
	}
	for i := start + 1; i < len(s.tokens); i++ {
		t := s.tokens[i]
		if speaker := s.at(start).Word; speaker == "i" || speaker == "we" {
			if !isAdverb(t.Word) {
				return i
			}
			continue
		}
		switch {
		case t.Capital || t.Start == s.at(i-1).Start && t.Word != "not":
		case relatives[t.Word]:
			inClause = true
		case words.IsAuxiliary(t.Word) || s.inflected(i):
			// A relative clause has a verb of its own, which may take two words.
			if !inClause {
				return i
			}
			inClause = words.IsAuxiliary(t.Word) && words.IsPast(s.at(i+1).Word)
		}
	}
	return -1
}

// inflected reports whether token i is a verb that agrees with what stands before it.
func (s statement) inflected(i int) bool {
	word, before, next := s.tokens[i].Word, s.at(i-1), s.at(i+1)
	if before.Owner || !before.Capital && words.Links(before.Word) || words.IsDeterminer(before.Word) ||
		words.IsNumber(before.Word) && (i == 1 || words.Links(s.at(i-2).Word)) && words.EndsInS(word) && !words.IsVerb(word) ||
		words.IsAuxiliary(next.Word) || next.Word == "of" && !words.IsVerb(word) || s.tokens[i].Owner {
		return false
	}
	if !words.EndsInS(word) && !words.IsPast(word) {
		governs := words.Links(next.Word) || words.IsDeterminer(next.Word) || !words.IsVerb(next.Word)
		return words.IsVerb(word) && words.EndsInS(before.Word) && (governs || !before.Named()) && next.Word != "of"
	}
	// "The kiln in the sheds is hot", "Solar panels convert light"
	for _, later := range s.tokens[i+1:] {
		if later.Break || relatives[later.Word] || conjunctions[later.Word] || later.Word == "and" {
			break
		}
		if copulas[later.Word] && !later.Capital && !words.IsVerb(word) {
			return false
		}
	}
	plural := words.EndsInS(word) && !next.Capital && words.IsVerb(next.Word) && !words.EndsInS(next.Word)
	return words.IsVerb(word) && !(plural && !before.Capital) || !plural && next.Word != ""
}

// subject returns the noun phrase before the verb, without a phrase that opens the
// sentence ("In winter, …") or that stands in apposition.
func (s statement) subject(verb int) []words.Token {
	subject := s.tokens[:verb]
	for len(subject) > 1 && !subject[len(subject)-1].Capital && isAdverb(subject[len(subject)-1].Word) {
		subject = subject[:len(subject)-1]
	}
	comma := func(t words.Token) bool { return t.Start > subject[0].Start && strings.ContainsAny(s.gap(t), ",:;(") }
	for {
		i := slices.IndexFunc(subject, comma)
		switch first := subject[0].Word; {
		case i < 0:
			return subject
		case subject[i].First || words.Links(first) || conjunctions[first] || doubts[first] || i == 1 && isAdverb(first):
			subject = subject[i:]
		case s.tokens[verb].Break:
			return subject[:i]
		default:
			return subject
		}
	}
}

// gap returns the marks between a token and the word before it.
func (s statement) gap(t words.Token) string {
	before := s.text[:t.Start]
	return before[len(strings.TrimRight(before, ` ,:;("'“‘`)):]
}

func isAdverb(word string) bool {
	return words.IsFiller(word) || doubts[word] || word == "longer" || word == "first" || word == "last" || word == "always" || word == "often" ||
		len(word) > len("family") && strings.HasSuffix(word, "ly") && !slices.Contains([]string{"assembly", "butterfly", "anomaly", "monopoly"}, word)
}

// isPronoun reports whether a subject means something else in each lesson. One in
// capitals, such as "US", is a name.
func (s statement) isPronoun(subject []words.Token) bool {
	if last := subject[len(subject)-1]; !last.Capital && thirdPersons[last.Word] {
		return true
	}
	first, _, _ := strings.Cut(subject[0].Word, "'")
	written := s.span(subject[:1])
	return (pronouns[first] || first != subject[0].Word && firstPersons[first]) && (len(written) == 1 || written != strings.ToUpper(written)) && (len(subject) == 1 || !subject[1].Capital)
}

// predicate cuts what follows the subject into a relation and a value. The relation
// is the verbs, with the preposition that follows them at once or after a short noun.
func (s statement) predicate(verb int) (string, []words.Token) {
	lower := func(i int) string {
		if t := s.at(i); !t.Capital && !t.Break {
			return t.Word
		}
		return ""
	}
	end := verb + 1
	for words.IsAuxiliary(s.tokens[verb].Word) && end < len(s.tokens)-1 &&
		(words.IsAuxiliary(lower(end)) || isAdverb(lower(end)) || words.IsPast(lower(end)) && !words.IsPast(lower(end-1))) {
		end++
	}
	if copulas[s.tokens[end-1].Word] || words.IsFiller(s.tokens[end-1].Word) {
		// "is a member of", "is famous for"
		for i := end; i <= end+longestRelation && lower(i) != "" && lower(i) != "the" && !s.at(i).Owner && !words.IsNumber(lower(i)); i++ {
			if words.Links(lower(i)) {
				end = i
				break
			}
		}
	}
	for end < len(s.tokens)-1 && words.Links(lower(end)) && !s.bounds(end) {
		end++
	}
	return strings.Join(slices.DeleteFunc(words.Spelled(s.tokens[verb:end]), words.IsFiller), " "), s.tokens[end:]
}

// bounds reports whether a preposition belongs to a number: "about 5", "at least 5".
func (s statement) bounds(i int) bool {
	word, next := s.at(i).Word, s.at(i+1).Word
	return (word == "about" || word == "around") && words.IsNumber(next) || word == "at" && (next == "least" || next == "most")
}

// plain reports whether the sentence is one clause that asserts what it says.
func (s statement) plain(verb int) bool {
	inVerbs := true
	for i, t := range s.tokens {
		if t.Named() {
			continue
		}
		after := i > verb
		inVerbs = inVerbs && (!after || words.IsAuxiliary(t.Word) || isAdverb(t.Word))
		clause := conjunctions[t.Word] || t.Word == "that" || !inVerbs && words.IsAuxiliary(t.Word) || strings.ContainsAny(s.gap(t), ",:;")
		if doubts[t.Word] || after && clause || t.Word == "used" && s.at(i+1).Word == "to" && i == verb {
			return false
		}
	}
	return true
}

// equation reads "A is B". Either side may be a role, as in "the color of Velmite" or
// "Oda's mentor", which then gives the subject and the relation.
func (s statement) equation(claim Claim, left, right []words.Token) Claim {
	if owner, role := s.role(left); role != "" && !describes(role, right) {
		return Claim{Subject: owner, Relation: role, Value: claim.Value}
	}
	if owner, role := s.role(right); role != "" && left[0].Capital && words.NameEnd(left, 0) == len(left) && !words.IsDeterminer(left[0].Word) {
		return Claim{Subject: owner, Relation: role, Value: claim.Subject}
	}
	if words.IsColor(words.Spelled(right)) && !words.HasName(right) && !attributes[left[len(left)-1].Word] {
		claim.Relation, claim.Verb = "color", false
	}
	return claim
}

// role returns the parts of "the R of S" or "S's R", where R is a few common words.
func (s statement) role(phrase []words.Token) (owner, role string) {
	var noun, rest []words.Token
	of := slices.IndexFunc(phrase, func(t words.Token) bool { return t.Word == "of" && !t.Capital })
	if phrase[0].Word == "the" && of > 1 {
		noun, rest = phrase[1:of], phrase[of+1:]
	} else {
		for i, t := range phrase {
			if t.Owner {
				noun, rest = phrase[i+1:], phrase[:i+1]
			}
		}
	}
	if len(noun) == 0 || len(noun) > longestRelation || len(rest) == 0 || s.isPronoun(rest) ||
		slices.ContainsFunc(noun, func(t words.Token) bool { return !t.Capital && words.IsFunction(t.Word) }) {
		return "", ""
	}
	// "The Bank of England" is a name, and "the CEO of Brill" a role.
	if last := s.span(noun[len(noun)-1:]); last != strings.ToLower(last) && last != strings.ToUpper(last) {
		return "", ""
	}
	return s.span(rest), s.span(noun)
}

// describes reports whether a value says one of many things about what fills a role,
// as "small" does of an office, and not what fills it.
func describes(role string, value []words.Token) bool {
	nouns := words.Of(role)
	if attributes[nouns[len(nouns)-1]] || slices.Contains(nouns, "favorite") || slices.Contains(nouns, "favourite") || words.HasName(value) {
		return false
	}
	return words.IsAdjective(value[len(value)-1].Word) || words.IsPast(value[0].Word) || len(value) > 1 && strings.HasSuffix(value[0].Word, "ing")
}
