package conviction

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sbox/domain/belief"
	"sbox/domain/episode"
	"sbox/domain/internal/evidence"
	"sbox/domain/internal/words"
	"sbox/domain/memory"
	"sbox/domain/notebook"
	"sbox/domain/reflection"
)

func note(kind notebook.Kind, text string, turns ...string) notebook.Note {
	return notebook.Note{Kind: kind, Text: text, Turns: turns, By: notebook.ByRules}
}

// feature returns one that is contradicted by denying its trait.
func feature(tag, text, trait string, turns ...string) notebook.Note {
	n := note(notebook.Feature, text, turns...)
	n.Tag, n.Topic = tag, words.Content(trait)
	return n
}

// adopt stores the features that the learner lacks. One that was contradicted comes back only if the owner says it again.
func adopt(c *memory.Change, said bool, features ...notebook.Note) (adopted []notebook.Note, _ error) {
	known, err := c.Notes(notebook.Feature)
	for _, n := range features {
		twin := func(old notebook.Note) bool {
			return words.Key(old.Text) == words.Key(n.Text) && (old.Status == notebook.Active || old.Contradiction != "" && !said)
		}
		if n.Status = notebook.Active; err == nil && !slices.ContainsFunc(known, twin) {
			n, err = c.PutNote(n)
			known, adopted = append(known, n), append(adopted, n)
		}
	}
	return adopted, err
}

// merge gives each of a helper's features the words of an earlier one that means the same, so that it is adopted no more than that would be.
// The rules' own are left alone, being alike in all but one word.
func (h Holder) merge(ctx context.Context, found []notebook.Note) error {
	const same = 0.88
	if len(found) == 0 {
		return nil
	}
	var known []notebook.Note
	err := h.Memory.View(ctx, func(v memory.View) (err error) {
		known, err = v.Notes(notebook.Feature)
		return err
	})
	known = slices.DeleteFunc(known, func(n notebook.Note) bool { return n.Status != notebook.Active && n.Contradiction == "" })
	likeness, failed := h.Likeness(ctx)
	for i := 0; i < len(found) && likeness != nil; i++ {
		n := found[i]
		if at := slices.IndexFunc(known, func(old notebook.Note) bool { return !n.Opposes(old) && likeness(n.Text, old.Text) >= same }); at >= 0 {
			found[i].Text = known[at].Text
		} else {
			known = append(known, n)
		}
	}
	return errors.Join(err, failed())
}

// observe notes the insight of a piece of evidence, and what it shows of the learner.
func (s Self) observe(c *memory.Change, turn string, kind belief.Type, move belief.Move) error {
	what := map[belief.Type]string{belief.EmpiricalData: "Data", belief.ExpertOpinion: "An expert", belief.LogicalArgument: "An argument"}[kind]
	features, did := []notebook.Note{feature("knowledge/domains", "I have weighed evidence on "+move.Topic+".", "", turn)}, "strengthened my view of"
	switch {
	case move.From == 0:
		did = "gave me a first view of"
	case move.From*move.To < 0:
		did, features = "changed my mind on", append(features, feature("personality/cognitive_style", "I change my mind when the evidence turns.", "", turn))
	case move.From*(move.To-move.From) < 0:
		did = "made me doubt my view of"
	}
	_, err := adopt(c, false, features...)
	return errors.Join(err, mark(c, notebook.Active, note(notebook.Insight, fmt.Sprintf("%s %s %s.", what, did, move.Topic), turn)))
}

// unlearn retires the insights of evidence that was taken back, and notes that it was.
func (s Self) unlearn(c *memory.Change, by string, move belief.Move) error {
	insights, err := c.Notes(notebook.Insight)
	insights = slices.DeleteFunc(insights, func(n notebook.Note) bool {
		return len(n.Turns) != 1 || !slices.Contains(move.Retracted, n.Turns[0]) || !strings.HasSuffix(n.Text, " "+move.Topic+".")
	})
	turns := slices.DeleteFunc(append([]string{by}, move.Retracted...), func(id string) bool { return id == byOwner })
	_, adoptErr := adopt(c, false, feature("personality/values", "I take back what rested on a discredited source.", ""))
	return errors.Join(err, adoptErr, mark(c, notebook.Retired, insights...),
		mark(c, notebook.Active, note(notebook.Insight, "A source on "+move.Topic+" was discredited.", turns...)))
}

