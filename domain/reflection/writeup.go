package reflection

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sbox/domain/episode"
	"sbox/domain/event"
	"sbox/domain/internal/owner"
	"sbox/domain/life"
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

// solo counts what a learner did with no one to chat with.
type solo struct {
	days           map[int]bool
	activities     map[life.Activity]int
	fields         []string
	stage          life.Stage
	sleeps, failed int
	last           time.Time
}

func (s *solo) add(e event.Event) {
	var payload struct {
		Day      int
		Stage    life.Stage
		Activity life.Activity
		Field    string
		Kept     bool
	}
	if e.Kind != event.Lived && e.Kind != event.Slept || e.Erased() || json.Unmarshal(e.Payload, &payload) != nil {
		return
	}
	if s.last = e.Time; e.Kind == event.Slept {
		if s.sleeps++; !payload.Kept {
			s.failed++
		}
		return
	}
	s.days[payload.Day], s.stage = true, payload.Stage
	if s.activities[payload.Activity]++; payload.Field != "" && !slices.Contains(s.fields, payload.Field) {
		s.fields = append(s.fields, payload.Field)
	}
}

func (s *solo) String() string {
	var sentences []string
	if len(s.days) > 0 {
		sentences = append(sentences, fmt.Sprintf("On my own I lived %s of study, with %s, %s and %s, and reached the stage of %s.", notebook.Count(len(s.days), "day"),
			notebook.Count(s.activities[life.Instruction]+s.activities[life.Reading], "lesson"), notebook.Count(s.activities[life.Test], "test"), notebook.Count(s.activities[life.Review], "review"), s.stage))
	}
	if len(s.fields) > 0 {
		sentences = append(sentences, "I worked on "+notebook.Listed(s.fields[:min(len(s.fields), 5)])+".")
	}
	if s.sleeps > 0 {
		sentences = append(sentences, fmt.Sprintf("On my own I had %s to train my weights, and kept the result of %d.", notebook.Count(s.sleeps, "sleep"), s.sleeps-s.failed))
	}
	return strings.Join(sentences, " ")
}

// WriteUpAlone writes up the days that the learner has lived and the sleeps that it has had since it last did.
func (r Reflector) WriteUpAlone(ctx context.Context) (written []notebook.Note, _ error) {
	p, err := r.progress(ctx)
	if err != nil || !r.Settings.Episodes {
		return nil, err
	}
	s, seen := solo{days: map[int]bool{}, activities: map[life.Activity]int{}}, p.Alone
	err = r.Memory.View(ctx, func(v memory.View) error {
		return v.EventsAfter(p.Alone, func(e event.Event) error {
			s.add(e)
			seen = e.Sequence
			return ctx.Err()
		})
	})
	if err != nil || seen == p.Alone {
		return nil, err
	}
	err = r.Memory.Update(ctx, func(c *memory.Change) error {
		if s.String() != "" {
			summary, err := c.PutNote(notebook.Note{Kind: notebook.Summary, Status: notebook.Active, Text: s.String(), By: notebook.ByRules, Created: s.last})
			if written = append(written, summary); err != nil {
				return err
			}
		}
		return c.Mark(func(m *memory.Marks) { m.Alone = seen })
	})
	return written, err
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
