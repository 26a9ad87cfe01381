package owner

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// A being is a person or a pet. The zero value is the owner.
type being struct {
	// role is a term, and phrase is how the owner speaks of the being: "my older sister Ana".
	role, name, phrase string
}

// differs reports whether two beings cannot be one.
func (b being) differs(other being) bool {
	if b.name != "" && other.name != "" {
		return !strings.EqualFold(b.name, other.name)
	}
	return b.role != other.role && !wider[b.role][other.role] && !wider[other.role][b.role] || (b.name == "") != (other.name == "") && b.role == "" && other.role == ""
}

// A reading is a statement in the first person, taken apart.
type reading struct {
	text string
	// subject is empty for a fragment. Predicate has its verb in the plain form, and no adverb.
	subject, predicate string
	// holder is whom the statement is about, and nouns are the other terms of its subject.
	holder being
	nouns  []string
	terms  []string
	spans  []span
	// slots has the values that it gives for a person's usual particulars.
	slots map[string]string
}

var isAdverb = pattern(`^` + adverbs + `$`)

func adverb(word string) bool { return isAdverb.MatchString(word + " ") }

var moreVerbs = words.NewSet(`adopt attend babysit bank bump cancel commute cycle drop graduate hire let's lend owe park pick postpone promote push raise relocate rename renew rent
	reschedule subscribe swap switch trade transfer upgrade volunteer wake avoid adore book order practise practice train water`)

func isVerb(word string) bool {
	return words.IsVerb(word) || isPast(word) || moreVerbs[plain(word)]
}

// verbAt reports whether a token can be the verb of what stands before it.
func verbAt(tokens []words.Token, i int) bool {
	t, before := tokens[i], tokens[i-1]
	if words.IsAuxiliary(t.Word) && !t.Capital || adverb(t.Word) && i+1 < len(tokens) && (isVerb(tokens[i+1].Word) || words.IsAuxiliary(tokens[i+1].Word)) {
		return true
	}
	if t.Capital || t.Owner || before.Owner || words.IsDeterminer(before.Word) || words.Links(before.Word) || t.Start == before.Start {
		return false
	}
	// "My running shoes are", "My car keys are"
	for j := i + 1; j < min(i+3, len(tokens)) && !words.IsFunction(tokens[j-1].Word); j++ {
		if word := tokens[j].Word; word == "is" || word == "are" || word == "was" && j == i+1 {
			return false
		}
	}
	someone := before.Capital || isRole(term(before.Word)) || i > 1 && isRole(term(tokens[i-2].Word))
	return isPast(t.Word) || words.EndsInS(t.Word) && (isVerb(t.Word) || someone && i+1 < len(tokens) && !isRole(term(t.Word))) ||
		isVerb(t.Word) && (words.EndsInS(before.Word) || before.Word == "children" || i > 1 && tokens[i-2].Word == "and") && i+1 < len(tokens)
}

var pronouns = words.NewSet(`i we she he they it that this there`)

// verbOf returns the index of a clause's verb, or of the adverbs before that. It is 0 for a fragment.
func verbOf(tokens []words.Token) int {
	const longestSubject = 9
	if len(tokens) > 1 && (pronouns[tokens[0].Word] && (tokens[0].Word != "this" && tokens[0].Word != "that" || verbAt(tokens, 1))) && tokens[1].Word != "and" {
		return 1
	}
	for i := 1; i < min(len(tokens), longestSubject); i++ {
		if verbAt(tokens, i) || tokens[i-1].Word == "i" {
			return i
		}
	}
	return 0
}

var tenses = rewrites(
	` as of .*`, "", `^`+adverbs, "", `^(am|is|are) `+adverbs, "be ", `^(have|has) `+adverbs+`(been) `+adverbs, "be ", `^(have|has) `+adverbs+`(\w+ed|gone|got|taken|left|put)\b`, "$2",
)

func read(text string) reading {
	r := reading{text: text, terms: termsOf(text), spans: spansOf(text), slots: map[string]string{}}
	tokens := words.Tokens(text)
	verb := verbOf(tokens)
	if verb == 0 {
		return r
	}
	r.subject, r.predicate = strings.TrimRight(text[:tokens[verb].Start], ", "), rewritten(text[tokens[verb].Start:], tenses)
	if word := firstWord(r.predicate); word != "be" {
		r.predicate = plain(word) + r.predicate[len(word):]
	}
	var rest int
	r.holder, rest = holderOf(text, tokens, verb)
	for _, t := range tokens[rest:verb] {
		if meaningful(t) && t.Word != "new" && t.Word != "current" || t.Word == "name" {
			r.nouns = append(r.nouns, term(t.Word))
		}
	}
	r.fill()
	return r
}

