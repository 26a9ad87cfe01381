package notebook

import (
	"regexp"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/internal/words"
)

// A Piece is a token that the model wrote, and its probability.
type Piece struct {
	Text        string
	Probability float64
}

// Measure returns how sure the model was of a reply, or nil if that is not known. A guess is a name or
// a number that is not in the context, and that a run of tokens under a probability covers in whole or part.
func Measure(pieces []Piece, context string, below float64) *episode.Sureness {
	if len(pieces) == 0 {
		return nil
	}
	var sureness episode.Sureness
	var text string
	var unsure []words.Range
	for _, piece := range pieces {
		sureness.Mean += piece.Probability / float64(len(pieces))
		if piece.Probability < below && strings.TrimSpace(piece.Text) != "" {
			unsure = append(unsure, words.Range{From: len(text), To: len(text) + len(piece.Text)})
		}
		text += piece.Text
	}
	for _, t := range novelties(text, context) {
		if word := text[t.Start:t.End]; slices.ContainsFunc(unsure, func(r words.Range) bool { return r.From < t.End && t.Start < r.To }) && !slices.Contains(sureness.Guesses, word) {
			sureness.Guesses = append(sureness.Guesses, word)
		}
	}
	return &sureness
}

// noClaim has code, and the numbers of a list's items.
var noClaim = regexp.MustCompile("(?ms)```.*?(?:```|\\z)|`[^`\n]*`|^\\s*\\d+[.)] ")

// interjections may make up a short reply, and are no names.
var interjections = words.NewSet(`yes no ok okay sure sorry hello hi hey thanks maybe good great nice none nothing oh well`)

// novelties returns the names and numbers of a reply that are not in its context.
func novelties(reply, context string) (found []words.Token) {
	const fragment = 4 // A reply of so few words may open with a name.
	reply = noClaim.ReplaceAllStringFunc(reply, func(text string) string { return strings.Repeat(" ", len(text)) })
	given := words.NewSet(words.Fold(strings.Join(words.Of(context), " ")))
	tokens := words.Tokens(reply)
	for i, t := range tokens {
		leads := i+1 < len(tokens) && (tokens[i+1].Named() && !tokens[i+1].Break || words.IsPast(tokens[i+1].Word))
		opens := t.Capital && !t.Speaks() && !words.IsFunction(t.Word) && !words.IsVerb(t.Word) && !interjections[t.Word] && (len(tokens) <= fragment || leads)
		if (t.Named() || opens || words.IsNumber(t.Word) && t.Word != "one") && !given[t.Word] {
			found = append(found, t)
		}
	}
	return found
}

// Invents reports whether a reply has a name or a number that is not in its context.
func Invents(reply, context string) bool { return len(novelties(reply, context)) > 0 }

// Unsupported returns the figures of a reply that are not in its context.
func Unsupported(reply, context string) (figures []string) {
	for _, t := range novelties(reply, context) {
		if '0' <= t.Word[0] && t.Word[0] <= '9' && !slices.Contains(figures, t.Word) {
			figures = append(figures, t.Word)
		}
	}
	return figures
}

var hedging = regexp.MustCompile(`(?i)\b(not (entirely |totally |completely |quite |100% )?(sure|certain)|unsure|uncertain|i (think|believe|guess|suppose|may be wrong|could be wrong)|` +
	`probably|possibly|perhaps|maybe|might be|(do not|don['’]t) know|as far as i know|if i re(call|member))\b`)

// Hedges reports whether a reply says that it may be wrong.
func Hedges(reply string) bool { return hedging.MatchString(reply) }
