package recall

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/experiment"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
)

// A plan is how a question is to be looked up.
type plan struct {
	route episode.Route
	// question is without any words that only ask for an opinion.
	question string
	// parts are the questions that a multi-entity one splits into.
	parts []string
	// clauses is true if each of them was asked in a clause of its own, and not made from a list.
	clauses bool
	// undated is the question without the time that it names, and when is that time.
	undated string
	when    time.Time
	// concept is what a question asks to have summed up, and counts whether it asks how many.
	concept string
	counts  bool
}

var (
	pleasantries = words.NewSet(`hi hello hey good morning afternoon evening night thanks thank you very much a lot bye goodbye
		ok okay yes no sure great cool nice please how are there see later cheers`)
	opinion  = regexp.MustCompile(`(?i)^(?:what do you (?:think|believe|feel)(?: about| of)?|what(?: is|'s) your (?:opinion|view|stance|take|position) (?:on|of|about)|how do you feel about|do you (?:think|believe|agree)(?: that| in| with)?|in your (?:opinion|view),?) +`)
	overview = regexp.MustCompile(`(?i)^(?:please )?(?:tell me (?:all |everything )?about|what (?:do|can) you (?:know|remember|tell me) about|summari[sz]e|sum up|describe|list (?:all |the )?facts about) +(.+?)[?.!]*$`)
	listing  = regexp.MustCompile(`(?i)^(?:list|name all|how many)\b|\b(?:all (?:of )?the|everyone who|everything that)\b`)
	dated    = regexp.MustCompile(`(?i),? *\b(?:in|as of|on|during|back in) ([12]\d{3}(?:-\d\d(?:-\d\d)?)?)\b,?`)
	timed    = regexp.MustCompile(`(?i)^when\b|\b(?:what|which) (?:year|date|day|month|time)\b|\bhow long ago\b`)
	clauses  = regexp.MustCompile(`(?i)(?:,? and|;|\?) +(who|what|when|where|which|why|how)\b`)
)

// plan routes a question, by its words alone.
func (r Recaller) plan(question string) plan {
	p := plan{route: episode.Simple, question: strings.TrimSpace(question)}
	if !r.uses(experiment.Routing) {
		return p
	}
	all := words.Of(question)
	if !slices.ContainsFunc(all, func(word string) bool { return !pleasantries[word] }) {
		p.route = episode.NoRoute
		return p
	}
	if at := dated.FindStringSubmatchIndex(p.question); at != nil {
		_, p.when = fact.ParseDate(p.question[at[2]:at[3]])
		p.undated = strings.TrimSpace(p.question[:at[0]] + p.question[at[1]:])
	}
	p.parts, p.clauses = split(p.question)
	p.counts = strings.HasPrefix(strings.ToLower(p.question), "how many ")
	switch concept := overview.FindStringSubmatch(p.question); {
	case opinion.MatchString(p.question):
		p.route, p.question, p.parts, p.clauses = episode.Belief, opinion.ReplaceAllString(p.question, ""), nil, false
	case len(p.parts) > 0:
		p.route = episode.MultiEntity
	case concept != nil:
		p.route, p.concept = episode.Aggregation, concept[1]
	case !p.when.IsZero() || timed.MatchString(p.question):
		p.route = episode.Temporal
	case listing.MatchString(p.question):
		p.route = episode.Aggregation
	}
	return p
}

// mostParts bounds the lookups that one question makes.
const mostParts = 6

// split returns a question for each clause that asks, or else for each name in a list of
// them. It returns none for a question about one thing.
func split(question string) (parts []string, byClause bool) {
	parts = strings.Split(clauses.ReplaceAllString(question, "?\x00$1"), "\x00")
	first := words.Of(parts[0])
	if byClause = len(parts) > 1 && len(first) >= 3 && (strings.HasPrefix(first[0], "wh") || first[0] == "how"); !byClause {
		parts = splitNames(question)
	}
	if len(parts) > mostParts {
		return nil, byClause
	}
	return parts, byClause
}

func splitNames(question string) (parts []string) {
	tokens := words.Tokens(question)
	var list []words.Range
	joined := false
	for _, name := range words.Names(tokens) {
		for words.IsArticle(tokens[name.From].Word) && name.To > name.From+1 {
			name.From++
		}
		if len(list) > 0 && !joined {
			between := strings.Fields(question[tokens[list[len(list)-1].To-1].End:tokens[name.From].Start])
			between = slices.DeleteFunc(between, func(word string) bool { return strings.EqualFold(word, "the") || word == "'s" || word == "’s" })
			joined = slices.Contains([]string{"and", ", and", "or", ", or"}, strings.Join(between, " "))
			if !joined && !slices.Equal(between, []string{","}) {
				list = nil
			}
		} else if joined {
			break
		}
		list = append(list, name)
	}
	if !joined {
		return nil
	}
	before, after := question[:tokens[list[0].From].Start], question[tokens[list[len(list)-1].To-1].End:]
	for _, name := range list {
		parts = append(parts, before+words.Span(question, name.Of(tokens))+after)
	}
	return parts
}
