// Package score grades answers, and sums grades up with honest intervals.
package score

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/internal/words"
	"sbox/domain/procedure"
)

// A Grade says whether an answer is right, and why.
type Grade struct {
	Correct bool `json:"correct"`
	// Unscored is true if there was nothing to grade the answer against. That is
	// not the same as wrong, and is left out of every metric.
	Unscored bool   `json:"unscored,omitempty"`
	Reason   string `json:"reason"`
	// Stale is true for a wrong answer that gives a superseded value.
	Stale bool `json:"stale,omitempty"`
}

// A Key is what an answer is graded against.
type Key struct {
	Question string
	// Answers are the ways of being right. With none, Lesson must be cited; with
	// no Lesson either, only a refusal is right.
	Answers []string
	Lesson  string
	// Outdated are values that were superseded. Rivals are other values of the
	// same kind: naming one beside the right value is a hedge, and wrong.
	Outdated, Rivals []string
}

// Unanswerable reports whether only a refusal is right.
func (k Key) Unanswerable() bool { return len(k.Answers) == 0 && k.Lesson == "" }

// Grade marks an answer that was given in a mode.
func (k Key) Grade(answer episode.Answer, mode episode.Mode) Grade {
	switch {
	case k.Unanswerable() && answer.Abstained:
		return Grade{Correct: true, Reason: "refused, rightly"}
	case k.Unanswerable():
		return Grade{Reason: "answered what was never taught"}
	case len(k.Answers) == 0 && mode == episode.Model:
		return Grade{Unscored: true, Reason: "the lesson has no value or answer to match the model's words with"}
	case answer.Abstained:
		return Grade{Reason: "refused"}
	case len(k.Answers) == 0:
		if len(answer.Evidence) > 0 && answer.Evidence[0].Supports && answer.Evidence[0].Cites(k.Lesson) {
			return Grade{Correct: true, Reason: "cites the lesson"}
		}
		return Grade{Reason: "does not cite the lesson"}
	}
	if k.calculates(answer) {
		return Grade{Correct: true, Reason: "gives the answer"}
	} else if answer.Source == episode.Tool {
		return Grade{Reason: "gives another result"}
	}
	said := k.withoutEcho(words.Of(answer.Text))
	right, reason := k.match(answer, said)
	stale := !right && slices.ContainsFunc(k.Outdated, func(old string) bool { return asserts(said, words.Phrase(old)) })
	if stale {
		reason = "gives a superseded value"
	}
	return Grade{Correct: right, Reason: reason, Stale: stale}
}

// GradeSaid marks a reply in a chat, where a tool's result is a sentence too.
func (k Key) GradeSaid(answer episode.Answer) Grade {
	if answer.Source == episode.Tool && !k.calculates(answer) {
		answer.Source = episode.Memory
	}
	return k.Grade(answer, episode.Hybrid)
}

// calculates reports whether an answer is a right result, in whatever form. A model's is not if it
// only repeats an amount from the question; a matrix's shape may well be one of those given.
func (k Key) calculates(answer episode.Answer) bool {
	echoes := answer.Source != episode.Tool && strings.Contains(k.Question, answer.Text) && !strings.ContainsAny(answer.Text, "x×")
	return answer.Source != episode.Memory && !echoes && slices.ContainsFunc(k.Answers, func(a string) bool { return procedure.Agrees(answer.Text, a) })
}

// withoutEcho drops the question from a reply that repeats it, whole or in part.
func (k Key) withoutEcho(said []string) []string {
	asked := words.Of(k.Question)
	isAnswer := slices.ContainsFunc(k.Answers, func(a string) bool { return slices.Equal(said, words.Of(a)) })
	if words.Contains(asked, said) && len(said) > 2 && !isAnswer {
		return nil
	}
	for i := words.Index(said, asked); i >= 0; i = words.Index(said, asked) {
		said = slices.Concat(said[:i], said[i+len(asked):])
	}
	return k.withoutPremise(k.withoutNames(said, asked), asked)
}

// withoutPremise blanks a negation that a reply takes from the question with the word
// after it, so that "not open on Mondays" answers "When is it not open?".
func (k Key) withoutPremise(said, asked []string) []string {
	kept := slices.Clone(said)
	for i := range len(said) - 1 {
		inAnswer := slices.ContainsFunc(k.Answers, func(a string) bool {
			return slices.Contains(words.Of(a), said[i]) || slices.Contains(words.Of(a), said[i+1])
		})
		if words.IsNegation(said[i]) && !words.IsArticle(said[i+1]) && !inAnswer && words.Contains(asked, said[i:i+2]) {
			kept[i] = ""
		}
	}
	return kept
}