// remark keeps what the owner says of the learner, and retires a feature that they deny, with their words.
func (s Self) remark(c *memory.Change, turn, text string) (failed error) {
	for _, r := range evidence.Remarks(text) {
		if !r.Denied {
			_, err := adopt(c, true, feature(r.Tag, r.Text, r.Trait, turn))
			failed = errors.Join(failed, err)
		}
		for _, n := range s.Features {
			if r.Denied && len(n.Topic) > 0 && slices.Equal(n.Topic, words.Content(r.Trait)) {
				n.Contradiction, n.Turns = r.Quote, append(n.Turns, turn)
				failed = errors.Join(failed, mark(c, notebook.Retired, n))
			}
		}
	}
	return failed
}

// Shown returns at most so many features for a prompt: those that share a word with a message, and then the latest that are not of one topic.
func (s Self) Shown(message string, most int) (features []notebook.Note) {
	var others []notebook.Note
	for _, n := range slices.Backward(s.Features) {
		if notebook.Shared(notebook.Topic(message), notebook.Topic(n.Text)) > 0 {
			features = append(features, n)
		} else if !strings.HasPrefix(n.Tag, "knowledge/") && n.Tag != "preferences/interests" {
			others = append(others, n)
		}
	}
	features = append(features, others...)
	return features[:min(len(features), most)]
}

var deletion = regexp.MustCompile(`^#?(\d+)\W*["“](.+)["”]`)

// helped returns the features that the helper finds in some turns, and those that it finds contradicted. A new one needs a known tag and must keep
// to the turns. A contradiction must be the owner's own words, deny something, and share a word with its feature.
func (h Holder) helped(ctx context.Context, s Self, turns []episode.Episode) (found, contradicted []notebook.Note, _ error) {
	turns = slices.DeleteFunc(slices.Clone(turns), func(turn episode.Episode) bool { return turn.Chat.Weighing.Manipulative || len(turn.Chat.Stored) > 0 })
	if h.Helper == nil || len(turns) == 0 {
		return nil, nil, nil
	}
	var records []string
	ids, cites := reflection.IDs(turns), reflection.IDs(turns)
	for _, n := range s.Features {
		records, cites = append(records, fmt.Sprintf("feature %d: %s", n.Number, n.Text)), append(cites, n.ID())
	}
	said := reflection.Transcript(turns)
	instruction := fmt.Sprintf("As the assistant, note at most three lasting traits of yours that these turns show, each with one tag of %v:\nFEATURE: tag: I ...\n"+
		"Only if the owner has said the opposite of a feature, give its number and their very words:\nDELETE: 2 \"...\"", notebook.Tags())
	reply, err := h.Helper.Ask(ctx, h.Memory, reflection.Request{
		Purpose: "features", Instruction: instruction, Records: append(records, said...), Cites: cites, Tokens: 160, Least: h.Settings.HelperTokens,
	})
	lines, _ := reflection.Labelled(reply, "FEATURE:")
	for _, line := range lines[:min(len(lines), 3)] {
		tag, text, _ := strings.Cut(line, ": ")
		if slices.Contains(notebook.Tags(), tag) && !strings.Contains(text, "...") && reflection.Faithful(text, said) {
			n := feature(tag, notebook.Brief(text, notebook.LongestText), "", ids...)
			n.By = notebook.ByHelper
			found = append(found, n)
		}
	}
	lines, _ = reflection.Labelled(reply, "DELETE:")
	for _, line := range lines {
		parts := append(deletion.FindStringSubmatch(line), "", "", "")
		number, _ := strconv.Atoi(parts[1])
		i := slices.IndexFunc(s.Features, func(n notebook.Note) bool { return n.Number == number })
		at := slices.IndexFunc(turns, func(turn episode.Episode) bool { return strings.Contains(turn.Seen, parts[2]) })
		if i >= 0 && at >= 0 && s.Features[i].Opposes(notebook.Note{Text: parts[2]}) && notebook.Shared(notebook.Topic(parts[2]), notebook.Topic(s.Features[i].Text)) > 0 {
			n := s.Features[i]
			n.Contradiction, n.Turns = parts[2], append(n.Turns, turns[at].ID)
			contradicted = append(contradicted, n)
		}
	}
	return found, contradicted, errors.Join(err, h.merge(ctx, found))
}
