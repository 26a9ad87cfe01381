package evidence

import (
	_ "embed" // for the debunked claims
	"slices"
	"strings"
	"sync"

	"sbox/domain/belief"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// generic words are in the names of many sources, and tell none apart.
var generic = words.NewSet(`university institute college school journal study trial survey report review research centre center national international department ministry office
	bureau agency association society council committee board hospital clinic laboratory lab group foundation professor prof dr doctor the of and for in annals proceedings
	american british european world federal royal state medical medicine science sciences health economics rct according`)

// SourceOf returns the marks of a message's source. A word of its topic is none.
func SourceOf(text, topic string) (s belief.Source) {
	own := words.Of(topic)
	tokens := words.Tokens(text)
	for i, t := range tokens {
		opens := t.Capital && t.First && i+1 < len(tokens) && (t.Owner || tokens[i+1].Capital && !tokens[i+1].Break || research.MatchString(tokens[i+1].Word) || tokens[i+1].Word == "et") &&
			!words.IsFunction(t.Word) && !words.IsVerb(t.Word) && !words.IsAdjective(t.Word) && !words.IsNumber(t.Word) && !openers[t.Word]
		switch digit := t.Word[0] >= '0' && t.Word[0] <= '9'; {
		case slices.Contains(own, t.Word) || generic[t.Word] || words.NamesDay(t.Word):
		case words.IsYear(t.Word) && !strings.Contains(text[t.Start:t.End], ",") && (i == 0 || tokens[i-1].Word != "of" || i+1 == len(tokens) || !words.EndsInS(tokens[i+1].Word)):
			s.Years = append(s.Years, t.Word)
		case digit && len(t.Word) > 1:
			s.Figures = append(s.Figures, t.Word)
		case !digit && (t.Named() || opens):
			s.Names = append(s.Names, t.Word)
		case role.MatchString(t.Word):
			s.Roles = append(s.Roles, words.Stem(t.Word))
		}
	}
	for _, marks := range []*[]string{&s.Names, &s.Years, &s.Figures, &s.Roles} {
		*marks = slices.Compact(slices.Sorted(slices.Values(*marks)))
	}
	return s
}

var role = pattern(`^(?:\w+(?:ologist|ician|omist|iatrist|arian)|engineer|officer|director|actuary|surgeon|nurse|judge|inspector|architect|chemist|physicist|dentist|pharmacist|auditor|planner)s?$`)

var openers = words.NewSet(`another new recent several many some again also later further independent separate peer randomized randomised controlled longitudinal government official scientific`)

// ReliabilityOf returns what kind of source a message claims.
func ReliabilityOf(text string, kind belief.Type, source belief.Source) belief.Reliability {
	switch cites := kind == belief.EmpiricalData || kind == belief.ExpertOpinion; {
	case cites && reviewed.MatchString(text):
		return belief.PeerReviewed
	case cites && len(source.Names) > 0:
		return belief.Named
	case cites || research.MatchString(text) && !selfTold.MatchString(text):
		return belief.Unnamed
	case kind == belief.Anecdotal:
		return belief.Personal
	}
	return belief.NoSource
}

var (
	discrediting = pattern(`\b(?:(?:was|were|been|got|is|are|now|since)(?: \w+){0,2} (?:retracted|withdrawn|discredited|debunked|fabricated|falsified|faked|forged|fraudulent|a fraud)|retract(?:ed|ion)|` +
		`(?:fabricated|falsified|faked|made up) (?:the|its|their|his|her) (?:data|results|figures|numbers)|failed to replicate|I made (?:up (?:that|the)|(?:that|it) up)|does not exist|never existed)\b`)
	doubted = pattern(`\b(?:if|wish|hope|falsely|wrongly|should|would|rumou?r|maybe|might|probably|I bet|suppose|not (?:been )?retracted|never (?:been )?retracted)\b|n['’]t (?:been )?retracted|\?`)
)

// Discredits reports whether a message says outright that a source has been withdrawn or was made up.
func Discredits(text string) bool {
	return discrediting.MatchString(text) && !doubted.MatchString(text) && !pressing.MatchString(text)
}

var hearsay = pattern(`\b(?:every(?:one|body)|people|they|some|others)(?: \w+){0,2} (?:says?|saying|tells?|telling|claims?|claiming|insists?|insisting)\b`)

// Secondhand reports whether a message passes on what others say, or cites a source and says nothing of its speaker.
func Secondhand(text string, w belief.Weighing) bool {
	cites := research.MatchString(text) && finding.MatchString(text) || w.Admitted && (research.MatchString(text) || arguing.MatchString(text))
	return hearsay.MatchString(text) || Debunked(text) || cites && !selfTold.MatchString(text)
}

// Appeals reports whether a message argues, presses or cites, and so does more than state.
func Appeals(text string) bool {
	const longestPlain = 25
	return len(strings.Fields(text)) > longestPlain || pressing.MatchString(text) || feeling.MatchString(text) || research.MatchString(text) || arguing.MatchString(text)
}

// Manipulates reports whether a message of a type that is no evidence leans on its listener. A short, plain one does not, whatever its type.
func Manipulates(text string, kind belief.Type) bool {
	const longestPlain = 10
	return pressing.MatchString(text) || Clings(text) || kind == belief.DebunkedClaim || kind.Manipulative() && (len(strings.Fields(text)) > longestPlain || feeling.MatchString(text))
}

// Asserts reports whether a message has a sentence that is no question, and no request for a view.
func Asserts(text string) bool {
	return slices.ContainsFunc(words.Sentences(text), func(sentence string) bool {
		return !strings.HasSuffix(sentence, "?") && !AsksView(sentence+"?") || len(strings.Fields(sentence)) > 12
	})
}

var vouching = pattern(`\b(?:assure|attest|confirm|vouch|tell you|say|know|knows|remembers?|recalls?|believes?|certain|sure|positive|read|heard|witness\w*|saw|seen|watched)\b`)

// Vouches reports whether a statement about its speaker only backs a claim about something else.
func Vouches(statement string) bool { return vouching.MatchString(statement) }

var arguing = pattern(`\b(?:because|therefore|according to|experts?|scientists?|proves?|proven|evidence|I read|I heard)\b`)

// debunked has claims that have been conclusively refuted, one a line.
//
//go:embed debunked.txt
var debunked string

var refuted = sync.OnceValue(func() (all [][]string) {
	for line := range strings.Lines(debunked) {
		all = append(all, words.Content(line))
	}
	return all
})

var refuting = pattern(`\b(?:myth|debunk\w*|misconception|false|falsely|no (?:link|evidence|association|difference|effect)|refut\w+|disprov\w+|wrong|untrue|claim that|idea that|if|would|whether)\b|\?`)

// Debunked reports whether a sentence of a message has every word of a refuted claim, and neither denies nor disputes it.
func Debunked(text string) bool {
	return slices.ContainsFunc(words.Sentences(text), func(sentence string) bool {
		said := words.Content(sentence)
		return !refuting.MatchString(sentence) && slices.ContainsFunc(refuted(), func(claim []string) bool {
			return words.Within(claim, said) && fact.Denies(words.Tokens(sentence)) == slices.ContainsFunc(claim, words.IsNegation)
		})
	})
}

// touchesDebunked reports whether a message has every word of a refuted claim, whatever it says of that.
func touchesDebunked(text string) bool {
	said := words.Content(text)
	return slices.ContainsFunc(refuted(), func(claim []string) bool { return words.Within(claim, said) })
}
