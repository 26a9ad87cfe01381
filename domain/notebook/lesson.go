package notebook

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/internal/words"
)

const corrected = episode.Corrected

// gravity has the faults in the order in which they deserve a lesson.
var gravity = []episode.Fault{
	corrected, episode.BrokenCode, episode.Denied, episode.ToolFailed, episode.ToolRefused, episode.Overconfident, episode.UnsupportedFigure, episode.LowConfidence,
}

// Gravest returns the flag of a turn that most deserves a lesson, and its rank, which is lower for a graver one.
func Gravest(turn episode.Episode) (episode.Flag, int) {
	for rank, fault := range gravity {
		if i := slices.IndexFunc(turn.Chat.Flags, func(f episode.Flag) bool { return f.Fault == fault }); i >= 0 {
			return turn.Chat.Flags[i], rank
		}
	}
	return episode.Flag{}, len(gravity)
}

var (
	clauseBreak = regexp.MustCompile(`[.!;:,]+\s+| - | — `)
	directive   = regexp.MustCompile(`(?i)^(?:(?:please|just|and|but|next time|from now on|in (?:the )?future|you (?:should|must|need to|have to)|i said|i told you to) )*` +
		`((?:always|never|do not|don['’]?t|stop|avoid|use|keep|be|give|answer|reply|write|say|call|ask|check|show|put|skip|list|include|leave|spell|speak) .+?)(?:,? (?:please|next time|from now on))*[.!]*$`)
	noDirective = regexp.MustCompile(`(?i)^(?:never mind|do not worry|don['’]?t (?:worry|forget)|keep in mind|be (?:right )?back)`)
)

// Directive returns the part of the owner's words that tells the learner how to behave, or nothing.
func Directive(message string) string {
	for _, clause := range clauseBreak.Split(strings.TrimSpace(message), -1) {
		if parts := directive.FindStringSubmatch(clause); parts != nil && !noDirective.MatchString(parts[1]) {
			return parts[1]
		}
	}
	return ""
}

// Draw returns the lesson that the rules draw from a turn, which must be guarded. A turn that
// was fine after all, or whose fault was in a fact and not in its behaviour, gives none.
func Draw(turn episode.Episode) (Note, bool) {
	const mostKeywords = 4
	flag, _ := Gravest(turn)
	keywords := Keywords(turn.Seen)
	keywords = keywords[:min(len(keywords), mostKeywords)]
	lesson := Note{Kind: Lesson, Cause: flag.Fault, Turns: []string{turn.ID}, Topic: Topic(strings.Join(keywords, " ")), By: ByRules}
	when := fmt.Sprintf("When asked about %q, ", strings.Join(keywords, " "))
	if flag.Tool != "" {
		lesson.Topic = []string{flag.Tool}
	}
	spoke := turn.Said.Source == episode.Weights || turn.Said.Source == episode.Context
	switch told := Directive(flag.Detail); {
	case flag.Fault == corrected && told != "":
		lesson.Text = fmt.Sprintf("Do as the owner asked: %q.", Brief(told, LongestText/2))
	case turn.Said.Source == episode.Tool, flag.Fault == episode.ToolFailed && (flag.Tool == "reflect_now" || flag.Tool == "note_lesson" || strings.Contains(flag.Detail, "has not been taught")):
		// The owner made that call, or it met a limit.
	case flag.Fault == episode.BrokenCode:
		lesson.Text = "When a written file fails its check, fix it with edit_file before answering."
	case flag.Fault == episode.Denied:
		lesson.Text = fmt.Sprintf("Call %s only when the owner has asked for that; it was denied before.", flag.Tool)
	case flag.Fault == episode.ToolFailed && flag.Tool == "edit_file":
		lesson.Text = "Read a file before calling edit_file, and copy the old text exactly."
	case flag.Fault == episode.ToolFailed:
		lesson.Text = fmt.Sprintf("Check the arguments of %s against its description, and read its error before trying again.", flag.Tool)
	case flag.Fault == episode.ToolRefused:
		lesson.Text, lesson.Topic = "Call only the tools that are offered in the turn.", nil
	case len(keywords) == 0 || !spoke || turn.Said.Abstained:
	case flag.Fault == corrected:
		lesson.Text = when + cautious + "; you were corrected on it."
	case flag.Fault == episode.UnsupportedFigure:
		lesson.Text = when + cautious + "; you gave a figure with no source."
	case flag.Fault == episode.Overconfident || turn.Chat.Hedge != "":
		lesson.Text = when + cautious + "; you guessed at it."
	}
	return lesson, lesson.Text != ""
}

// cautious marks a lesson that is applied by rule too, since a small model does not follow its prompt.
const cautious = "say that you are not sure unless a fact or a tool supports the answer"

// concerns reports whether a message is on the topic of a lesson: it has half of its words.
func (n Note) concerns(message string) bool {
	shared := Shared(n.Topic, Topic(message))
	return shared > 0 && 2*shared >= len(n.Topic)
}

// Cautions reports whether a lesson calls for a hedge on an unsupported answer to a message.
func (n Note) Cautions(message string) bool {
	return n.Status == Active && strings.Contains(n.Text, cautious) && n.concerns(message)
}

// Recurs reports whether a flag on a later turn is the mistake that a lesson was to prevent.
func (n Note) Recurs(turn episode.Episode, flag episode.Flag) bool {
	switch {
	case n.Status != Active || n.Cause != flag.Fault || turn.Time.Before(n.Created) || slices.Contains(n.Turns, turn.ID) || slices.Contains(n.Recurred, turn.ID):
		return false
	case len(n.Topic) == 0 || slices.Contains(n.Topic, flag.Tool):
		return true
	}
	told := words.Content(Directive(flag.Detail))
	return n.concerns(turn.Seen) || len(told) > 0 && 2*Shared(told, words.Content(n.Text)) > len(told)
}
