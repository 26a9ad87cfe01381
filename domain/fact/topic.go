package fact

import (
	"slices"
	"strings"

	"sbox/domain/internal/words"
)

// SubjectKey opens the topic of each fact about a subject.
func SubjectKey(subject string) string {
	return digest(words.Fold(words.Key(strings.ReplaceAll(timeless(subject), " & ", " and "))))
}

// Topic is equal for facts of which only one can be active. Those are the facts with one
// subject and a relation that has one value at a time, and otherwise those that say
// the same thing.
func (f Fact) Topic() string {
	if f.Filed != "" {
		return f.Filed
	}
	if !f.Structured() {
		return SubjectKey(f.Subject) + digest(f.Scope+wording(f.Statement()))
	}
	relation, single := f.slot()
	if !single || f.Multiple {
		relation += "\x00" + valueKey(f.Value)
	}
	return SubjectKey(f.Subject) + digest(f.Scope+signs(f.Subject)+wording(f.Setting)+"\x00"+relation)
}

// signs returns those that tell a subject from another with the same words: "Cl-", "f'(x)".
func signs(subject string) string {
	var found []byte
	for i := range len(subject) {
		closes := i+1 == len(subject) || subject[i+1] == ' ' || subject[i+1] == '('
		if c := subject[i]; strings.IndexByte("*/^=", c) >= 0 || closes && (c == '-' || c == '+' || c == '\'' && !strings.HasSuffix(subject[:i], "s")) {
			found = append(found, c)
		}
	}
	return string(found)
}

// narrowed returns a scope that some words limit further.
func narrowed(scope, limit string) string {
	if limit == "" {
		return scope
	}
	return digest(scope + strings.ToLower(limit))
}

// Same reports whether two facts say the same thing.
func (f Fact) Same(other Fact) bool {
	return f.Topic() == other.Topic() && valueKey(f.Value) == valueKey(other.Value)
}

// Beside reports whether two facts give values of one subject's one relation.
func (f Fact) Beside(other Fact) bool {
	return f.Structured() && other.Structured() && SubjectKey(f.Subject) == SubjectKey(other.Subject) &&
		words.Key(f.Relation) == words.Key(other.Relation)
}

// wording is equal for sentences that differ only in case, accents, commas, "the" and
// words such as "really". Signs are kept, because "x > y" does not repeat "x < y".
func wording(sentence string) string {
	fields := strings.Fields(words.Fold(strings.ToLower(strings.TrimRight(sentence, ".!"))))
	for i, field := range fields {
		fields[i] = strings.TrimSuffix(field, ",")
	}
	return strings.Join(slices.DeleteFunc(fields, func(word string) bool { return word == "the" || words.IsFiller(word) }), " ")
}

// Concepts returns what the fact names beside its subject: its lesson's title and concepts,
// and its value if that is a name.
func (f Fact) Concepts() []string {
	concepts := slices.Clone(f.Tags)
	if name := f.Bridge(); name != "" {
		concepts = append(concepts, name)
	}
	subject := words.Key(f.Subject)
	return slices.DeleteFunc(concepts, func(concept string) bool { return words.Key(concept) == subject })
}

// Bridge returns the one name in the claim's value, through which another fact may be
// reached: "Oslo" for "the city of Oslo".
func (c Claim) Bridge() string {
	tokens := valueTokens(c.Value)
	names := slices.DeleteFunc(words.Names(tokens), func(r words.Range) bool { return !tokens[r.From].Capital || words.NamesDay(tokens[r.From].Word) })
	if len(names) != 1 || tokens[names[0].To-1].Owner {
		return ""
	}
	return words.Span(c.Value, names[0].Of(tokens))
}