// holderOf returns the being that a subject is or belongs to, and where the rest of the subject starts.
func holderOf(text string, tokens []words.Token, verb int) (b being, rest int) {
	role := slices.IndexFunc(tokens[:verb], func(t words.Token) bool { return isRole(term(t.Word)) })
	if role < 0 {
		if !properAt(tokens, 0) || len(spansOf(text)) == 0 {
			return b, 0
		}
		for rest = 1; rest < verb && tokens[rest].Capital && !tokens[rest-1].Owner; {
			rest++
		}
		b.name = words.Span(text, tokens[:rest])
		b.phrase = b.name
		return b, rest
	}
	b.role, rest = term(tokens[role].Word), role+1
	for ; rest < verb && tokens[rest].Start == tokens[role].Start; rest++ {
		b.role += " " + tokens[rest].Word
	}
	for start := rest; rest < verb && !tokens[rest-1].Owner; rest++ {
		t := tokens[rest]
		unknown := rest == start && !helpers[b.role] && meaningful(t) && !strings.HasSuffix(t.Word, "ing") && !belongings[term(t.Word)] && !isRole(term(t.Word)) && len(fieldsOf([]string{term(t.Word)})) == 0
		if !t.Capital && !unknown || t.Word == "i" {
			break
		}
		b.name = words.Span(text, tokens[start:rest+1])
	}
	if rest < verb && !tokens[rest-1].Owner && meaningful(tokens[rest]) {
		return being{}, 0
	}
	b.phrase = strings.Replace(text[:tokens[rest-1].End], ",", "", 1)
	return b, rest
}

// A slot is a particular of which a person has one at a time.
type slot struct {
	name string
	// told finds its value in a predicate, and nouns name it: "my job is".
	told  *regexp.Regexp
	nouns words.Set
	// asked matches the questions about it, and wording states it.
	asked   *regexp.Regexp
	wording string
}

func oneOf(list string) string { return `(?:` + strings.Join(strings.Fields(list), "|") + `)` }

const until = `(?:,|;| (?:at|as|in|on|with|for|since|and|now|these) |$)`

var slots = []slot{
	{"home", pattern(`^(?:(?:live|be living|be based|reside|settled) (?:in|near|outside)|(?:moved|relocated|shifted|be moving)(?: back| house| again)? to|rent an? [\w -]+? in) (?:an? [\w -]+? in )?(.+?)` + until),
		terms(`home`), pattern(`\b(where|what|which)\b.*(\blive|(?:[^a]|\wa) living|\bbased|\breside)\b( now| these days| in| currently| at the moment)*$|\b(which|what) (city|town) (am|is|are)\b.* in$`), "live in %"},
	{"job", pattern(`^(?:(?:work|be working|started|got a job|joined)\b.*? as|(?:got|be|was) promoted to|became|retrained as|qualified as) (.+?)` + until +
		`|^be ((?:an? |the )?(?:[\w-]+ ){0,3}(?:` + oneOf(trades) + `|\w{3,}(?:ist|ician|grapher|keeper))s?)\b`),
		terms(`job title role profession occupation`), pattern(`^what (do|does) .* do( for (a living|work|a job))?( now| these days)?$|\b(job( title)?|profession|occupation|trade|role|work as|line of work)( now)?$`), "work as %"},
	{"employer", pattern(`^(?:(?:work|be working|started|start|be employed|teach|(?:got|have|took|started|start) a (?:new )?job)\b[^,]*?|be (?:an? )?(?:[\w-]+ ){0,3}` + oneOf(trades) + `) (?:at|for|by) (\D.*?)` + until),
		terms(`employer company`), pattern(`^(where|who|which \w+|what \w+) (do|does|am|is) .* (work|working)( for| at| now| these days)*$|\b(employer|employs)\b`), "work at %"},
	{"age", pattern(`^(?:be|turned|be turning) (\d{1,3}|` + spelled + `)(?: (?:years?|months?)(?: old)?)?(?:$|,| and | now| on | in )`),
		terms(`age`), pattern(`^how old\b|\bage\b`), "be %"},
	{"diet", pattern(`^(?:be|went|gone|became|turned|switched to|eat|follow)\b(?: \w+){0,2}? (vegan|vegetarian|veggie|pesc[ae]tarian|keto|paleo|flexitarian)\b`),
		terms(`diet`), pattern(`\bdiet(ary)?\b`), "be %"},
	{"car", pattern(`^(?:drive|be driving) (an? .+?)` + until), terms(`car`), pattern(`^what (car |kind of car )?(do|does) .* drive( now)?$|^(what|which) (is my )?car( do .* (have|own))?$`), "drive %"},
	{"origin", pattern(`^(?:be|come) from (.+?)` + until), terms(`hometown`), pattern(`^where .* from( originally)?$|\bhometown$`), "be from %"},
	{"name", pattern(`^(?:be (?:called|named)|go by) (.+?)` + until), terms(`name`), pattern(`\b(name|called|named|call me)$`), "be called %"},
}

