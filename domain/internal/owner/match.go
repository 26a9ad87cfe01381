package owner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/fact"
	"sbox/domain/internal/logistic"
	"sbox/domain/internal/words"
)

// The signs by which a fact is taken to answer a question.
const (
	bias = iota
	// wordsMet is the share of the question's words that the fact meets, and weakest how well it meets the one that it meets least.
	wordsMet
	weakest
	// unmet counts the words that it does not meet by rule, and wordless is 1 if there are none to meet.
	unmet
	wordless
	categoryMet
	sameSlot
	otherSlot
	offered
	// holderMet is 1 if the question names a being and the fact is about it, and otherHolder if the fact is about one that it does not name.
	holderMet
	otherHolder
	// namesMet is 1 if the fact has the question's names, and nounsUnasked the share of its subject that the question lacks.
	namesMet
	nounsUnasked
	// contrast is 1 if the fact has another word where the question has one that it lacks: "eye test" for "blood test".
	contrast
	over
	// ownedMet is how well it meets the thing that the question calls the owner's, or counts, and nowhere counts the words that no fact meets.
	ownedMet
	nowhere
	// nearby counts the words that only a fact told just before or after it meets.
	nearby
	// absent counts the unmet words that the lexicon has, and categoryAbsent is 1 if the category is one.
	absent
	categoryAbsent
	// outdone is 1 if a later fact tells of a change, and meets the question's words as well.
	outdone
	// sortMet is 1 if it has a value of the very sort that is asked for, and -1 if it lacks one: a colour, a clock time, a price.
	sortMet
	// namedMet is 1 if a being's name is asked for and it gives that, and -1 if it does not.
	namedMet
	alike
	reranked
	signCount
)

// Signs are a fact's, for a question.
type Signs [signCount]float64

// Weights turn signs into the odds that a fact answers.
type Weights Signs

func (w Weights) chance(s Signs) float64 { return logistic.Chance(w[:], s[:]) }

// A Candidate is a fact that no rule keeps from answering a question.
type Candidate struct {
	Fact fact.Fact
	// Text is the fact as a model should compare it with [Question.Said].
	Text  string
	Signs Signs
	// Fit is the estimate that it answers.
	Fit float64
	*record
	// missing are the question's words that it does not meet by rule.
	missing []string
}

// Said returns the question in the first person.
func (q Question) Said() string {
	return strings.Replace(q.text, " for a living", " as a job", 1) + "?"
}

// Candidates returns at most so many of some facts, those with the most of the question's words first.
func (q Question) Candidates(facts []fact.Fact, most int) (candidates []Candidate) {
	records := make([]*record, len(facts))
	var beings []being
	for i, f := range facts {
		records[i] = recordOf(f)
		beings = append(beings, records[i].beings()...)
	}
	for _, r := range records {
		c := Candidate{Fact: r.fact, Text: sentence(r.text), record: r}
		if len(r.tags) > 0 {
			c.Text += " (" + strings.Join(r.tags, ", ") + ")"
		}
		if q.admits(&c, beings) {
			q.weigh(&c, nil)
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b Candidate) int {
		return cmp.Or(cmp.Compare(byWords.chance(b.Signs), byWords.chance(a.Signs)), fact.ByOrder(b.Fact, a.Fact))
	})
	return candidates[:min(len(candidates), most)]
}

