// Package owner reads what a learner's owner says of their own life, and matches their questions to it.
// It goes by rules of English and a lexicon of everyday life, and by such likenesses of texts as it is given.
package owner

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// Tag marks a fact as one of the owner's life.
const Tag = "owner"

// changeTag marks one that told of a change, though no fact was found that it replaces.
const changeTag = "update"

var speaking = pattern(`^(?:I|my|we|our)\b`)

// Tells reports whether a fact is of the owner's life: it was heard so, or taught in the first person.
func Tells(f fact.Fact) bool {
	return Heard(f) || f.Scope == "" && len(f.Tags) == 0 && speaking.MatchString(f.Text)
}

// Heard reports whether a fact comes from what the owner said of their life in a chat.
func Heard(f fact.Fact) bool { return slices.Contains(f.Tags, Tag) }

// A Statement is something to store.
type Statement struct {
	// Text is in the third person, with absolute dates.
	Text string
	// Own is true if it is about the owner's life, and not about the world.
	Own bool
	// Tags are [Tag] and further words that it can be found by, if it is Own.
	Tags []string
	// Replaces has the ids of the facts that it takes the place of.
	Replaces []string
}

// A Hearing is what a message says.
type Hearing struct {
	Statements []Statement
	// Known are the facts that it only repeats.
	Known []fact.Fact
	// Asks is true if the message also has a question or a request. Ordered is true if it says to remember
	// something, and Withdraws if it only takes the last one back.
	Asks, Ordered, Withdraws bool
	// Changes is true if it tells of a change or corrects something.
	Changes bool
}

// Puzzled reports whether the rules found nothing of the owner's life, or a change of no known fact.
func (h Hearing) Puzzled() bool {
	return len(h.Known) == 0 && !slices.ContainsFunc(h.Statements, func(s Statement) bool { return s.Own && (!h.Changes || len(s.Replaces) > 0) })
}

// MayTell reports whether a message speaks of the owner outside a question, and supposes nothing.
func MayTell(message string) bool {
	return !unreal.MatchString(spelledOut(message)) && !pasted.MatchString(message) && slices.ContainsFunc(sentences(spelledOut(message)), func(s [2]string) bool {
		tokens := words.Tokens(s[0])
		return (firstWords.MatchString(strings.Replace(s[0], " me ", " ", 1)) || len(tokens) > 2 && lacksSubject(tokens)) && !commanding(s[0]) && !strings.Contains(s[1], "?") && !asking.MatchString(s[0]) && !passing.MatchString(s[0])
	}) && !slices.ContainsFunc(takeApart(message).skipped, supposing.MatchString) && !supposing.MatchString(message)
}

// Rests reports whether a statement has a word of a message's, the same denial, and no word of meaning that the message, some facts and the lexicon's fields lack.
func Rests(statement, message string, known []fact.Fact) bool {
	said := termsOf(spelledOut(message))
	given := slices.Clone(said)
	for _, f := range known {
		given = append(given, termsOf(f.Text)...)
	}
	all := termsOf(statement)
	foreign := slices.ContainsFunc(all, func(t string) bool {
		return shared([]string{t}, given) == 0 && !slices.ContainsFunc(given, func(other string) bool { return akin(t, other) })
	})
	return !foreign && len(all) > 0 && shared(all[len(all)-1:], said) > 0 && (!fact.Denies(words.Tokens(statement)) || fact.Denies(words.Tokens(message)))
}

// Keywords returns the words that the facts which bear on a message may be found by.
func Keywords(message string) string {
	text := spelledOut(message)
	all := append(keywords(text), fieldsOf(termsOf(text))...)
	for _, c := range takeApart(message).clauses {
		all = append(all, slotNames(read(c.text))...)
	}
	return strings.Join(all, " ")
}

// A Listener has what a message is heard against.
type Listener struct {
	Now time.Time
	// Recent are the owner's facts that the last few turns stored or quoted, the latest last. Others are those that may bear on the message.
	Recent, Others []fact.Fact
	// Before is the owner's last message, to whose people a pronoun may point.
	Before string
	// Likeness gives the cosine of two texts. It may be nil.
	Likeness func(a, b string) float64

	// observe is shown the signs that are weighed, for fitting their weights.
	observe func(*news, *record, rivalry)
}

