package owner

import (
	"fmt"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

var (
	disputing = pattern(`^(?:(?:oh|hm+|um|well|ugh)[,. ]+)?(?:(?:no+|nope|nah|wrong|incorrect|actually|not (?:quite|true|right|really)|false)(?:[,.!:;]| -|$| (?:it|that|the|I|my|you|do|use|please)\b)|` +
		`(?:that|this|you) (?:is|was|are|were) (?:just |completely |still )?(?:wrong|incorrect|false|mistaken|not (?:right|true|correct|it|what)|too \w+))`)
	valuing = pattern(`^(?:(?:it|that|they|she|he|the (?:right |correct )?answer) (?:is|are|was|were|should be)(?: actually| really)? )?(.+)$`)
	chatter = words.NewSet(`yes no ok okay thanks thank fine good great cool nice sure hmm hi hello hey bye sorry nothing nevermind mind wrong incorrect false true right shame pity
		oh wow why please help stop continue again worries problem too goodbye goodnight cheers whatever interesting ugh damn oops lol haha dunno unknown secret private none
		annoying weird odd strange`)
)

// Disputes reports whether a message opens by saying that the last reply was wrong.
func Disputes(message string) bool {
	return disputing.MatchString(strings.TrimSpace(spelledOut(message)))
}

// Value returns the answer that a message gives to the question before it, as "No, it's Canberra" does, or nothing.
func Value(message string) string {
	const longest = 6
	m := takeApart(message)
	if len(m.clauses) == 0 || m.asks {
		return ""
	}
	text := m.clauses[len(m.clauses)-1].text
	value := valuing.FindStringSubmatch(text)[1]
	tokens := words.Tokens(value)
	if len(tokens) == 0 || len(tokens) > longest || verbOf(tokens) > 0 || chatter[tokens[0].Word] || tokens[0].Word == "not" || len(termsOf(value)) == 0 || firstWords.MatchString(value) ||
		len(spansOf("is "+value)) == 0 && m.cue != correction && !strings.HasPrefix(strings.ToLower(text), "it ") || value == text && (commanding(text) || lacksSubject(tokens)) {
		return ""
	}
	return value
}

var declaratives = rewrites(
	`^(?:what|who|which) (is|are|was|were) (.+ (?:called|named|in|of|for|from|to|with))$`, "$2\x00$1",
	`^(?:what|who|which) (is|are|was|were) (.+)$`, "$2 $1 %",
	`^where (is|are|was|were) (.+ born)$`, "$2 in %\x00$1",
	`^when (is|are|was|were) (.+ (?:born|founded|built|invented))$`, "$2 in %\x00$1",
	`^where (is|are|was|were) (.+)$`, "$2 $1 in %",
	`^when (is|are|was|were) (.+)$`, "$2 $1 %",
	`^how (old|tall|long|high|deep|wide) (am|is|are) (.+)$`, "$3 $2 %",
	`^where do (I|we) (live|work|study)$`, "$1 $2 in %",
	`^who (\w+ (?:the |an? |\p{Lu}).+)$`, "% $1",
)

// Answered returns a sentence that says what the answer to the question is.
func (q Question) Answered(value string) Statement {
	text := fmt.Sprintf("the answer to %q is %s", capital(q.Said()), value)
	for _, r := range declaratives {
		if !r.from.MatchString(q.text) {
			continue
		}
		form, verb, inverted := strings.Cut(r.from.ReplaceAllString(q.text, r.to), "\x00")
		if all := strings.Fields(form); inverted {
			at := len(all) - 1
			if strings.HasSuffix(form, "%") {
				at -= 2
			} else if form += " %"; at > 1 && isPast(all[at-1]) {
				at--
			}
			form = strings.Join(all[:at], " ") + " " + verb + strings.TrimPrefix(form, strings.Join(all[:at], " "))
		}
		if words.Links(strings.ToLower(firstWord(value))) {
			form = strings.Replace(form, " in %", " %", 1)
		}
		text = strings.Replace(form, "%", value, 1)
		break
	}
	if !q.Personal() {
		return Statement{Text: sentence(text)}
	}
	return Statement{Text: third(text), Own: true, Tags: tagsOf(&record{reading: read(text), tags: append(keywords(q.text), q.slot)})}
}

// Resolved returns a question with whoever some facts last spoke of in the place of "she" or "he", and whatever in that of "it".
func Resolved(question string, spoken []fact.Fact) string {
	if len(spoken) == 0 {
		return question
	}
	last, text := recordOf(spoken[len(spoken)-1]), spelledOut(question)
	if at := personal.FindStringIndex(text); at != nil && len(read(text).beings()) == 0 {
		return text[:at[0]] + new(news).resolve(text[at[0]:], []*record{last})
	} else if before, after, found := strings.Cut(text, " is it"); found && last.thing() != "" && !strings.HasPrefix(strings.ToLower(before), "what time") && len(after) <= len(" called?") {
		return before + " is " + last.thing() + after
	}
	return question
}

// Subjects returns a few words for what a fact of the owner's is about, and none of its values.
func Subjects(f fact.Fact) []string {
	r := recordOf(f)
	switch {
	case len(r.nouns) > 0 && r.holder.phrase == "":
		return []string{strings.Join(keywords(r.subject), " ")}
	case r.holder.role != "":
		return keywords(strings.Replace(r.holder.phrase, r.holder.name, "", 1))
	case len(r.slots) > 0:
		return slotNames(r.reading)
	}
	return []string{"life"}
}

// Conflict reports whether two facts of the owner's give different values for the very same thing.
func Conflict(earlier, later fact.Fact) bool {
	n := &news{reading: recordOf(later).reading}
	return !adding.MatchString(n.text) && new(hearing).plainly(n, recordOf(earlier))
}

// Same reports whether two facts have the same words of meaning, synonyms and order aside, and the same subject.
func Same(a, b fact.Fact) bool {
	x, y := recordOf(a), recordOf(b)
	small := func(r *record) (all []string) {
		for _, t := range words.Tokens(r.text) {
			if words.Links(t.Word) && t.Word != "of" || words.IsNegation(t.Word) || t.Word == "was" || t.Word == "were" || t.Word == "will" || t.Word == "can" {
				all = append(all, t.Word)
			}
		}
		return append(all, r.terms...)
	}
	values := func(r *record) (all []string) {
		for _, s := range r.spans {
			all = append(all, strings.ToLower(s.of(r.text)))
		}
		return all
	}
	// Values keep their order, since "Oda owes Pell" does not repeat "Pell owes Oda".
	return words.Within(small(x), small(y)) && words.Within(small(y), small(x)) && slices.Equal(values(x), values(y)) &&
		words.Within(termsOf(x.subject), termsOf(y.subject)) && words.Within(termsOf(y.subject), termsOf(x.subject))
}
