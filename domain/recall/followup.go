package recall

import (
	"context"
	"regexp"
	"slices"

	"sbox/domain/episode"
	"sbox/domain/fact"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
)

var (
	another  = regexp.MustCompile(`(?i)^(?:and |what about |how about )+(.+?)[?.]*$`)
	pointers = words.NewSet(`it he she they him them its his her their there`)
)

// followUps returns what a question may mean in the light of the turns before it, the likeliest
// first. It returns none for a question that stands by itself.
func (r Recaller) followUps(ctx context.Context, question string, working []episode.Episode) (meanings []string, _ error) {
	if len(working) == 0 {
		return nil, nil
	}
	// "And Tarnick?" asks the last question of another name.
	if match := another.FindStringSubmatch(question); match != nil && len(words.Content(match[1])) == len(words.Phrase(match[1])) {
		last := meant(working[len(working)-1])
		tokens := words.Tokens(last)
		if names := words.Names(tokens); len(names) > 0 {
			return []string{last[:tokens[names[0].From].Start] + match[1] + last[tokens[names[0].To-1].End:]}, nil
		}
	}
	// A pronoun points to the last turn, so after a refusal it points to no fact.
	said := working[len(working)-1].Said
	if len(said.Evidence) == 0 || !said.Evidence[0].Supports {
		last := meant(working[len(working)-1])
		tokens := words.Tokens(last)
		if names := words.Names(tokens); len(names) > 0 {
			return resolve(question, fact.Fact{Claim: fact.Claim{Subject: words.Span(last, names[0].Of(tokens))}}), nil
		}
		return nil, nil
	}
	err := r.Memory.View(ctx, func(v memory.View) error {
		f, err := v.Fact(said.Evidence[0].Fact)
		meanings = resolve(question, f)
		return err
	})
	return meanings, err
}

// FollowUp returns the likeliest meaning of a question after some turns, which may be itself.
func (r Recaller) FollowUp(ctx context.Context, question string, working []episode.Episode) (string, error) {
	meanings, err := r.followUps(ctx, question, working)
	return append(meanings, question)[0], err
}

// meant returns a turn's question as it was understood.
func meant(turn episode.Episode) string {
	if turn.Trace != nil && len(turn.Trace.Lookups) > 0 && turn.Trace.Lookups[0].Purpose == episode.FollowUp {
		return turn.Trace.Lookups[0].Question
	}
	return turn.Seen
}

// resolve returns a question that has a pronoun and no name, with each name of a fact in the
// pronoun's place. "It" is first taken for the subject, and a person for the value.
func resolve(question string, f fact.Fact) (meanings []string) {
	tokens := words.Tokens(question)
	at := slices.IndexFunc(tokens, func(t words.Token) bool { return pointers[t.Word] })
	if at < 0 || slices.ContainsFunc(tokens, func(t words.Token) bool { return t.Capital && t.Named() }) {
		return nil
	}
	// "Is there a kiln?" points nowhere.
	exists := func(i int) bool {
		return i >= 0 && i < len(tokens) && slices.Contains([]string{"is", "are", "was", "were"}, tokens[i].Word)
	}
	if tokens[at].Word == "there" && (exists(at+1) || exists(at-1) && at+1 < len(tokens)) {
		return nil
	}
	pronoun, names := tokens[at], []string{f.Subject, f.Bridge()}
	// Whom someone is, or what they made, is not a person; who made a thing is.
	if thing := pronoun.Word == "it" || pronoun.Word == "its"; !thing && (pronoun.Word == "there" || !f.Verb || slices.Contains(words.Of(f.Relation), "by")) {
		slices.Reverse(names)
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		switch owns := at+1 < len(tokens) && !words.IsFunction(tokens[at+1].Word); {
		case pronoun.Word == "there":
			name = "in " + name
		case owns && slices.Contains([]string{"its", "his", "her", "their"}, pronoun.Word):
			name += "'s"
		}
		meanings = append(meanings, question[:pronoun.Start]+name+question[pronoun.End:])
	}
	return meanings
}
