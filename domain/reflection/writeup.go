package reflection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sbox/domain/episode"
	"sbox/domain/internal/owner"
	"sbox/domain/memory"
	"sbox/domain/notebook"
)

// mostBehind is how many conversations are written up at once, so that switching episodes on does not bring back all of the past.
const mostBehind = 3

// WriteUp writes up the turns that have not been, but for the last so many, a topic at a time. With episodes off, it only leaves them behind.
func (r Reflector) WriteUp(ctx context.Context, keep int) (written []notebook.Note, _ error) {
	p, err := r.progress(ctx)
	end := p.turns - keep
	if err != nil || end <= p.Written {
		return nil, err
	}
	var turns []episode.Episode
	if r.Settings.Episodes {
		err = r.Memory.View(ctx, func(v memory.View) (err error) {
			turns, err = v.Turns(max(p.Written, end-mostReviewed), end)
			return err
		})
	}
	for i, breaks := len(turns)-1, 0; i > 0; i-- {
		if turns[i].Time.Sub(turns[i-1].Time) > r.Settings.Break() {
			if breaks++; breaks == mostBehind {
				turns = turns[i:]
				break
			}
		}
	}
	var summaries []notebook.Note
	if err == nil {
		summaries, err = r.sumAll(ctx, turns)
	}
	if err != nil {
		return nil, err
	}
	err = r.Memory.Update(ctx, func(c *memory.Change) (err error) {
		for i := 0; i < len(summaries) && err == nil; i++ {
			if summaries[i], err = c.PutNote(summaries[i]); err == nil && r.Settings.Projects {
				err = r.carryOver(c, summaries[i])
			}
		}
		return errors.Join(err, c.Mark(func(m *memory.Marks) { m.Written = end }))
	})
	if err != nil {
		return nil, err
	}
	return summaries, nil
}

// carryOver makes what a conversation left unfinished the next step of the project that it was about, unless it named one.
func (r Reflector) carryOver(c *memory.Change, summary notebook.Note) error {
	projects, err := c.Notes(notebook.Project)
	for _, project := range notebook.Among(projects, notebook.Active) {
		named := slices.ContainsFunc(project.Log, func(e notebook.Entry) bool {
			return e.Kind == "next" && summary.Created.Sub(e.Time) < r.Settings.Break()
		})
		if err == nil && summary.Next != "" && !named && project.Bears(summary.Searched(), 0) {
			_, err = c.PutNote(project.Logged(summary.Created, "next", summary.Next))
		}
	}
	return err
}

func (r Reflector) sumAll(ctx context.Context, turns []episode.Episode) (summaries []notebook.Note, _ error) {
	const instruction = "In two to four sentences of your own, as the assistant, note what this conversation was about and what came of it. " +
		`Then, if something was left to do, add one line "UNFINISHED: ...".`
	likeness, failed := r.Likeness(ctx)
	for _, part := range notebook.Split(turns, r.Settings.Break(), func(i, j int) float64 {
		if likeness == nil {
			return 0
		}
		return likeness(turns[i].Seen, turns[j].Seen)
	}) {
		summary, err := r.Sum(ctx, part)
		if err != nil {
			return nil, err
		} else if summary.Text == "" && summary.Next == "" {
			continue
		}
		// What the owner has stated lives in facts, which can be corrected, and so stays out of a summary.
		shown := slices.DeleteFunc(slices.Clone(part), func(turn episode.Episode) bool {
			return len(turn.Chat.Stored) > 0 || turn.Said.Source == episode.Memory
		})
		records := Transcript(shown)
		reply, err := r.Helper.Ask(ctx, r.Memory, Request{
			Purpose: "episode", Instruction: instruction, Records: records, Cites: IDs(shown), Tokens: 160, Least: r.Settings.HelperTokens,
		})
		if next, text := Labelled(reply, "UNFINISHED:"); Faithful(text, records) {
			if summary.Text, summary.By = text, notebook.ByHelper; len(next) > 0 && Faithful(next[0], records) {
				summary.Next = notebook.Brief(next[0], notebook.LongestText)
			}
		}
		if summary.Status = notebook.Active; err != nil {
			return nil, err
		}
		summaries = append(summaries, summary)
	}
	return summaries, failed()
}

// Sum is [notebook.Sum], with what each turn's facts were about.
func (r Reflector) Sum(ctx context.Context, turns []episode.Episode) (summary notebook.Note, _ error) {
	guarded := make([]episode.Episode, len(turns))
	for i, turn := range turns {
		guarded[i] = turn.Guarded()
	}
	err := r.Memory.View(ctx, func(v memory.View) (err error) {
		summary = notebook.Sum(guarded, func(turn episode.Episode) (about []string) {
			facts, readErr := v.Kept(turn.Chat.Stored)
			for _, f := range facts {
				if err = errors.Join(err, readErr); owner.Heard(f) && !turn.Chat.Undone {
					about = append(about, owner.Subjects(f)...)
				}
			}
			return about
		})
		return err
	})
	return summary, err
}

// Greeting returns what the learner opens with after a break, or nothing.
func (r Reflector) Greeting(ctx context.Context) (string, error) {
	const instruction = "As the assistant, greet the owner after a break in one or two sentences, and pick up what was left unfinished."
	p, err := r.progress(ctx)
	if err != nil || !r.Settings.Greet || p.turns == 0 || r.Memory.Now().Sub(p.last) < r.Settings.Break() {
		return "", err
	}
	var latest, open, project notebook.Note
	err = r.Memory.View(ctx, func(v memory.View) (err error) {
		if r.Settings.Episodes {
			latest, err = v.LatestNote(notebook.Summary, func(n notebook.Note) bool { return len(n.Turns) > 0 })
		}
		if latest.Number > 0 && err == nil {
			// The last conversation may have been written up in several parts.
			open, err = v.LatestNote(notebook.Summary, func(n notebook.Note) bool {
				return n.Next != "" || latest.Created.Sub(n.Created) > 2*r.Settings.Break()
			})
		}
		if r.Settings.Projects && err == nil {
			project, err = v.LatestNote(notebook.Project, func(n notebook.Note) bool { return n.Next != "" })
		}
		return err
	})
	greeting := "Welcome back."
	if open.Next != "" && latest.Created.Sub(open.Created) <= 2*r.Settings.Break() {
		greeting += " Last time this was left open: " + strings.TrimRight(open.Next, ".") + "."
	}
	if project.Next != "" {
		greeting += fmt.Sprintf(" The next step of %q is: %s.", project.Text, strings.TrimRight(project.Next, "."))
	}
	if err != nil || latest.Number == 0 {
		return greeting, err
	}
	records := []string{latest.Text, greeting}
	var cites []string
	for _, n := range []notebook.Note{latest, open, project} {
		if n.Number > 0 {
			cites = append(cites, n.ID())
		}
	}
	reply, err := r.Helper.Ask(ctx, r.Memory, Request{
		Purpose: "greeting", Instruction: instruction, Records: records, Cites: cites, Tokens: 60, Least: r.Settings.HelperTokens,
	})
	// It must still pick up what the rules do.
	if left := notebook.Topic(open.Next + " " + project.Next); Faithful(reply, append(records, "Hello Hi")) && 2*notebook.Shared(left, notebook.Topic(reply)) >= len(left) {
		greeting = notebook.Brief(reply, notebook.LongestText)
	}
	return greeting, err
}