// withoutNames blanks the pairs of content words that a reply takes from the
// question, so that "Red Rock" does not say "red". A question that offers a choice
// is answered in its own words.
func (k Key) withoutNames(said, asked []string) []string {
	if slices.Contains(asked, "or") {
		return said
	}
	isGrammar := func(word string) bool { return words.IsFunction(word) || words.IsNegation(word) }
	kept := slices.Clone(said)
	for i := range len(said) - 1 {
		pair := said[i : i+2]
		inAnswer := slices.ContainsFunc(k.Answers, func(a string) bool { return words.Contains(words.Of(a), pair) })
		if words.Contains(asked, pair) && !inAnswer && !slices.ContainsFunc(pair, isGrammar) {
			kept[i], kept[i+1] = "", ""
		}
	}
	return kept
}

// match looks for a right answer in a reply. A quoted fact is not a guess, so
// whatever else it mentions is no hedge.
func (k Key) match(reply episode.Answer, said []string) (bool, string) {
	reason := "does not give the answer"
	for _, answer := range k.Answers {
		phrase := words.Phrase(answer)
		switch {
		case !words.Contains(said, phrase):
		case !asserts(said, phrase):
			reason = "denies the answer"
		case reply.Source != episode.Memory && (k.hedges(said, phrase) || k.lists(reply.Text, phrase)):
			reason = "gives other values too"
		default:
			return true, "gives the answer"
		}
	}
	return false, reason
}

// asserts reports whether phrase stands in said and is nowhere denied.
func asserts(said, phrase []string) bool {
	found := false
	for i := range said {
		if len(phrase) == 0 || !slices.Equal(said[i:min(len(said), i+len(phrase))], phrase) {
			continue
		}
		if denied(said[:i], said[i+len(phrase):]) {
			return false
		}
		found = true
	}
	return found
}

// denied reports whether a negation governs what stands between before and
// after: "not red", "not really a red", "red is not", but not "red, not blue".
func denied(before, after []string) bool {
	if words.Excludes(before) {
		return true
	}
	const reach = 2 // content words that a negation looks across
	for i, crossed := len(before)-1, 0; i >= 0 && crossed < reach && before[i] != "but"; i-- {
		if words.IsNegation(before[i]) {
			return true
		}
		if !words.IsFunction(before[i]) {
			crossed++
		}
	}
	return len(after) > 1 && words.IsAuxiliary(after[0]) && words.IsNegation(after[1])
}

func (k Key) hedges(said, phrase []string) bool {
	at := words.Index(said, phrase)
	end := at + len(phrase)
	if at > 0 && said[at-1] == "or" || end < len(said) && said[end] == "or" {
		return true
	}
	// The question's own words, such as a subject called "Green River", are no
	// guess, unless it offers the right answer too and so is a choice.
	asked := words.Of(k.Question)
	return slices.ContainsFunc(slices.Concat(k.Rivals, k.Outdated), func(rival string) bool {
		other := words.Phrase(rival)
		innocent := words.Contains(asked, other) && !words.Contains(asked, phrase) || addsUnit(other, phrase) ||
			slices.ContainsFunc(k.Answers, func(a string) bool { return words.Contains(words.Of(a), other) })
		return !innocent && asserts(said, other)
	})
}

// addsUnit reports whether longer is a bare number with more words after it.
func addsUnit(longer, number []string) bool {
	_, err := strconv.ParseFloat(strings.Join(number, " "), 64)
	return err == nil && words.Index(longer, number) == 0 && !strings.ContainsAny(strings.Join(longer[1:], " "), "0123456789")
}

var listSeparator = regexp.MustCompile(`[,;] (and )?| and `)

// lists reports whether a reply gives, beside phrase, two or more other items as
// short as it is. That is a hedge whatever values the key knows of.
func (k Key) lists(reply string, phrase []string) bool {
	given := words.Content(append([]string{k.Question}, k.Answers...)...)
	others := map[string]bool{}
	for i, item := range listSeparator.Split(reply, -1) {
		if all := words.Of(item); i == 0 { // the first can end a clause
			item = strings.Join(all[max(0, len(all)-len(phrase)):], " ")
		}
		if len(words.Phrase(item)) <= len(phrase) && !words.Within(words.Content(item), given) {
			others[words.Key(item)] = true
		}
	}
	return len(others) >= 2
}

// Repetition returns the share of a reply's pairs of adjacent words that repeat
// an earlier pair.
func Repetition(reply string) float64 {
	said := words.Of(reply)
	if len(said) < 2 {
		return 0
	}
	seen := map[[2]string]bool{}
	for i := range len(said) - 1 {
		seen[[2]string{said[i], said[i+1]}] = true
	}
	return 1 - float64(len(seen))/float64(len(said)-1)
}
