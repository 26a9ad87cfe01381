package owner

import (
	"regexp"
	"strings"
	"unicode"
)

type rewrite struct {
	from *regexp.Regexp
	to   string
}

// rewrites returns one for each expression and the text after it.
func rewrites(pairs ...string) (all []rewrite) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, rewrite{pattern(pairs[i]), pairs[i+1]})
	}
	return all
}

func rewritten(text string, all []rewrite) string {
	for _, r := range all {
		text = r.from.ReplaceAllString(text, r.to)
	}
	return text
}

var spellings = rewrites(
	`[’‘]`, "'", `[“”]`, `"`,
	`(^|[\s,(])i( |,|')`, "${1}I$2",
	`(^|\s)I'?m\b`, "${1}I am", `(^|\s)I'?ve\b`, "${1}I have", `\b(I|there)'ll\b`, "$1 will", `\b(I|we|she|he|they|it)'d\b`, "$1 would",
	`\b(we|they|you)'re\b`, "$1 are", `\btheyre\b`, "they are", `\b(we|they)'ve\b`, "$1 have", `\bweve\b`, "we have", `\b(we|she|he|they|it)'ll\b`, "$1 will",
	`\bcan'?t\b|\bcannot\b`, "can not", `\b(?:won't|shan't)\b`, "will not", `\b(do|does|did|is|are|was|were|have|has|had|would|could|should)n'?t\b`, "$1 not",
	`\b(she|he|it|that|who|what|where|when|[a-z]+)'s (been|got|gone|moved|changed|switched|started|turned|had|put|transferred|taken|given|left|decided|dropped|joined|bought|outgrown|grown|done|made|said|lost)\b`, "$1 has $2",
	`\b(she|he|that|what|where|who|how|there|when)'?s\b`, "$1 is", `\bit's\b`, "it is",
	`\bits (a|an|the|on|in|at|now|actually|not|called|been|\d)`, "it is $1",
	`\b([a-z]+)'s (called|named|a|an|the|being|no|now|not|actually|also|due|allergic|turning|coming|getting|going|driving|doing|taking|very|only|moving|really|still|too)\b`, "$1 is $2",
	`((?:^|[.,!] )(?:(?:my|our|the) (?:[a-z]+ )?)?[a-z]+)'s ((?:on|in|at|from|under|with) |(?:\d+|[a-z]+)[.!]*$)`, "$1 is $2",
	`\b(name|birthday|address|number|password|email|code|rent)'s\b`, "$1 is",
	`\b(have|has) got (a|an|one|two|three|four|five|\d+|no|to|my|the) `, "$1 $2 ",
	`^\*([^*]+)$|^([^*\s]+)\*$`, "I meant $1$2",
	`\bgonna\b`, "going to", `\bwanna\b`, "want to", `\b(fave?|favourite)\b`, "favorite", `\bb-?day\b`, "birthday", `\bappt\b`, "appointment",
	`\b(tmrw?|tomoz|tmw)\b`, "tomorrow", `\bbf\b`, "boyfriend", `\bgf\b`, "girlfriend", `\bpl[sz]\b`, "please", `(^|\s)u( |$)`, "${1}you$2", ` w/ ?`, " with ", ` & (I|my) `, " and $1 ",
	`\b(my|our) (sister|brother|mum|mom|dad|wife|husband|son|daughter|dog|cat|partner|friend|kid)s (name|birthday|favorite|school|number|vet)\b`, "$1 $2's $3",
)

// spelledOut undoes contractions and common shorthand, and drops emoji.
func spelledOut(message string) string {
	message = strings.Map(func(r rune) rune {
		if r >= 0x2600 && unicode.In(r, unicode.So, unicode.Sk) || unicode.Is(unicode.Variation_Selector, r) || r == '\u200d' {
			return -1
		}
		return r
	}, message)
	return rewritten(message, spellings)
}
