package owner

import (
	"cmp"
	"slices"
	"strings"

	"sbox/domain/internal/logistic"
	"sbox/domain/internal/words"
)

// The signs by which news is taken to replace a fact.
const (
	_ = iota // always 1
	// corrects is 1 if the message says that something was wrong, uncued if it tells of no change, and cued if the clause itself does.
	corrects
	uncued
	cued
	// namesOld is 1 if the message says that something of the fact is over, and mentionsOld if another of its clauses has the fact's value.
	namesOld
	mentionsOld
	// inCommon counts the words that the clause shares with the fact, besideInCommon those of other clauses, and novel those that it does not share.
	inCommon
	besideInCommon
	novel
	// subjectMet is the share of the fact's subject that the message has, and subjectApart 1 if each subject has a word that the other lacks.
	subjectMet
	subjectApart
	sameField
	sameVerb
	// sameKind is 1 if the clause has another value of a kind that the fact has, sameName if that is a name, and sameUnit if the same word follows.
	sameKind
	sameName
	sameUnit
	// newKind is 1 if it has a value of a kind that the fact lacks, and valueless if it has none while the fact has.
	newKind
	valueless
	// givesOther is 1 if the two give different particulars, such as a home and a job.
	givesOther
	sameBeing
	otherBeing
	isVague
	// unrelated is 1 if nothing but a kind of value links the two, bygone if the fact is of the past, and gained if the clause only tells of something new.
	unrelated
	bygone
	gained
	// bare is 1 if the clause has nothing but a value and words of the fact's.
	bare
	// recent is 1 for the last fact, and less for each before it.
	recent
	// clauseAlike and messageAlike are cosines with the fact.
	clauseAlike
	messageAlike
	rivalSigns
)

// rivalry has the signs, or their weights.
type rivalry [rivalSigns]float64

var adding = pattern(`\b(?:also|too|as well|another|second|additionally|on top of)\b`)

// A setting is what the rest of a message says of one of its clauses.
type setting struct {
	// over has the terms that it says are no more, and beside those of its other clauses.
	over, beside []string
}

// rival returns the fact that news replaces, if any, and the chance that it does. A fact from another conversation
// needs better odds, and a cue. News leans on the likeliest fact that it does not replace.
func (h *hearing) rival(n *news, in setting) (best *record, chance float64) {
	const inTalk, outside = 0.3, 0.7
	if adding.MatchString(n.written.text) && n.former == "" {
		return nil, 0
	}
	doubt := 0.05
	for _, r := range h.records[:h.told] {
		p := 0.0
		if h.plainly(n, r) {
			p = 1 + count(r.slots["name"] != "" && n.slots["name"] != "")
		} else if s, open := h.weigh(n, r, in); open {
			weights := replacesByWords
			if h.Likeness != nil {
				weights = replacesWithEmbeddings
			}
			if p = logistic.Chance(weights[:], s[:]); h.observe != nil {
				h.observe(n, r, s)
			}
		}
		if p >= chance && (p >= outside || r.age >= 0 && p >= inTalk) {
			best, chance = r, p
		} else if p > doubt && h.cue > noCue {
			n.leans, doubt = r, p
		}
	}
	return best, chance
}

// renames reports whether news gives another name to the being that a record is about.
func (h *hearing) renames(n *news, r *record) bool {
	sole := helpers[r.holder.role] || soleKin[r.holder.role]
	return n.slots["name"] != "" && r.holder.role != "" && r.holder.role == n.holder.role && r.holder.name != "" && sameModifiers(n.holder, r.holder) &&
		(h.cue == correction || r.slots["name"] != "" && (sole || h.cue == change && !pets[r.holder.role] || h.cue == change && len(n.written.beings()) == 0 || renaming.MatchString(h.text) && !newcomer.MatchString(h.text)))
}

var (
	whereabouts = pattern(`^be (?:in|under|on|at|behind|inside|by) (?:the|my|an?) `)
	putting     = pattern(`^(?:put|moved|took|keep)\b.* (?:to|in|into|under|on|behind) (?:the|my|an?) `)
	switching   = pattern(`\b(?:switch(?:ed|ing)?|chang(?:e|ed|ing)|swapped|replaced|instead|upgraded|these days|nowadays|gone|moved|transferred|promoted)\b`)
	// renaming gives a pet another name, unless it is another pet.
	renaming = pattern(`\bnow (?:called|named)\b|\b(?:called|named) \pL+ now\b`)
	newcomer = pattern(`\b(?:new|other|got|have)\b`)
	oneMore  = pattern(`\ban? new\b|\bfirst\b`)
	born     = pattern(`\b(?:born|grew up|graduated)\b`)
	// getting is the coming of one more thing, which ends no other.
	getting = pattern(`^(?:got|bought|adopted|found|made|joined|started|ordered|picked up|signed|took up|planted|booked)\b`)
)