// admits reports whether a fact speaks of everyone that the question does, by role or by name.
func (q Question) admits(c *Candidate, beings []being) bool {
	told := slices.Concat(c.terms, tagTerms(c.tags))
	for _, b := range beings {
		// The fact may name only one of what is known to be the same being's role and name.
		if b.role != "" && b.name != "" && shared(termsOf(b.name), c.terms) > 0 && (c.holder.role == "" || c.holder.role == b.role) {
			told = append(told, b.role)
		} else if b.name != "" && b.role == c.holder.role && c.holder.name == "" && b.role != "" {
			told = append(told, termsOf(b.name)...)
		}
	}
	// "My dentist" is not answered by "my doctor", however alike the two are.
	if len(q.owned) == 1 && helpers[term(q.owned[0])] && helpers[c.holder.role] && shared(termsOf(q.owned[0]), told) == 0 {
		return false
	}
	inLaw := strings.Contains(q.text, "in-law") || strings.Contains(q.text, "ex-")
	if c.holder.role != "" && len(q.roles) > 0 && inLaw != (strings.Contains(c.holder.phrase, "in-law") || strings.Contains(c.holder.phrase, "ex-")) {
		return false
	}
	named := shared(q.names, told)
	if shared(q.roles, told) < float64(len(q.roles)) && (named == 0 || len(q.roles) > 1) && !(len(q.roles) == 1 && c.holder.role == "" && (c.holder.name != "" && q.wants != someName && wider[term("child")][q.roles[0]] || q.roles[0] == term("child") && c.holder.name != "" ||
		wider[q.roles[0]] != nil && pets[q.roles[0]] && !slices.ContainsFunc(beings, func(b being) bool { return b.role != "" }) && naming.MatchString(c.text))) ||
		named == 0 && len(q.names) > 0 && (!q.Personal() || c.holder.name != "") {
		return false
	}
	holder := termsOf(c.holder.phrase + " " + c.holder.name)
	asked := slices.Concat(q.roles, q.names, termsOf(strings.Join(q.words, " ")))
	c.Signs[holderMet] = count(c.holder.phrase != "" && shared(asked, holder) > 0)
	c.Signs[otherHolder] = count((kin[firstWord(c.holder.role)] || pets[c.holder.role]) && shared(asked, holder) == 0 && (q.wants != aPerson || q.slot != ""))
	c.Signs[namesMet] = count(len(q.names) > 0 && named == float64(len(q.names))) - count(named < float64(len(q.names)))
	if c.Signs[otherHolder] > 0 && kin[firstWord(c.holder.role)] && q.category == "" && !firstWords.MatchString(c.predicate) && (len(q.owned) > 0 || q.slot != "") {
		return false
	}
	return firstWords.MatchString(q.text) || len(q.roles)+len(q.names) > 0 || shared(asked, told) > 0
}

// Words returns those whose likeness [Question.Choose] asks for.
func (q Question) Words(candidates []Candidate) []string {
	all := slices.Clone(q.words)
	for _, c := range candidates {
		all = append(all, c.spoken()...)
	}
	return all
}

func (r *record) spoken() []string { return append(keywords(r.text), r.tags...) }

// weigh sets the signs that go by words. Likeness may be nil.
func (q Question) weigh(c *Candidate, likeness func(a, b string) float64) {
	s := &c.Signs
	told := slices.Concat(termsOf(rewritten(c.text, idioms)), c.terms, tagTerms(c.tags))
	s[wordsMet], s[weakest], s[unmet], s[categoryMet], s[ownedMet], s[absent] = 0, 1, 0, 0, 1, 0
	var weights float64
	var missing []string
	for _, word := range q.words {
		met := 0.0
		switch t := term(word); {
		case shared([]string{t}, told) > 0:
			met = 1
		case slices.ContainsFunc(told, func(other string) bool { return akin(t, other) }):
			met = 0.9
		case likeness != nil:
			for _, other := range c.spoken() {
				met = max(met, min(0.8, 1.6*(likeness(word, other)-0.25)))
			}
		}
		if slices.Contains(q.owned, word) && !slight[term(word)] {
			s[ownedMet] = min(s[ownedMet], met)
		}
		if lacks := count(met < 0.9 && familiar(term(word)) && !slight[term(word)]); strings.Contains(q.category, word) {
			s[categoryAbsent] = lacks
		} else {
			s[absent] += lacks
		}
		weight := 1.0
		if category := slices.Contains(strings.Fields(q.category), word); category || slight[term(word)] {
			weight, s[categoryMet] = 0.3, s[categoryMet]+count(category && !slight[term(word)])*(met-0.5)
		} else if s[weakest] = min(s[weakest], met); met < 0.9 {
			s[unmet], missing = s[unmet]+1, append(missing, word)
		}
		s[wordsMet], weights = s[wordsMet]+weight*met, weights+weight
	}
	s[bias], s[wordless] = 1, count(weights < 1)
	if weights > 0 {
		s[wordsMet] /= weights
	}
	gives := c.slots[q.slot] != "" || q.slot != "" && q.slot != "name" && slices.Contains(c.tags, q.slot) && len(c.slots) == 0 && (len(c.Fact.Corrects) > 0 || calling.MatchString(c.predicate)) || q.slot == "name" && c.holder.name != "" && s[holderMet] > 0 && len(q.words) == 0
	s[sameSlot], s[otherSlot] = count(gives), count(q.slot != "" && q.slot != "name" && !gives)
	asked := slices.Concat(q.roles, q.names, q.except, termsOf(q.text))
	if s[nounsUnasked] = 0; len(c.nouns) > 0 {
		s[nounsUnasked] = 1 - shared(c.nouns, asked)/float64(len(c.nouns))
	}
	s[offered], s[over] = q.offer(c.record, asked), count(ended(c.text) && !q.past && q.wants != aTruth)
	for _, sort := range sorts {
		if sort.asked.MatchString(q.text) {
			s[sortMet] = 2*count(slices.ContainsFunc(c.spans, func(value span) bool { return slices.Contains(sort.kinds, value.kind) }) || sort.kinds == nil && c.slots["age"] != "") - 1
		}
	}
	if q.wants == someName && len(q.roles) > 0 && len(q.words) == 0 {
		s[namedMet] = 2*count(slices.ContainsFunc(c.beings(), func(b being) bool { return b.name != "" && shared(q.roles[len(q.roles)-1:], []string{b.role}) > 0 })) - 1
	}
	s[contrast], c.missing = count(q.contrasts(c.record, missing, asked)), missing
}