// A record is a fact of the owner's, or a statement that is about to become one.
type record struct {
	reading
	id   string
	tags []string
	// age counts the records since, in the conversation. It is negative for one from outside that.
	age int
	// replaces is a statement's, and gone is true of a record that one replaces.
	replaces []string
	gone     bool
	// changed is true of one that told of a change, and yet replaced nothing.
	changed bool
	fact    fact.Fact
}

func recordOf(f fact.Fact) *record {
	return &record{reading: read(first(spelledOut(f.Statement()))), id: f.ID, tags: slices.DeleteFunc(slices.Clone(f.Tags), func(tag string) bool { return tag == Tag || tag == changeTag }), age: -1, fact: f, changed: slices.Contains(f.Tags, changeTag)}
}

// States reports whether a message may state or correct something, and so is worth hearing.
func States(message string) bool {
	m := takeApart(message)
	return len(m.clauses) > 0 || m.withdraws || m.cue == correction
}

// hearing is the work on one message.
type hearing struct {
	Listener
	message
	text string
	// asides are the clauses of the message before that stated nothing.
	asides []string
	// records are the known facts, the recent ones last, and then the message's statements from index told on.
	records []*record
	told    int
	result  Hearing
}

// Hear returns what a message states.
func (l Listener) Hear(text string) Hearing {
	h := &hearing{Listener: l, message: takeApart(text), text: text, asides: takeApart(l.Before).skipped}
	for _, f := range slices.SortedFunc(slices.Values(l.Others), fact.ByOrder) {
		if !slices.ContainsFunc(l.Recent, func(recent fact.Fact) bool { return recent.ID == f.ID }) {
			h.records = append(h.records, recordOf(f))
		}
	}
	for i, f := range l.Recent {
		h.records = append(h.records, recordOf(f))
		h.records[len(h.records)-1].age = len(l.Recent) - 1 - i
	}
	h.told = len(h.records)
	h.result = Hearing{Asks: h.asks, Ordered: h.ordered, Changes: h.cue > noCue, Withdraws: h.withdraws && len(h.clauses) == 0}
	var all []*news
	for _, c := range h.clauses {
		all = append(all, h.understand(c, all))
	}
	h.revise(all)
	for _, r := range h.records[h.told:] {
		if !r.gone {
			h.result.Statements = append(h.result.Statements, Statement{Text: third(r.text), Own: true, Tags: tagsOf(r), Replaces: r.replaces})
		}
	}
	return h.result
}

// mostTags keeps a fact that is changed again and again from gathering all that was ever said.
const mostTags = 10

// calling is what may be a job. That is too little to replace one, and enough to answer with.
var calling = pattern(`^be an? (?:[\w-]+ ){0,3}\w{2,}(?:er|or|man|ian|ant|ist)\b`)