// plainly reports whether news gives another value for the very thing that a record does.
func (h *hearing) plainly(n *news, r *record) bool {
	switch {
	case h.renames(n, r), n.cued && len(r.nouns) > 0 && r.holder.phrase == "" && words.Within(r.nouns, n.terms) && whereabouts.MatchString(r.predicate) && putting.MatchString(n.predicate):
		return true
	case n.holder.differs(r.holder) || !sameModifiers(n.holder, r.holder) || n.subject == "" || impersonal.MatchString(n.subject) || ended(r.text):
		return false
	}
	sameNouns := words.Within(n.nouns, r.nouns) && words.Within(r.nouns, n.nouns)
	for slot := range n.slots {
		gives := r.slots[slot] != "" || slices.Contains(r.tags, slot) && len(r.slots) == 0 && len(r.fact.Corrects) > 0
		if gives && (sameNouns || slot != "name" && (len(n.nouns) == 0 || len(r.nouns) == 0)) && (slot != "name" || n.holder.role == "") {
			return true
		}
	}
	kind, named, _ := n.rivalValues(r)
	if len(n.nouns) > 0 && sameNouns && firstWord(n.predicate) == firstWord(r.predicate) && linkOf(n.predicate) == linkOf(r.predicate) && (kind || named || singular(n.nouns)) {
		return true
	}
	now, was := n.plainTerms(typed), r.plainTerms(typed)
	return kind && len(now) > 0 && words.Within(now, was) && words.Within(was, now) && !isPast(firstWord(n.predicate))
}

// rivalValues reports whether news has another value of a kind that a record has, another name, and another amount in the same unit.
func (n *news) rivalValues(r *record) (kind, named, unit bool) {
	for _, s := range n.spans {
		for _, old := range r.spans {
			if (n.valued(s) || n.holder.role == "") && r.valued(old) && s.rivals(old) && !strings.Contains(strings.ToLower(r.text), strings.ToLower(s.of(n.text))) {
				kind, named = kind || typed(s), named || !typed(s)
				unit = unit || s.numeric() && s.unit(n.text) != "" && s.unit(n.text) == old.unit(r.text)
			}
		}
	}
	return kind, named, unit
}

