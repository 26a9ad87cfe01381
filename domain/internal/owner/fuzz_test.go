package owner

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"sbox/domain/fact"
)

// No message gives an empty statement, one cut within a character, or the replacement of a fact that there is not.
func FuzzHear(f *testing.F) {
	f.Add("My dog is called Rex, and I live in İzmir.", "Actually, no: he's called Max now. What's my dog's name?")
	f.Add("My sister Ann was born on 3 May 1990.", "Remember that I see her next Friday at 5:30 pm, not in 2 weeks")
	f.Add("", "… follows the worries")
	now := time.Date(2031, 5, 17, 9, 0, 0, 0, time.UTC)
	f.Fuzz(func(t *testing.T, before, message string) {
		before, message = strings.ToValidUTF8(before, "?"), strings.ToValidUTF8(message, "?")
		l, known := Listener{Now: now}, map[string]bool{}
		for _, text := range []string{before, message} {
			for _, s := range l.Hear(text).Statements {
				if strings.TrimSpace(s.Text) == "" || !utf8.ValidString(s.Text) || slices.ContainsFunc(s.Replaces, func(id string) bool { return !known[id] }) {
					t.Fatalf("%q gives %+v", text, s)
				}
				stored := fact.Read([]string{s.Text}, "")[0]
				stored.ID = fact.ID("turn", len(known))
				l.Recent, known[stored.ID] = append(l.Recent, stored), true
			}
			l.Before = text
		}
		_, rest, _ := When(message, now)
		said := rest + Dated(message, now) + Value(message) + Addressed(message) + Keywords(message) + Resolved(message, l.Recent)
		if question, asks := Ask(message); asks {
			said += question.Text() + question.Said() + question.Answered("x").Text
		}
		if !utf8.ValidString(said) {
			t.Fatalf("%q is cut within a character", said)
		}
	})
}
