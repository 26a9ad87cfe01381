package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"sbox/domain/fact"
	"sbox/ports"
)

// A Target is what is to be forgotten.
type Target struct {
	// IDs are taken as [View.Named] takes them.
	IDs []string
	// Texts are looked for in any letter case and spacing.
	Texts []string
}

// shortestText keeps a slip of the finger from matching all that is known.
const shortestText = 3

// Matching returns the facts that a target names or that hold one of its texts, in the
// order in which they were learned.
func (v View) Matching(target Target) ([]fact.Fact, error) {
	for _, text := range target.Texts {
		if utf8.RuneCountInString(strings.TrimSpace(text)) < shortestText {
			return nil, ports.Invalid(fmt.Errorf("%q is too short to look for; give at least %d characters", text, shortestText))
		}
	}
	named, err := v.Named(target.IDs...)
	found := map[string]fact.Fact{}
	for _, f := range named {
		found[f.ID] = f
	}
	if err == nil && len(target.Texts) > 0 {
		err = v.holding(newNeedles(target.Texts), found)
	}
	return slices.SortedFunc(maps.Values(found), fact.ByOrder), err
}

func (v View) holding(n needles, found map[string]fact.Fact) error {
	return scan(v.reader, lessonsTable, "", func(_ string, t taught) error {
		facts, err := v.Kept(t.Facts)
		sentences := make([]string, len(facts))
		for i, f := range facts {
			sentences[i] = f.Text
			if n.in(append([]string{f.Text, f.Subject, f.Relation, f.Value, f.Referent, f.Question, f.Answer,
				f.Source.Lesson, f.Source.URL, f.Source.License}, f.Tags...)...) {
				found[f.ID] = f
			}
		}
		for _, i := range n.across(sentences) {
			found[facts[i].ID] = facts[i]
		}
		return err
	})
}

// needles are texts to look for, in the form that [plain] gives.
type needles []string

func newNeedles(texts []string) (n needles) {
	for _, text := range texts {
		n = append(n, plain(text))
	}
	return n
}

func plain(text string) string { return strings.Join(strings.Fields(strings.ToLower(text)), " ") }

func (n needles) in(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		text = plain(text)
		return slices.ContainsFunc(n, func(needle string) bool { return strings.Contains(text, needle) })
	})
}

// across returns the indexes of the sentences that have a part of a needle, when they are
// read as one text.
func (n needles) across(sentences []string) (indexes []int) {
	if len(sentences) < 2 {
		return nil
	}
	whole := plain(strings.Join(sentences, " "))
	start := 0
	for i, sentence := range sentences {
		end := start + len(plain(sentence))
		if slices.ContainsFunc(n, func(needle string) bool {
			return strings.Contains(whole[max(0, start-len(needle)+1):min(len(whole), end+len(needle)-1)], needle)
		}) {
			indexes = append(indexes, i)
		}
		start = end + 1
	}
	return indexes
}

// inJSON reports whether any text in some JSON has a needle. Keys and digests are the
// program's own, and are passed over.
func (n needles) inJSON(data []byte) (bool, error) {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return false, errors.Join(ports.ErrDamaged, err)
	}
	return n.inValue(value), nil
}

func (n needles) inValue(value any) bool {
	switch value := value.(type) {
	case string:
		digest := len(value) >= len(fact.ID("", 0)) && strings.Trim(value, "0123456789abcdef") == ""
		return n.in(value) && (!digest || slices.Contains(n, value))
	case []any:
		return slices.ContainsFunc(value, n.inValue)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(value)), n.inValue)
	}
	return false
}