var sorts = []struct {
	asked *regexp.Regexp
	kinds []kind
}{
	{pattern(`\bcolou?r\b`), []kind{color}},
	{pattern(`^what time\b`), []kind{clock, quantity}},
	{pattern(`^(?:what|which) (?:day|date)\b|\b(?:birthday|anniversary)$`), []kind{date, ordinal}},
	{pattern(`^(?:what|which) year\b`), []kind{year, date}},
	{pattern(`\b(?:cost|price|salary|earn)\b|^how much .*\b(?:pay|spend|rent|owe)\b`), []kind{money, quantity}},
	{pattern(`^how old\b`), nil},
	{pattern(`\b(?:number|code|pin|password|postcode)$`), []kind{code, quantity, year, name}},
}

// contrasts reports whether a word that is missing stands next to one that the fact has beside another.
func (q Question) contrasts(r *record, missing, asked []string) bool {
	ours, theirs := words.Tokens(q.text), words.Tokens(r.text)
	for i, t := range ours {
		for _, side := range []int{1, -1} {
			if !slices.Contains(missing, t.Word) || i+side < 0 || i+side >= len(ours) || !meaningful(ours[i+side]) {
				continue
			}
			for j, other := range theirs {
				if k := j - side; term(other.Word) == term(ours[i+side].Word) && k >= 0 && k < len(theirs) && meaningful(theirs[k]) && !slices.Contains(asked, term(theirs[k].Word)) && !isVerb(theirs[k].Word) {
					return true
				}
			}
		}
	}
	return false
}

var (
	placed = pattern(`\b(?:in|at|to|from|on|near|under|behind|inside|by|outside|with) (?:the |an? |my )?\pL`)
	timely = pattern(`\b(?:morning|evening|night|afternoon|weekend|daily|every|spring|summer|autumn|fall|winter|christmas|easter|weekdays?|` + months + `)s?\b`)
	naming = pattern(`\b(?:called|named|name)\b`)
)

// offer is 1 if a record adds the kind of thing that is asked for, -1 if it plainly does not, and otherwise 0.
func (q Question) offer(r *record, asked []string) float64 {
	has := func(test func(span) bool) bool {
		return slices.ContainsFunc(r.spans, func(s span) bool { return test(s) && !words.Within(termsOf(s.of(r.text)), asked) })
	}
	named := has(func(s span) bool { return s.kind == name })
	if spare := slices.DeleteFunc(slices.Clone(r.terms), func(t string) bool {
		return slices.ContainsFunc(asked, func(a string) bool { return a == t || len(q.except) > 0 && akin(a, t) })
	}); len(spare) == 0 && q.wants != aTruth {
		return -1
	}
	var sure, may bool
	switch q.wants {
	case aTime:
		sure, may = has(func(s span) bool { return s.kind == date || s.kind == clock || s.kind == year }), has(span.numeric) || timely.MatchString(r.text)
	case aNumber:
		sure, may = has(span.numeric), timely.MatchString(r.text) || strings.Contains(q.text, "size") || strings.Contains(r.text, " one ")
	case aPlace:
		sure, may = named && placed.MatchString(r.text), named || placed.MatchString(r.text) && !has(func(s span) bool { return s.kind == date }) || placed.MatchString(r.text) && len(r.terms) > 4
	case aPerson, someName:
		sure, may = named || naming.MatchString(r.text), !isCapital(r.text[1:]) || len(r.beings()) > 0 && q.wants == aPerson
	default:
		return 0
	}
	return count(sure) - count(!sure && !may)
}