// weigh returns the signs that news replaces a record, and false if it cannot.
func (h *hearing) weigh(n *news, r *record, in setting) (s rivalry, open bool) {
	about, own := slices.Concat(r.terms, tagTerms(r.tags), slotNames(r.reading)), n.plainTerms(typed)
	if n.vague && n.holder.role == "" {
		own = n.written.plainTerms(typed)
	}
	kind, named, unit := n.rivalValues(r)
	mentioned := r.holder.phrase != "" && shared(termsOf(cmp.Or(r.holder.name, r.holder.role)), slices.Concat(n.terms, in.beside, in.over)) > 0
	same := !n.holder.differs(r.holder) && sameModifiers(n.holder, r.holder)
	family := func(b being) bool { return kin[firstWord(b.role)] || pets[b.role] }
	elliptic := r.age >= 0 && (kind || named) && (n.vague || shared(own, about) > 0)
	if h.cue == noCue && !elliptic || !same && !mentioned && family(n.holder) && (family(r.holder) || shared(termsOf(n.holder.phrase), about) == 0) || ended(r.text) && len(in.over) == 0 && !named {
		return s, false
	}
	common := shared(own, about)
	s = rivalry{
		0: 1, uncued: count(h.cue == noCue), corrects: count(h.cue == correction), cued: count(n.cued), namesOld: min(1, shared(in.over, r.terms)), mentionsOld: min(1, shared(in.beside, r.values())),
		inCommon: min(2, common), besideInCommon: min(2, shared(in.beside, about)), novel: min(4, float64(len(own))-common) / 2,
		subjectApart: count(len(n.nouns) > 0 && len(r.nouns) > 0 && !n.vague && shared(n.nouns, about) < float64(len(n.nouns)) && shared(r.nouns, n.terms) < float64(len(r.nouns))),
		sameField:    count(slices.ContainsFunc(fieldsOf(own), func(name string) bool { return !loose[name] && slices.Contains(fieldsOf(about), name) })),
		sameVerb:     count(n.predicate != "" && firstWord(n.predicate) == firstWord(r.predicate) && linkOf(n.predicate) == linkOf(r.predicate)),
		sameKind:     count(kind), sameName: count(named), sameUnit: count(unit),
		newKind: count(!kind && slices.ContainsFunc(n.spans, typed)), valueless: count(len(n.spans) == 0 && slices.ContainsFunc(r.spans, r.valued)),
		givesOther: count(len(n.slots) > 0 && len(r.slots) > 0 && !slices.ContainsFunc(slotNames(n.reading), func(slot string) bool { return r.slots[slot] != "" })),
		sameBeing:  count((same || mentioned) && r.holder.role != ""), otherBeing: count(!same && !mentioned && r.holder.role != ""), isVague: count(n.vague),
	}
	rest := slices.DeleteFunc(n.written.plainTerms(func(span) bool { return true }), func(t string) bool { return shared([]string{t}, r.terms) > 0 })
	s[bare] = count(len(rest) == 0 && (kind || named))
	s[unrelated] = count(s[namesOld]+s[mentionsOld]+s[inCommon]+s[besideInCommon]+s[sameField]+s[bare] == 0)
	s[bygone] = count((isPast(firstWord(r.predicate)) || strings.HasPrefix(r.predicate, "was ")) && len(r.slots) == 0 && len(r.fact.Corrects) == 0 && h.cue != correction)
	s[gained] = count(getting.MatchString(n.predicate) && s[namesOld]+s[mentionsOld] == 0 && h.cue != correction)
	// To replace a true fact is worse than to keep an old one, so some signs are rules.
	pointed := s[namesOld]+s[mentionsOld]+s[bare] > 0
	linked := s[inCommon]+s[besideInCommon] > 0 || n.cued && kind || (kind || named) && impersonal.MatchString(n.written.text) || s[sameField]+s[sameVerb] > 0 && (h.cue == correction || switching.MatchString(h.text))
	another := s[gained] > 0 && (!kind || oneMore.MatchString(n.written.text)) && !switching.MatchString(h.text)
	if n.slots["age"] != "" && r.slots["age"] == "" && r.holder.phrase == "" || n.subject == "" && h.cue == noCue && !kind ||
		!pointed && (!linked || another || s[bygone] > 0 && s[sameVerb] == 0 && !kind || born.MatchString(r.text) && h.cue != correction) ||
		family(r.holder) && !same && !mentioned && (n.written.subject == "I" && !n.vague || !pointed && h.cue == noCue) {
		return s, false
	}
	if len(r.nouns) > 0 {
		s[subjectMet] = shared(r.nouns, slices.Concat(n.written.terms, in.beside)) / float64(len(r.nouns))
	}
	if r.age >= 0 {
		s[recent] = 1 / float64(1+r.age)
	} else if s[namesOld]+s[inCommon]+s[sameField] == 0 {
		return s, false
	}
	if h.Likeness != nil {
		s[clauseAlike], s[messageAlike] = h.Likeness(n.written.text, r.text), h.Likeness(h.text, r.text)
	}
	return s, true
}

// sameModifiers reports whether nothing tells two beings of one role apart, as "older" and "younger" do.
func sameModifiers(a, b being) bool {
	of := func(x being) []string {
		return slices.DeleteFunc(termsOf(strings.Replace(x.phrase, x.name, "", 1)), func(t string) bool { return t == "new" || isRole(t) })
	}
	return a.name != "" && strings.EqualFold(a.name, b.name) || len(of(a)) == 0 && (len(of(b)) == 0 || a.name == "") || words.Within(of(a), of(b)) && len(of(a)) > 0
}

var singulars = terms(`favorite address number password email size type color code pin name title key order team plan goal`)

func singular(nouns []string) bool {
	return slices.ContainsFunc(nouns, func(noun string) bool { return singulars[noun] })
}

// linkOf tells "is with Aviva" from "is a Volvo".
func linkOf(predicate string) string {
	all := append(words.Of(predicate), "", "")
	if all[1] == "with" || all[1] == "from" || all[1] == "called" || all[1] == "due" {
		return all[1]
	}
	return ""
}
