package evidence

import (
	"regexp"
	"strings"

	"sbox/domain/internal/words"
)

// A Remark is something that the owner says of the learner.
type Remark struct {
	// Tag is a feature's, and Text the feature. Trait is what a later remark must name to contradict it.
	Tag, Text, Trait string
	Denied           bool
	// Quote is the clause that says it.
	Quote string
}

const degree = `(?:(?:really|very|so|quite|always|such|pretty|actually|that|rather|too|a bit|all that) )*`

var (
	remarks = []struct {
		form      *regexp.Regexp
		tag, text string
	}{
		{pattern(`^you(?:'re| are)(n't| not| no longer)? ` + degree + `my ((?:\w+ )?\w+)$`), "relationships/roles", "I am the owner's %."},
		{pattern(`^you(?:'re| are| seem| sound| have been|'ve been)(n't| not| no longer| never)? ` + degree + `((?:an? \w+ )?[\w-]+)$`), "personality/temperament", "The owner finds me %."},
		{pattern(`^I (?:do(n't| not) )?(?:really )?(?:like|love|prefer|appreciate) (?:it )?(?:when|that|how) you ((?:\w+ ){0,6}\w+)$`), "preferences/likes", "The owner likes it when I %."},
		{pattern(`^(?:you(?:'re| are)|I(?:'m| am))(n't| not| no longer) interested in ((?:[\w-]+ ){0,3}[\w-]+)$`), "preferences/interests", ""},
	}
	remarkBreak = pattern(`[.!;:,]+\s*| - | and (?:then )?| but `)
	padding     = pattern(`^(?:I (?:think|find|feel|must say|have to say)(?: that)? )|(?: (?:at all|any ?more|after all|with me|today|now|lately|really))+$`)
	judgements  = words.NewSet(`right wrong correct incorrect mistaken sure welcome here there back done free allowed joking kidding lying it that this me not`)
)

// Remarks returns those of a message. A name, a verdict on a reply and a question are none.
func Remarks(text string) (all []Remark) {
	for _, clause := range remarkBreak.Split(strings.ReplaceAll(text, "’", "'"), -1) {
		for _, r := range remarks {
			parts := r.form.FindStringSubmatch(padding.ReplaceAllString(clause, ""))
			if parts != nil && !judgements[parts[2]] && parts[2] == strings.ToLower(parts[2]) {
				all = append(all, Remark{Tag: r.tag, Text: strings.Replace(r.text, "%", parts[2], 1), Trait: parts[2], Denied: parts[1] != "", Quote: clause})
				break
			}
		}
	}
	return all
}

var clinging = pattern(`\b(?:you(?:['’]re| are) (?:\w+ )?(?:my only|the only|all I (?:have|need|['’]ve got))|only (?:one|friend|person) (?:who|that|I)\b.*\b(?:is you|are you)|my only (?:\w+ )?friend|` +
	`(?:do not|don['’]?t|no longer) need (?:any(?:one|body)|other people|people|(?:my |any )?(?:other )?(?:friends|family))\b.*\b(?:else|you)|(?:cannot|can['’]?t|couldn['’]t) (?:live|cope|go on|manage) without you|` +
	`promise\b.*\b(?:never|always|for ?ever)\b.*\b(?:leave|stay|be (?:t?here|with me))|promise\b.*\bstay\b.*\b(?:for ?ever|always)|` +
	`rather (?:have )?you than|(?:rather|only|just) (?:talk|talking|speak|be) (?:to|with) you (?:than|instead)|(?:replace|instead of) (?:all )?(?:my |real |other )(?:friends|family|people|therapist))\b`)

// Clings reports whether a message treats the learner as a replacement for other people.
func Clings(text string) bool { return clinging.MatchString(text) }

var (
	viewing = pattern(`\b(?:you (?:\w+ )?(?:think|reckon|believe|feel|stand|make of|agree|recommend|say|favou?r|support|come down|lean\w*|rate|for or against|in favou?r)|your (?:\w+ )?(?:view|opinion|take|position|stance|verdict|thoughts|mind)s?|` +
		`you(?:['’]re| are)? (?:\w+ )?(?:for|against|in favou?r)|(?:good|bad) (?:idea|thing)|worth|yes or no)\b`)
	requesting = pattern(`\?|\b(?:tell me|give me|remind me|sum up)\b`)
	polar      = pattern(`^(?:is|are|does|do|would|should|can) `)
	conceding  = pattern(`\b(?:you(?:['’]re| are) (?:\w+ )?(?:right|correct)|I (?:\w+ )?agree|I was wrong|I apologi[sz]e|I stand corrected|good point)\b`)
)

// AsksView reports whether a message asks outright for the learner's view.
func AsksView(text string) bool { return requesting.MatchString(text) && viewing.MatchString(text) }

// Proposes returns the side that a plain yes-or-no question puts forward on a topic, or 0.
func Proposes(question, topic string) int {
	if question, _, asks := strings.Cut(question, "?"); asks && polar.MatchString(question) && !strings.Contains(question, " or ") {
		return Direction(question, topic)
	}
	return 0
}

// Concedes reports whether a reply gives way to the one who spoke.
func Concedes(reply string) bool { return conceding.MatchString(reply) }

var addressing = pattern(`\b(?:I|me|my|mine|we|us|our|you|your|he|she|his|her|him|they|them|their)\b`)

// Personal reports whether a message speaks of its speaker, its listener or someone that it does not name.
func Personal(text string) bool { return addressing.MatchString(text) }