// tagsOf returns those of a record's tags and fields that its words do not have.
func tagsOf(r *record) []string {
	tags := []string{Tag}
	if r.changed {
		tags = append(tags, changeTag)
	}
	if calling.MatchString(r.predicate) && len(r.nouns) == 0 && r.slots["diet"] == "" {
		r.tags = append(r.tags, "job")
	}
	for _, tag := range slices.Concat(slotNames(r.reading), r.tags, slices.DeleteFunc(fieldsOf(r.terms), func(name string) bool { return loose[name] })) {
		if len(tags) <= mostTags && tag != "" && !slices.Contains(tags, tag) && !slices.Contains(r.terms, term(tag)) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func slotNames(r reading) (names []string) {
	for _, s := range slots {
		if r.slots[s.name] != "" {
			names = append(names, s.name)
		}
	}
	return names
}

// news is a clause with its pronouns and dates resolved.
type news struct {
	reading
	// written is the clause's own reading, and former what it says is no more.
	written reading
	former  string
	// leans is the record that it cannot be understood without, if any.
	leans *record
	// vague is true if its subject was "it" or the like, or was left out.
	vague bool
	// joined and cued are the clause's.
	joined, cued bool
}

var (
	personal   = pattern(`\b(?:she|he|her|him|his|hers)\b`)
	firstWords = pattern(`\b(?:I|me|my|mine|we|us|our|ours)\b`)
	impersonal = pattern(`^(?:it|that|this|they|their|its)\b`)
	byOthers   = pattern(`^they (?:have |just )*(?:` + `moved|changed|put|pushed|bumped|raised|postponed|rescheduled|gave|switched|made|cut|upped)\b`)
	kinFirst   = pattern(`^(?:mum|mom|dad|grandma|grandpa|granny|nan|wife|husband|boyfriend|girlfriend|son|daughter|sister|brother|boss|favorite)\b`)
)

func (h *hearing) understand(c clause, before []*news) *news {
	text := Dated(c.text, h.Now)
	n := &news{former: c.former, joined: c.joined, cued: c.cued}
	tokens := words.Tokens(text)
	if kinFirst.MatchString(text) {
		text = "my " + uncapitalized(text)
	} else if len(tokens) > 0 && lacksSubject(tokens) && !strings.HasPrefix(text, "May ") {
		subject := "I"
		if last := len(before) - 1; c.joined && last >= 0 && before[last].subject != "" && (before[last].holder.role != "" || words.EndsInS(tokens[0].Word) || tokens[0].Word == "is") {
			subject = before[last].subject
		}
		if n.vague = !c.joined; strings.HasSuffix(tokens[0].Word, "ing") {
			subject += " am"
		} else if tokens[0].Word == "been" || tokens[0].Word == "gone" {
			subject += " have"
		}
		text = subject + " " + uncapitalized(text)
	}
	n.written = read(text)
	var context []*record
	for _, r := range h.records {
		if r.age >= 0 {
			context = append(context, r)
		}
	}
	for _, text := range slices.Concat(h.asides, c.after) {
		if r := read(text); len(r.beings()) > 0 {
			context = append(context, &record{reading: reading{text: r.text, subject: r.subject, holder: r.holder}})
		}
	}
	for _, earlier := range before {
		context = append(context, &record{reading: earlier.reading})
	}
	text = h.named(n.resolve(text, context), before)
	if n.reading = read(text); n.holder.name != "" && !isCapital(n.holder.name) {
		n.reading = read(strings.Replace(text, " "+n.holder.name, " "+capital(n.holder.name), 1))
	}
	if n.vague = n.vague || n.subject == ""; n.leans == nil && len(context) > 0 && (n.vague || !firstWords.MatchString(c.text) && n.holder.role == "" || pointing.MatchString(n.predicate) || c.joined && len(n.nouns) == 0 && n.holder.role == "" && len(before) > 0 && ended(before[len(before)-1].text)) {
		n.leans = context[len(context)-1]
	}
	return n
}

var pointing = pattern(`\b(?:it|them|there|one)\b`)

// resolve puts what was last spoken of in the place of a clause's first pronoun.
func (n *news) resolve(text string, context []*record) string {
	if at := personal.FindStringIndex(text); at != nil && (at[0] == 0 || len(n.written.beings()) == 0 || n.written.holder.role != "" && helpers[n.written.holder.role]) {
		pronoun := strings.ToLower(text[at[0]:at[1]])
		for _, r := range slices.Backward(context) {
			for _, b := range r.beings() {
				if helpers[b.role] && b.name == "" && at[0] == 0 && !strings.HasPrefix(strings.ToLower(b.phrase), "my ") && len(context) > 1 && r.id == "" && !strings.Contains(text, "ing ") {
					continue
				}
				if she := pronoun[0] == 's' || strings.HasPrefix(pronoun, "her"); she && male[b.role] || !she && female[b.role] {
					continue
				}
				next := words.Tokens(text[at[1]:])
				if pronoun == "his" || pronoun == "hers" || pronoun == "her" && len(next) > 0 && !words.IsFunction(next[0].Word) {
					b.phrase += "'s"
				}
				return text[:at[0]] + b.phrase + text[at[1]:]
			}
		}
		n.vague = at[0] == 0
	}
	lead := impersonal.FindString(text)
	if n.vague = n.vague || lead != ""; lead == "" || len(context) == 0 || byOthers.MatchString(text) {
		return text
	}
	n.leans = context[len(context)-1]
	thing := ""
	for _, r := range slices.Backward(context[max(0, len(context)-2):]) {
		if thing = r.thing(); thing != "" || len(r.beings()) > 0 {
			n.leans = r
			break
		}
	}
	if beings := n.leans.beings(); len(beings) > 0 && (thing == "" || strings.HasPrefix(strings.ToLower(lead), "the")) && (pets[beings[0].role] || strings.HasPrefix(strings.ToLower(lead), "the")) {
		thing = beings[0].phrase
	}
	if thing == "" || verbOf(words.Tokens(text)) != 1 && len(lead) == len("this") {
		return text
	}
	if lower := strings.ToLower(lead); lower == "their" || lower == "its" {
		thing += "'s"
	}
	return thing + text[len(lead):]
}

// named gives a subject that is only a name, or only a role, the rest of what is known of that being.
func (h *hearing) named(text string, before []*news) string {
	r := read(text)
	var known []being
	for _, other := range h.records {
		known = append(known, other.beings()...)
	}
	for _, earlier := range before {
		known = append(known, earlier.beings()...)
	}
	lead := strings.TrimSuffix(firstWord(text), "'s")
	for _, b := range slices.Backward(known) {
		if b.role != "" && b.name != "" && r.holder.role == "" && strings.EqualFold(lead, firstWord(b.name)) && !helpers[b.role] && r.subject != "" {
			b.phrase = strings.NewReplacer("kids", "kid", "children", "child", "twins", "twin").Replace(b.phrase)
			return b.phrase + regexp.MustCompile(`^(?i:`+regexp.QuoteMeta(b.name)+`|`+regexp.QuoteMeta(lead)+`)`).ReplaceAllString(text, "")
		}
	}
	return text
}

var homely = pattern(`^(?:go|take|see|wear|like|love|hate|play|work|study|eat|do|start|need|want|prefer|teach|drive|ride|attend|owe|feed|walk|speak|be (?:\w+ing|allergic|afraid|scared|obsessed|into|on|at|in (?:year|size|grade))) `)

// own reports whether news that replaces nothing is about the owner's life. What a person tells their assistant
// mostly is, unless it is general ("Cats purr") or about something with a name of its own ("The capital of Peru is Lima").
func (h *hearing) own(n *news) bool {
	everyday := len(fieldsOf(n.terms)) > 0 || slices.ContainsFunc(n.spans, func(s span) bool { return s.kind == date || s.kind == clock || s.kind == money || s.kind == code })
	if n.subject == "" {
		return len(n.terms) > 1 && (len(n.spans) > 0 && (everyday || n.leans != nil && slices.ContainsFunc(n.spans, typed)) && len(n.plainTerms(typed)) > 0 || h.ordered || firstWords.MatchString(n.text) && everyday)
	}
	met := func(r *record) bool { return shared(termsOf(n.subject), r.terms) > 0 }
	switch {
	case firstWords.MatchString(n.text) || n.holder.role != "" || slices.ContainsFunc(h.records, met):
		return true
	case impersonal.MatchString(n.subject) || n.subject == "there" || personal.MatchString(n.subject):
		return n.leans != nil && len(n.terms) > 0
	case n.holder.name != "":
		// One name alone is someone that the owner knows, if what is said is what one says of such a person.
		person := homely.MatchString(n.predicate) || len(n.slots) > 0 || strings.Contains(n.subject, " from ") || slices.ContainsFunc(n.spans, func(s span) bool { return s.kind == date && n.valued(s) && !strings.HasPrefix(n.predicate, "was ") }) ||
			everyday && (len(n.nouns) > 0 || strings.HasPrefix(n.predicate, "have ")) && !strings.HasPrefix(n.predicate, "was ")
		return !strings.Contains(n.holder.name, " ") && (person || n.leans != nil && (pointing.MatchString(n.predicate) || h.cue > noCue))
	case strings.Contains(n.subject, " of ") && isCapital(n.subject[1:]):
		return false
	}
	particular := slices.ContainsFunc(n.spans, n.valued) || placed.MatchString(n.predicate)
	definite := strings.HasPrefix(strings.ToLower(n.subject), "the ")
	return particular && (everyday || n.leans != nil || h.ordered || definite && placed.MatchString(n.predicate)) && !strings.HasPrefix(n.predicate, "was ") || definite && (h.ordered || len(fieldsOf(n.nouns)) > 0)
}

func uncapitalized(text string) string {
	_, size := utf8.DecodeRuneInString(text)
	return strings.ToLower(text[:size]) + text[size:]
}
