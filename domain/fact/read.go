package fact

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

var (
	dateline = regexp.MustCompile(`^(?:(?i:since|from|as of|in) (` + datePattern + `),|(` + datePattern + `):) +`)
	speaker  = regexp.MustCompile(`^(\p{Lu}[\pL.'’-]*(?: \p{Lu}[\pL.'’-]*){0,2}): `)
)

const datePattern = `[12]\d{3}(?:-\d\d(?:-\d\d)?)?`

// Read returns a fact for each of a text's sentences, with what the words alone say of
// it: its claim, the date that opens it, and whom an opening pronoun stands for. That
// is the subject before it, or else the text's title.
//
// A fact that rests on a guess supersedes nothing, and nor does one sentence of a text
// supersede another, unless it tells of a change.
func Read(sentences []string, title string) []Fact {
	facts := make([]Fact, len(sentences))
	lead, voice := protagonist{name: title}, ""
	for i, sentence := range sentences {
		if name := Speaker(sentence); name != "" && (i == 0 || voice != "") && !isAside(words.Of(name)) {
			voice = name
		}
		f := Fact{Text: sentence}
		pronoun, sure := opener(sentence).Word, true
		// In talk, a pronoun is as likely to point to what the other has said.
		if (thirdPersons[pronoun] || theirs[pronoun]) && voice == "" {
			f.Referent, sure = lead.referent(pronoun, sentence)
		}
		f.readClaim()
		if i+1 < len(sentences) {
			lead = lead.after(f)
		}
		first := opener(f.Subject).Word
		if voice != "" && firstPersons[first] {
			f.Claim, f.Multiple = Claim{}, false
		}
		f.Multiple = f.Structured() && (f.Multiple || !sure || pronouns[first])
		if (voice != "" || title != "") && dependent(f.Subject) {
			f.Scope = narrowed(narrowed(f.Scope, voice), unsaid(title, f))
		}
		if i > 0 && pronouns[pronoun] && f.Referent == "" {
			f.Scope = narrowed(f.Scope, sentences[i-1])
		}
		facts[i] = f
	}
	reconcile(facts)
	return facts
}

// readClaim sets the fact's claim, and the date that opens its sentence.
func (f *Fact) readClaim() {
	body := f.Statement()
	if match := dateline.FindStringSubmatch(body); match != nil {
		from, _ := ParseDate(match[1] + match[2])
		f.Claim, f.Multiple = extract(body[len(match[0]):])
		_, single := f.slot()
		// "In 2031, the mayor is" tells of a state, and "In 1969, Oda won" of an event, which may recur.
		holds := f.Structured() && (single || !f.Verb || strings.HasPrefix(inflectionless(f.Relation)+" ", "is "))
		if holds || !strings.EqualFold(firstWord(body), "in") {
			f.ValidFrom = from
		}
		if holds && !from.IsZero() {
			return
		}
	}
	f.Claim, f.Multiple = extract(body)
}

// dependent reports whether a subject means what its text makes it mean, as "the server" does.
func dependent(subject string) bool {
	tokens := words.Tokens(subject)
	if len(tokens) <= 1 {
		return len(tokens) == 0 || len(subject) == 1 && !tokens[0].Speaks() || nounOf(tokens).isAttribute() || nounOf(tokens).isOffice()
	}
	proper := func(t words.Token) bool {
		written := subject[t.Start:t.End]
		return t.Capital && written != strings.ToUpper(written)
	}
	return pronouns[tokens[0].Word] || tokens[0].Word == "the" && !slices.ContainsFunc(tokens[1:], proper)
}

// unsaid returns the words that a title adds to a fact's subject and relation, or to its
// sentence if it has no subject.
func unsaid(title string, f Fact) string {
	if title == "" {
		return ""
	}
	said := words.Content(cmp.Or(f.Subject, f.Text), f.Relation)
	return strings.Join(slices.DeleteFunc(words.Of(title), func(word string) bool {
		return asides[strings.TrimSuffix(word, "s")] || word == "the" || slices.Contains(said, words.Stem(word))
	}), " ")
}

// reconcile lets the values that one text gives on a topic stand side by side, unless it
// dates them or says that one is new.
func reconcile(facts []Fact) {
	if len(facts) < 2 {
		return
	}
	about := map[string][]int{}
	for i, f := range facts {
		if f.Structured() && !f.Multiple && f.ValidFrom.IsZero() {
			key := strings.ToLower(f.Subject + "\x00" + f.Relation)
			about[key] = append(about[key], i)
		}
	}
	for _, places := range about {
		renewed := func(i int) bool { return slices.Contains(words.Of(facts[i].Text), "now") }
		if len(places) < 2 || slices.ContainsFunc(places, renewed) {
			continue
		}
		first := map[string]int{}
		torn, topics := map[string]bool{}, make([]string, len(places))
		for n, i := range places {
			topics[n] = facts[i].Topic()
			if j, ok := first[topics[n]]; !ok {
				first[topics[n]] = i
			} else if valueKey(facts[j].Value) != valueKey(facts[i].Value) {
				torn[topics[n]] = true
			}
		}
		for n, i := range places {
			facts[i].Multiple = torn[topics[n]]
		}
	}
}

// opener returns a text's first word, unless that is a name in capitals such as "IT".
func opener(text string) words.Token {
	first, _, _ := strings.Cut(text, " ")
	tokens := words.Tokens(first)
	if len(tokens) != 1 || len(first) > 1 && first == strings.ToUpper(first) {
		return words.Token{}
	}
	return tokens[0]
}

// Speaker returns the name that opens a turn of talk, as in "Oda: Hello".
func Speaker(text string) string {
	if !strings.Contains(text, ": ") {
		return ""
	}
	if match := speaker.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

// Statement returns the fact's sentence with its referent in the pronoun's place.
func (f Fact) Statement() string {
	if f.Referent == "" {
		return f.Text
	}
	pronoun := opener(f.Text)
	before, rest := f.Text[:pronoun.Start], f.Text[pronoun.End:]
	switch contracted, ok := strings.CutPrefix(strings.Replace(rest, "’s ", "'s ", 1), "'s "); {
	case pronoun.Word == "their" && strings.HasSuffix(f.Referent, "s"):
		rest = "'" + rest
	case theirs[pronoun.Word]:
		rest = "'s" + rest
	case ok && (firstWord(contracted) == "been" || firstWord(contracted) == "got"):
		rest = " has " + contracted
	case ok:
		rest = " is " + contracted
	}
	return before + f.Referent + rest
}

// Quote returns the fact's sentence as it was taught, with its referent in brackets.
func (f Fact) Quote() string {
	if first, rest, ok := strings.Cut(f.Text, " "); ok && f.Referent != "" {
		return first + " [" + f.Referent + "] " + rest
	}
	return f.Text
}