// Choose returns the facts that answer, the best first, and sets each candidate's fit. Likeness gives the cosine
// of [Question.Said] and a candidate's text, or of two [Question.Words], and relevance has a reranker's score for each
// candidate. Either may be nil.
func (q Question) Choose(candidates []Candidate, likeness func(a, b string) float64, relevance []float64) (answers []fact.Fact) {
	const threshold, scoreScale, particularOdds = 0.5, 5, 20
	weights := byWords
	for i := range candidates {
		c := &candidates[i]
		q.weigh(c, likeness)
		if c.survey(candidates); likeness != nil {
			weights, c.Signs[alike] = withEmbeddings, likeness(q.Said(), c.Text)
		}
		if relevance != nil {
			weights, c.Signs[reranked] = withReranker, relevance[i]/scoreScale
		}
		// A request for advice, or a question with no "I" in it, is answered only by a fact that has all of its words.
		if c.Fit = weights.chance(c.Signs); !q.Personal() && len(q.roles)+len(q.names) == 0 && c.Signs[unmet] > 0 && c.Signs[wordsMet] < 0.7 || c.Signs[over] > 0 || q.earlier && !q.recalls(*c) || c.Signs[absent] > 0 && c.Signs[ownedMet] < 0.3 ||
			q.advice && (q.wants == aTruth || c.Signs[unmet] > 0 || c.Signs[wordsMet] < 0.75) {
			c.Fit = 0
		} else if c.Signs[sameSlot] > 0 && c.Signs[unmet]+c.Signs[otherHolder]+c.Signs[over] == 0 && c.Signs[nounsUnasked] < 1 {
			c.Fit = 1 - (1-c.Fit)/particularOdds
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	best := slices.MaxFunc(candidates, func(a, b Candidate) int { return cmp.Or(cmp.Compare(a.Fit, b.Fit), fact.ByOrder(a.Fact, b.Fact)) })
	if best.Fit < threshold {
		return nil
	}
	// Of two that vie, one that tells of a change comes after the other, and stands alone.
	if i := slices.IndexFunc(candidates, func(c Candidate) bool {
		return c.changed && c.Fact.Order > best.Fact.Order && c.Fit >= threshold && c.vies(best)
	}); i >= 0 {
		best = candidates[i]
	}
	answers = []fact.Fact{best.Fact}
	for _, c := range candidates {
		if c.record != best.record && c.Fit >= threshold && (c.joins(best) || len(answers) == 1 && c.vies(best)) {
			answers = append(answers, c.Fact)
		}
	}
	return answers
}

// recalls reports whether a fact tells what held earlier of the thing asked, and not what holds now or has come to hold.
func (q Question) recalls(c Candidate) bool {
	verb := firstWord(c.predicate)
	past := ended(c.text) || formerly.MatchString(c.text) || isPast(verb) && !changeTerms[term(verb)] && !getting.MatchString(verb)
	return past && (slices.Contains(c.tags, q.slot) || c.Signs[wordsMet] >= 0.75 || q.slot == "" && c.Signs[wordsMet] > 0)
}

// vies reports whether a fact is so nearly as likely as the best one that both should be read.
func (c Candidate) vies(best Candidate) bool {
	const odds = 2
	return 1-c.Fit < odds*(1-best.Fit) && (!best.changed || c.Fact.Order >= best.Fact.Order) && c.Signs[over]+c.Signs[otherHolder] == 0 && c.Signs[contrast] <= best.Signs[contrast] &&
		!(c.Fact.Order < best.Fact.Order && c.holder == best.holder && c.Signs[offered] > 0 && best.Signs[offered] > 0)
}

// joins reports whether a fact gives a further value beside the best one: it has the question's words as
// well as that does, and says the same kind of thing.
func (c Candidate) joins(best Candidate) bool {
	for _, sign := range []int{wordsMet, holderMet, namesMet, sameSlot, offered} {
		if c.Signs[sign] < best.Signs[sign]-0.05 {
			return false
		}
	}
	parallel := firstWord(c.predicate) == firstWord(best.predicate) && slices.Equal(c.nouns, best.nouns) && (c.holder.role == best.holder.role || c.Signs[holderMet] > 0)
	return parallel && c.Signs[over] == 0 && c.Signs[otherHolder] <= best.Signs[otherHolder] && (c.Signs[wordless] == 0 || c.holder.name != best.holder.name)
}

// survey sets the signs that go by what the other facts have of the words that this one lacks.
func (c *Candidate) survey(all []Candidate) {
	const near = 2
	c.Signs[nowhere], c.Signs[nearby] = 0, 0
	c.Signs[outdone] = count(slices.ContainsFunc(all, func(later Candidate) bool {
		return later.changed && later.Fact.Order > c.Fact.Order && len(later.missing) <= len(c.missing) && later.Signs[offered] >= c.Signs[offered] && later.Signs[holderMet] >= c.Signs[holderMet] && !ended(later.text)
	}))
	for _, word := range c.missing {
		has := func(other Candidate) bool { return !slices.Contains(other.missing, word) }
		c.Signs[nowhere] += count(!slices.ContainsFunc(all, has))
		c.Signs[nearby] += count(slices.ContainsFunc(all, func(other Candidate) bool {
			return has(other) && other.Fact.Order < c.Fact.Order && c.Fact.Order-other.Fact.Order <= near
		}))
	}
}
