package owner

import (
	"slices"
	"strconv"
	"strings"

	"sbox/domain/fact"
)

// told returns the facts of the owner's life that hold after some messages.
func told(l Listener, messages ...string) []fact.Fact {
	order := 0
	for _, message := range messages {
		for _, s := range l.Hear(message).Statements {
			l.Recent = slices.DeleteFunc(l.Recent, func(f fact.Fact) bool { return slices.Contains(s.Replaces, f.ID) })
			if order++; s.Own {
				l.Recent = append(l.Recent, fact.Fact{ID: strconv.Itoa(order), Order: uint64(order), Text: s.Text, Tags: s.Tags, Corrects: s.Replaces})
			}
		}
		l.Before = message
	}
	return l.Recent
}

func quoted(facts []fact.Fact) string {
	var texts []string
	for _, f := range facts {
		texts = append(texts, Addressed(f.Text))
	}
	return strings.Join(texts, " ")
}
