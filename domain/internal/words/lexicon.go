package words

import (
	"strings"
	"unicode"
)

// A Set is some lower-case words.
type Set map[string]bool

// NewSet returns the words of a text as a set.
func NewSet(text string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(text) {
		set[word] = true
	}
	return set
}

// These are everyday words of English's open classes. A word that they lack is judged
// by its ending and its place.
var (
	verbs = NewSet(`absorb accept act add admire affect allow appear apply arrive ask attend attract bake become begin
		believe belong bend boil border bring build burn buy call carry catch cause chair change charge choose close coach
		collect come compose conduct connect consist contain convert cook cost cover create cross cure dance decide define
		deliver depend describe design develop die direct discover dislike dissolve divide draw drink drive earn eat edit
		emit employ end enjoy equal expire explain fall feed feel fill find finish fit flow fly follow form freeze get give
		glow go govern grow handle happen hate head hear help hold host hunt include increase invent join keep know last
		lay lead learn leave lie like listen live look love maintain make manage marry mean measure meet melt move need
		occur offer open operate orbit own paint pay perform plan play prefer prevent produce protect provide publish reach
		read receive reduce release remain report represent require rest retire ride rise rule run say see sell send serve
		ship show sing sit sleep smell speak spend split spread stand start stay stop store study suggest supply support swim take talk
		taste teach tell think travel treat turn use visit wait walk want watch wear weigh win work write`)
	irregularPasts = NewSet(`ate became began bought broke brought built came caught chose drank drew drove fed fell felt
		flew fought found froze gave got grew heard held kept knew laid led left lost made meant met paid ran rode rose said
		sang sank sat saw sent shot slept sold spent spoke stood swam taught thought threw told took went won wore wrote`)
	irregularParticiples = NewSet(`born begun broken chosen drawn driven eaten fallen flown frozen given gone grown hidden
		known read run seen set shown spoken sung sunk taken thrown worn written`)
	adjectives = NewSet(`bad big bitter bright broken busy cheap clean clear closed cold cool cosy cozy damp dark deep dirty
		dry dull early easy empty fast fine flat free fresh full good great happy hard heavy high hot huge ill kind large
		late light long loud low narrow new nice noisy old open poor quick quiet rare ready rich rough round sad safe sharp
		short sick simple slow small smooth soft sour strong sunny sweet tall thick thin tidy tiny ugly warm weak wet wide young`)
	colors     = NewSet(`beige black blue brown crimson cyan gray green grey magenta orange pink purple red scarlet teal turquoise violet white yellow`)
	shades     = NewSet(`bright dark deep light pale`)
	numerals   = NewSet(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen half`)
	determiner = NewSet(`a an the my your his her its our their this that these those each every`)
	particles  = NewSet(`above across after against along among around before behind below beside between beyond down during
		inside near off out outside over per since through under until up upon via within`)
	fillers = NewSet(`actually also currently indeed just now nowadays really still`)
)

// IsVerb reports whether a lower-case word is a form of an everyday verb.
func IsVerb(word string) bool {
	if verbs[word] || irregularPasts[word] || irregularParticiples[word] {
		return true
	}
	for _, rule := range [][2]string{{"s", ""}, {"es", ""}, {"ies", "y"}, {"d", ""}, {"ed", ""}, {"ied", "y"}} {
		if stem, ok := strings.CutSuffix(word, rule[0]); ok && verbs[stem+rule[1]] {
			return true
		}
	}
	return false
}

// IsPast reports whether a lower-case word looks like a past tense or a past participle.
func IsPast(word string) bool {
	regular := len(word) > len("red") && strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed")
	return regular && !numerals[word] || irregularPasts[word] || irregularParticiples[word]
}

// EndsInS reports whether a lower-case word looks like a plural, or a verb after "it".
func EndsInS(word string) bool {
	return len(word) > len("gas") && strings.HasSuffix(word, "s") && !hasSuffix(word, "ss", "us", "is", "ics")
}

// IsAdjective reports whether a lower-case word is known or looks to be an adjective.
func IsAdjective(word string) bool {
	return adjectives[word] || colors[word] || len(word) > len("table") && hasSuffix(word, "ous", "ful", "less", "ive", "able", "ible")
}

// IsColor reports whether lower-case words name a color, as "dark red" does.
func IsColor(phrase []string) bool {
	return len(phrase) == 1 && colors[phrase[0]] || len(phrase) == 2 && (shades[phrase[0]] || colors[phrase[0]]) && colors[phrase[1]]
}

// IsNumber reports whether a lower-case word is a number, in digits or spelled out.
func IsNumber(word string) bool {
	return numerals[word] || strings.IndexFunc(strings.TrimPrefix(word, "-"), unicode.IsDigit) == 0
}

// IsDeterminer reports whether a lower-case word opens a noun phrase.
func IsDeterminer(word string) bool { return determiner[word] }

// Links reports whether a lower-case word is any preposition or particle.
func Links(word string) bool { return IsPreposition(word) || particles[word] }

// IsFiller reports whether a lower-case word leaves a statement's claim as it is.
func IsFiller(word string) bool { return fillers[word] }

func hasSuffix(word string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if strings.HasSuffix(word, suffix) {
			return true
		}
	}
	return false
}