var (
	reporting = pattern(`^report to (.+?)` + until)
	equated   = pattern(`^be (.+)`)
	aName     = regexp.MustCompile(`^be ((?:(?i:dr|mr|mrs|ms|prof)\.? \pL+|\p{Lu}[\pL'-]+)(?: \p{Lu}[\pL'-]+)*)(?:$|,| now| and | these| again)`)
	// peoples are capitalised, and are no names.
	peoples = pattern(`(ish|ese|ian|ican|french|dutch|greek|german|swiss|thai|welsh|muslim|catholic|hindu|buddhist)$`)
)

// fill finds the reading's slots.
func (r *reading) fill() {
	for _, s := range slots {
		if parts := s.told.FindStringSubmatch(r.predicate); parts != nil && (len(r.nouns) == 0 || s.name == "name") {
			r.slots[s.name] = strings.Join(parts[1:], "")
		} else if parts := equated.FindStringSubmatch(r.predicate); parts != nil && len(r.nouns) > 0 && !slices.ContainsFunc(r.nouns, func(noun string) bool { return !s.nouns[noun] }) {
			r.slots[s.name] = parts[1]
		}
	}
	if spans := spansOf("in " + r.slots["home"]); len(spans) > 0 && spans[0].kind != name {
		delete(r.slots, "home")
	}
	if parts := reporting.FindStringSubmatch(r.predicate); parts != nil && r.holder.phrase == "" {
		r.holder, r.slots["name"] = being{role: term("boss"), name: parts[1]}, parts[1]
	}
	if parts := aName.FindStringSubmatch(r.predicate); parts != nil && len(r.nouns) == 0 && r.holder.name == "" && r.subject != "it" && (r.holder.role != "" || !peoples.MatchString(parts[1])) {
		r.slots["name"] = parts[1]
	}
	if r.holder.role != "" && r.holder.name == "" && (len(r.nouns) == 0 || slices.Equal(r.nouns, []string{term("name")})) {
		r.holder.name = r.slots["name"]
	}
}

// beings returns the people and pets that the reading speaks of, its holder first.
func (r reading) beings() (all []being) {
	if b := r.holder; b.phrase != "" {
		if b.name != "" && !strings.Contains(b.phrase, b.name) {
			b.phrase += " " + b.name
		}
		all = append(all, b)
	}
	tokens := words.Tokens(r.text)
	for i, t := range tokens {
		role := term(t.Word)
		if r.subject == "" && len(tokens) == 1 || t.Start < len(r.subject) || !kin[role] && !pets[role] && !wider["dog"][role] && (!helpers[role] || i <= 0 || tokens[i-1].Word != "my") {
			continue
		}
		b := being{role: role, phrase: "my " + r.text[t.Start:t.End]}
		if next := i + 1; next < len(tokens) {
			if word := tokens[next].Word; (word == "called" || word == "named") && next+1 < len(tokens) {
				b.name = words.Span(r.text, tokens[next+1:next+2])
			} else if tokens[next].Capital && word != "i" && !t.Owner {
				b.name = words.Span(r.text, tokens[next:next+1])
			}
		}
		b.phrase = strings.TrimSpace(b.phrase + " " + b.name)
		all = append(all, b)
	}
	return all
}

var acquired = pattern(`^(?:have|got|own|bought|run|start|started|be (?:writing|reading|in|learning|building)|drive|use|take|play|adopted|rent|keep) (?:an? |my |the )((?:[\w-]+ )*?[\w-]+)(?:$|,| (?:called|named|at|on|in|with|for|from|and)\b)`)

var ownThing = pattern(`^\w+(?: \w+)? ((?:my|our) (?:[\w-]+ )??[\w-]+)(?:$|,| (?:at|on|in|with|for|from|to|and)\b)`)

// thing returns what "it" would stand for after the reading, or nothing.
func (r reading) thing() string {
	if len(r.nouns) > 0 {
		return r.subject
	}
	if parts := acquired.FindStringSubmatch(r.predicate); parts != nil && r.holder.phrase == "" {
		return "my " + parts[1]
	} else if parts := ownThing.FindStringSubmatch(r.predicate); parts != nil && len(r.beings()) == 0 {
		return parts[1]
	}
	return ""
}
