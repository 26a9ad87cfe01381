package memory

import (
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

func (t Target) check() error {
	for _, text := range t.Texts {
		if utf8.RuneCountInString(strings.TrimSpace(text)) < shortestText {
			return ports.Invalid(fmt.Errorf("%q is too short to look for; give at least %d characters", text, shortestText))
		}
	}
	return nil
}

// Matching returns the facts that a target names or that hold one of its texts, in the
// order in which they were learned.
func (v View) Matching(target Target) ([]fact.Fact, error) {
	if err := target.check(); err != nil {
		return nil, err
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
			if n.in(append([]string{f.Text, f.Statement(), f.Subject, f.Relation, f.Value, f.Referent, f.Question, f.Answer,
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
