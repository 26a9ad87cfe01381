package notebook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
)

var (
	newTopic = regexp.MustCompile(`(?i)^(?:(?:ok|okay|so|right|and),? )*(?:anyway|on (?:another|a different) (?:note|topic|subject)|(?:new|different|another) (?:topic|subject)|` +
		`changing (?:the )?(?:subject|topic)|(?:totally |completely )?unrelated|moving on|switching gears|something (?:else|different))\b`)
	unfinished = regexp.MustCompile(`(?i)\b(?:still (?:need|have|want) to|still needs?|have(?:n['’]?t| not) .*\byet|next time|come back to|left to do|to be continued|` +
		`(?:continue|finish|pick (?:this|it|that) up|do (?:this|it|that|the rest))\b.*\b(?:later|tomorrow|tonight|another time))\b`)
)

// Split cuts turns where there was a break, or where the topic changes: the owner says so, or two turns
// in a row have no word, and little meaning, in common with the talk so far. Likeness gives the
// cosine of two turns by their indexes, and 0 if that is not known.
func Split(turns []episode.Episode, pause time.Duration, likeness func(i, j int) float64) (parts [][]episode.Episode) {
	const related = 0.3
	topics := make([][]string, len(turns))
	for i, turn := range turns {
		topics[i] = Topic(turn.Seen)
	}
	start := 0
	follows := func(j, end int) bool {
		for i := start; i < end; i++ {
			if Shared(topics[j], topics[i]) > 0 || likeness(i, j) >= related {
				return true
			}
		}
		return len(topics[j]) == 0
	}
	for i := 1; i <= len(turns); i++ {
		if i == len(turns) || turns[i].Time.Sub(turns[i-1].Time) > pause || newTopic.MatchString(turns[i].Seen) ||
			i-start >= 2 && i+1 < len(turns) && !follows(i, i) && !follows(i+1, i) && (Shared(topics[i], topics[i+1]) > 0 || likeness(i, i+1) >= related) {
			parts, start = append(parts, turns[start:i]), i
		}
	}
	return parts
}

// Sum writes some guarded turns up in a few sentences. A turn that stored facts is told only by what they
// were about, so that a summary never outlives a value. About gives that for a turn.
func Sum(turns []episode.Episode, about func(episode.Episode) []string) Note {
	const mostQuoted, longestQuote = 3, 90
	summary := Note{Kind: Summary, By: ByRules, Created: turns[len(turns)-1].Time}
	var told, tools []string
	var spoken []episode.Episode
	for _, turn := range turns {
		summary.Turns = append(summary.Turns, turn.ID)
		for _, call := range turn.Chat.Calls {
			tools = added(tools, call.Tool)
		}
		if told = added(told, about(turn)...); len(turn.Chat.Stored) == 0 && len(Topic(turn.Seen)) > 0 {
			spoken = append(spoken, turn)
		}
		if unfinished.MatchString(turn.Seen) && !turn.Chat.Undone {
			summary.Next = Brief(turn.Seen, longestQuote)
		}
	}
	if last := turns[len(turns)-1]; summary.Next == "" && last.Chat.Stopped && len(last.Chat.Stored) == 0 {
		summary.Next = fmt.Sprintf("my reply to %q", Brief(last.Seen, longestQuote))
	}
	var sentences, quotes []string
	for _, turn := range central(spoken, mostQuoted) {
		quotes = added(quotes, `"`+Brief(turn.Seen, longestQuote)+`"`)
	}
	for _, part := range []struct {
		opening string
		items   []string
	}{{"The owner said ", quotes}, {"The owner told me about their ", told}, {"I used ", tools}} {
		if len(part.items) > 0 {
			sentences = append(sentences, part.opening+Listed(part.items[:min(len(part.items), 2*mostQuoted)])+".")
		}
	}
	summary.Text = strings.Join(sentences, " ")
	return summary
}

func added(list []string, items ...string) []string {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

var decision = regexp.MustCompile(`(?i)\b(decided?|agreed?|go with|settled? on|conclusion|turns out|it works|that worked|fixed)\b`)

// central returns, in order, the turns that decide something or share the most words with the others.
func central(turns []episode.Episode, most int) []episode.Episode {
	counts, worth := map[string]int{}, map[string]int{}
	for _, turn := range turns {
		for _, stem := range Topic(turn.Seen) {
			counts[stem]++
		}
	}
	for _, turn := range turns {
		for _, stem := range Topic(turn.Seen) {
			worth[turn.ID] += min(counts[stem], most)
		}
		if decision.MatchString(turn.Seen) {
			worth[turn.ID] += LongestText
		}
	}
	best := slices.SortedStableFunc(slices.Values(turns), func(a, b episode.Episode) int { return worth[b.ID] - worth[a.ID] })
	return slices.SortedFunc(slices.Values(best[:min(len(best), most)]), func(a, b episode.Episode) int { return strings.Compare(a.ID, b.ID) })
}

// Listed joins items as a sentence lists them.
func Listed(items []string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " and " + items[last]
	}
	return strings.Join(items, "")
}
